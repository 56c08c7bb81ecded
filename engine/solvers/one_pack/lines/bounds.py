"""Lower bounds on what the rest of a line can cost. docs/solvers/lines.md argues each.

A line's *cost* is its moves, or its score negated.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.position import Position, is_built
from solistats.engine.referee.rulebook import NO_FLOOR
from solistats.engine.rules.cards import Cards, higher_in_suit, only, parent_of, without_lowest
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.state import State, held_by, home_cards, link_of, unmoved_cards

AIM = record_type(
    for_score=np.bool_,
    needs_win=np.bool_,
    is_exact=np.bool_,  # this is the proof, which may not guess
    must_move=np.int64,  # unmoved cards that take a move of their own to get off a lower one of their suit
    would_block=(np.int64, 52),  # by column card: the cards that would block it or one beneath it
)


@helper
def survey_blocks(aim: Record, position: Position) -> None:
    """Note which column cards *block*: lie above a lower card of their suit, and so must move twice."""
    rules, aim.must_move = position.rules, 0
    for column in range(rules.columns):
        blocking = 0
        for card in position.rows[: position.heights[column], column]:
            if blocking & only(card) and not (rules.unit and is_built(position, card)):
                aim.must_move |= only(card)
            blocking |= 0 if rules.group else higher_in_suit(card)  # one group may clear many blocks
            aim.would_block[card] = blocking


@inlined
def moves_aside(layout: Layout, aim: Record, state: State) -> int:
    """A lower bound on the moves that column cards must make to get off lower cards of their suits."""
    unmoved, rules = unmoved_cards(state) & layout.dealt, layout.rules
    moves = count(unmoved & aim.must_move)
    heads = held_by(state, unmoved & ~aim.must_move if rules.unit else unmoved, rules.build)
    while heads:
        head = lowest(heads)
        heads = without_lowest(heads)
        run, card = 0, only(head)
        while card:
            run, card = run | card, held_by(state, card, rules.build)
        blocks = count(run & aim.would_block[parent_of(head, link_of(state, head))])
        moves += min(blocks, 1) if rules.unit else blocks
    return moves


@inlined
def moves_for_waste(misplaced: int, draw: int, can_recycle: bool) -> int:
    """A lower bound on the extra moves for waste cards that lie over lower ones of their suit.

    Each goes by way of a column or a cell, or else is drawn again.
    """
    return min(misplaced, 1 + (misplaced + draw - 1) // draw) if can_recycle else misplaced


@inlined
def points_to_come(layout: Layout, state: State, face_down: int, unlaid: Cards) -> int:
    rules, talon = layout.rules, unmoved_cards(state) & ~layout.dealt
    return (
        rules.home_points * (52 - count(home_cards(state)))
        + rules.turn_over_points * face_down
        + rules.waste_to_column_points * count(talon | unlaid)
    )


@inlined
def score_in_hand(rules: Record, state: State, score: int) -> int:
    """The score so far, raised to allow for cards that could come back free at the floor and score again."""
    home = count(home_cards(state))
    if rules.worry_back and rules.floor != NO_FLOOR and home < 52:
        return max(score, rules.floor + rules.home_points * home)
    return score
