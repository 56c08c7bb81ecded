"""Following a game that is played with real cards, which are named as they turn over."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.formats.moves.typed_moves import read_turn
from solistats.engine.formats.text import plain, scan_cards
from solistats.engine.notation.move_text import card_label
from solistats.engine.notation.narration import turn_in_words
from solistats.engine.options import as_text
from solistats.engine.positions.game import AnyDeal, Game, View, game_at, take_deal
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW
from solistats.engine.rules.cards import NO_CARD, Card
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.variants import Passes, Variant

_Place = tuple[str, int, int]  # a pile of the Board, which column if it is one, and the card's index


class PlayAlong:
    """A game whose hidden cards are unknown until they turn over.

    `ask(question)` is then called, and returns the card's name. If it raises, the move is not made.
    """

    def __init__(
        self,
        deal: AnyDeal,
        ask: Callable[[str], str],
        *,
        variant: Variant | None = None,
        draw: int | None = None,
        passes: Passes | None = None,
        worry_back: bool | None = None,
        set: AnySettings | None = None,
    ) -> None:
        if not callable(ask):
            raise InputError(f"ask must be a function, not {ask!r:.80}")
        self._origin, start = take_deal(deal, variant, draw, passes, worry_back, set)
        self._ask, self._moments = ask, [start]

    @property
    def position(self) -> Game | View:
        """The position now: a `View`, or a `Game` once every card is known."""
        now = self._moments[-1]
        if now.board.has_unknown_cards:
            return View(now)
        return game_at(now) if self._moments[1:] else game_at(now, self._origin)

    def play(self, move: str) -> str:
        """Make a move as people type it, and say what happened."""
        game, words = self._moments[-1], []
        for step in read_turn(as_text("a move", move), game):
            game = self._named(game, list(_to_be_drawn(game))) if step == DRAW else game
            words.append(turn_in_words(game, [step]))
            game = game.after([step])
            game = self._named(game, list(_face_up(game)))
        self._moments.append(game)
        return "\n".join(words)

    def undo(self) -> str:
        if not self._moments[1:]:
            raise InputError("There is nothing to take back")
        self._moments.pop()
        return "Taken back"

    def _named(self, game: Moment, places: list[tuple[_Place, str]]) -> Moment:
        for place, where in places:
            if _pile(game, place)[place[2]] == NO_CARD:
                game = _with_card(game, place, self._card(game.unseen_cards(), f"Which card is {where}?"))
        return game

    def _card(self, unseen: list[Card], question: str) -> Card:
        fault = ""
        while len(set(unseen)) > 1:
            try:
                return _one_of(unseen, self._ask(fault + question))
            except InputError as error:
                fault = f"{error}. "
        return unseen[0]


def _one_of(unseen: list[Card], typed: str) -> Card:
    cards = [card for card, _ in scan_cards(plain(as_text("a card", typed)))]
    if len(cards) != 1 or NO_CARD in cards:
        raise InputError("Name one card, such as 7H")
    if cards[0] not in unseen:
        raise InputError(f"{card_label(cards[0])} is elsewhere")
    return cards[0]


def _to_be_drawn(game: Moment) -> Iterator[tuple[_Place, str]]:
    deals = game.rules.rest == "columns"
    cards = min(len(game.board.stock), len(game.rules.columns) if deals else game.rules.draw)
    for row in range(cards):
        drawn = (
            f"number {row + 1} of the {cards} drawn, of which the last is on top" if cards > 1 else "drawn"
        )
        yield ("stock", 0, row), f"dealt onto column {row + 1}" if deals else drawn


def _face_up(game: Moment) -> Iterator[tuple[_Place, str]]:
    board, kind = game.board, "place" if game.rules.places else "column"
    for column, (cards, down) in enumerate(zip(board.columns, board.face_down, strict=True)):
        yield from (
            (("columns", column, row), f"turned over in {kind} {column + 1}")
            for row in range(down, len(cards))
        )
    for pile, cards in (("waste", board.waste), ("heel", board.heel)):
        if cards:
            yield (pile, 0, len(cards) - 1), f"on top of the {pile}"
    if board.stock and game.rules.goal == "pairs":
        yield ("stock", 0, 0), "on top of the stock"


def _pile(game: Moment, place: _Place) -> tuple[Card, ...]:
    return game.board.columns[place[1]] if place[0] == "columns" else getattr(game.board, place[0])


def _with_card(game: Moment, place: _Place, card: Card) -> Moment:
    (pile, column, row), cards, board = place, _pile(game, place), game.board
    named: Any = (*cards[:row], card, *cards[row + 1 :])
    if pile == "columns":
        named = (*board.columns[:column], named, *board.columns[column + 1 :])
    after = Moment.from_board(game.rules, replace(board, **{pile: named}), game.score)
    for kept in ("moves", "unlaid", "talon_seen"):
        after.box[kept] = game.box[kept]
    return after
