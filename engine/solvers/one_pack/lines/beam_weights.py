"""How the beam ranks a position. Lower is better. The values are in common/weights.toml."""

from typing import NamedTuple

from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.weights import read_weights


class BeamWeights(NamedTuple):
    cost: int = 0  # for each move made, or each five points that can no longer be had
    card_not_home: int = 0
    move_aside: int = 0  # for each move that a column card must make before it can go home
    misplaced_in_waste: int = 0  # for each waste card above a lower one of its suit
    draw_left: int = 0
    unmoved_column_card: int = 0
    blocker: int = 0  # for each unmoved card above a lower one
    card_face_down: int = 0
    talon_card: int = 0
    waste_card: int = 0
    cell_in_use: int = 0
    column_in_use: int = 0
    unsafe_card_home: int = 0
    stranded_talon_card: int = 0  # all its parents are home
    recycle: int = 0  # under a pass limit


def beam_weights(rules: Rules, aim: str) -> BeamWeights:
    recycles_cost = rules.has_stock and (rules.points_table.at_recycle(rules.draw) or rules.passes == 1)
    style = "score, with costly recycles" if aim == "score" and recycles_cost else aim
    return BeamWeights(**read_weights("beam")[style])
