"""What a position of a column game costs. This only orders the search, and never changes a verdict."""

from typing import NamedTuple

from solistats.engine.rules.rules import Rules


class ColumnWeights(NamedTuple):
    # For each card in a column
    card: int = 0
    broken: int = 0  # it does not lie on a parent
    inverted: int = 0  # it does not lie on a parent, and lies on a lower rank
    loose: int = 0  # it lies on a parent, but would not move with it
    face_down: int = 0
    shut: int = 0  # it is face down, and the bottom card of its column
    short: int = 0  # in quarters, for each card that its run of one suit is short of 13
    base: int = 0  # it is the bottom card, and is not a king
    buries: int = 0  # for each lower card of its suit beneath it
    buries_any: int = 0  # there is a lower card of any suit beneath it
    # For the position
    column: int = 0  # for each column that is not empty
    aside: int = 0  # for each card in a cell or the heel
    talon: int = 0  # for each card in the talon
    # For each card in the waste, under a limit on passes
    waste: int = 0
    waste_low: int = 0  # in quarters, for each rank that it is below a king
    waste_buries: int = 0  # in quarters, for each lower card of its suit beneath it
    # For the search
    step: int = 0  # in sixteenths, for each step made so far
    similar: int = 0  # times the square root of how many positions with the same outline have been met
    tried_since_deal: int = 0  # times the square root of how many were tried since the same deal of cards
    wait: int = 0  # added to a position's cost before its unusual steps are tried


def column_style(rules: Rules) -> str:
    """The name of the weights for these rules, in common/weights.toml."""
    if rules.goal == "whole-suits":
        return "whole suits"
    return "large singles" if rules.unit == "single" else "large runs"
