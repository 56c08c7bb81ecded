"""The one test of whether a move is legal. It gives a *fault*, which is LEGAL or says what is wrong.

A card must be lifted from where it lies, and must land where it is sent. Every card that has not been seen
gets the same fault, so a fault tells nothing that a person at the table does not know.
"""

from typing import TypeAlias

from solistats.engine.compiled import helper, inlined
from solistats.engine.referee.moves import (
    ANYWHERE,
    DRAW,
    PAIR,
    RECYCLE,
    Move,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import (
    CELL,
    HOME,
    TALON,
    Position,
    chain_card,
    first_gap,
    foundation_for,
    foundation_with,
    free_cells,
    goal_of,
    goes_on,
    has_copies,
    is_column,
    is_overlapped,
    lies_built,
    stock_card,
    top_card,
    waste_card,
)
from solistats.engine.referee.rulebook import CHAIN, FOUNDATIONS, PAIRS, fills_gap
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import KING, NO_CARD, Card, partner_of, rank_of

Fault: TypeAlias = int

(
    LEGAL,
    NO_SUCH_MOVE,  # in this game
    # Of a draw or a recycle
    STOCK_IS_EMPTY,
    COLUMN_IS_EMPTY,
    STOCK_IS_NOT_EMPTY,
    WASTE_IS_EMPTY,
    NO_PASS_LEFT,
    # Of lifting a card
    NOT_SHOWING,  # face down, in the stock or under the waste's top; or a copy that is not where it is said
    STAYS_HOME,
    COVERED,  # on its foundation, or by the cards that overlap it
    NOT_A_UNIT,  # it and the cards on it may not move together
    # Of landing it
    ALREADY_THERE,
    NOT_NEXT,  # on a foundation, or on the chain
    LEAVES_WITH_OTHERS,  # in a whole suit, or a pair
    NOT_ALONE,
    PART_OF_A_RUN,
    NO_SUCH_PILE,
    NO_FREE_CELL,
    HOME_TO_CELL,
    NOT_FOR_A_GAP,
    MISFIT,
    PARTNER_IS_NOT_FREE,
) = range(22)


@helper
def fault(position: Position, move: Move) -> Fault:
    if move == DRAW:
        return _draw_fault(position)
    if move == RECYCLE:
        return recycle_fault(position)
    if not 0 <= move < DRAW or (named_source(move) != ANYWHERE) != (has_copies(position) != 0):
        return NO_SUCH_MOVE
    card = moved_card(move)
    source, row = place_of(position, move)
    return lift_fault(position, card, source, row) or land_fault(
        position, card, source, row, target_pile(move)
    )


@helper
def is_legal(position: Position, move: Move) -> bool:
    return fault(position, move) == LEGAL


@helper
def can_lift(position: Position, card: Card) -> bool:
    """Whether the card can be picked up. This and `can_land` are only for games without copies."""
    return lift_fault(position, card, position.pile[card], position.row[card]) == LEGAL


@helper
def can_land(position: Position, card: Card, target: int) -> bool:
    return land_fault(position, card, position.pile[card], position.row[card], target) == LEGAL


@helper
def place_of(position: Position, move: Move) -> tuple[int, int]:
    """The pile of the card that moves, and its row or cell there."""
    card = moved_card(move)
    if has_copies(position):
        return named_source(move), row_of_copy(position, card, named_source(move))
    return position.pile[card], position.row[card]


@large_only
def row_of_copy(position: Position, card: Card, pile: int) -> int:
    """The row or cell of this card in a pile, or -1. In a column, it is the face-up copy nearest the top."""
    if pile == CELL:
        for cell in range(position.rules.cells):
            if position.cells[cell] == card:
                return cell
    elif is_column(pile):
        for row in range(position.heights[pile] - 1, position.face_down[pile] - 1, -1):
            if position.rows[row, pile] == card:
                return row
    return -1


@helper
def _draw_fault(position: Position) -> Fault:
    return _deal_fault(position) if position.waste < position.talon_size else STOCK_IS_EMPTY


@large_only
def _deal_fault(position: Position) -> Fault:
    return LEGAL if position.rules.deals_onto_gaps or first_gap(position) < 0 else COLUMN_IS_EMPTY


@helper
def recycle_fault(position: Position) -> Fault:
    if position.waste < position.talon_size:
        return STOCK_IS_NOT_EMPTY
    if position.waste == 0:
        return WASTE_IS_EMPTY
    return LEGAL if position.recycles < position.rules.max_recycles else NO_PASS_LEFT


@inlined
def lift_fault(position: Position, card: Card, source: int, row: int) -> Fault:
    """What stops a card being picked up, with whatever lies on it."""
    rules = position.rules
    if source == TALON:
        is_free = (
            (rules.reserve and position.waste)
            or card == waste_card(position)
            or _tops_open_stock(position, card)
        )
        return LEGAL if is_free else NOT_SHOWING
    if source == HOME:
        return (
            STAYS_HOME if not rules.worry_back else COVERED if foundation_with(position, card) < 0 else LEGAL
        )
    if not is_column(source):
        return LEGAL if source == CELL and row >= 0 else NOT_SHOWING
    if row < position.face_down[source]:
        return NOT_SHOWING
    if is_overlapped(position, source):
        return COVERED
    for above in range(row + 1, 0 if rules.group else position.heights[source]):
        if not goes_on(position, position.rows[above, source], position.rows[above - 1, source], rules.unit):
            return NOT_A_UNIT
    return NOT_A_UNIT if _splits_column(position, source, row) else LEGAL


@large_only
def _splits_column(position: Position, column: int, row: int) -> bool:
    return position.rules.top_or_column and 0 < row < position.heights[column] - 1


@large_only
def _tops_open_stock(position: Position, card: Card) -> bool:
    return position.rules.goal == PAIRS and card == stock_card(position)


@inlined
def land_fault(position: Position, card: Card, source: int, row: int, target: int) -> Fault:
    """What stops a card being put on a pile, supposing that it can be lifted."""
    rules = position.rules
    is_alone = not is_column(source) or row == position.heights[source] - 1
    if source == target:
        return ALREADY_THERE
    if goal_of(position) != FOUNDATIONS and (target == HOME or target >= PAIR):
        return _leave_fault(position, card, target)
    if target == HOME:
        return NOT_NEXT if foundation_for(position, card) < 0 else LEGAL if is_alone else NOT_ALONE
    if rules.whole_run and lies_built(position, source, row):
        return PART_OF_A_RUN
    if target == CELL and rules.cells:
        if source == HOME:
            return HOME_TO_CELL
        return NOT_ALONE if not is_alone else LEGAL if free_cells(position) else NO_FREE_CELL
    if target >= rules.columns:
        return NO_SUCH_PILE
    if position.heights[target] == 0:
        return LEGAL if fills_gap(rules, card) else NOT_FOR_A_GAP
    return LEGAL if goes_on(position, card, top_card(position, target), rules.build) else MISFIT


@large_only
def _leave_fault(position: Position, card: Card, target: int) -> Fault:
    """What stops a card leaving play, in a game that is not won on the foundations."""
    if target == HOME and position.rules.goal == CHAIN:
        step = abs(rank_of(card) - rank_of(chain_card(position)))
        is_next = step == 1 or (step == KING and position.rules.wrap)
        return LEGAL if is_next and chain_card(position) != NO_CARD else NOT_NEXT
    if target == HOME:
        return LEGAL if position.rules.goal == PAIRS and rank_of(card) == KING else LEAVES_WITH_OTHERS
    partner = partner_of(card, target - PAIR)
    if position.rules.goal != PAIRS or target >= PAIR + 4 or not 0 <= partner < card:
        return NO_SUCH_MOVE
    return LEGAL if can_lift(position, partner) else PARTNER_IS_NOT_FREE
