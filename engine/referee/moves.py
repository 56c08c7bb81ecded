"""Moves as integers, and lines of them.

    bits  11-16  6-10        0-5
          card   source + 1  target

The source is 0 unless the cards have copies. The target is a column, HOME, CELL, or PAIR plus the suit of the
partner that leaves with the card, which is the higher of the two. DRAW and RECYCLE come after all others.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.rules.cards import PACK, Card

Move: TypeAlias = int
Line: TypeAlias = Record

PAIR = 32
ANYWHERE = -1  # the source of a card that has no copies
DRAW = PACK << 11
RECYCLE = DRAW + 1

MOVE = np.int32
LONGEST_LINE = 10_000
LINE = record_type(length=np.int64, moves=(MOVE, LONGEST_LINE))


@helper
def move_to(card: Card, target: int, source: int = ANYWHERE) -> Move:
    return card << 11 | source + 1 << 6 | target


@helper
def moved_card(move: Move) -> Card:
    return move >> 11


@helper
def named_source(move: Move) -> int:
    return (move >> 6 & 31) - 1


@helper
def target_pile(move: Move) -> int:
    return move & 63


@helper
def append(line: Line, move: Move) -> None:
    """Add a move, unless the line is full. A full line is still legal, but may stop short of a win."""
    if line.length < LONGEST_LINE:
        line.moves[line.length] = move
        line.length += 1
