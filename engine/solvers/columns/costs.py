"""What a position of a column game costs. This only orders the search, and never changes a verdict."""

from typing import Annotated, NamedTuple

from solistats.engine.rules.rules import Rules


class ColumnWeights(NamedTuple):
    card: Annotated[int, "each card in a column"] = 0
    broken: Annotated[int, "a column card that does not lie on a parent"] = 0
    inverted: Annotated[int, "the same, if it lies on a lower rank"] = 0
    loose: Annotated[int, "a card that lies on a parent, but would not move with it"] = 0
    face_down: Annotated[int, "each face-down card"] = 0
    shut: Annotated[int, "a face-down card at the bottom of its column"] = 0
    short: Annotated[int, "in quarters, each card that a run of one suit is short of 13"] = 0
    base: Annotated[int, "a column's bottom card that is not a king"] = 0
    buries: Annotated[int, "each lower card of its suit beneath a column card"] = 0
    buries_any: Annotated[int, "a column card with a lower card of any suit beneath it"] = 0
    covers: Annotated[int, "a card that starts a new run above face-down cards"] = 0
    blocks: Annotated[int, "a card that starts a new run, divided by how many runs its column then has"] = 0
    king: Annotated[int, "a king that is not the bottom card of its column"] = 0
    column: Annotated[int, "each column that is not empty"] = 0
    aside: Annotated[int, "each card in a cell or the heel"] = 0
    talon: Annotated[int, "each card in the stock or the waste"] = 0
    waste: Annotated[int, "each card in the waste, under a limit on passes"] = 0
    waste_low: Annotated[int, "in quarters, each rank that such a card is below a king"] = 0
    waste_buries: Annotated[int, "in quarters, each lower card of its suit beneath such a card"] = 0
    waste_jams: Annotated[int, "the same again, if the other copy of either is home or beneath it too"] = 0
    waste_over_next: Annotated[int, "in quarters, each card that goes home next beneath a waste card"] = 0
    # For the search
    step: Annotated[int, "in sixteenths, each step made so far"] = 0
    similar: Annotated[int, "times the square root of how many like positions the search has met"] = 0
    tried_since_deal: Annotated[int, "times the square root of the positions tried since a deal"] = 0
    wait: Annotated[int, "added to a position's cost before its unusual steps are tried"] = 0
    split: Annotated[int, "if above 0, any move of part of a run is an unusual step"] = 0


def column_style(rules: Rules) -> str:
    """The name of the weights for these rules, in common/weights.toml."""
    if rules.goal == "whole-suits":
        return "whole suits, no stock" if not rules.has_stock else "whole suits"
    if rules.heel:
        return "heel"
    if rules.has_waste and rules.passes:
        return "singles, few passes" if rules.unit == "single" else "runs, few passes"
    return "large singles" if rules.unit == "single" else "large runs"
