"""What a move does, in words for people."""

from collections.abc import Sequence
from itertools import takewhile

from solistats.engine.game.board import Board
from solistats.engine.game.cards import NO_CARD
from solistats.engine.game.moment import Moment
from solistats.engine.game.moves import (
    DRAW,
    RECYCLE,
    Move,
    move_to,
    moved_card,
    target_pile,
)
from solistats.engine.game.notation import card_label
from solistats.engine.game.position import CELL, HOME


def move_in_words(game: Moment, move: Move) -> str:
    """What a legal move does: what moves, from where, onto what, and what turns over."""
    board = game.board
    if move == DRAW:
        drawn = board.stock[: game.rules.draw]
        return "Draw from the stock" if NO_CARD in drawn else f"Draw {', '.join(map(card_label, drawn))}"
    if move == RECYCLE:
        return "Turn the waste over to make the stock again"
    card, target = moved_card(move), target_pile(move)
    what, source, turned = card_label(card), "its foundation", ""
    for name, pile in (("the waste", board.waste), ("the reserve", board.reserve), ("its cell", board.cells)):
        source = name if card in pile else source
    for index, column in enumerate(board.columns):
        if card in column:
            row, source = column.index(card), f"column {index + 1}"
            if carried := column[row + 1 :]:
                what += f" (with {' '.join(map(card_label, carried))})"
            if 0 < row == board.face_down[index]:
                turned = f", turning over {card_label(column[row - 1]).replace('??', 'a card')}"
    return f"Move {what} from {source} {_target_in_words(board, target)}{turned}"


def turn_in_words(game: Moment, turn: Sequence[Move]) -> str:
    """What a person's turn does: a move, some draws or a run's shift, and then perhaps the finish."""
    own = list(turn)
    if game.after(turn).won:
        while own[1:] and (own[-1] >= DRAW or target_pile(own[-1]) == HOME):
            own.pop()
    finish = ", and the game finished itself" if len(own) < len(turn) else ""
    if not own[1:]:
        return move_in_words(game, own[0]) + finish
    end = game.after(own).board
    if min(own) >= DRAW:
        shown = f", to {card_label(end.waste[-1])}" if end.waste else ""
        is_look = not end.stock and NO_CARD in game.as_seen().board.stock
        return "Look through the stock" if is_look else f"Go through the stock{shown}"
    cards, target = set(map(moved_card, own)), target_pile(own[-1])
    for column in game.board.columns:
        run = tuple(takewhile(cards.__contains__, column[::-1]))[::-1]
        if len(run) == len(cards) and target < len(end.columns) and end.columns[target][-len(run) :] == run:
            return f"{move_in_words(game, move_to(run[0], target))}, shifting the run card by card{finish}"
    return f"Make {len(own)} moves{finish}"


def _target_in_words(board: Board, pile: int) -> str:
    if pile == HOME:
        return "to its foundation"
    if pile == CELL:
        return "to a free cell"
    if not board.columns[pile]:
        return f"to empty column {pile + 1}"
    return f"onto {card_label(board.columns[pile][-1])} in column {pile + 1}"
