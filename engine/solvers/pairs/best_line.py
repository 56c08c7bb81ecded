"""The depth-first search for the best line of pairs. See docs/solvers/pairs.md.

A step removes one pair or king, after the draws that lead to it and the kings that those draws show. A line's
*merit* is its moves negated; or, for score, its points plus CLEARED for each card that it clears.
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
from solistats.engine.solvers.pairs.line import REMOVALS, Removals, add_removal, clear_removals, write_line
from solistats.engine.solvers.pairs.loose import fewest_left
from solistats.engine.solvers.pairs.matching import write_grids
from solistats.engine.solvers.pairs.memo import Memo, empty_memo, entry_for, spend_node
from solistats.engine.solvers.pairs.path import (
    PATH,
    Path,
    add_step,
    is_exhausted,
    keep_path,
    make_step,
    next_step,
    pair_off,
    rule_out,
)

SHORTEST_WIN, RICHEST_WIN, RICHEST_LOSS = range(3)
CLEARED = 1 << 32  # the merit of a card that had to be cleared


@kernel
def find_better(
    arrays: tuple[np.ndarray, ...], limit: int, game: Box, aim: int, merit: int, line: Box
) -> bool:
    """Write the best line if its merit beats the one given. Returns whether the search was complete."""
    table, path, removals, memo = scratch(TABLE), scratch(PATH), scratch(REMOVALS), empty_memo(arrays, limit)
    lay_out(game[0], table)
    _search(table, path, memo, game[0].rules, aim, merit)
    if path.best_depth >= 0:
        _list_removals(table, path, _at_once(table, aim), removals)
        write_line(table, removals, line[0])
    return not memo.budget.is_cut_short


@helper
def _at_once(table: Table, aim: int) -> int:
    """The set of tableau kings to remove as soon as they are uncovered.

    For the best winning score, one that covers nothing may wait, as removing it could end the game.
    """
    kings = table.ranks[KING] & table.tableau
    return kings & ~table.bottoms if aim == RICHEST_WIN else kings


@helper
def _search(table: Table, path: Path, memo: Memo, rules: Record, aim: int, best: int) -> None:
    at_once, must_win, depth = _at_once(table, aim), aim != RICHEST_LOSS, 0
    path.left[0], path.free[0] = take(table, table.talon | table.tableau, table.free, 0, at_once)
    path.time[0], path.moves[0], path.best_depth = table.start, count(table.tableau & ~path.left[0]), -1
    write_grids(table, path.grids[0], must_win)
    while True:
        left, free = path.left[depth], path.free[depth]
        merit = -path.moves[depth] if aim == SHORTEST_WIN else _merit(table, rules, left, free)
        if merit > best and not (must_win and left & table.to_clear):
            best = merit
            keep_path(path, depth)
        path.untried[depth] = 0
        if left & table.to_clear and _may_beat(table, path, memo, rules, depth, aim, best):
            _list_steps(table, path, depth, aim)
        while True:
            while depth >= 0 and is_exhausted(path, depth, must_win):
                depth -= 1
            if depth < 0 or memo.budget.is_cut_short:
                return
            if _try_step(table, path, depth, aim, at_once):
                break
        depth += 1


@inlined
def _merit(table: Table, rules: Record, left: int, free: int) -> int:
    gone, turned = (table.talon | table.tableau) & ~left, table.face_down & (~left | free)
    points = rules.home_points * count(gone) + rules.turn_over_points * count(turned)
    return CLEARED * count(gone & table.to_clear) + points


@inlined
def _may_beat(table: Table, path: Path, memo: Memo, rules: Record, depth: int, aim: int, best: int) -> bool:
    """Whether to search a position: it was not reached as cheaply before, and its bound beats `best`."""
    left, time = path.left[depth], path.time[depth]
    if aim == SHORTEST_WIN:
        key, cost = left | time << PACK, path.moves[depth]
        if cost + _moves_needed(table, left, time) >= -best:
            return False
    else:
        key, cost = left, time if table.end <= PASS * PACK else 0  # with passes to spare, all times are one
    entry = entry_for(memo, key)
    if memo.values[entry] <= cost or not spend_node(memo):
        return False
    memo.values[entry] = cost
    stuck = fewest_left(table, memo, left, path.free[depth])
    if aim != RICHEST_LOSS and stuck:
        return False
    return aim == SHORTEST_WIN or _merit(table, rules, 0, 0) - (CLEARED + rules.home_points) * stuck > best


@inlined
def _moves_needed(table: Table, left: int, time: int) -> int:
    """A lower bound on the moves to a win.

    It counts one for each stock card that must be reached, and each pair or king that uses none of those.
    """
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
def _try_step(table: Table, path: Path, depth: int, aim: int, at_once: int) -> bool:
    """Make the next untried step. Returns False if its pair has been ruled out (see matching.py)."""
    taken, must_win = next_step(path, depth), aim != RICHEST_LOSS
    pair = taken & ~table.ranks[KING]
    if pair and not pair_off(table, path, depth, pair, must_win):
        return False
    if pair & table.tableau and (aim != RICHEST_WIN or pair & table.tableau & ~table.bottoms):
        rule_out(table, path, depth, pair, must_win)
    make_step(table, path, depth, at_once)
    left, time, then = path.left[depth], path.time[depth], path.times[depth, path.untried[depth]]
    stock, later = stock_of(table, left, time), stock_of(table, left, then)
    moves = 1 + count(left & ~path.left[depth + 1] & ~taken)  # the step, and each king freed
    if then < (time & -PASS) + PASS:
        moves += count(stock & ~later)
    else:
        moves += count(stock) + 1 + count(left & table.talon & ~later)
    path.moves[depth + 1] = path.moves[depth] + moves
    return True


@helper
def _list_steps(table: Table, path: Path, depth: int, aim: int) -> None:
    left, free, time = path.left[depth], path.free[depth], path.time[depth]
    kings, talon, stock = table.ranks[KING] & left, left & table.talon, stock_of(table, left, time)
    top = waste_top(table, left, time)
    cards = free | (talon & (~kings | table.to_clear) | top if aim == SHORTEST_WIN else talon)
    while cards:
        card, number = cards & -cards, lowest(cards)
        cards ^= card
        after = talon & ~kings & -2 << number
        if card & kings:
            _add_reaching(table, path, depth, card, top | stock)
        partners = table.partners[number] & (free & cards | after & -after)
        while partners:
            _add_reaching(table, path, depth, card | partners & -partners, top | stock)
            partners &= partners - 1


@inlined
def _add_reaching(table: Table, path: Path, depth: int, taken: int, at_hand: int) -> None:
    """Add a step at the first time that its cards show, with the kings that the stock shows before that."""
    left, time, drawn = path.left[depth], path.time[depth], taken & table.talon
    stock, passed = stock_of(table, left, time), 0
    if drawn & ~at_hand:
        time, passed = (time & -PASS) + PASS + highest(drawn), stock | (1 << highest(drawn)) - 1
    elif drawn & stock:
        time, passed = (time & -PASS) + highest(drawn), stock & (1 << highest(drawn)) - 1
    if time < table.end:
        add_step(path, depth, taken | passed & left & table.ranks[KING], time)


@helper
def _list_removals(table: Table, path: Path, at_once: int, removals: Removals) -> None:
    clear_removals(removals, at_once)
    for depth in range(path.best_depth):
        left = path.best_left[depth]
        taken = left & ~path.best_left[depth + 1] & ~at_once
        kings, stock = taken & table.ranks[KING], stock_of(table, left, path.best_time[depth])
        while kings:
            add_removal(removals, 1 << lowest(kings & stock or kings))
            kings ^= removals.steps[removals.length - 1]
        if taken & ~table.ranks[KING]:
            add_removal(removals, taken & ~table.ranks[KING])
