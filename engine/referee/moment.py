"""A position with its rules, as the engine's Python code holds it. The methods call the referee."""

import random
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from solistats.engine.compiled import Box, kernel, new_box
from solistats.engine.compiled.intrinsics import overwrite
from solistats.engine.errors import InputError
from solistats.engine.referee.board import Board
from solistats.engine.referee.legal_moves import list_legal_moves
from solistats.engine.referee.legality import (
    LEGAL,
    NO_SUCH_MOVE,
    NOT_SHOWING,
    Fault,
    fault,
    is_legal,
    land_fault,
    lift_fault,
    place_of,
)
from solistats.engine.referee.moves import DRAW, LINE, MOVE, Move, moved_card, target_pile
from solistats.engine.referee.playing import deal, play, play_moves
from solistats.engine.referee.position import CELL, HOME, LARGE_POSITION, POSITION, TALON, UNSEEN, Position
from solistats.engine.referee.rulebook import rulebook
from solistats.engine.referee.unseen import UNSEEN_CARDS, hide_unseen, imagine, list_unseen
from solistats.engine.rules.cards import NO_CARD, Card
from solistats.engine.rules.decks import Deck
from solistats.engine.rules.rules import Rules


@kernel
def deal_each(games: np.ndarray, rules: Box, decks: np.ndarray) -> None:
    for index in range(len(decks)):
        overwrite(games[index].rules, rules[0])
        deal(games[index], decks[index])


@kernel
def _hide_unseen(game: Box, seen: Box) -> None:
    overwrite(seen[0], game[0])
    hide_unseen(seen[0])


@kernel
def _list_legal_moves(game: Box, found: Box) -> None:
    list_legal_moves(game[0], found[0])


@kernel
def _faults(game: Box, move: Move) -> tuple[Fault, Fault]:
    position, whole = game[0], fault(game[0], move)
    if move >= DRAW or whole in (NO_SUCH_MOVE, NOT_SHOWING):
        return whole, LEGAL
    source, row = place_of(position, move)
    card = moved_card(move)
    return lift_fault(position, card, source, row), land_fault(position, card, source, row, target_pile(move))


@kernel
def _play_moves(game: Box, moves: np.ndarray, after: Box) -> tuple[int, int, int, int]:
    end = after[0]
    overwrite(end, game[0])
    return play_moves(end, moves), end.home, end.score, end.recycles


@kernel
def _play_move(game: Box, move: Move, after: Box) -> bool:
    if not is_legal(game[0], move):
        return False
    overwrite(after[0], game[0])
    play(after[0], move)
    return True


@kernel
def _list_unseen(game: Box, unseen: Box) -> None:
    list_unseen(game[0], unseen[0])


@kernel
def _imagine(game: Box, unseen: np.ndarray, world: Box) -> None:
    overwrite(world[0], game[0])
    imagine(world[0], unseen)


class IllegalMove(ValueError):
    def __init__(self, move: Move) -> None:
        super().__init__(move)
        self.move = move


@dataclass(frozen=True, eq=False)
class Moment:
    """One moment of a game. Playing gives a new Moment."""

    rules: Rules
    box: Box

    @classmethod
    def dealt(cls, rules: Rules, deck: Deck) -> Self:
        if len(deck) != rules.deck_size:
            raise InputError(f"{rules.variant} is played with {rules.deck_size} cards, not {len(deck)}")
        box = new_box(position_type(rules))
        deal_each(box, rulebook(rules), deck[np.newaxis])
        return cls(rules, box)

    @classmethod
    def from_board(cls, rules: Rules, board: Board, score: int | None = None) -> Self:
        """A position from a board, which must be one that play could reach.

        If the stock has been recycled and all its cards are named, they count as seen.
        """
        box = new_box(position_type(rules))
        state = box[0]
        state["rules"] = rulebook(rules)[0]
        state.score = board.score_for_cards_home(rules) if score is None else score
        piles = [*board.columns, *[board.heel] * bool(rules.heel)]
        face_down = [*board.face_down, max(0, len(board.heel) - 1)][: len(piles)]
        for index, column in enumerate(piles):
            state.rows[: len(column), index] = column
        state.heights[: len(piles)], state.face_down[: len(piles)] = list(map(len, piles)), face_down
        state.cells[:] = NO_CARD
        state.cells[: len(board.cells)] = [NO_CARD if card is None else card for card in board.cells]
        waste = board.waste + board.reserve
        talon = waste + board.stock
        state.talon[: len(talon)] = talon
        state.talon_size, state.waste, state.recycles = len(talon), len(waste), board.recycles
        showing = min(len(talon), len(waste) + (rules.goal == "pairs"))
        state.talon_seen = len(talon) if board.recycles and NO_CARD not in talon else showing
        state.foundations[: len(board.foundations)], state.home = board.foundations, sum(board.foundations)
        if not rules.is_small:
            state.cleared[: len(board.cleared)] = board.cleared
            state["base"], state.cleared_size = board.base, len(board.cleared)
        if rules.clears:
            state.home = board.cards_cleared(rules)
        if not rules.has_copies:
            _note_places(state, [*enumerate(piles), (CELL, state.cells), (TALON, talon), (HOME, board.home)])
        return cls(rules, box)

    @property
    def position(self) -> Position:
        return self.box[0]

    @property
    def board(self) -> Board:
        state, rules = self.position, self.rules
        talon, heights = state["talon"].tolist()[: state["talon_size"]], state["heights"].tolist()
        cards, deepest = array("b", state["rows"].T.tobytes()), len(state["talon"])
        width, waste = len(rules.columns), tuple(talon[: state["waste"]])
        piles = [
            tuple(cards[deepest * pile : deepest * pile + heights[pile]])
            for pile in range(width + bool(rules.heel))
        ]
        return Board(
            columns=tuple(piles[:width]),
            face_down=tuple(state["face_down"].tolist()[:width]),
            stock=tuple(talon[state["waste"] :]),
            waste=waste if rules.has_stock else (),
            foundations=tuple(state["foundations"].tolist()[: 4 * rules.decks]),
            recycles=self.recycles,
            cells=tuple(None if card == NO_CARD else card for card in state["cells"].tolist()[: rules.cells]),
            reserve=() if rules.has_stock else waste,
            heel=piles[width] if rules.heel else (),
            cleared=tuple(state["cleared"].tolist()[: state["cleared_size"]]) if rules.clears else (),
            suits=rules.foundation_suits,
            base=int(state["base"]) if rules.base == "dealt" else 0,
        )

    @property
    def score(self) -> int:
        return self.box["score"].item()

    @property
    def recycles(self) -> int:
        return self.box["recycles"].item()

    @property
    def cards_home(self) -> int:
        return self.box["home"].item()

    @property
    def won(self) -> bool:
        return self.cards_home == self.rules.cards_to_win

    def legal_moves(self) -> list[Move]:
        found = empty_line()
        _list_legal_moves(self.box, found)
        return moves_of(found).tolist()

    def faults(self, move: Move) -> tuple[Fault, Fault]:
        """Why a move is illegal: a fault for lifting the card, and one for landing it. Either may be LEGAL.

        A draw or a recycle has only the first.
        """
        return _faults(self.box, move)

    def after(self, line: Sequence[Move] | np.ndarray) -> Self:
        """The game after some moves. Raises IllegalMove if one is not legal."""
        return type(self)(self.rules, self.played_out(line)[0])

    def played_out(self, line: Sequence[Move] | np.ndarray) -> tuple[Box, int, int, int]:
        """The position after a line, with its cards home, score and recycles.

        Those three come with it because Python is slow to read them from the record.
        """
        box = new_box(self.box.dtype)
        played, cards_home, score, recycles = _play_moves(self.box, np.asarray(line, MOVE), box)
        if played < len(line):
            raise IllegalMove(int(line[played]))
        return box, cards_home, score, recycles

    def then(self, move: Move) -> Self | None:
        """The game after one move, or None if it is illegal."""
        box = new_box(self.box.dtype)
        return type(self)(self.rules, box) if _play_move(self.box, move, box) else None

    def unseen_cards(self) -> list[Card]:
        """The cards that are unknown in a view (a game from `as_seen`), lowest first."""
        unseen = new_box(UNSEEN_CARDS)
        _list_unseen(self.box, unseen)
        return unseen["cards"][0, : unseen["length"][0]].tolist()

    def guessed(self, rng: random.Random) -> Self:
        """A copy of this view with the unseen cards dealt at random into the unknown places."""
        unseen, box = self.unseen_cards(), new_box(self.box.dtype)
        rng.shuffle(unseen)
        _imagine(self.box, np.array(unseen, np.int8), box)
        return type(self)(self.rules, box)

    def as_seen(self) -> Self:
        """A copy of the game with its face-down and never-drawn cards erased, as a fair player knows it."""
        box = new_box(self.box.dtype)
        _hide_unseen(self.box, box)
        return type(self)(self.rules, box)


def position_type(rules: Rules) -> np.dtype:
    return POSITION if rules.is_small else LARGE_POSITION


def _note_places(state: Position, piles: list[tuple[int, Sequence[Card]]]) -> None:
    state.pile[:] = UNSEEN
    for pile, cards in piles:
        for row, card in enumerate(cards):
            if card != NO_CARD:
                state.pile[card], state.row[card] = pile, 0 if pile in (TALON, HOME) else row


def empty_line() -> Box:
    line = np.ndarray(1, LINE)  # to clear its moves too would slow every deal
    line["length"] = 0
    return line


def moves_of(line: Box) -> np.ndarray:
    return line["moves"][0, : line["length"][0]]
