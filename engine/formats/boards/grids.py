"""Boards that are printed in rows, so that a card's place in its line tells which column it is in."""

import re
from collections.abc import Iterator, Sequence
from math import gcd

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.piles import Pile
from solistats.engine.formats.text import NO_CARD_HERE, scan_cards

_WORD = re.compile(r"\S+")
_NARROWEST = 3  # a card and a space
_CELL = re.compile(r"(\+?)([^\s+]++)")


def read_grid(
    rows: list[tuple[int, str]], starts: Sequence[int], remedy: str, *, marks_face_up: bool = False
) -> list[Pile]:
    """Read the columns of a program's printout. `starts` has each column's offset in the line.

    With `marks_face_up`, a card is face down unless it has + before it.
    """
    columns: dict[int, list[tuple[int, bool]]] = {start: [] for start in starts}
    for number, row in rows:
        with located(f"line {number}"):
            for cell in _CELL.finditer(row):
                if cell.start(2) not in columns:
                    raise InputError(f"{cell[0][:20]!r} does not line up with a pile; {remedy}")
                is_down = marks_face_up and not cell[1]
                columns[cell.start(2)] += [(card, down or is_down) for card, down in scan_cards(cell[2])]
    return [Pile.of(f"column {number}", cards) for number, cards in enumerate(columns.values(), 1)]


def columns_of_rows(rows: list[tuple[int, str]], count: int) -> list[Pile] | None:
    """The columns of rows that a person typed, or None if the cards do not line up in `count` columns."""
    for places in _placings([row for _, row in rows], count):
        columns: list[list[tuple[int, bool]]] = [[] for _ in range(count)]
        above = set(range(count))
        for (number, _), words in zip(rows, places, strict=True):
            cards = {place: word for place, word in words.items() if not NO_CARD_HERE.fullmatch(word)}
            if not cards.keys() <= above:  # a card with none above it
                break
            above = set(cards) or above
            with located(f"line {number}"):
                for place, word in cards.items():
                    columns[place] += scan_cards(word)
        else:
            return [Pile.of(f"column {number}", cards) for number, cards in enumerate(columns, 1)]
    return None


def _placings(rows: list[str], count: int) -> Iterator[list[dict[int, str]]]:
    """Ways to assign each row's words to columns: by separators, by spacing, or simply in order.

    A ten is wider than other cards, so it may stick out on either side, or push the rest of its row along.
    """
    for mark in "|,;\t":
        fields = [row.split(mark) for row in rows]
        if mark in rows[0].strip() and all(len(each.split()) < 2 for row in fields for each in row):
            edge = min(next(place for place, each in enumerate(row) if each.strip()) for row in fields)
            edge = 1 if mark == "|" and edge else max(0, min(edge, len(fields[0]) - count))
            yield [
                {place: each.strip() for place, each in enumerate(row[edge:]) if each.strip()}
                for row in fields
            ]
            return
    spaced = [row.expandtabs() for row in rows]
    pushed = [row.replace("10", "T") for row in spaced]
    for lines, side in ((spaced, 1), (spaced, 0), (pushed, 0)):
        words = [{word.span()[side] - 2 * side: word[0] for word in _WORD.finditer(line)} for line in lines]
        left, right = min(map(min, words)), max(map(max, words))
        step = gcd(*(place - left for row in words for place in row)) or _NARROWEST
        for width in range(_NARROWEST, min(step, 40) + 1):
            if step % width == 0 and (spare := count - 1 - (right - left) // width) >= 0:
                empty = min(spare, max(0, left) // width)  # any further indent is a margin
                yield [
                    {empty + (place - left) // width: word for place, word in row.items()} for row in words
                ]
                return
    if all(len(row.split()) == count for row in rows[:-1]) and not re.search(r"\S\s{4}", rows[-1].strip()):
        yield [dict(enumerate(row.split())) for row in rows]
