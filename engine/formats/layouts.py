"""Klondike's layout, the only one that some formats and numberings can hold."""

from solistats.engine.errors import InputError
from solistats.engine.rules.rules import Rules

KLONDIKE = Rules("klondike", "opposite-colour", "run", "king", "face-down", 3, None, True, "standard")


def need_small_game(what: str, rules: Rules) -> None:
    if not rules.is_small:
        raise InputError(f"{what} does not serve {rules.variant} yet; use a seed, a deck or a typed board")


def need_klondikes_layout(what: str, rules: Rules) -> None:
    need_small_game(what, rules)
    if (rules.columns, rules.cards_left_over, rules.has_stock) != (
        KLONDIKE.columns,
        KLONDIKE.cards_left_over,
        True,
    ):
        raise InputError(f"{what} holds only Klondike's layout, and {rules.variant} is dealt another way")
