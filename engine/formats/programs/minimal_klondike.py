"""MinimalKlondike's deck, and its printed board: a grid under the letters A to L, with + for face up."""

import re
from itertools import takewhile

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.grids import read_grid
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.deck_strings import read_pack
from solistats.engine.formats.layouts import KLONDIKE, need_klondikes_layout
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.programs.their_rules import UNTOLD
from solistats.engine.formats.text import DealText
from solistats.engine.rules.rules import Rules

_COLUMN_LETTERS = re.compile(r"(?m)^ *+F  G  H  I  J  K  L[ \t]*+$")
_MOST_ROWS = 19  # a blank line ends the columns, unless they are this long
_TALON_ROW = re.compile(r"[ +]*+\w[CDHS]\b", re.IGNORECASE)
_REMEDY = "keep MinimalKlondike's spacing"


def matches(text: DealText) -> bool:
    return bool(_COLUMN_LETTERS.search(text.whole))


def read(text: DealText) -> BoardDeal:
    letters, *others = _COLUMN_LETTERS.finditer(text.whole)
    if others:
        raise InputError("there are several of MinimalKlondike's boards; give one")
    above = text.whole.count("\n", 0, letters.start())
    lines = list(enumerate(text.whole.split("\n", above + 4 * _MOST_ROWS), 1))
    starts = [letters[0].index(letter) - 1 for letter in "FGHIJKL"]  # a card's suit is under the letter

    tops = [line for line in lines[:above][-1:] if line[1].split() != [*"ABCDE"]]
    waste, *homes = (pile.cards for pile in read_grid(tops, starts, _REMEDY))
    rows = list(takewhile(lambda line: line[1].strip(), lines[above + 1 :][:_MOST_ROWS]))
    grid = read_grid(rows, starts, _REMEDY, marks_face_up=True)
    columns = [pile._replace(where=f"column {name}") for pile, name in zip(grid, "FGHIJKL", strict=True)]

    stock: tuple[int, ...] = ()
    below = (line for line in lines[above + 1 + len(rows) :] if line[1].strip())
    for number, line in takewhile(lambda line: _TALON_ROW.match(line[1]), below):
        cards = Pile.read(number, line.replace("+", " ")).cards
        stock, waste = (stock, waste + cards) if "+" in line else (stock + cards, waste)
    home = Pile(f"line {above}", sum(homes, ()))
    return BoardDeal.of(Piles(columns, Pile("the stock", stock), Pile("the waste", waste[::-1]), home))


class _KlondikeDeck(ParsedDeal):
    """A deck that was worked out from Klondike's columns, and so means nothing in another layout."""

    def under(self, rules: Rules) -> ParsedDeal:
        need_klondikes_layout(self.title, rules)
        return self


def read_deck(text: DealText) -> ParsedDeal:
    """Read a deck that lists each column in turn and then the stock, whose last card is drawn first."""
    cards = tuple(read_pack(text.after_label).tolist())
    columns = [Pile("", cards[size * (size - 1) // 2 :][:size]) for size in KLONDIKE.columns]
    return _KlondikeDeck("", Piles(columns, Pile("", cards[:27:-1])).deck(KLONDIKE), program=UNTOLD)
