"""The position that Solvitaire prints: a table under each heading, with every pile from its bottom card."""

import re
from itertools import pairwise

from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.formats.boards.completing import with_cards_beneath
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.text import scan_cards
from solistats.engine.rules.cards import PACK, Card

TABLEAU_HEADING = re.compile(r"(?im)^ *+--- Tableau Piles -")
_HEADING = re.compile(r" *+--- ([^-]++)-++\s*+")
_SECTIONS = ["foundations", "tableau piles", "stock | waste"]
_MOST_ROWS = PACK
_WIDEST_ROW = 200
_NARROWEST_TAB = 4


def read_solvitaire_printout(text: str) -> Piles:
    sections = _sections(text)
    home, columns, talon = (_table(name, sections.get(name, [])) for name in _SECTIONS)
    if len(talon) not in (0, 2):
        raise InputError("under Stock | Waste there must be two piles, with [] for an empty one")
    stock, waste = talon or ([], [])
    return Piles(
        [Pile.of(f"pile {number}", cards) for number, cards in enumerate(columns, 1)],
        Pile.of("the stock", stock[::-1]),
        Pile.of("the waste", waste),
        with_cards_beneath(Pile.of("the foundations", [card for pile in home for card in pile])),
    )


def _sections(text: str) -> dict[str, list[tuple[int, str]]]:
    sections: dict[str, list[tuple[int, str]]] = {}
    rows = None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        if heading := _HEADING.fullmatch(line):
            name = heading[1].strip().lower()
            if name not in _SECTIONS:
                raise unknown_name("heading", name[:40], _SECTIONS)
            if name in sections:
                raise InputError(f"line {number} starts a second position; give one")
            rows = sections[name] = []
        elif "===" in line:
            rows = None
        elif rows is not None:
            if len(rows) == _MOST_ROWS or len(line.rstrip()) > _WIDEST_ROW:
                raise InputError(f"line {number}: the table is too large for one pack")
            rows.append((number, line.rstrip().expandtabs()))
    return sections


def _table(name: str, rows: list[tuple[int, str]]) -> list[list[tuple[Card, bool]]]:
    """The first row has a cell for each pile. Later cells are placed by where they start."""
    starts = [cell.start() for cell in re.finditer(r"\S+", rows[0][1])] if rows else []
    piles: dict[int, list[tuple[Card, bool]]] = {start: [] for start in starts}
    lost_tabs = len(rows) > 1 and any(b - a < _NARROWEST_TAB for a, b in pairwise(starts))
    for number, row in rows:
        with located(f"line {number}"):
            for cell in re.finditer(r"\S+", row):
                if lost_tabs or cell.start() not in piles:
                    raise InputError(f"the cards of {name} do not line up; keep Solvitaire's tabs")
                piles[cell.start()] += scan_cards(cell[0].replace("##", "??"))
    return list(piles.values())
