"""Klondike-Solver's printed board: piles 0 to 12, each from its top card, with - for face down."""

import re

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.text import scan_cards

_PILE = re.compile(r"(1[0-2]|[0-9]) ?:(.*)")
_WASTE, _STOCK = 0, 8  # the columns lie between them, and the foundations after


def is_klondike_solver(lines: list[tuple[int, str]]) -> bool:
    return {_WASTE, _STOCK} <= {int(found[1]) for _, line in lines if (found := _PILE.match(line))}


def read_klondike_solver(lines: list[tuple[int, str]]) -> Piles:
    piles: dict[int, Pile] = {}
    for number, line in lines:
        if found := _PILE.match(line):
            with located(f"line {number}"):
                if (index := int(found[1])) in piles:
                    raise InputError(f"{index}: is already on {piles[index].where}; give one board")
                up, _, down = found[2].partition("-")
                cards = scan_cards(f"{up} [{down.replace('-', ' ')}]")
                piles[index] = Pile.of(f"line {number}", cards if index == _STOCK else cards[::-1])
    home = tuple(card for index, pile in piles.items() if index > _STOCK for card in pile.cards)
    columns = [piles[index] for index in sorted(piles) if _WASTE < index < _STOCK]
    return Piles(columns, piles[_STOCK], piles[_WASTE], Pile("the foundations", home))
