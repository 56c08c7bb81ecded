"""The depth-first search that clears the most of a tableau of pairs. See docs/solvers/pairs.md.

Kings leave on sight, and every step takes a card from the tableau. Where the stock must be cleared too, what
is left of it after the last step must pair off by itself.
"""

import numpy as np

from solistats.engine.compiled import Box, helper, inlined, kernel
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.rules.cards import KING
from solistats.engine.solvers.pairs.layout import (
    PASS,
    TABLE,
    Table,
    lay_out,
    stock_of,
    take,
    waste_top,
)
from solistats.engine.solvers.pairs.line import PLAN, Plan, add_to_plan, clear_plan, write_line
from solistats.engine.solvers.pairs.loose import fewest_left
from solistats.engine.solvers.pairs.matching import write_grids
from solistats.engine.solvers.pairs.memo import Memo, empty_memo, entry_for, is_cut, spend_node
from solistats.engine.solvers.pairs.walk import (
    WALK,
    Walk,
    add_step,
    is_spent,
    keep_path,
    make_step,
    next_step,
    pair_off,
    rule_out,
)


@kernel
def clear_most(arrays: tuple[np.ndarray, ...], limit: int, game: Box, must_win: bool, line: Box) -> bool:
    """Write the line that cleared most, and say whether the search ran to its end.

    If it `must_win`, it drops each position that cannot.
    """
    table, walk, plan, memo = scratch(TABLE), scratch(WALK), scratch(PLAN), empty_memo(arrays, limit)
    lay_out(game[0], table)
    kings = table.ranks[KING]
    left = table.tableau | table.talon & ~kings
    walk.left[0], walk.free[0] = take(table, left, table.free, 0, kings)
    walk.time[0] = table.start
    _play_on(table, walk)
    if walk.fewest_left:
        _search(table, walk, memo, must_win)
    _write_plan(table, walk, plan)
    write_line(table, plan, line[0])
    return not is_cut(memo)


@helper
def _search(table: Table, walk: Walk, memo: Memo, must_win: bool) -> None:
    depth, to_beat = 0, 1 if must_win else walk.fewest_left
    floor = fewest_left(table, memo, walk.left[0], walk.free[0])
    write_grids(table, walk.grids[0], must_win)
    _list_steps(table, walk, 0)
    while depth >= 0 and floor < to_beat and not is_cut(memo):
        if is_spent(walk, depth, must_win):
            depth -= 1
            continue
        if not _try_step(table, walk, depth, must_win):
            continue
        left, time = walk.left[depth + 1], walk.time[depth + 1]
        entry = entry_for(memo, left)
        if memo.values[entry] <= time or not spend_node(memo):
            continue
        if _cards_left(table, walk, depth + 1) < walk.fewest_left:
            _keep_best(table, walk, depth + 1)
            to_beat = min(to_beat, walk.fewest_left)
        if fewest_left(table, memo, left, walk.free[depth + 1]) >= to_beat:
            memo.values[entry] = 0
            continue
        memo.values[entry] = time
        depth += 1
        _list_steps(table, walk, depth)


@inlined
def _try_step(table: Table, walk: Walk, depth: int, must_win: bool) -> bool:
    """Make the next step, unless the grids rule it out."""
    taken = next_step(walk, depth)
    dug = taken & table.talon & taken - 1
    if not pair_off(table, walk, depth, taken ^ dug, must_win):
        return False
    if not dug:
        rule_out(table, walk, depth, taken, must_win)
    elif must_win:
        _dig(table, walk, walk.left[depth], walk.time[depth], lowest(taken))
        while dug:
            if not pair_off(table, walk, depth, walk.mates[lowest(dug)], must_win):
                return False
            dug ^= walk.mates[lowest(dug)]
    make_step(table, walk, depth, table.ranks[KING])
    return True


@helper
def _keep_best(table: Table, walk: Walk, depth: int) -> None:
    keep_path(walk, depth)
    walk.fewest_left = _cards_left(table, walk, depth)


@inlined
def _cards_left(table: Table, walk: Walk, depth: int) -> int:
    """How many cards stand between this position and a win, if no more steps are made."""
    left = walk.left[depth]
    return count(left & table.tableau | _unpaired(table, walk, left))


@inlined
def _unpaired(table: Table, walk: Walk, left: int) -> int:
    """The talon cards that must be cleared, and cannot pair off among themselves."""
    cards = left & table.talon & table.to_clear
    undrawn = -1 << table.start if table.end == PASS else -1  # the waste at the start needs another pass
    return _pair_as_drawn(table, walk, cards, undrawn, cards)[0]


@helper
def _play_on(table: Table, walk: Walk) -> None:
    """Take the first step each time, so that even a game that is lost at a glance has a line."""
    depth = 0
    _list_steps(table, walk, depth)
    while walk.untried[depth]:
        walk.untried[depth] -= 1
        make_step(table, walk, depth, table.ranks[KING])
        depth += 1
        _list_steps(table, walk, depth)
    _keep_best(table, walk, depth)


@helper
def _list_steps(table: Table, walk: Walk, depth: int) -> None:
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
                add_step(walk, depth, card | partner, time)
            elif partner & at_hand:
                add_step(walk, depth, card | partner, max(time, this_pass + number))
            else:
                if this_pass + PASS < table.end:
                    add_step(walk, depth, card | partner, this_pass + PASS + number)
                dug = _dig(table, walk, left, time, number)
                if dug:
                    add_step(walk, depth, card | partner | dug, max(time, this_pass + highest(dug)))


@inlined
def _dig(table: Table, walk: Walk, left: int, time: int, buried: int) -> int:
    """The fewest talon cards that can pair off among themselves to bare a card of the waste, or none."""
    after = left & table.talon & -2 << buried
    undrawn = -1 << table.start if time < PASS else -1  # the waste at the start had no chance to pair off
    heap, rest = _pair_as_drawn(table, walk, after, undrawn, after & ~stock_of(table, left, time))
    return 0 if heap else after ^ rest


@inlined
def _pair_as_drawn(table: Table, walk: Walk, cards: int, undrawn: int, wanted: int) -> tuple[int, int]:
    """Draw these talon cards onto a heap, and remove each `undrawn` one that pairs with the heap's top.

    It stops once the heap is empty and the `wanted` cards are gone. Returns the heap and the cards not drawn.
    """
    heap = 0
    while cards:
        card, top = cards & -cards, 1 << highest(heap | 1) & heap
        if card & undrawn and table.partners[lowest(cards)] & top:
            walk.mates[lowest(card)] = walk.mates[lowest(top)] = card | top
            heap ^= top
        else:
            heap |= card
        cards ^= card
        if not heap and not cards & wanted:
            break
    return heap, cards


@helper
def _write_plan(table: Table, walk: Walk, plan: Plan) -> None:
    kings = table.ranks[KING]
    clear_plan(plan, kings)
    for depth in range(walk.best_depth):
        left = walk.best_left[depth]
        taken = left & ~walk.best_left[depth + 1] & ~kings
        dug = taken & table.talon & taken - 1
        add_to_plan(plan, taken ^ dug)
        if dug:
            _dig(table, walk, left, walk.best_time[depth], lowest(taken))
        _pair_on_sight(walk, dug, plan)
    left = walk.best_left[walk.best_depth]
    unpaired = _unpaired(table, walk, left)
    plan.last = left & table.talon & table.to_clear & ~unpaired
    _pair_on_sight(walk, plan.last, plan)
    plan.last |= 0 if unpaired else kings & table.talon & table.to_clear


@helper
def _pair_on_sight(walk: Walk, cards: int, plan: Plan) -> None:
    while cards:
        plan.on_sight[lowest(cards)] = walk.mates[lowest(cards)]
        cards &= cards - 1
