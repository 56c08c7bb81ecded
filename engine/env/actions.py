"""Actions: the moves of a game, numbered card by card. A draw and a recycle come last.

Each card has an action for going home. In a game with building, it also has one for each column and one for a
free cell. In a chain with cells, it also has one for a cell; in a game of pairs, one for each suit that its
partner may have. Where a card has copies, an action means the copy with that number in the observation.
"""

import numpy as np

from solistats.engine.compiled import Record, helper
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.env.observations import (
    LARGE_OBSERVATION,
    card_numbered,
    number_of_copy,
    source_of_copy,
    write_observation,
)
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.moves import (
    DRAW,
    LINE,
    PAIR,
    Move,
    move_to,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import CELL, HOME, Position, goal_of, has_copies, is_large, is_won
from solistats.engine.referee.rulebook import CHAIN, PAIRS
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import PACK, partner_of
from solistats.engine.rules.rules import Rules

NO_MOVE = -1
_TO_PAIR = 5  # actions to a card


def action_count(rules: Rules) -> int:
    each = {"chain": 1 + (rules.cells > 0), "pairs": _TO_PAIR}.get(rules.goal, len(rules.columns) + 2)
    return rules.deck_size * each + 2


@helper
def _actions_to_a_card(position: Position) -> int:
    if goal_of(position) == CHAIN:
        return 1 + (position.rules.cells > 0)
    return _TO_PAIR if goal_of(position) == PAIRS else position.rules.columns + 2


@helper
def deck_size(position: Position) -> int:
    return 13 * position.rules.foundations if is_large(position) else PACK


@helper
def _action_of(position: Position, move: Move, seen: Record) -> int:
    each = _actions_to_a_card(position)
    if move >= DRAW:
        return deck_size(position) * each + move - DRAW
    card, pile = moved_card(move), target_pile(move)
    if has_copies(position):
        card = number_of_copy(position, seen, card, named_source(move))
    if goal_of(position) == PAIRS and pile != HOME:
        pile -= PAIR
    return card * each + (0 if pile == HOME else each - 1 if pile == CELL else pile + 1)


@helper
def move_for(position: Position, action: int) -> Move:
    """The move that an action stands for. It may be illegal, or NO_MOVE if the action is never a move."""
    each = _actions_to_a_card(position)
    card, target = action // each, action % each
    if card >= deck_size(position):
        return DRAW + action - deck_size(position) * each
    if goal_of(position) == PAIRS and target:
        return move_to(card, PAIR + target - 1) if 0 <= partner_of(card, 0) < card & ~3 else NO_MOVE
    pile = HOME if target == 0 else CELL if target == each - 1 else target - 1
    return _move_of_copy(position, card, pile) if has_copies(position) else move_to(card, pile)


@large_only
def _move_of_copy(position: Position, number: int, pile: int) -> Move:
    seen = scratch(LARGE_OBSERVATION)
    for each in range(len(seen.place)):
        seen.place[each] = 0
    write_observation(position, seen)
    card, source = card_numbered(position, number), source_of_copy(seen, number)
    return move_to(card, pile, source) if number_of_copy(position, seen, card, source) == number else NO_MOVE


@helper
def mark_legal(position: Position, seen: Record, mask: np.ndarray) -> int:
    """Set each legal action to 1 in an array of zeros, and return how many. A won game has none."""
    if is_won(position):
        return 0
    legal = scratch(LINE)
    list_legal_moves(position, legal)
    for index in range(legal.length):
        mask[_action_of(position, legal.moves[index], seen)] = 1
    return legal.length
