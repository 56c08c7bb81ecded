"""How the beam ranks a position. Lower is better. The weights are guessed, not tuned."""

from typing import NamedTuple

from solistats.engine.rules.rules import Rules


class Promise(NamedTuple):
    cost: int  # a move made, or five points that can no longer be had
    card_not_home: int
    move_aside: int
    misplaced_in_waste: int
    draw_left: int
    unmoved_column_card: int
    blocker: int
    card_face_down: int
    talon_card: int
    waste_card: int
    cell_in_use: int
    column_in_use: int
    unsafe_card_home: int
    stranded_talon_card: int  # all its parents are home
    recycle: int  # under a pass limit


FEWEST_MOVES = Promise(40, 40, 50, 12, 24, 8, 12, 28, 36, 0, 20, 4, 0, 0, 40)
BEST_SCORE = Promise(90, 12, 20, 0, 0, 24, 12, 24, 30, 0, 20, 4, 16, 90, 200)
BEST_SCORE_WHEN_RECYCLES_COST = Promise(30, 12, 20, 20, 0, 24, 12, 24, 10, 45, 20, 8, 8, 30, 200)


def promise_for(rules: Rules, for_score: bool) -> Promise:
    if not for_score:
        return FEWEST_MOVES
    recycles_cost = rules.has_stock and (rules.points_table.at_recycle(rules.draw) or rules.passes == 1)
    return BEST_SCORE_WHEN_RECYCLES_COST if recycles_cost else BEST_SCORE
