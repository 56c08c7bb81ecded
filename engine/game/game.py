"""A game as Python code sees it: a readable face on a compiled position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from solistats.engine.compiled import kernel, new_record
from solistats.engine.game import moves, position
from solistats.engine.game.cards import NO_CARD, Card
from solistats.engine.game.decks import Deck
from solistats.engine.game.moves import LINE, Move
from solistats.engine.game.position import HOME, POSITION, TALON, UNSEEN
from solistats.engine.game.rulebook import rulebook
from solistats.engine.game.rules import Rules

_deal = kernel(position.deal)
_hide_unseen = kernel(position.hide_unseen)
_list_legal_moves = kernel(moves.list_legal_moves)
_play_line = kernel(moves.play_line)


@dataclass(frozen=True)
class Board:
    """Where the cards lie. NO_CARD stands for a card that is not known."""

    columns: tuple[tuple[Card, ...], ...]  # each from the bottom up
    face_down: tuple[int, ...]
    stock: tuple[Card, ...]  # next card first
    waste: tuple[Card, ...] = ()  # top card last
    foundations: tuple[int, ...] = (0, 0, 0, 0)  # cards home, by suit
    recycles: int = 0

    @property
    def home(self) -> list[Card]:
        return [4 * rank + suit for suit, height in enumerate(self.foundations) for rank in range(height)]

    @property
    def cards(self) -> list[Card]:
        return [*(card for column in self.columns for card in column), *self.stock, *self.waste, *self.home]


class IllegalMove(ValueError):
    def __init__(self, move: Move) -> None:
        super().__init__(move)
        self.move = move


@dataclass(frozen=True, eq=False)
class Game:
    """One moment of a game. Playing gives a new Game."""

    rules: Rules
    position: position.Position

    @classmethod
    def dealt(cls, rules: Rules, deck: Deck) -> Self:
        state = new_record(POSITION)
        state["rules"] = rulebook(rules)
        _deal(state, deck)
        return cls(rules, state)

    @classmethod
    def from_board(cls, rules: Rules, board: Board) -> Self:
        """The board must be one that play could reach. A stock counts as seen once it has been recycled."""
        state = new_record(POSITION)
        state["rules"] = rulebook(rules)
        state.score = state.rules.opening_score
        state.pile[:] = UNSEEN
        for index, column in enumerate(board.columns):
            state.columns[index, : len(column)] = column
            state.heights[index] = len(column)
            for row, card in enumerate(column):
                if card != NO_CARD:
                    state.pile[card], state.row[card] = index, row
        talon = board.waste + board.stock
        state.talon[: len(talon)] = talon
        state.pile[[card for card in talon if card != NO_CARD]] = TALON
        state.pile[board.home] = HOME
        state.face_down, state.foundations = board.face_down, board.foundations
        state.talon_size, state.waste, state.recycles = len(talon), len(board.waste), board.recycles
        state.talon_seen = len(talon if board.recycles else board.waste)
        return cls(rules, state)

    @property
    def board(self) -> Board:
        state = self.position
        talon = state["talon"].tolist()[: state["talon_size"]]
        columns = zip(state["columns"].tolist(), state["heights"].tolist(), strict=True)
        return Board(
            columns=tuple(tuple(cards[:height]) for cards, height in columns),
            face_down=tuple(state["face_down"].tolist()),
            stock=tuple(talon[state["waste"] :]),
            waste=tuple(talon[: state["waste"]]),
            foundations=tuple(state["foundations"].tolist()),
            recycles=self.recycles,
        )

    @property
    def score(self) -> int:
        return int(self.position["score"])

    @property
    def recycles(self) -> int:
        return int(self.position["recycles"])

    @property
    def cards_home(self) -> int:
        return sum(self.position["foundations"].tolist())

    @property
    def won(self) -> bool:
        return self.cards_home == 52

    def legal_moves(self) -> list[Move]:
        found = empty_line()
        _list_legal_moves(self.position, found)
        return moves_of(found).tolist()

    def after(self, line: Sequence[Move] | np.ndarray) -> Self:
        """The game after some moves, each checked by the plain rules."""
        game, packed = self._copy(), empty_line()
        packed["length"] = len(line)
        packed["moves"][: len(line)] = line
        played = _play_line(game.position, packed)
        if played < len(line):
            raise IllegalMove(int(line[played]))
        return game

    def as_seen(self) -> Self:
        """The game as a fair player knows it."""
        game = self._copy()
        _hide_unseen(game.position)
        return game

    def _copy(self) -> Self:
        return replace(self, position=np.frombuffer(bytearray(self.position.data), POSITION)[0])


def empty_line() -> moves.Line:
    line = np.empty(1, LINE)[0]
    line["length"] = 0
    return line


def moves_of(line: moves.Line) -> np.ndarray:
    return line["moves"][: line["length"]]
