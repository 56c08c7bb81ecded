"""PySol's text for a deal, also as Klondike-Solver prints it and as KSolve reverses it."""

import re
from dataclasses import replace

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.formats.programs.their_rules import UNTOLD
from solistats.engine.formats.text import DealText
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import card_names

TALON = re.compile(r"(?:talon|(?P<reversed>nalot|nolat))\s*+:", re.IGNORECASE)
FOUNDATIONS = re.compile(r"(?:foundations|founds)\s*+:", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"\b([CDHS])-?(10|[2-9ATJQK])\b", re.IGNORECASE)
_MOST_CARDS = 200


def matches(text: DealText) -> bool:
    return any(map(TALON.match, text.joined.split("\n")))


def read(text: DealText) -> BoardDeal:
    talons = [label for _, line in text.lines if (label := TALON.match(line))]
    if len(talons) != 1:
        raise InputError(f"PySol text has one Talon line, not {len(talons)}")
    columns, home = [], Pile("the foundations")
    for number, line in text.lines:
        if label := TALON.match(line):  # any waste, top card first, comes before ==>
            drawn, _, undrawn = line[label.end() :].removesuffix("<==").rpartition("==>")
            stock, waste = _pile(number, undrawn), _pile(number, drawn).backwards()
        elif label := FOUNDATIONS.match(line):
            home = read_foundations(number, line[label.end() :])
        else:
            column = _pile(number, line.removeprefix(":"))
            columns.append(column.backwards() if talons[0]["reversed"] else column)
    piles = Piles(columns, stock, waste, home)
    if piles.is_opening(KLONDIKE) and not re.search(r"[<\[(](?!=)", text.joined):  # it marks no card
        piles = replace(piles, columns=list(map(_as_dealt, columns)))
    return BoardDeal.of(piles, program=UNTOLD)


def read_foundations(line_number: int, text: str) -> Pile:
    """Read the foundations' top cards, written as in `H-0 C-A`, where 0 is an empty foundation."""
    return _pile(line_number, re.sub(r"(?i)[CDHS]-0", "", text))


def _pile(line_number: int, text: str) -> Pile:
    return Pile.read(line_number, _SUIT_FIRST.sub(r"\2\1", text, count=_MOST_CARDS))


def _as_dealt(column: Pile) -> Pile:
    return column._replace(face_down=(True,) * (len(column.cards) - 1) + column.face_down[-1:])


def write_pysol(board: Board) -> str:
    """Write an opening board. Programs expect the buried cards in brackets, whatever the variant."""
    lines = [" ".join(["Talon:", *card_names(board.stock)])]
    for *buried, top in map(card_names, board.columns):
        lines.append(" ".join([*(f"<{name}>" for name in buried), top]))
    return "\n".join(lines)
