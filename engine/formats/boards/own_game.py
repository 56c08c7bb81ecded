"""Which game a board belongs to."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_checks import fits
from solistats.engine.formats.boards.completing import completed, piles_lacking, rows_of, with_cards_gone
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.formats.packs import suits_in
from solistats.engine.rules.cards import PACK, SUITS
from solistats.engine.rules.decks import Deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant, list_variants


@lru_cache(256)
def layout_of(rules: Rules) -> tuple[object, ...]:
    """All that decides where a deck's cards go."""
    of_play = dict.fromkeys(("wrap", "deal_onto_gaps", "clear_stock"))
    family = () if replace(rules, unit="run").is_small else (rules.layout | of_play, rules.build)
    return rules.columns, rules.cells_dealt, rules.aces_home, rules.has_stock, family


def is_dealt_like(rules: Rules, games: Iterable[str]) -> bool:
    return any(layout_of(find_variant(game)) == layout_of(rules) for game in games)


def has_room(rules: Rules, piles: Piles) -> bool:
    """Whether the game has every pile that the board shows."""
    return (
        len(piles.columns) == len(rules.columns)
        and piles.rows == rows_of(rules)
        and not piles_lacking(rules, piles)
        and (rules.goal != "chain" or bool(piles.chain.cards))
        and len(piles.cells.cards) + len(piles.free_cells) <= rules.cells
        and (rules.has_stock or not (piles.stock.cards or piles.waste.cards))
        and (rules.rest == "reserve" or not piles.reserve.cards)
    )


def _small_games() -> list[Rules]:
    return [rules for rules in list_variants() if rules.is_small]


def games_dealt(piles: Piles) -> tuple[str, ...]:
    """The small built-in games that begin with such a board."""
    return tuple(rules.variant for rules in _small_games() if piles.is_opening(rules))


def games_of_board(piles: Piles, named: str | None = None) -> tuple[str, ...]:
    """The games that a board points to, likeliest first. Empty where it tells nothing.

    A small game is told by the board's shape. A large one is taken if `named`, or if that does not fit.
    """
    roomy = [rules for rules in list_variants() if not rules.is_small and has_room(rules, piles)]
    large = sorted((rules for rules in roomy if fits(piles, rules)), key=lambda rules: rules.suits)
    if titled := [rules.variant for rules in large if named and f"{rules.variant}-".startswith(f"{named}-")]:
        return tuple(titled)
    small = _games_of_shape(piles)
    usual = find_variant(small[0] if small else "klondike")
    if fits(piles, usual):
        return small
    if dealt := [rules for rules in large if completed(piles, rules).is_opening(rules)]:
        return tuple(rules.variant for rules in dealt)
    if large and (others := [rules for rules in _small_games() if _may_be(rules, piles)]):
        raise InputError(
            f"this board could be of {others[0].variant} or {large[0].variant}; say which with --variant"
        )
    if large or named:
        return tuple(rules.variant for rules in large) or (str(named),)
    nearest = min(  # whose fault is then to be named
        [*(rules for rules in _small_games() if has_room(rules, piles)), *roomy],
        key=lambda rules: with_cards_gone(piles, rules).cards_amiss(rules),
        default=usual,
    )
    return small if nearest.is_small else (nearest.variant,)


def _may_be(rules: Rules, piles: Piles) -> bool:
    """A game that is dealt face up would read past the brackets, but they speak against it."""
    is_belied = rules.deal == "open" and any(any(column.face_down) for column in piles.columns)
    return has_room(rules, piles) and not is_belied and fits(piles, rules)


def is_of_large_game(piles: Piles) -> bool:
    """Whether a large built-in game fits the board, and no small one does."""
    return {rules.is_small for rules in list_variants() if _may_be(rules, piles)} == {False}


def games_of_deck(deck: Deck) -> tuple[str, ...] | None:
    """The built-in games with just these cards. None for one pack, which tells nothing."""
    return _games_with((len(deck), suits_in(deck)))


@cache
def _games_with(pack: tuple[int, int]) -> tuple[str, ...] | None:
    if pack == (PACK, len(SUITS)):
        return None
    return tuple(rules.variant for rules in list_variants() if (rules.deck_size, rules.suits) == pack)


def _games_of_shape(piles: Piles) -> tuple[str, ...]:
    roomy = tuple(rules.variant for rules in _small_games() if has_room(rules, piles))
    if dealt := tuple(game for game in games_dealt(piles) if game in roomy):
        if piles.cells.cards and "freecell" in roomy:  # four moves to its cells leave Eight Off's deal
            raise InputError(f"this board could be of freecell or {dealt[0]}; say which with --variant")
        return dealt
    if "freecell" in roomy and not any(any(column.face_down) for column in piles.columns):
        may_be_castle = "beleaguered-castle" in roomy and {0, 1, 2, 3} <= {*piles.home.cards}
        return ("freecell", "beleaguered-castle") if may_be_castle else ("freecell",)
    return roomy if len(roomy) == 1 else ()
