"""The depth-first search for the best line of pairs. See docs/solvers/pairs.md.

A step is one pair or king, with the draws that lead to it and the kings that they meet.
A line's *merit* is minus its moves; or else its points, and far more for each card that it clears.
"""

import numpy as np

from solistats.engine.compiled import Box, Record, helper, inlined, kernel
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.rules.cards import KING, PACK
from solistats.engine.solvers.pairs.layout import (
    PASS,
    QUEEN,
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

SHORTEST_WIN, RICHEST_WIN, RICHEST_LOSS = range(3)
CLEARED = 1 << 32  # the merit of a card that had to be cleared


@kernel
def beat(arrays: tuple[np.ndarray, ...], limit: int, game: Box, aim: int, merit: int, line: Box) -> bool:
    """Write the best line if it beats this merit, and say whether the search ran to its end."""
    table, walk, plan, memo = scratch(TABLE), scratch(WALK), scratch(PLAN), empty_memo(arrays, limit)
    lay_out(game[0], table)
    _search(table, walk, memo, game[0].rules, aim, merit)
    if walk.best_depth >= 0:
        _write_plan(table, walk, _at_once(table, aim), plan)
        write_line(table, plan, line[0])
    return not is_cut(memo)


@helper
def _at_once(table: Table, aim: int) -> int:
    """A win ends the game, so one that is to score most may keep back a king that covers nothing."""
    kings = table.ranks[KING] & table.tableau
    return kings & _covering(table, kings) if aim == RICHEST_WIN else kings


@inlined
def _covering(table: Table, cards: int) -> int:
    covering = 0
    while cards:
        covering |= (table.under[lowest(cards)] != 0) << lowest(cards)
        cards &= cards - 1
    return covering


@helper
def _search(table: Table, walk: Walk, memo: Memo, rules: Record, aim: int, best: int) -> None:
    at_once, must_win, depth = _at_once(table, aim), aim != RICHEST_LOSS, 0
    walk.left[0], walk.free[0] = take(table, table.talon | table.tableau, table.free, 0, at_once)
    walk.time[0], walk.moves[0], walk.best_depth = table.start, count(table.tableau & ~walk.left[0]), -1
    write_grids(table, walk.grids[0], must_win)
    while True:
        left, free = walk.left[depth], walk.free[depth]
        merit = -walk.moves[depth] if aim == SHORTEST_WIN else _merit(table, rules, left, free)
        if merit > best and not (must_win and left & table.to_clear):
            best = merit
            keep_path(walk, depth)
        walk.untried[depth] = 0
        if left & table.to_clear and _may_beat(table, walk, memo, rules, depth, aim, best):
            _list_steps(table, walk, depth, aim)
        while True:
            while depth >= 0 and is_spent(walk, depth, must_win):
                depth -= 1
            if depth < 0 or is_cut(memo):
                return
            if _try_step(table, walk, depth, aim, at_once):
                break
        depth += 1


@inlined
def _merit(table: Table, rules: Record, left: int, free: int) -> int:
    gone, turned = (table.talon | table.tableau) & ~left, table.face_down & (~left | free)
    points = rules.home_points * count(gone) + rules.turn_over_points * count(turned)
    return CLEARED * count(gone & table.to_clear) + points


@inlined
def _may_beat(table: Table, walk: Walk, memo: Memo, rules: Record, depth: int, aim: int, best: int) -> bool:
    left, time = walk.left[depth], walk.time[depth]
    if aim == SHORTEST_WIN:
        key, cost = left | time << PACK, walk.moves[depth]
        if cost + _moves_needed(table, left, time) >= -best:
            return False
    else:
        key, cost = left, time if table.end <= PASS * PACK else 0  # with passes to spare, all times are one
    entry = entry_for(memo, key)
    if memo.values[entry] <= cost or not spend_node(memo):
        return False
    memo.values[entry] = cost
    stuck = fewest_left(table, memo, left, walk.free[depth])
    if aim != RICHEST_LOSS and stuck:
        return False
    return aim == SHORTEST_WIN or _merit(table, rules, 0, 0) - (CLEARED + rules.home_points) * stuck > best


@inlined
def _moves_needed(table: Table, left: int, time: int) -> int:
    """A move for each stock card that must be reached, and for each pair or king that takes none of those."""
    tableau, stock = left & table.tableau, stock_of(table, left, time)
    reached = stock & table.to_clear
    for rank in range(KING):
        wanted = count(table.ranks[QUEEN - rank] & tableau) - count(table.ranks[rank] & left & ~stock)
        cards = table.ranks[rank] & stock
        while wanted > 0 and cards:
            reached |= stock & (cards ^ cards - 1)
            cards &= cards - 1
            wanted -= 1
    moves = count(reached) + count(table.ranks[KING] & tableau)
    for rank in range(KING // 2):
        low, high = table.ranks[rank], table.ranks[QUEEN - rank]
        moves += max(
            0, count(low & tableau) - count(high & reached), count(high & tableau) - count(low & reached)
        )
    return moves


@inlined
def _try_step(table: Table, walk: Walk, depth: int, aim: int, at_once: int) -> bool:
    """Make the next step, unless the grids rule it out."""
    taken, must_win = next_step(walk, depth), aim != RICHEST_LOSS
    pair = taken & ~table.ranks[KING]
    if pair and not pair_off(table, walk, depth, pair, must_win):
        return False
    if pair & table.tableau and (aim != RICHEST_WIN or _covering(table, pair)):
        rule_out(table, walk, depth, pair, must_win)
    make_step(table, walk, depth, at_once)
    left, time, then = walk.left[depth], walk.time[depth], walk.times[depth, walk.untried[depth]]
    stock, later = stock_of(table, left, time), stock_of(table, left, then)
    moves = 1 + count(left & ~walk.left[depth + 1] & ~taken)  # the step's, and the kings that it frees
    if then < (time & -PASS) + PASS:
        moves += count(stock & ~later)
    else:
        moves += count(stock) + 1 + count(left & table.talon & ~later)
    walk.moves[depth + 1] = walk.moves[depth] + moves
    return True


@helper
def _list_steps(table: Table, walk: Walk, depth: int, aim: int) -> None:
    left, free, time = walk.left[depth], walk.free[depth], walk.time[depth]
    kings, talon, stock = table.ranks[KING] & left, left & table.talon, stock_of(table, left, time)
    top = waste_top(table, left, time)
    cards = free | (talon & (~kings | table.to_clear) | top if aim == SHORTEST_WIN else talon)
    while cards:
        card, number = cards & -cards, lowest(cards)
        cards ^= card
        after = talon & ~kings & -2 << number
        if card & kings:
            _add_reaching(table, walk, depth, card, top | stock)
        partners = table.partners[number] & (free & cards | after & -after)
        while partners:
            _add_reaching(table, walk, depth, card | partners & -partners, top | stock)
            partners &= partners - 1


@inlined
def _add_reaching(table: Table, walk: Walk, depth: int, taken: int, at_hand: int) -> None:
    """Add a step at the first time that its cards show, with the kings that the stock shows before that."""
    left, time, drawn = walk.left[depth], walk.time[depth], taken & table.talon
    stock, passed = stock_of(table, left, time), 0
    if drawn & ~at_hand:
        time, passed = (time & -PASS) + PASS + highest(drawn), stock | (1 << highest(drawn)) - 1
    elif drawn & stock:
        time, passed = (time & -PASS) + highest(drawn), stock & (1 << highest(drawn)) - 1
    if time < table.end:
        add_step(walk, depth, taken | passed & left & table.ranks[KING], time)


@helper
def _write_plan(table: Table, walk: Walk, at_once: int, plan: Plan) -> None:
    clear_plan(plan, at_once)
    for depth in range(walk.best_depth):
        left = walk.best_left[depth]
        taken, stock = (
            left & ~walk.best_left[depth + 1] & ~at_once,
            stock_of(table, left, walk.best_time[depth]),
        )
        kings = taken & table.ranks[KING]
        while kings:
            add_to_plan(plan, 1 << lowest(kings & stock or kings))
            kings ^= plan.steps[plan.length - 1]
        if taken & ~table.ranks[KING]:
            add_to_plan(plan, taken & ~table.ranks[KING])
