"""PySol's text for a deal, also as Klondike-Solver prints it and as KSolve reverses it."""

import re

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.completing import with_cards_beneath
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.formats.text import scan_cards
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import Card, card_names

TALON = re.compile(r"(?:talon|(?P<reversed>nalot|nolat))\s*+:", re.IGNORECASE)
FOUNDATIONS = re.compile(r"(?:foundations|founds)\s*+:", re.IGNORECASE)
_SUIT_FIRST = re.compile(r"\b([CDHS])-?(10|[2-9ATJQK])\b", re.IGNORECASE)
_MOST_CARDS = 200


def read_pysol(lines: list[tuple[int, str]]) -> Piles:
    talons = [label for _, line in lines if (label := TALON.match(line))]
    if len(talons) != 1:
        raise InputError(f"PySol text has one Talon line, not {len(talons)}")
    step = -1 if talons[0]["reversed"] else 1
    columns, home = [], Pile("the foundations")
    for number, line in lines:
        where = f"line {number}"
        with located(where):
            if label := TALON.match(line):  # any waste, top card first, comes before ==>
                drawn, _, undrawn = line[label.end() :].removesuffix("<==").rpartition("==>")
                stock, waste = Pile.of(where, _cards(undrawn)), Pile.of(where, _cards(drawn)[::-1])
            elif label := FOUNDATIONS.match(line):
                home = read_foundations(where, line[label.end() :])
            else:
                columns.append(Pile.of(where, _cards(line.removeprefix(":"))[::step]))
    piles = Piles(columns, stock, waste, home)
    if piles.is_opening(KLONDIKE) and not any(re.search(r"[<\[(](?!=)", line) for _, line in lines):
        piles.columns = [_as_dealt(column) for column in columns]
    return piles


def read_foundations(where: str, text: str) -> Pile:
    """Such as H-0 C-A."""
    return with_cards_beneath(Pile.of(where, _cards(re.sub(r"(?i)[CDHS]-0", "", text))))


def _cards(text: str) -> list[tuple[Card, bool]]:
    return scan_cards(_SUIT_FIRST.sub(r"\2\1", text, count=_MOST_CARDS))


def _as_dealt(column: Pile) -> Pile:
    return column._replace(face_down=(True,) * (len(column.cards) - 1) + column.face_down[-1:])


def write_pysol(board: Board) -> str:
    """An opening board. Programs expect the buried cards in brackets, whatever the variant."""
    lines = [" ".join(["Talon:", *card_names(board.stock)])]
    for *buried, top in map(card_names, board.columns):
        lines.append(" ".join([*(f"<{name}>" for name in buried), top]))
    return "\n".join(lines)
