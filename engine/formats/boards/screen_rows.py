"""Columns from the rows that a screen shows, where a card's place in its line gives its column."""

import re
from collections.abc import Iterator
from math import gcd

from solistats.engine.errors import located
from solistats.engine.formats.boards.piles import Pile
from solistats.engine.formats.text import NO_CARD_HERE, scan_cards

_WORD = re.compile(r"\S+")
_NARROWEST = 3  # a card and a space


def columns_of_rows(rows: list[tuple[int, str]], count: int) -> list[Pile] | None:
    """None if there is no way to line the cards up in that many columns, each from the top row down."""
    for places in _placings([row for _, row in rows], count):
        columns: list[list[tuple[int, str]]] = [[] for _ in range(count)]
        filled = [
            (number, cards)
            for (number, _), words in zip(rows, places, strict=True)
            if (cards := {place: word for place, word in words.items() if not NO_CARD_HERE.fullmatch(word)})
        ]
        above = set(range(count))
        for number, cards in filled:
            if not cards.keys() <= above:
                break
            above = set(cards)
            for place, word in cards.items():
                columns[place].append((number, word))
        else:
            return [_column(index, words) for index, words in enumerate(columns, 1)]
    return None


def _column(index: int, words: list[tuple[int, str]]) -> Pile:
    cards = []
    for number, word in words:
        with located(f"line {number}"):
            cards += scan_cards(word)
    return Pile.of(f"column {index}", cards)


def _placings(rows: list[str], count: int) -> Iterator[list[dict[int, str]]]:
    """Each row's words by column. Tens may stick out on either side, or push the rest of their row along."""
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
