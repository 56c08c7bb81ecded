"""Turning piles into a board, and refusing one that play could certainly not have reached."""

from collections import Counter
from itertools import pairwise

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.completing import capacities, completed
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.referee.board import Board
from solistats.engine.referee.rulebook import follows, rulebook
from solistats.engine.rules.cards import CARD_NAMES, KING, NO_CARD, PACK, RANKS, Card, rank_of, suit_of
from solistats.engine.rules.decks import pack_of
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.shapes import first_covers


def fits(piles: Piles, rules: Rules) -> bool:
    """Whether the piles could be a position of this game."""
    try:
        board_of(piles, rules)
    except InputError:
        return False
    return True


def board_of(piles: Piles, rules: Rules) -> Board:
    piles = completed(piles, rules)
    _check_sizes(piles, rules)
    _check_face_up(piles, rules)
    foundations = _foundation_heights(piles, rules)
    if rules.places:
        face_down = _places_face_down(piles, rules)
    else:
        face_down = tuple(_face_down(piles, index, rules) for index in range(len(piles.columns)))
    for column in piles.columns:
        if piles.heel.cards and not column.cards:
            column.refuse("the heel fills a gap at once; move its top card here")
    if rules.clears:
        _check_cleared(piles, rules)
    else:
        _check_building(piles, face_down, rules)
    cells: list[Card | None] = list(piles.cells.cards)
    for place in piles.free_cells[: rules.cells - len(cells)]:
        cells.insert(place, None)
    return Board(
        columns=tuple(column.cards for column in piles.columns),
        face_down=face_down,
        stock=piles.stock.cards,
        waste=piles.waste.cards,
        foundations=foundations,
        recycles=piles.recycles,
        cells=(*cells, *[None] * (rules.cells - len(cells))),
        reserve=piles.reserve.cards,
        heel=piles.heel.cards,
        cleared=piles.chain.cards + piles.removed.cards,
        suits=rules.foundation_suits,
        base=piles.base or 0,
    )


def _check_sizes(piles: Piles, rules: Rules) -> None:
    dealt, talon = rules.cards_left_over, len(piles.stock.cards + piles.waste.cards)
    if talon > dealt:
        piles.stock.refuse(f"the stock and the waste cannot hold more than {dealt} cards between them")
    for name, most in capacities(rules).items():
        if len((pile := getattr(piles, name)).cards) > most:
            pile.refuse(f"the {name} of {rules.variant} can hold {most}, not {len(pile.cards)} cards")
    if rules.rest == "columns" and talon and (dealt - talon) % len(rules.columns):
        piles.stock.refuse(
            f"the stock starts with {dealt} cards and deals {len(rules.columns)} at a time, "
            f"so it cannot hold {talon}"
        )
    if piles.recycles and not rules.has_stock:
        raise InputError(f"{rules.variant} has no stock, waste or passes")
    if rules.passes is not None and piles.recycles >= rules.passes:
        raise InputError(f"{piles.recycles} passes are used up, but the rules allow {rules.passes} in all")


def _check_face_up(piles: Piles, rules: Rules) -> None:
    """Refuse a ?? where the card is in plain sight. The columns are checked with their face-down cards."""
    for name, pile in piles.side_piles.items():
        if name == "stock":
            which, seen = (
                "the top card of the stock, which is listed first,",
                pile.cards[: rules.goal == "pairs"],
            )
        elif name in ("waste", "heel", "chain"):
            which, seen = f"the top card of the {name}, which is listed last,", pile.cards[-1:]
        else:
            which, seen = f"a card in the {name}", () if name == "removed" else pile.cards
        if NO_CARD in seen:
            pile.refuse(f"{which} is face up and cannot be ??")


def _foundation_heights(piles: Piles, rules: Rules) -> tuple[int, ...]:
    home, game = piles.foundations, rules.variant
    left, heights, wanted = Counter(home.cards), [], {}
    for suit in rules.foundation_suits:
        height = 0
        while height <= KING and left[card := 4 * (((piles.base or 0) + height) % len(RANKS)) + suit]:
            left[card] -= 1
            height += 1
        heights.append(height)
        wanted[suit] = card
    for card in sorted(+left):
        home.refuse(f"{CARD_NAMES[card]} cannot be home before {CARD_NAMES[wanted[suit_of(card)]]}")
    if rules.goal == "whole-suits" and not set(heights) <= {0, len(RANKS)}:
        home.refuse(f"in {game} only whole suits leave; list the king of each")
    if rules.base == "dealt" and not rules.worry_back and not any(heights):
        home.refuse(f"in {game} one card starts on the foundations, and stays there")
    if rules.aces_home and not rules.worry_back and not all(heights):
        home.refuse(f"in {game} the aces start on the foundations, and stay there")
    return tuple(heights)


def _places_face_down(piles: Piles, rules: Rules) -> tuple[int, ...]:
    """For each place of a pyramid or peaks, 1 if its card was dealt face down and is still covered."""
    face_down = []
    for place, cover, dealt in zip(
        piles.columns, first_covers(rules.shape), rules.dealt_face_down, strict=True
    ):
        is_covered = cover > 0 and any(each.cards for each in piles.columns[cover : cover + 2])
        if is_covered and not place.cards:
            place.refuse("a card cannot have gone while another overlaps its place")
        face_down.append(dealt * is_covered)
        if NO_CARD in place.cards and not face_down[-1]:
            place.refuse("a card that is face up cannot be ??")
    return tuple(face_down)


def _face_down(piles: Piles, index: int, rules: Rules) -> int:
    """How many cards of a column are face down. An opening board need not mark them."""
    column, dealt = piles.columns[index], rules.dealt_face_down[index]
    if rules.deal == "open":
        if NO_CARD in column.cards:
            column.refuse(f"{rules.variant} deals every column face up, so none of its cards can be ??")
        return 0
    down = dealt if piles.is_unmarked and piles.is_opening(rules) else sum(column.face_down)
    if any(column.face_down[down:]):
        column.refuse("a face-down card lies on a face-up one; list a column from its most buried card")
    if column.cards and down == len(column.cards):
        column.refuse(f"the last card of column {index + 1} must be face up")
    if down > dealt:
        column.refuse(f"column {index + 1} is dealt {dealt} face-down cards, so it cannot have {down}")
    return down


def _check_cleared(piles: Piles, rules: Rules) -> None:
    for column, dealt in zip(piles.columns, rules.columns, strict=True):
        if len(column.cards) > dealt:
            column.refuse(
                f"this column is dealt {dealt} cards and takes no more, so it cannot have {len(column.cards)}"
            )
    if len(piles.cells.cards) + sum(len(column.cards) for column in piles.columns) > sum(rules.columns):
        piles.cells.refuse("a cell takes only a card from the tableau, and too few have left it")
    if rules.goal != "pairs":
        return
    in_play = Counter(piles.cards) - Counter(piles.removed.cards)
    if NO_CARD not in piles.removed.cards:  # so every card that is not named is in play
        in_play = Counter(pack_of(rules)) - Counter(piles.removed.cards)
    unknown, left = in_play.pop(NO_CARD, 0), Counter(map(rank_of, in_play.elements()))
    for rank in range(KING // 2):
        unknown -= abs(left[rank] - left[partner := KING - 1 - rank])  # each ?? may be a missing partner
        if unknown < 0:
            raise InputError(
                f"cards leave in pairs, but {left[rank]} of rank {RANKS[rank]} are left "
                f"and {left[partner]} of rank {RANKS[partner]}; check the cards"
            )


def _check_building(piles: Piles, face_down: tuple[int, ...], rules: Rules) -> None:
    """Refuse a card that lies on a face-up card that it does not fit, unless it may have been dealt there.

    Such a pair stays where it was dealt, unless groups can move or the stock deals onto the columns.
    In those games, only the number of such pairs can be checked.
    """
    dealt = list(zip(rules.columns, rules.dealt_face_down, strict=True))
    from_stock = (rules.cards_left_over - len(piles.stock.cards)) * (rules.rest == "columns")
    may_move = rules.unit == "group" or from_stock > 0
    allowed = from_stock + may_move * sum(max(0, cards - down - 1) for cards, down in dealt)
    build = int(rulebook(rules)[0].build)
    hint = "check the cards, or give --variant" if rules.deal == "open" else "are the face-down cards marked?"
    misfits = 0
    for column, down, (cards, dealt_down) in zip(piles.columns, face_down, dealt, strict=True):
        first = max(0, cards - 1) if down == dealt_down and not allowed else down
        for parent, child in pairwise(column.cards[first:]):
            if not follows(child, parent + PACK * (rules.wrap and rank_of(child) == KING), build):
                misfits += 1
                if not allowed:
                    column.refuse(
                        f"{CARD_NAMES[child]} cannot lie on {CARD_NAMES[parent]} in {rules.variant}; {hint}"
                    )
    if misfits > allowed:
        raise InputError(
            f"{misfits} cards lie on face-up cards that they do not fit, "
            f"and {rules.variant} deals at most {allowed} like that; {hint}"
        )
