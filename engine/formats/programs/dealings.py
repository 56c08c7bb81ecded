"""How other programs deal each game: which pile takes each card of their shuffled pack.

To add a game to a program, give it a line in that program's table. Give its rounds only if the program
deals it in another order than ours, which is row by row from the left.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solistats.engine.rules.rules import Rules

_CELL, _HEEL, _HOME = -1, -2, -3


class Dealing(NamedTuple):
    games: tuple[str, ...]  # the program's games that are dealt so; all have one layout
    rounds: Sequence[Iterable[int]] = ()  # the piles that take a card, in turn; a stock's deals may follow
    aces_leave: bool = False  # an ace dealt to a column goes home at once, so no deck gives the deal
    suits: str = "CDHS"  # our suit for each of their C, D, H and S, before a game reduces them to fewer
    note: str | None = None  # how our board looks unlike theirs

    def order(self, rules: Rules) -> tuple[int, ...]:
        """For each card in our dealing order, its index in their pack. Empty if the orders are the same.

        Aces that start at home are not counted. The cards that no round takes are the stock or the reserve.
        """
        places = defaultdict(list)
        for place, pile in enumerate(pile for each in self.rounds for pile in each):
            places[pile].append(place)
        if not places:
            return ()
        rows = range(max(rules.columns))
        dealt = [places[at][row] for row in rows for at, cards in enumerate(rules.columns) if row < cards]
        dealt += places[_CELL] + places[_HEEL] + places[_HOME]
        from_stock = [places[at][cards:] for at, cards in enumerate(rules.columns)]
        dealt += [place for deal in zip(*from_stock, strict=True) for place in deal]
        return (*dealt, *range(len(dealt), rules.deck_size - 4 * rules.decks * rules.aces_home))


def _rightwards(columns: int, leftmost: Iterable[int]) -> list[range]:
    return [range(first, columns) for first in leftmost]


def _leftwards(columns: int, leftmost: Iterable[int]) -> list[range]:
    return [each[::-1] for each in _rightwards(columns, leftmost)]


_KLONDIKES = ("klondike", "whitehead", "vegas", "saratoga", "trigon", "thumb-and-pouch", "smokey")
_SIMPLE_SIMON = Dealing(("simple-simon",), [range(columns) for columns in (9, 8, 7, 6, 5, 4, 3, 10)])
_PYSOLFC_SPIDER_ROW = (0, 4, 5, 1, 6, 7, 2, 8, 9, 3)  # it spreads the long columns out; we put them first
_PYSOLFC_SPIDER = [*[_PYSOLFC_SPIDER_ROW] * 4, range(4), *[_PYSOLFC_SPIDER_ROW] * 6]
_KPAT_SPIDER = [*_rightwards(10, [0] * 5), range(4), *_leftwards(10, [0] * 5)]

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
    *(
        Dealing(
            (game,),
            _PYSOLFC_SPIDER,
            note=f"PySolFC's columns 1, 4, 7, 10, 2, 3, 5, 6, 8 and 9 are columns 1 to 10 here{suits}",
        )
        for game, suits in (
            ("spider", ""),
            ("spider-2-suits", ", and its clubs are spades"),
            ("spider-1-suit", ", and its clubs are spades"),
        )
    ),
    Dealing(("spiderette",), _rightwards(7, [*range(1, 7), 0])),
    _SIMPLE_SIMON,
    Dealing(("scorpion",)),
    Dealing(("easthaven",)),
    Dealing(("forty-thieves",)),
    Dealing(("canfield",), [[_HOME], [_HEEL] * 13, *_leftwards(4, [0])]),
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
    Dealing(("spider",), _KPAT_SPIDER),
    Dealing(("spider-2-suits",), _KPAT_SPIDER, suits="DCHS"),
    Dealing(("spider-1-suit",), _KPAT_SPIDER),
    _SIMPLE_SIMON,
)
