"""What a position of a column game costs. Only the order of its search depends on this."""

from typing import NamedTuple

from solistats.engine.rules.rules import Rules


class Costs(NamedTuple):
    # For each card in a column
    card: int
    broken: int  # it does not lie on a parent
    inverted: int  # and lies on a lower rank
    loose: int  # it does lie on a parent, but would not move with it
    face_down: int
    shut: int  # it is face down at the bottom
    short: int  # quarters, for each card that its run of one suit lacks
    base: int  # it is at the bottom, and is no king
    buries: int  # for each lower card of its suit beneath it
    buries_any: int  # there is a lower card of any suit
    # For each
    column: int  # that is no gap
    aside: int  # card in a cell or the heel
    talon: int  # card there
    waste: int  # card there, under a limit on passes
    waste_low: int  # quarters, for each rank that it is below a king
    waste_buries: int  # quarters, for each lower card of its suit beneath it
    step: int  # made so far, in sixteenths
    # For the root of the number of
    crowd: int  # positions of the same outline that have been met
    debt: int  # positions that have been tried since the same deal from the stock
    # Before a position's unusual steps are tried
    wait: int


# benchmarks/tune_search.py tunes these.
COLUMN_STYLES = {
    "whole suits": Costs(4, 30, 0, 35, 1, 0, 2, 2, 0, 0, 19, 25, 0, 0, 0, 0, 0, 13, 9, 130),
    "large runs": Costs(10, 10, 2, 4, 6, 0, 0, 0, 6, 4, 15, 15, 14, 6, 2, 8, 8, 8, 8, 60),
    "large singles": Costs(10, 12, 2, 4, 6, 0, 0, 0, 6, 4, 18, 15, 18, 10, 5, 24, 8, 16, 16, 60),
}


def column_style(rules: Rules) -> str:
    if rules.goal == "whole-suits":
        return "whole suits"
    return "large singles" if rules.unit == "single" else "large runs"
