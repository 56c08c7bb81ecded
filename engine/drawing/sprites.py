"""A page draws each physical card as one sprite, and slides it from place to place.

The engine does not tell a card's copies apart, so that is done here.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import TypeAlias

from solistats.engine.drawing.svg import Spot, spots
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Move
from solistats.engine.rules.cards import CARD_NAMES

Sprite: TypeAlias = tuple[int, str, int, int, bool, str, int]
PlacedCard: TypeAlias = tuple[int, int, int]  # a card, its column and its row, as a `Reason` has them

# Ways to recognise the same physical card before and after a move, the surest first.
_LIKENESSES: tuple[Callable[[Spot], Hashable], ...] = (
    lambda spot: (spot.card, spot.pile, spot.row, spot.x),
    lambda spot: (spot.card, spot.pile, spot.row),
    lambda spot: spot.card,
)


def _as_dealt(laid: list[Spot]) -> list[int]:
    """The spots' indexes in the order to match them in: the stock from its top card down, then the rest."""
    stock = sum(spot.pile == "stock" for spot in laid)
    return [*reversed(range(stock)), *range(stock, len(laid))]


def _followed(before: list[Spot], numbers: bytes, now: list[Spot]) -> bytes:
    """Match each card `now` with a card `before`, and return the sprite number of each."""
    left, arrived, found = _as_dealt(before), _as_dealt(now), {}
    for likeness in _LIKENESSES:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index in left:
            waiting[likeness(before[index])].append(index)
        for index in arrived:
            if alike := waiting.get(likeness(now[index])):
                found[index] = alike.popleft()
        taken = set(found.values())
        left, arrived = (
            [each for each in left if each not in taken],
            [each for each in arrived if each not in found],
        )
    return bytes(numbers[found[index]] for index in range(len(now)))


class Sprites:
    """Tracks each physical card through a line of moves.

    A sprite is numbered by where its card starts, so the number does not give a hidden card away.
    """

    def __init__(self, start: Moment) -> None:
        self._start, self._first = start, spots(start.board, start.rules)
        self._line: list[Move] = []  # the last that was followed
        self._numbers = [bytes(range(len(self._first)))]  # at the start, and after each of its moves

    def frames(self, line: Sequence[Move], since: int = 0, *, secret: bool) -> Iterator[list[Sprite]]:
        """The sprites after `since` moves, and after each later one. If `secret`, no hidden card is named."""
        moment = self._start.after(line[:since])
        self._follow(line)
        for played in range(since, len(line) + 1):
            laid = spots(moment.board, moment.rules)
            if moment.rules.has_copies:
                numbers = self._numbers[played]
            else:  # without copies, a card's face is enough to recognise it
                numbers = _followed(self._first, self._numbers[0], laid)
            yield [
                (number, "" if secret and not spot.face_up else CARD_NAMES[spot.card], *spot[1:])
                for number, spot in zip(numbers, laid, strict=True)
            ]
            moment = moment.after(line[played : played + 1])

    def marks(self, cards: Iterable[PlacedCard]) -> list[tuple[int, str]]:
        """The sprite number and the name of each of these cards, which are given by where they start."""
        return [(self._number_of(*each), CARD_NAMES[each[0]]) for each in cards]

    def _number_of(self, card: int, column: int, row: int) -> int:
        laid, rules = self._first, self._start.rules
        if not rules.has_copies:
            return [spot.card for spot in laid].index(card)
        piles = [*map(str, range(1, len(rules.columns) + 1)), "heel"]
        piles = (
            [piles[column]] if column >= 0 else ["waste", "reserve", "stock"]
        )  # rows run through all three
        return [index for pile in piles for index in _as_dealt(laid) if laid[index].pile == pile][row]

    def _follow(self, line: Sequence[Move]) -> None:
        """Number the copies along a line, starting where it differs from the line that was last followed."""
        if not self._start.rules.has_copies:
            return
        same = sum(takewhile(bool, (one == other for one, other in zip(line, self._line, strict=False))))
        self._line[same:], self._numbers[same + 1 :] = line[same:], []
        moment = self._start.after(line[:same])
        laid = spots(moment.board, moment.rules)
        for move in line[same:]:
            moment = moment.after([move])
            before, laid = laid, spots(moment.board, moment.rules)
            self._numbers.append(_followed(before, self._numbers[-1], laid))
