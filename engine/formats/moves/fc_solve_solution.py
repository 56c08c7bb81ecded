"""A solution as Freecell Solver prints it: in sentences, in standard notation, or only as boards."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from solistats.engine.errors import InputError
from solistats.engine.formats.moves.standard_notation import CELL_LETTERS, PlaceMove, place_move

_SENTENCE = re.compile(
    r"move (?:a card|([1-9][0-9]?) cards?) from (stack|freecell) ([0-9]{1,2}) "
    r"to (?:(stack|freecell) ([0-9]{1,2})|the foundations?)\.?",
    re.IGNORECASE,
)
_A_SENTENCE = re.compile(r"\bmove (?:a card|[0-9]++ cards?)\b[^\n]{0,60}", re.IGNORECASE)
_LABELLED = re.compile(r"^ *+Move: (.*)", re.MULTILINE)
_HOME = re.compile(r"H-\w++ C-\w++ D-\w++ S-\w++")
_CARD = re.compile(r"(?:10|[2-9ATJQK])[CDHS]")
_BETWEEN_BOARDS = re.compile(r"^ *+={20} *+$", re.MULTILINE)
_NO_SOLUTION = re.compile(r"I could not solve this game|Iterations count exceeded")


class _Printed(NamedTuple):
    columns: list[list[str]]
    cells: list[str]


def read_sentences(text: str) -> Iterator[PlaceMove]:
    """Read the sentences that `-m` and `-sam` print, which count stacks and cells from 0."""
    if _NO_SOLUTION.search(text):
        raise InputError("fc-solve found no solution, so there are no moves to check")
    for sentence in _A_SENTENCE.findall(text):
        if not (found := _SENTENCE.fullmatch(sentence.strip())):
            raise InputError(f"{sentence.strip()!r} is not a move as fc-solve prints one")
        source, target = _place(found[2], found[3]), _place(found[4], found[5]) if found[4] else "h"
        yield place_move(source, target, int(found[1] or 1))._replace(text=found[0])


def without_boards(text: str) -> str:
    """Just the moves, if the text is `-sam`'s boards with standard notation between them."""
    return "\n".join(_LABELLED.findall(text)) if _HOME.search(text) and _LABELLED.search(text) else text


def moves_between_boards(text: str) -> list[str]:
    """The move from each printed board to the next, as a person would type it."""
    boards = [_board(part) for part in _BETWEEN_BOARDS.split(text) if _HOME.search(part)]
    pairs = list(pairwise(boards))
    is_sorted = any(  # by `-c`, so that a column's number means nothing
        sum(old != new for old, new in zip(before.columns, after.columns, strict=False)) > 2
        for before, after in pairs
    )
    moves = []
    for number, (before, after) in enumerate(pairs, 1):
        old, new = _places(before, is_sorted), _places(after, is_sorted)
        moved = [card for card in old | new if old.get(card) != new.get(card)]
        if len(moved) > 1:
            raise InputError(f"fc-solve's boards {number} and {number + 1} are more than a move apart")
        moves += [f"{card} to {new.get(card, 'home')}" for card in moved]
    return moves


def _place(kind: str, number: str) -> int | str:
    if kind.lower() == "stack":
        return int(number) + 1
    if int(number) >= len(CELL_LETTERS):
        raise InputError(f"there is no freecell {number}")
    return CELL_LETTERS[int(number)]


def _board(text: str) -> _Printed:
    """With `-p`, a column is a line. Otherwise columns hang under a row of dashes, four letters apart."""
    lines = text.split("\n")
    top = next((row for row, line in enumerate(lines) if line.split()[:1] == ["--"]), None)
    if top is None:
        columns = [_CARD.findall(line) for line in lines if line.lstrip().startswith(":")]
        return _Printed(columns, _CARD.findall("".join(line for line in lines if "Freecells:" in line)))
    columns, margin = [[] for _ in lines[top].split()], lines[top].index("--") - 1
    for line in lines[top + 1 :]:
        for card in _CARD.finditer(line):
            if not 0 <= (column := (card.end() - 1 - margin) // 4) < len(columns):
                raise InputError(f"in fc-solve's boards, {card[0]} is under no column")
            columns[column].append(card[0])
    return _Printed(columns, _CARD.findall("\n".join(lines[:top])))


def _places(board: _Printed, is_sorted: bool) -> dict[str, str]:
    """For each card, the card or the place that it lies on."""
    places = dict.fromkeys(board.cells, "a cell")
    for number, column in enumerate(board.columns, 1):
        places |= zip(column, ["a gap" if is_sorted else f"column {number}", *column], strict=False)
    return places
