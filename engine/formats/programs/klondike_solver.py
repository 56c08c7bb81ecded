"""Klondike-Solver's printed board: piles 0 to 12, each from its top card, with - for face down."""

import re

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.text import DealText

_PILE = re.compile(r"(1[0-2]|[0-9]) ?:(.*)")
_WASTE, _STOCK = 0, 8  # the columns lie between them, and the foundations after


def matches(text: DealText) -> bool:
    return {_WASTE, _STOCK} <= {int(found[1]) for _, line in text.lines if (found := _PILE.match(line))}


def read(text: DealText) -> BoardDeal:
    piles: dict[int, Pile] = {}
    for number, line in text.lines:
        if found := _PILE.match(line):
            if (index := int(found[1])) in piles:
                raise InputError(
                    f"line {number}: {index}: is already on {piles[index].where}; give one board"
                )
            up, _, down = found[2].partition("-")
            piles[index] = Pile.read(number, f"{up} [{down.replace('-', ' ')}]").backwards()
    home = tuple(card for index, pile in piles.items() if index > _STOCK for card in pile.cards)
    columns = [piles[index] for index in sorted(piles) if _WASTE < index < _STOCK]
    return BoardDeal.of(
        Piles(columns, piles[_STOCK].backwards(), piles[_WASTE], Pile("the foundations", home))
    )
