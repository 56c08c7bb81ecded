"""A position's exact key: everything that affects the rest of the game, and not how it was reached."""

import numpy as np

from solistats.engine.compiled import Record, helper, record_type
from solistats.engine.limits import MOST_CELLS, MOST_PILES
from solistats.engine.referee.position import CELL, Position, chain_card, goal_of
from solistats.engine.referee.rulebook import CHAIN, NO_LIMIT
from solistats.engine.rules.cards import PACK, rank_of
from solistats.engine.rules.rules import Rules

_FIXED_BYTES = 16  # the talon's size and boundary, the recycles, the chain and the foundations
MOST_WORDS = (2 * PACK + 2 * MOST_PILES + MOST_CELLS + _FIXED_BYTES) // 8
KEY = record_type(bytes=np.int64, words=(np.int64, MOST_WORDS))


def key_words(rules: Rules) -> int:
    """How many 64-bit words a key can need under these rules."""
    return (rules.deck_size + 2 * (len(rules.columns) + 1) + _FIXED_BYTES + 7) // 8


@helper
def write_key(position: Position, key: Record) -> None:
    rules = position.rules
    key.bytes = 0
    for word in range(MOST_WORDS):
        key.words[word] = 0
    for pile in range(rules.piles):
        _add(key, position.heights[pile])
        _add(key, position.face_down[pile])
        for row in range(position.heights[pile]):
            _add(key, position.rows[row, pile])
    _add(key, position.waste)
    _add(key, position.talon_size)
    for index in range(position.talon_size):
        _add(key, position.talon[index])
    for height in position.foundations:  # the cells hold whatever is in no other place
        _add(key, height)
    for byte in range(0 if rules.max_recycles == NO_LIMIT else 3):
        _add(key, position.recycles >> 8 * byte)
    if goal_of(position) == CHAIN:
        _add(key, rank_of(chain_card(position)))
        for card in range(PACK if rules.cells else 0):  # the chain does not tell which cards it holds
            if position.pile[card] == CELL:
                _add(key, card + 1)


@helper
def _add(key: Record, byte: int) -> None:
    key.words[key.bytes >> 3] |= (byte & 255) << 8 * (key.bytes & 7)
    key.bytes += 1


@helper
def hash_of(words: np.ndarray) -> int:
    hashed = 0
    for word in words:
        hashed = (hashed ^ word) * 0x2545F4914F6CDD1D
        hashed ^= hashed >> 32 & 0xFFFFFFFF
    return hashed
