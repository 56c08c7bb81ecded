"""The board that MinimalKlondike prints: a grid under the letters A to L, with + before a face-up card."""

import re
from itertools import takewhile

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.completing import with_cards_beneath
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.text import scan_cards
from solistats.engine.rules.cards import Card

COLUMN_LETTERS = re.compile(r"(?m)^( *+)F  G  H  I  J  K  L[ \t]*+$")
_CELL = re.compile(r"(\+?)([^\s+]++)")
_CELL_WIDTH = 3
_MOST_ROWS = 19  # a blank line ends the columns, unless they are this long
_TALON_ROW = re.compile(r"[ +]*+\w[CDHS]\b", re.IGNORECASE)


def read_minimal_klondike_board(text: str) -> Piles:
    headings = COLUMN_LETTERS.search(text)
    assert headings
    if COLUMN_LETTERS.search(text, headings.end()):
        raise InputError("there are several of MinimalKlondike's boards; give one")
    margin, above = len(headings[1]), text.count("\n", 0, headings.start())
    lines = list(enumerate(text.split("\n", above + 4 * _MOST_ROWS), 1))

    has_tops = above and lines[above - 1][1].split() != [*"ABCDE"]
    tops = _cells(*lines[above - 1], margin) if has_tops else []
    waste = [card for place, card, _ in tops if place == 0]
    home = Pile(f"line {above}", tuple(card for place, card, _ in tops if place > 0))

    rows = list(takewhile(lambda line: line[1].strip(), lines[above + 1 :][:_MOST_ROWS]))
    cells = [cell for row in rows for cell in _cells(*row, margin)]
    columns = [
        Pile.of(f"column {letter}", [(card, not up) for place, card, up in cells if place == index])
        for index, letter in enumerate("FGHIJKL")
    ]

    stock: list[Card] = []
    rest = (line for line in lines[above + 1 + len(rows) :] if line[1].strip())
    for number, line in takewhile(lambda line: _TALON_ROW.match(line[1]), rest):
        with located(f"line {number}"):
            cards = [card for card, _ in scan_cards(line.replace("+", " "))]
        (waste if "+" in line else stock).extend(cards)
    return Piles(
        columns,
        Pile("the stock", tuple(stock)),
        Pile("the waste", tuple(waste[::-1])),
        with_cards_beneath(home),
    )


def _cells(number: int, line: str, margin: int) -> list[tuple[int, Card, bool]]:
    """Each card of a row: the letter that it is under, counted from 0, and whether it has a +."""
    cells = []
    with located(f"line {number}"):
        for cell in _CELL.finditer(line):
            place, astray = divmod(cell.end() - 1 - margin, _CELL_WIDTH)
            cards = scan_cards(cell[2])
            if astray or not 0 <= place < 7 or len(cards) != 1:
                raise InputError(f"{cell[0][:20]!r} is not under a letter; keep MinimalKlondike's spacing")
            cells.append((place, cards[0][0], bool(cell[1])))
    return cells
