"""A number for each position that a search of pairs has met, and the count of its nodes."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import helper, inlined, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.solvers.common.key_set import (
    KeySet,
    clear_keys,
    key_count,
    key_set_bytes,
    new_key_set,
    number_for,
)

UNSET = 2**15 - 1

_NODES, _LIMIT, _IS_CUT = range(3)
_KEY = record_type(words=(np.int64, 1))


class Memo(NamedTuple):
    known: KeySet
    values: np.ndarray
    tally: np.ndarray


def memo_bytes(nodes: int) -> int:
    return key_set_bytes(nodes, nodes) + 2 * nodes


def new_memo(nodes: int) -> tuple[np.ndarray, ...]:
    return *new_key_set(nodes, nodes), np.empty(nodes, np.int16), np.zeros(3, np.int64)


def nodes_in(arrays: tuple[np.ndarray, ...]) -> int:
    return int(arrays[-1][_NODES])


@helper
def empty_memo(arrays: tuple[np.ndarray, ...], limit: int) -> Memo:
    memo = Memo(KeySet(arrays[0], arrays[1], arrays[2]), arrays[3], arrays[4])
    clear_keys(memo.known, 1, limit)
    memo.tally[_NODES], memo.tally[_LIMIT], memo.tally[_IS_CUT] = 0, limit, False
    return memo


@inlined
def entry_for(memo: Memo, word: int) -> int:
    """The index of its value, which is UNSET at first. If there is no room, the search is cut short."""
    key, size = scratch(_KEY), key_count(memo.known)
    key.words[0] = word
    entry = number_for(memo.known, key.words)
    if entry == size:
        memo.values[entry] = UNSET
    elif entry < 0:
        memo.tally[_IS_CUT] = True
    return max(entry, 0)


@inlined
def spend_node(memo: Memo) -> bool:
    """False once the search is cut short, after which no value is to be believed."""
    if memo.tally[_NODES] == memo.tally[_LIMIT]:
        memo.tally[_IS_CUT] = True
    if is_cut(memo):
        return False
    memo.tally[_NODES] += 1
    return True


@inlined
def is_cut(memo: Memo) -> bool:
    return memo.tally[_IS_CUT] != 0
