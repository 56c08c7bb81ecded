"""Listing the legal moves. `legality.py` decides each one; this only avoids asking about hopeless ones."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.referee.legality import LEGAL, is_legal, land_fault, lift_fault, row_of_copy
from solistats.engine.referee.moves import ANYWHERE, DRAW, PAIR, RECYCLE, Line, append, move_to
from solistats.engine.referee.position import (
    CELL,
    HOME,
    TALON,
    Position,
    foundation_card,
    foundation_with,
    free_cells,
    goal_of,
    has_copies,
    is_large,
    stock_card,
    top_card,
)
from solistats.engine.referee.rulebook import PAIRS, WHOLE_SUITS, fills_gap
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import KING, NO_CARD, PACK, Card, partner_of, rank_of

# Sets of piles: for each card, those that might take it; and the empty columns.
_WORTH_TRYING = record_type(targets=(np.int32, PACK), gaps=np.int64)


@helper
def list_legal_moves(position: Position, moves: Line) -> None:
    """Fill `moves` in order: from columns, heel, cells, talon and foundations; then a draw or recycle."""
    rules, worth_trying = position.rules, scratch(_WORTH_TRYING)
    _find_targets(position, worth_trying)
    moves.length = 0
    for column in range(rules.piles):
        for row in range(position.face_down[column], position.heights[column]):
            _list_moves_of(position, position.rows[row, column], column, row, worth_trying, moves)
    for cell in range(rules.cells):
        if not has_copies(position) or row_of_copy(position, position.cells[cell], CELL) == cell:
            _list_moves_of(position, position.cells[cell], CELL, cell, worth_trying, moves)
    for index in range(0 if rules.reserve else max(0, position.waste - 1), position.waste):
        _list_moves_of(position, position.talon[index], TALON, 0, worth_trying, moves)
    if goal_of(position) == PAIRS:
        _list_moves_of(position, stock_card(position), TALON, 0, worth_trying, moves)
    for foundation in range(rules.foundations * rules.worry_back):
        card = foundation_card(position, foundation)
        if not has_copies(position) or foundation_with(position, card) == foundation:
            _list_moves_of(position, card, HOME, 0, worth_trying, moves)
    turn = DRAW if position.waste < position.talon_size else RECYCLE
    if is_legal(position, turn):
        append(moves, turn)


@helper
def _find_targets(position: Position, worth_trying: Record) -> None:
    anywhere = (free_cells(position) > 0) << CELL | (
        is_large(position) and goal_of(position) != WHOLE_SUITS
    ) << HOME
    for card in range(PACK):
        worth_trying.targets[card] = anywhere
    for suit in range(0 if is_large(position) else 4):
        if position.foundations[suit] <= KING:
            worth_trying.targets[4 * position.foundations[suit] + suit] |= 1 << HOME
    worth_trying.gaps = 0
    for column in range(position.rules.columns):
        top = top_card(position, column)
        worth_trying.gaps |= (position.heights[column] == 0) << column
        if rank_of(top) > 0 or (is_large(position) and top != NO_CARD):
            child = top - 4 if rank_of(top) else top + PACK - 4
            for kinship in range(4):
                worth_trying.targets[child ^ kinship] |= (position.rules.build >> kinship & 1) << column


@inlined
def _list_moves_of(
    position: Position, card: Card, source: int, row: int, worth_trying: Record, moves: Line
) -> None:
    if card == NO_CARD:
        return
    targets = worth_trying.targets[card] | worth_trying.gaps * fills_gap(position.rules, card)
    if not targets or lift_fault(position, card, source, row) != LEGAL:
        return
    while targets:
        target = HOME if targets >> HOME & 1 else lowest(targets)
        targets ^= 1 << target
        if land_fault(position, card, source, row, target) == LEGAL:
            append(moves, move_to(card, target, source if has_copies(position) else ANYWHERE))
    _list_pairs_of(position, card, moves)


@large_only
def _list_pairs_of(position: Position, card: Card, moves: Line) -> None:
    if position.rules.goal == PAIRS and 0 <= partner_of(card, 0) < card:
        for suit in range(4):
            if is_legal(position, move_to(card, PAIR + suit)):
                append(moves, move_to(card, PAIR + suit))
