"""A hash set that numbers its keys in the order added. Keys are compared whole, and none is evicted."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.referee.position_keys import hash_of
from solistats.engine.solvers.common.memory import ArraySizes

FULL = -1

_FEWEST_SLOTS = 1 << 10
_SIZE, _WORDS, _ROOM, _SLOTS = range(4)
_ONE_WORD = record_type(words=(np.int64, 1))


class KeySet(NamedTuple):
    counts: np.ndarray
    keys: np.ndarray  # one after another
    slots: np.ndarray  # 0, or a key's number + 1


def key_set_sizes(keys: int, words: int) -> ArraySizes:
    """The sizes of the arrays for a KeySet with room for so many keys, and so many words in all."""
    return [(4, np.int64), (words, np.int64), (max(_FEWEST_SLOTS, 1 << (2 * keys).bit_length()), np.int32)]


@helper
def clear_keys(known: KeySet, words: int, room: int) -> None:
    """Empty the set, and ready it for at most `room` keys of so many words each."""
    known.counts[_SIZE], known.counts[_WORDS] = 0, words
    known.counts[_ROOM] = min(room, len(known.keys) // words)
    _use_slots(known, _FEWEST_SLOTS)


@helper
def key_count(known: KeySet) -> int:
    return known.counts[_SIZE]


@helper
def key_word(known: KeySet, number: int, word: int) -> int:
    return known.keys[number * known.counts[_WORDS] + word]


@inlined
def number_for(known: KeySet, key: np.ndarray) -> int:
    """A key's number. A new key is added and gets the next number, or FULL if there is no room."""
    slot, number = _slot_of(known, key), key_count(known)
    if known.slots[slot]:
        return known.slots[slot] - 1
    if number == known.counts[_ROOM]:
        return FULL
    words = known.counts[_WORDS]
    for word in range(words):
        known.keys[number * words + word] = key[word]
    known.slots[slot] = known.counts[_SIZE] = number + 1
    if 2 * key_count(known) > known.counts[_SLOTS]:
        _use_slots(known, 2 * known.counts[_SLOTS])
    return number


@inlined
def number_for_word(known: KeySet, word: int) -> int:
    key = scratch(_ONE_WORD).words
    key[0] = word
    return number_for(known, key)


@inlined
def _slot_of(known: KeySet, key: np.ndarray) -> int:
    """The slot that holds a key, or else the empty one where it would go."""
    words, last = known.counts[_WORDS], known.counts[_SLOTS] - 1
    slot = hash_of(key[:words]) & last
    while known.slots[slot]:
        word = 0
        while word < words and key_word(known, known.slots[slot] - 1, word) == key[word]:
            word += 1
        if word == words:
            break
        slot = slot + 1 & last
    return slot


@helper
def _use_slots(known: KeySet, slots: int) -> None:
    known.counts[_SLOTS] = slots
    for slot in range(slots):
        known.slots[slot] = 0
    for number in range(key_count(known)):
        known.slots[_slot_of(known, known.keys[number * known.counts[_WORDS] :])] = number + 1
