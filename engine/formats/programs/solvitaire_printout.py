"""The position that Solvitaire prints: a table under each heading, with every pile from its bottom card."""

import re
from itertools import pairwise

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.grids import read_grid
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.programs.solvitaire import either_way_round
from solistats.engine.formats.text import DealText
from solistats.engine.rules.cards import PACK

_TABLEAU_HEADING = re.compile(r"(?im)^ *+--- Tableau Piles -")
_HEADING = re.compile(r" *+--- ([^-]++)-++\s*+")
_SECTIONS = ["foundations", "tableau piles", "stock | waste"]
_MOST_ROWS = PACK
_WIDEST_ROW = 200
_NARROWEST_TAB = 4


def matches(text: DealText) -> bool:
    return bool(_TABLEAU_HEADING.search(text.whole))


def read(text: DealText) -> BoardDeal:
    sections = _sections(text.whole)
    homes, columns, talon = (_table(sections.get(name, [])) for name in _SECTIONS)
    if len(talon) not in (0, 2):
        raise InputError("under Stock | Waste there must be two piles, with [] for an empty one")
    stock, waste = [pile.cards for pile in talon] or [(), ()]
    home = Pile("the foundations", tuple(card for pile in homes for card in pile.cards))
    return either_way_round(Piles(columns, Pile("the stock", stock[::-1]), Pile("the waste", waste), home))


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
            rows.append((number, line.rstrip().expandtabs().replace("##", "??")))
    return sections


def _table(rows: list[tuple[int, str]]) -> list[Pile]:
    """Read a printed table's piles. Its first row has an entry for each, which shows where they line up."""
    starts = [cell.start() for cell in re.finditer(r"\S+", rows[0][1])] if rows else []
    lost_tabs = len(rows) > 1 and any(right - left < _NARROWEST_TAB for left, right in pairwise(starts))
    return read_grid(rows, [] if lost_tabs else starts, "keep Solvitaire's tabs")
