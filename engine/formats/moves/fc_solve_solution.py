"""A solution as Freecell Solver prints it: in sentences, in standard notation, or only as boards.

black-hole-solver prints the same sentences, and `Deal talon` for a draw.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.open_board import find_board
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.formats.moves.standard_notation import CELL_LETTERS, PlaceMove, place_move
from solistats.engine.formats.text import DealText
from solistats.engine.rules.cards import card_names
from solistats.engine.rules.rules import Rules

_SENTENCE = re.compile(
    r"move (?:a card|([1-9][0-9]?) cards?) from (stack|freecell) ([0-9]{1,2}) "
    r"to (?:(stack|freecell) ([0-9]{1,2})|the foundations?)\.?",
    re.IGNORECASE,
)
_A_SENTENCE = re.compile(r"\bmove (?:a card|[0-9]++ cards?)\b[^\n]{0,60}|\bdeal talon\b", re.IGNORECASE)
_LABELLED = re.compile(r"^ *+Move: (.*)", re.MULTILINE)
_HOME = re.compile(r"H-\w++ C-\w++ D-\w++ S-\w++")
_BETWEEN_BOARDS = re.compile(r"^ *+={20} *+$", re.MULTILINE)
_NO_SOLUTION = re.compile(r"I could not solve this game|Iterations count exceeded|Unsolved!")


def read_sentences(text: str) -> Iterator[str | PlaceMove]:
    """Read the sentences that `-m` and `-sam` print, which count stacks and cells from 0."""
    if failed := _NO_SOLUTION.search(text):
        solver = "black-hole-solver" if failed[0] == "Unsolved!" else "fc-solve"
        raise InputError(f"{solver} found no solution, so there are no moves to check")
    for sentence in _A_SENTENCE.findall(text):
        if sentence.lower() == "deal talon":
            yield "draw"
            continue
        if not (found := _SENTENCE.fullmatch(sentence.strip())):
            raise InputError(f"{sentence.strip()!r} is not a move as fc-solve prints one")
        source, target = _place(found[2], found[3]), _place(found[4], found[5]) if found[4] else "h"
        yield place_move(source, target, int(found[1] or 1))._replace(text=found[0])


def without_boards(text: str) -> str:
    """Just the moves, if the text is `-sam`'s boards with standard notation between them."""
    return "\n".join(_LABELLED.findall(text)) if _HOME.search(text) and _LABELLED.search(text) else text


def moves_between_boards(text: str, rules: Rules) -> list[str]:
    """The move from each printed board to the next, as a person would type it."""
    parts = [part for part in _BETWEEN_BOARDS.split(text) if _HOME.search(part)]
    boards = filter(None, (find_board(DealText(part)) for part in parts)) if parts[1:] else ()
    pairs = list(pairwise(board.readings(rules)[0] for board in boards))
    is_sorted = any(  # by `-c`, so that a column's number means nothing
        sum(old.cards != new.cards for old, new in zip(before.columns, after.columns, strict=False)) > 2
        for before, after in pairs
    )
    moves = []
    for number, (before, after) in enumerate(pairs, 1):
        old, new = _places(before, is_sorted), _places(after, is_sorted)
        moved = [card for card in old | new if old.get(card) != new.get(card)]
        if rules.goal == "whole-suits" and len(new) < len(old):  # ours left with the move before
            continue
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


def _places(board: Piles, is_sorted: bool) -> dict[str, str]:
    """For each card in a column or cell, what it lies on: a card, a cell or a column's bottom."""
    places = dict.fromkeys(card_names(board.cells.cards), "a cell")
    for number, column in enumerate(board.columns, 1):
        names = card_names(column.cards)
        places |= zip(names, ["a gap" if is_sorted else f"column {number}", *names], strict=False)
    return places
