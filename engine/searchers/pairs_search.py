"""The depth-first search that clears the most of a tableau of pairs. See docs/solver-pairs.md.

Kings leave on sight, and every step takes a card from the tableau.
"""

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, kernel, record_type
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.game.cards import KING, PACK
from solistats.engine.searchers.pairs_line import PLAN, Plan, clear_plan, write_line
from solistats.engine.searchers.pairs_loose import fewest_left
from solistats.engine.searchers.pairs_memo import Memo, empty_memo, entry_for, is_cut, spend_node
from solistats.engine.searchers.pairs_table import (
    PASS,
    TABLE,
    Table,
    lay_out,
    stock_of,
    take,
    time_at,
    waste_top,
)

_DEEPEST = PACK // 2 + 1
_WIDEST = 2 * 6 * 16  # every pair that there is, in two ways
_WALK = record_type(
    left=(np.int64, _DEEPEST),
    free=(np.int64, _DEEPEST),
    time=(np.int64, _DEEPEST),
    untried=(np.int64, _DEEPEST),  # how many of its steps
    steps=(np.int64, (_DEEPEST, _WIDEST)),  # the cards taken; the last is tried first
    times=(np.int16, (_DEEPEST, _WIDEST)),  # after each
    best_left=(np.int64, _DEEPEST),  # the path that has cleared most
    best_time=(np.int64, _DEEPEST),
    best_depth=np.int64,
    mates=(np.int64, PACK),  # by card: the pair that it was last dug away in
)


@kernel
def clear_most(arrays: tuple[np.ndarray, ...], limit: int, game: Box, must_win: bool, line: Box) -> bool:
    """Write the line that cleared most, and say whether the search ran to its end.

    If it `must_win`, it drops each position that cannot.
    """
    table, walk, plan, memo = scratch(TABLE), scratch(_WALK), scratch(PLAN), empty_memo(arrays, limit)
    lay_out(game[0], table)
    kings = table.ranks[KING]
    left = table.tableau | table.talon & ~kings
    walk.left[0], walk.free[0] = take(table, left, table.free, 0, kings)
    walk.time[0] = table.start
    _play_on(table, walk, 0)
    if _best(table, walk):
        _search(table, walk, memo, must_win)
    _write_plan(table, walk, plan)
    write_line(table, plan, line[0])
    return not is_cut(memo)


@helper
def _search(table: Table, walk: Record, memo: Memo, must_win: bool) -> None:
    depth, best = 0, _best(table, walk)
    floor = fewest_left(table, memo, walk.left[0], walk.free[0])
    _list_steps(table, walk, 0)
    while depth >= 0 and floor < (min(best, 1) if must_win else best) and not is_cut(memo):
        if not walk.untried[depth]:
            depth -= 1
            continue
        _step(table, walk, depth)
        left, time = walk.left[depth + 1], walk.time[depth + 1]
        entry = entry_for(memo, left)
        if memo.values[entry] <= time or not spend_node(memo):
            continue
        if count(left & table.tableau) < best:
            _keep(walk, depth + 1)
            best = _best(table, walk)
        if fewest_left(table, memo, left, walk.free[depth + 1]) >= (1 if must_win else best):
            memo.values[entry] = 0
            continue
        memo.values[entry] = time
        depth += 1
        _list_steps(table, walk, depth)


@helper
def _play_on(table: Table, walk: Record, depth: int) -> None:
    """Take the first step each time, so that even a game that is lost at a glance has a line."""
    _list_steps(table, walk, depth)
    while walk.untried[depth]:
        _step(table, walk, depth)
        depth += 1
        _list_steps(table, walk, depth)
    _keep(walk, depth)


@inlined
def _step(table: Table, walk: Record, depth: int) -> None:
    step = walk.untried[depth] = walk.untried[depth] - 1
    left, free = take(table, walk.left[depth], walk.free[depth], walk.steps[depth, step], table.ranks[KING])
    walk.left[depth + 1], walk.free[depth + 1] = left, free
    walk.time[depth + 1] = time_at(table, left, walk.times[depth, step])


@helper
def _keep(walk: Record, depth: int) -> None:
    walk.best_depth = depth
    for each in range(depth + 1):
        walk.best_left[each], walk.best_time[each] = walk.left[each], walk.time[each]


@helper
def _best(table: Table, walk: Record) -> int:
    return count(walk.best_left[walk.best_depth] & table.tableau)


@helper
def _list_steps(table: Table, walk: Record, depth: int) -> None:
    left, free, time = walk.left[depth], walk.free[depth], walk.time[depth]
    at_hand, this_pass = stock_of(table, left, time) | waste_top(table, left, time), time & -PASS
    walk.untried[depth] = 0
    while free:
        card = free & -free
        partners = table.partners[lowest(free)] & (free | left & table.talon)
        free ^= card
        while partners:
            number, partner = lowest(partners), partners & -partners
            partners ^= partner
            if partner & table.tableau:
                _add_step(walk, depth, card | partner, time)
            elif partner & at_hand:
                _add_step(walk, depth, card | partner, max(time, this_pass + number))
            else:
                if this_pass + PASS < table.end:
                    _add_step(walk, depth, card | partner, this_pass + PASS + number)
                dug = _dig(table, walk, left, time, number)
                if dug:
                    _add_step(walk, depth, card | partner | dug, max(time, this_pass + highest(dug)))


@inlined
def _add_step(walk: Record, depth: int, taken: int, time: int) -> None:
    """The earliest is tried first."""
    place = walk.untried[depth]
    walk.untried[depth] += 1
    while place and walk.times[depth, place - 1] < time:
        walk.steps[depth, place] = walk.steps[depth, place - 1]
        walk.times[depth, place] = walk.times[depth, place - 1]
        place -= 1
    walk.steps[depth, place], walk.times[depth, place] = taken, time


@inlined
def _dig(table: Table, walk: Record, left: int, time: int, buried: int) -> int:
    """The fewest talon cards that can pair off among themselves to bare a card of the waste, or none."""
    after = cards = left & table.talon & -2 << buried
    waste = cards & ~stock_of(table, left, time)
    undrawn = -1 << table.start if time < PASS else -1  # the waste at the start had no chance to pair off
    heap = 0
    while cards:
        card, top = cards & -cards, 1 << highest(heap | 1) & heap
        if card & undrawn and table.partners[lowest(cards)] & top:
            walk.mates[lowest(card)] = walk.mates[lowest(top)] = card | top
            heap ^= top
        else:
            heap |= card
        cards ^= card
        if not heap and not cards & waste:
            return after ^ cards
    return 0


@helper
def _write_plan(table: Table, walk: Record, plan: Plan) -> None:
    clear_plan(plan)
    kings = table.ranks[KING]
    for card in range(PACK):
        plan.on_sight[card] = kings & 1 << card
    plan.length = walk.best_depth
    for depth in range(walk.best_depth):
        left = walk.best_left[depth]
        taken = left & ~walk.best_left[depth + 1] & ~kings
        dug = taken & table.talon & taken - 1
        plan.steps[depth] = taken ^ dug
        if dug:
            _dig(table, walk, left, walk.best_time[depth], lowest(taken))
        while dug:
            plan.on_sight[lowest(dug)] = walk.mates[lowest(dug)]
            dug &= dug - 1
