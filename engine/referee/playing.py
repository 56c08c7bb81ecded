"""What the deal and each move do, and what they score. Every line that solistats reports is played here."""

import numpy as np

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import count
from solistats.engine.limits import MOST_CELLS
from solistats.engine.referee.legality import is_legal, place_of
from solistats.engine.referee.moves import DRAW, PAIR, RECYCLE, Move, moved_card, target_pile
from solistats.engine.referee.position import (
    CELL,
    HOME,
    TALON,
    Position,
    foundation_for,
    foundation_with,
    goal_of,
    has_copies,
    is_column,
    is_large,
    is_overlapped,
    top_card,
)
from solistats.engine.referee.rulebook import CHAIN, PAIRS, WHOLE_SUITS
from solistats.engine.referee.sizes import large_only
from solistats.engine.rules.cards import KING, NO_CARD, Card, only, partner_of, rank_of


@helper
def deal(position: Position, deck: np.ndarray) -> None:
    """Lay a deck out in rows, by the rules that the position holds."""
    rules = position.rules
    to_columns, column = 0, -1
    for pile in range(len(position.heights)):
        position.heights[pile], position.face_down[pile] = 0, rules.dealt_face_down[pile]
        to_columns += rules.dealt[pile] * (pile < rules.columns)
    for cell in range(MOST_CELLS):
        position.cells[cell] = NO_CARD
    for foundation in range(len(position.foundations)):
        position.foundations[foundation] = 0
    position.unlaid = position.home = position.talon_size = position.moves = position.recycles = 0
    _clear_home(position)
    for card in deck:
        if rules.starts_home & only(card):
            _send_home(position, card, TALON)
        elif to_columns:
            column = _next_to_deal(position, column)
            stack_on(position, column, _sink_king(position, column, card) if rules.kings_sink else card)
            to_columns -= 1
        elif count(position.unlaid) < rules.cells_dealt:
            position.unlaid |= 1 << _put_in_cell(position, card)
        elif not _deal_aside(position, card):
            position.talon[position.talon_size] = card
            position.talon_size += 1
            _note_pile(position, card, TALON)
    position.waste = position.talon_seen = position.talon_size if rules.reserve else 0
    position.score = rules.opening_score
    _settle(position)


@large_only
def _clear_home(position: Position) -> None:
    position.base = position.cleared_size = 0


@helper
def _next_to_deal(position: Position, column: int) -> int:
    while True:
        column = column + 1 if column + 1 < position.rules.columns else 0
        if position.heights[column] < position.rules.dealt[column]:
            return column


@helper
def _sink_king(position: Position, column: int, card: Card) -> Card:
    """Let a king take the place of the column's deepest other card. Returns the card to put on top."""
    for row in range(position.heights[column] * (rank_of(card) == KING)):
        other = position.rows[row, column]
        if rank_of(other) != KING:
            position.rows[row, column] = card
            if _note_pile(position, card, column):
                position.row[card] = row
            return other
    return card


@large_only
def _deal_aside(position: Position, card: Card) -> bool:
    """Deal a card to the heel, or else to start the chain or the foundations. False if none needs one."""
    rules, heel = position.rules, position.rules.piles - 1
    if position.heights[heel] < rules.dealt[heel]:
        stack_on(position, heel, card)
    elif rules.deals_home and position.home + position.cleared_size == 0:
        position.base = 0 if rules.goal == CHAIN else rank_of(card)
        _send_home(position, card, TALON)
    else:
        return False
    return True


@helper
def play(position: Position, move: Move) -> None:
    """Make a legal move, and score it."""
    points = position.rules.move_points
    if move == RECYCLE:
        position.waste = 0
        position.recycles += 1
        points += position.rules.recycle_points
    elif move != DRAW:
        source, row = place_of(position, move)
        if is_large(position) and target_pile(move) >= PAIR:
            points += _remove_pair(position, moved_card(move), target_pile(move) - PAIR)
        else:
            points += _move_card(position, moved_card(move), source, row, target_pile(move))
    elif not _deal_from_stock(position):
        position.waste = min(position.waste + position.rules.draw, position.talon_size)
        position.talon_seen = max(position.talon_seen, position.waste)
    position.score = max(position.score + points + _settle(position), position.rules.floor)
    position.moves += 1


@helper
def play_moves(position: Position, moves: np.ndarray) -> int:
    """Play up to the first illegal move, and return how many moves were made."""
    for index in range(len(moves)):
        move = moves[index]
        if not is_legal(position, move):
            return index
        play(position, move)
    return len(moves)


@inlined
def _move_card(position: Position, card: Card, source: int, row: int, target: int) -> int:
    """Move a card with all that lies on it, and return the points earned."""
    rules, points = position.rules, 0
    is_from_heel = source == rules.columns
    is_unlaid = source == TALON or is_from_heel or (source == CELL and position.unlaid >> row & 1 != 0)
    if source == TALON:
        _take_from_talon(position, card)
    elif source == CELL:
        position.cells[row] = NO_CARD
        position.unlaid &= ~(1 << row)
    elif source == HOME:
        position.foundations[foundation_with(position, card)] -= 1
        position.home -= 1
        points += rules.worry_back_points

    if target == HOME:
        _send_home(position, card, source)
        points += rules.home_points
    elif target == CELL:
        position.unlaid |= is_unlaid << _put_in_cell(position, card)
    else:
        stack_on(position, target, card)
        points += rules.waste_to_column_points * is_unlaid

    if is_column(source):
        for above in range(row + 1, position.heights[source]):
            stack_on(position, target, position.rows[above, source])
        points += _cut_down(position, source, row)
    return points


@large_only
def _remove_pair(position: Position, card: Card, suit: int) -> int:
    points = 0
    for each in (card, partner_of(card, suit)):
        points += _move_card(position, each, position.pile[each], position.row[each], HOME)
    return points


@large_only
def _deal_from_stock(position: Position) -> bool:
    """Deal from the stock onto the chain or the columns. False, doing nothing, if draws go to a waste."""
    rules = position.rules
    cards = 1 if rules.goal == CHAIN else min(rules.columns, position.talon_size) * rules.deals_columns
    for column in range(cards):
        if rules.goal == CHAIN:
            _send_home(position, position.talon[column], TALON)
        else:
            stack_on(position, column, position.talon[column])
    for index in range(cards, position.talon_size):
        position.talon[index - cards] = position.talon[index]
    position.talon_size -= cards
    position.talon_seen = max(0, position.talon_seen - cards)
    return cards > 0


@large_only
def _settle(position: Position) -> int:
    """Make the automatic changes that follow a move or the deal, and return the points earned.

    A whole suit leaves, the heel fills a gap, and a card that is no longer overlapped turns over.
    """
    rules, points = position.rules, 0
    for column in range(rules.columns):
        while rules.goal == WHOLE_SUITS and _ends_in_whole_suit(position, column):
            king = position.heights[column] - 13
            for rank in range(13):
                _send_home(position, position.rows[king + KING - rank, column], column)
            points += rules.suit_points + 13 * rules.home_points + _cut_down(position, column, king)
        if position.heights[column] == 0 and rules.piles > rules.columns and position.heights[rules.columns]:
            stack_on(position, column, top_card(position, rules.columns))
            _cut_down(position, rules.columns, position.heights[rules.columns] - 1)
        if rules.covers[column] and position.face_down[column] and not is_overlapped(position, column):
            position.face_down[column] = 0
            points += rules.turn_over_points
    if rules.goal == PAIRS:
        position.talon_seen = max(position.talon_seen, min(position.waste + 1, position.talon_size))
    return points


@helper
def _ends_in_whole_suit(position: Position, column: int) -> bool:
    height, ace = position.heights[column], top_card(position, column)
    if rank_of(ace) != 0 or height - position.face_down[column] < 13:
        return False
    rank = 1
    while rank <= KING and position.rows[height - 1 - rank, column] == ace + 4 * rank:
        rank += 1
    return rank > KING


# Putting cards down, and taking them up


@helper
def _note_pile(position: Position, card: Card, pile: int) -> bool:
    """Record which pile a card is in. False if it is unknown or has copies, as those are not tracked."""
    if is_large(position) and (card == NO_CARD or has_copies(position)):
        return False
    position.pile[card] = pile
    return True


@helper
def stack_on(position: Position, column: int, card: Card) -> None:
    row = position.heights[column]
    position.rows[row, column] = card
    position.heights[column] = row + 1
    if _note_pile(position, card, column):
        position.row[card] = row


@helper
def _put_in_cell(position: Position, card: Card) -> int:
    cell = 0
    while position.cells[cell] != NO_CARD:
        cell += 1
    position.cells[cell] = card
    if _note_pile(position, card, CELL):
        position.row[card] = cell
    return cell


@helper
def _send_home(position: Position, card: Card, source: int) -> None:
    _note_pile(position, card, HOME)
    if goal_of(position) >= CHAIN:
        _add_to_cleared(position, card, source)
    else:
        position.foundations[foundation_for(position, card)] += 1
        position.home += 1


@large_only
def _add_to_cleared(position: Position, card: Card, source: int) -> None:
    position.cleared[position.cleared_size] = card
    position.cleared_size += 1
    position.home += source != TALON or position.rules.clear_stock


@helper
def _cut_down(position: Position, column: int, height: int) -> int:
    """Shorten a column, turn its top card up if face down, and return the points. A heel earns none."""
    position.heights[column] = height
    if not 0 < height == position.face_down[column]:
        return 0
    position.face_down[column] -= 1
    return position.rules.turn_over_points * (column < position.rules.columns)


@helper
def _take_from_talon(position: Position, card: Card) -> None:
    place = position.waste - 1
    if goal_of(position) == PAIRS and (place < 0 or position.talon[place] != card):
        place += 1  # the stock's top card
    while position.talon[place] != card:  # in a reserve
        place -= 1
    for index in range(place + 1, position.talon_size):
        position.talon[index - 1] = position.talon[index]
    position.waste -= place < position.waste
    position.talon_size -= 1
    position.talon_seen -= 1
