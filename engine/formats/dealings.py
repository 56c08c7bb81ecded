"""How other programs deal each game: which pile takes each card of their shuffled pack.

A game joins a program's table with one line. Its rounds are needed only if they are not our own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solistats.engine.game.cards import PACK
from solistats.engine.game.rules import Rules

_CELL = -1


class Dealing(NamedTuple):
    games: tuple[str, ...]  # the program's games that are dealt so; all have one layout
    rounds: Sequence[Iterable[int]] = ()  # the columns and cells that take a card, in turn
    aces_leave: bool = False  # an ace dealt to a column goes home at once, so no deck gives the deal

    def order(self, rules: Rules) -> tuple[int, ...]:
        """For each card that we deal, its place in their pack without any aces that start at home.

        Empty if the two orders are the same. What no round takes is the stock or the reserve.
        """
        places = defaultdict(list)
        for place, pile in enumerate(pile for each in self.rounds for pile in each):
            places[pile].append(place)
        if not places:
            return ()
        rows = range(max(rules.columns))
        dealt = [places[at][row] for row in rows for at, cards in enumerate(rules.columns) if row < cards]
        dealt += places[_CELL]
        return (*dealt, *range(len(dealt), PACK - 4 * rules.aces_home))


def _rightwards(columns: int, leftmost: Iterable[int]) -> list[range]:
    return [range(first, columns) for first in leftmost]


def _leftwards(columns: int, leftmost: Iterable[int]) -> list[range]:
    return [each[::-1] for each in _rightwards(columns, leftmost)]


_KLONDIKES = ("klondike", "whitehead", "vegas", "saratoga", "trigon", "thumb-and-pouch", "smokey")

KLONDIKE_IN_ROWS = (Dealing(("klondike",)),)
MS_FREECELL = (Dealing(("freecell",)),)
SOLVITAIRE = (Dealing(("klondike",), _leftwards(7, range(7))),)

PYSOLFC = (
    Dealing(_KLONDIKES, _leftwards(7, [*range(1, 7), 0])),
    Dealing(("yukon", "russian"), _rightwards(7, [*range(1, 7), 1, 1, 1, 1, 0])),
    Dealing(("australian",)),
    Dealing(("westcliff",)),
    Dealing(("thirty-six",), aces_leave=True),
    Dealing(("northwest-territory",), _rightwards(8, [*range(1, 8), 0])),
    Dealing(("king-albert",), _rightwards(9, [*range(1, 9), 0])),
    Dealing(("raglan",)),
    Dealing(("somerset",)),
    Dealing(("beleaguered-castle",)),
    Dealing(("freecell", "bakers-game")),
    Dealing(("eight-off",)),
    Dealing(("seahaven",)),
    Dealing(("pyramid",)),
    Dealing(("tripeaks",)),
    Dealing(("golf",)),
    Dealing(("black-hole",)),
)
OLD_PYSOL = PYSOLFC[:1]

KPAT = (
    *KLONDIKE_IN_ROWS,
    Dealing(("yukon",)),
    Dealing(("beleaguered-castle",)),
    Dealing(("freecell", "bakers-game")),
    Dealing(("eight-off",), [[_CELL] * 4, *_rightwards(8, [0] * 6)]),
    Dealing(("seahaven",), [[_CELL] * 2, *_rightwards(10, [0] * 5)]),
    Dealing(("golf",)),
)
