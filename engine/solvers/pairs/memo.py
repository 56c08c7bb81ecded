"""The table in which a search of pairs keeps a value for each position, and its budget of nodes."""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.solvers.common.key_set import (
    KeySet,
    clear_keys,
    key_count,
    key_set_sizes,
    number_for_word,
)
from solistats.engine.solvers.common.memory import ArraySizes

UNSET = 2**15 - 1

_BUDGET = record_type(nodes=np.int64, limit=np.int64, is_cut_short=np.bool_)


class Memo(NamedTuple):
    known: KeySet
    values: np.ndarray
    budget: Record


def memo_sizes(nodes: int) -> ArraySizes:
    return [*key_set_sizes(nodes, nodes), (nodes, np.int16), (1, _BUDGET)]


@helper
def empty_memo(arrays: tuple[np.ndarray, ...], limit: int) -> Memo:
    memo = Memo(KeySet(arrays[0], arrays[1], arrays[2]), arrays[3], arrays[4][0])
    clear_keys(memo.known, 1, limit)
    memo.budget.nodes, memo.budget.limit, memo.budget.is_cut_short = 0, limit, False
    return memo


@inlined
def entry_for(memo: Memo, word: int) -> int:
    """Find a key's place in `memo.values`, which starts as UNSET. A full table cuts the search short."""
    size = key_count(memo.known)
    entry = number_for_word(memo.known, word)
    if entry == size:
        memo.values[entry] = UNSET
    elif entry < 0:
        memo.budget.is_cut_short = True
    return max(entry, 0)


@inlined
def spend_node(memo: Memo) -> bool:
    """Count one more node. Returns False once the search is cut short, when no value can be trusted."""
    memo.budget.is_cut_short |= memo.budget.nodes == memo.budget.limit
    memo.budget.nodes += not memo.budget.is_cut_short
    return not memo.budget.is_cut_short
