"""What a move does, in words for people."""

from collections.abc import Iterable, Iterator, Sequence

from solistats.engine.notation.move_text import card_label, named_cards
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import (
    ANYWHERE,
    DRAW,
    RECYCLE,
    Move,
    move_to,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.rules.cards import NO_CARD, Card
from solistats.engine.rules.rules import Rules

_SUIT_NAMES = ("clubs", "spades", "diamonds", "hearts")


def listing(things: Iterable[object], last: str = " and ") -> str:
    """The things as an English list, such as "a, b and c"."""
    *others, final = [*map(str, things)] or [""]
    return f"{', '.join(others)}{last}{final}" if others else final


def move_in_words(game: Moment, move: Move) -> str:
    """What a legal move does: what moves, from where, onto what, and what follows by itself."""
    return _in_words(game.rules, game.board, move, game.after([move]).board)


def _in_words(rules: Rules, board: Board, move: Move, end: Board) -> str:
    if move == RECYCLE:
        return "Turn the waste over to make the stock again"
    action = _draw_in_words(rules, board, end) if move == DRAW else _card_move_in_words(rules, board, move)
    return ", ".join([action, *_what_follows(rules, board, move, end)])


def _draw_in_words(rules: Rules, board: Board, end: Board) -> str:
    drawn = board.stock[: len(board.stock) - len(end.stock)]
    if rules.rest == "columns":
        cards = "from the stock" if NO_CARD in drawn else _labels(drawn)
        return f"Deal {cards} onto {'the columns' if drawn[1:] else 'column 1'}"
    cards = "from the stock" if NO_CARD in drawn else ", ".join(map(card_label, drawn))
    return f"Draw {cards}" + {"chain": " onto the chain", "pairs": " to the waste"}.get(rules.goal, "")


def _card_move_in_words(rules: Rules, board: Board, move: Move) -> str:
    card, target = moved_card(move), target_pile(move)
    kind, column, row = board.pile_of(card, named_source(move))
    if rules.goal == "pairs":
        cards = (card_label(each) + _from_where(rules, board, each) for each in named_cards(move))
        return f"Remove {' and '.join(cards)}"
    carried = board.columns[column][row + 1 :] if kind == "column" else ()
    what = card_label(card) + f" (with {_labels(carried)})" * bool(carried)
    return (
        f"Move {what}{_from_where(rules, board, card, named_source(move))} {_to_where(rules, board, target)}"
    )


def _from_where(rules: Rules, board: Board, card: Card, source: int = ANYWHERE) -> str:
    kind, column, _ = board.pile_of(card, source)
    if kind == "column":
        return "" if rules.places else f" from column {column + 1}"
    return f" from {'its' if kind in ('cell', 'foundation') else 'the'} {kind}"


def _to_where(rules: Rules, board: Board, pile: int) -> str:
    if pile == HOME:
        return f"onto {_label(board.cleared[-1])} on the chain" if rules.clears else "to its foundation"
    if pile == CELL:
        return "to a free cell"
    if not board.columns[pile]:
        return f"to empty column {pile + 1}"
    return f"onto {card_label(board.columns[pile][-1])} in column {pile + 1}"


def _what_follows(rules: Rules, board: Board, move: Move, end: Board) -> Iterator[str]:
    if rules.goal == "whole-suits":
        for suit, before, after in zip(board.suits, board.foundations, end.foundations, strict=True):
            if after > before:
                yield f"taking off a whole suit of {_SUIT_NAMES[suit]}"
    left_heel = board.heel[len(end.heel) :][::-1]
    if fillers := [card for card in left_heel if move == DRAW or card != moved_card(move)]:
        yield f"filling the gap with {' and '.join(map(_label, fillers))} from the heel"
    turned = [
        _label(card)
        for column, before, after in zip(board.columns, board.face_down, end.face_down, strict=True)
        for card in column[after:before]
    ]
    if left_heel and end.heel:
        turned.append(f"{_label(end.heel[-1])} in the heel")
    if turned:
        yield f"turning over {' and '.join(turned)}"


def _label(card: Card) -> str:
    return "a card" if card == NO_CARD else card_label(card)


def _labels(cards: Sequence[Card]) -> str:
    return " ".join(map(card_label, cards))


def turn_in_words(game: Moment, turn: Sequence[Move]) -> str:
    """What one turn of a person's does: a move, some draws, or a run moved card by card.

    The turn may end with the game finishing itself.
    """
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
    board, source, target = game.board, named_source(own[0]), target_pile(own[-1])
    cards, (kind, column, _) = set(map(moved_card, own)), board.pile_of(moved_card(own[0]), source)
    run = board.columns[column][-len(cards) :] if kind == "column" else ()
    if set(run) == cards and target < len(end.columns) and end.columns[target][-len(run) :] == run:
        words = _in_words(game.rules, board, move_to(run[0], target, source), end)
        return f"{words}, shifting the run card by card{finish}"
    return f"Make {len(own)} moves{finish}"
