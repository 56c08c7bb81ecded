"""What a Game and a View have in common: where the cards lie, and the moves that are legal."""

from functools import cached_property

from solistats.engine.drawing.svg import table_svg
from solistats.engine.errors import InputError
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.moves.typed_moves import read_move
from solistats.engine.notation.move_text import move_named
from solistats.engine.notation.narration import move_in_words
from solistats.engine.positions.pieces import Card, Move, cards_of, move_on
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import SUITS
from solistats.engine.rules.rules import Rules


class BasePosition:
    _moment: Moment

    @cached_property
    def _board(self) -> Board:
        return self._moment.board

    @property
    def rules(self) -> Rules:
        return self._moment.rules

    @property
    def legal_moves(self) -> list[Move]:
        return list(self._legal_moves)

    @cached_property
    def _legal_moves(self) -> list[Move]:
        return [move_on(self._moment, self._board, code) for code in self._moment.legal_moves()]

    @property
    def columns(self) -> tuple[tuple[Card | None, ...], ...]:
        return tuple(map(cards_of, self._board.columns))

    @property
    def face_down(self) -> tuple[int, ...]:
        return self._board.face_down

    @property
    def stock(self) -> tuple[Card | None, ...]:
        return cards_of(self._board.stock)

    @property
    def waste(self) -> tuple[Card | None, ...]:
        return cards_of(self._board.waste)

    @property
    def cells(self) -> tuple[Card | None, ...]:
        """The card in each cell, or None for a free cell."""
        return cards_of(self._board.cells)

    @property
    def reserve(self) -> tuple[Card | None, ...]:
        return cards_of(self._board.reserve)

    @property
    def heel(self) -> tuple[Card | None, ...]:
        return cards_of(self._board.heel)

    @property
    def chain(self) -> tuple[Card | None, ...]:
        return cards_of(self._board.cleared) if self.rules.goal == "chain" else ()

    @property
    def foundations(self) -> dict[str, int]:
        """How many cards of each suit are on foundations, or have left as whole suits."""
        counts = dict.fromkeys(SUITS, 0)
        for suit, height in zip(self._board.suits, self._board.foundations, strict=True):
            counts[SUITS[suit]] += height
        return counts

    @property
    def foundation_tops(self) -> tuple[Card | None, ...]:
        """The top card of each foundation, or None for an empty one. Games of pairs or chains have none."""
        piles = () if self.rules.clears else self._board.foundation_piles
        return cards_of(tuple(pile[-1] if pile else None for pile in piles))

    @property
    def cards_home(self) -> int:
        return self._moment.cards_home

    @property
    def score(self) -> int:
        return self._moment.score

    @property
    def recycles(self) -> int:
        return self._moment.recycles

    @property
    def won(self) -> bool:
        return self._moment.won

    def words(self, move: Move | str) -> str:
        """What a move would do, spelled out."""
        return move_in_words(self._moment, play_one(self._moment, move)[0])

    def __str__(self) -> str:
        """The board as text, which any command accepts as a deal. It leaves out the score."""
        return write_typed(self._board, self.rules)

    def __repr__(self) -> str:
        return f"# {self.rules}; score {self.score}\n{self}"

    def _repr_svg_(self) -> str:
        return table_svg(self._board, self.rules)


def play_one(moment: Moment, move: Move | str) -> tuple[int, Moment]:
    """Play a `Move` or a typed move, and return its code and the position after it."""
    if not isinstance(move, Move | str):
        raise InputError(f"a move is a Move or its notation, such as '7H-3', not {move!r:.80}")
    code = move._code if isinstance(move, Move) else move_named(move)
    if code is not None and (after := moment.then(code)):
        return code, after
    code = read_move(str(move), moment)
    return code, moment.after([code])
