"""Questions about how a game is laid out, which decide the formats and deal numbers that can serve it."""

from collections import Counter
from collections.abc import Iterable

from solistats.engine.errors import InputError
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

KLONDIKE = find_variant("klondike")


def layout_of(rules: Rules) -> tuple[object, ...]:
    """A key that is equal for two games if they deal the same cards to the same places."""
    tableau = rules.columns, rules.shape, rules.cells_dealt, rules.heel, rules.kings_sink
    home = rules.goal, rules.aces_home, rules.base, rules.chain_start
    return rules.decks, rules.suits, tableau, home, rules.has_stock, rules.rest == "columns"


def is_dealt_like(rules: Rules, games: Iterable[str]) -> bool:
    return any(layout_of(find_variant(game)) == layout_of(rules) for game in games)


def rows_of(rules: Rules) -> tuple[int, ...]:
    """The length of each row of a pyramid or peaks. A game that is played in columns has none."""
    return tuple(Counter(place.row for place in rules.places).values())


def has_usual_piles(rules: Rules) -> bool:
    """Whether one pack is built up from the aces, with no heel and no stock that deals onto the columns."""
    is_from_aces = rules.goal == "foundations" and rules.base == "ace"
    return is_from_aces and not (rules.has_copies or rules.heel or rules.rest == "columns")


def need_usual_piles(what: str, rules: Rules) -> None:
    """Refuse a game that fails `has_usual_piles`, since most other programs' formats cannot hold it."""
    if not has_usual_piles(rules):
        raise InputError(f"{what} does not serve {rules.variant} yet; use a seed, a deck or a typed board")


def need_klondikes_layout(what: str, rules: Rules) -> None:
    if layout_of(rules) != layout_of(KLONDIKE):
        raise InputError(f"{what} holds only Klondike's layout, and {rules.variant} is dealt another way")
