"""Which built-in game a board is of, judging by its title and its piles."""

import re
from functools import cache

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_checks import fits
from solistats.engine.formats.boards.completing import has_room, with_cards_gone
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.formats.layouts import has_usual_piles
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import GUESSED_FIRST, GUESSED_LAST, find_variant, list_variants

COMMONEST = ("klondike", "freecell")  # a board with the piles of one of these is taken to be of that game
_LOOK_ALIKES = ("relaxed-freecell", "citadel")  # which are not built in
_TITLES = (*_LOOK_ALIKES, *sorted(GUESSED_FIRST, key=lambda name: name in ("freecell", "spider")))


def named_in(title: str, piles: Piles) -> str | None:
    """The game that a board's title names. FreeCell and Spider are tried last, as parts of other names.

    A rarer name, such as Fan, counts only if the title names no other game and the board could be of it.
    """
    if not (title := re.sub(r"'|freecell.solver", "", title.lower())):
        return None
    for name in GUESSED_LAST:
        rest, times = _spelling(name).subn("", title)
        if times and not any(_spelling(other).search(rest) for other in _TITLES):
            rules = find_variant(name)
            if has_room(rules, piles) and (fits(piles, rules) or not _possible_games(piles)):
                return name
    return next((name for name in _TITLES if _spelling(name).search(title)), None)


@cache
def _spelling(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{re.sub(r'-|(?=cell|haven|peaks)', '[-_ ]?', name)}(?![a-z])")


def games_of_board(piles: Piles, named: str | None) -> tuple[str, ...]:
    """The games that a board may be of, likeliest first. If none fits, the nearest, for the error message.

    A title that names one of Klondike's or FreeCell's kin always decides. Other games' names are everyday
    words, as in "Golf club night", so they decide only if the board fits that game or fits no game.
    """
    possible = _possible_games(piles)
    if titled := tuple(each.variant for each in possible if f"{each.variant}-".startswith(f"{named}-")):
        return titled
    if named and (named not in GUESSED_FIRST or has_usual_piles(find_variant(named)) or not possible):
        return (named,)
    return tuple(rules.variant for rules in _by_piles(piles, possible))


def could_be_of(piles: Piles, rules: Rules) -> bool:
    """Whether to take a board as one of `rules`, the game that the user has been playing."""
    possible = _possible_games(piles)
    if not fits(piles, rules):
        return has_room(rules, piles) and not possible
    return piles.is_opening(rules) or (has_room(rules, piles) and not any(map(piles.is_opening, possible)))


def _possible_games(piles: Piles) -> list[Rules]:
    """The built-in games that the board fits. Face-down marks rule out face-up games, except at the deal."""
    marks = (mark for pile in piles.columns for mark in zip(pile.cards, pile.face_down, strict=False))
    has_brackets = any(is_down and card != NO_CARD for card, is_down in marks)

    def fitting(names: tuple[str, ...]) -> list[Rules]:
        games = (each for each in map(find_variant, names) if has_room(each, piles))
        games = (each for each in games if not has_brackets or each.deal != "open" or piles.is_opening(each))
        return sorted((each for each in games if fits(piles, each)), key=lambda rules: rules.suits)

    return fitting(GUESSED_FIRST) or fitting(GUESSED_LAST)


def _by_piles(piles: Piles, possible: list[Rules]) -> list[Rules]:
    """Choose games by the piles alone: one whose opening this is, else Klondike or FreeCell, else any fit."""
    common = next((rules for rules in map(find_variant, COMMONEST) if has_room(rules, piles)), None)
    dealt = [rules for rules in possible if piles.is_opening(rules)]
    if dealt and common not in dealt:
        if common and piles.cells.cards:  # four moves to FreeCell's cells leave Eight Off's opening
            raise _in_doubt(common, dealt[0])
        return dealt
    unusual = [rules for rules in possible if not has_usual_piles(rules)]  # such as Spider's kin
    if common and (common in possible or not unusual):
        return [common, *(rules for rules in possible if rules.aces_home)]  # Beleaguered Castle is so alike
    if possible[1:] and possible != unusual:
        raise _in_doubt(*[rules for rules in possible if rules not in unusual[1:]][:2])
    roomy = [] if possible else [rules for rules in list_variants() if has_room(rules, piles)]
    roomy.sort(
        key=lambda rules: (with_cards_gone(piles, rules).cards_amiss(rules), not piles.is_opening(rules))
    )
    return possible or roomy[:1] or [find_variant("klondike")]


def _in_doubt(*games: Rules) -> InputError:
    names = " or ".join(rules.variant for rules in games)
    return InputError(f"this board could be of {names}; say which with --variant")
