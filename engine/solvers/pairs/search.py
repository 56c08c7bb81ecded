"""The depth-first search that clears the most of a tableau of pairs. See docs/solvers/pairs.md.

Kings leave on sight, and every step takes a card from the tableau. Where the stock must be cleared too, what
is left of it after the last step must pair off by itself.
"""

import numpy as np

from solistats.engine.compiled import Box, helper, inlined, kernel
from solistats.engine.compiled.intrinsics import count, highest, lowest, scratch
from solistats.engine.rules.cards import KING
from solistats.engine.solvers.pairs.layout import PASS, TABLE, Table, lay_out, stock_of, take, waste_top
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


@kernel
def clear_most(arrays: tuple[np.ndarray, ...], limit: int, game: Box, must_win: bool, line: Box) -> bool:
    """Write the line that cleared most, and return whether the game is proved lost.

    With `must_win`, the search drops each position that cannot be won, so its line may not clear the most.
    """
    table, path, removals, memo = scratch(TABLE), scratch(PATH), scratch(REMOVALS), empty_memo(arrays, limit)
    lay_out(game[0], table)
    kings = table.ranks[KING]
    left = table.tableau | table.talon & ~kings
    path.left[0], path.free[0] = take(table, left, table.free, 0, kings)
    path.time[0] = table.start
    _play_on(table, path)
    if path.fewest_left:
        _search(table, path, memo, must_win)
    _list_removals(table, path, removals)
    write_line(table, removals, line[0])
    return path.fewest_left > 0 and not memo.budget.is_cut_short


@helper
def _search(table: Table, path: Path, memo: Memo, must_win: bool) -> None:
    depth, to_beat = 0, 1 if must_win else path.fewest_left
    floor = fewest_left(table, memo, path.left[0], path.free[0])
    write_grids(table, path.grids[0], must_win)
    _list_steps(table, path, 0)
    while depth >= 0 and floor < to_beat and not memo.budget.is_cut_short:
        if is_exhausted(path, depth, must_win):
            depth -= 1
            continue
        if not _try_step(table, path, depth, must_win):
            continue
        left, time = path.left[depth + 1], path.time[depth + 1]
        entry = entry_for(memo, left)
        if memo.values[entry] <= time or not spend_node(memo):
            continue
        if _cards_left(table, path, depth + 1) < path.fewest_left:
            _keep_best(table, path, depth + 1)
            to_beat = min(to_beat, path.fewest_left)
        if fewest_left(table, memo, left, path.free[depth + 1]) >= to_beat:
            memo.values[entry] = 0
            continue
        memo.values[entry] = time
        depth += 1
        _list_steps(table, path, depth)


@inlined
def _try_step(table: Table, path: Path, depth: int, must_win: bool) -> bool:
    """Make the next untried step. Returns False if one of its pairs has been ruled out (see matching.py)."""
    taken = next_step(path, depth)
    dug = taken & table.talon & taken - 1
    if not pair_off(table, path, depth, taken ^ dug, must_win):
        return False
    if not dug:
        rule_out(table, path, depth, taken, must_win)
    elif must_win:
        _dig(table, path, path.left[depth], path.time[depth], lowest(taken))
        while dug:
            if not pair_off(table, path, depth, path.mates[lowest(dug)], must_win):
                return False
            dug ^= path.mates[lowest(dug)]
    make_step(table, path, depth, table.ranks[KING])
    return True


@helper
def _keep_best(table: Table, path: Path, depth: int) -> None:
    keep_path(path, depth)
    path.fewest_left = _cards_left(table, path, depth)


@inlined
def _cards_left(table: Table, path: Path, depth: int) -> int:
    """How many cards stand between this position and a win, if no more steps are made."""
    left = path.left[depth]
    return count(left & table.tableau | _unpaired(table, path, left))


@inlined
def _unpaired(table: Table, path: Path, left: int) -> int:
    """The set of talon cards that must be cleared, and cannot pair off among themselves."""
    cards = left & table.talon & table.to_clear
    undrawn = -1 << table.start if table.end == PASS else -1  # the first waste needs another pass
    return _pair_as_drawn(table, path, cards, undrawn, cards)[0]


@helper
def _play_on(table: Table, path: Path) -> None:
    """Play greedily to the end, so that there is a line even if the search gives up at once."""
    depth = 0
    _list_steps(table, path, depth)
    while path.untried[depth]:
        path.untried[depth] -= 1
        make_step(table, path, depth, table.ranks[KING])
        depth += 1
        _list_steps(table, path, depth)
    _keep_best(table, path, depth)


@helper
def _list_steps(table: Table, path: Path, depth: int) -> None:
    left, free, time = path.left[depth], path.free[depth], path.time[depth]
    at_hand, this_pass = stock_of(table, left, time) | waste_top(table, left, time), time & -PASS
    path.untried[depth] = 0
    while free:
        card = free & -free
        partners = table.partners[lowest(free)] & (free | left & table.talon)
        free ^= card
        while partners:
            number, partner = lowest(partners), partners & -partners
            partners ^= partner
            if partner & table.tableau:
                add_step(path, depth, card | partner, time)
            elif partner & at_hand:
                add_step(path, depth, card | partner, max(time, this_pass + number))
            else:
                if this_pass + PASS < table.end:
                    add_step(path, depth, card | partner, this_pass + PASS + number)
                dug = _dig(table, path, left, time, number)
                if dug:
                    add_step(path, depth, card | partner | dug, max(time, this_pass + highest(dug)))


@inlined
def _dig(table: Table, path: Path, left: int, time: int, buried: int) -> int:
    """The smallest set of talon cards that pair off to uncover the waste card `buried`; 0 if none does."""
    after = left & table.talon & -2 << buried
    undrawn = -1 << table.start if time < PASS else -1  # the first waste has not yet been drawn
    heap, rest = _pair_as_drawn(table, path, after, undrawn, after & ~stock_of(table, left, time))
    return 0 if heap else after ^ rest


@inlined
def _pair_as_drawn(table: Table, path: Path, cards: int, undrawn: int, wanted: int) -> tuple[int, int]:
    """Draw talon cards onto a heap, removing each `undrawn` one that pairs with the heap's top card.

    Drawing stops once the heap is empty and the `wanted` cards are gone. Returns the heap and the cards not
    drawn, and notes each pair in `path.mates`.
    """
    heap = 0
    while cards:
        card, top = cards & -cards, 1 << highest(heap | 1) & heap
        if card & undrawn and table.partners[lowest(cards)] & top:
            path.mates[lowest(card)] = path.mates[lowest(top)] = card | top
            heap ^= top
        else:
            heap |= card
        cards ^= card
        if not heap and not cards & wanted:
            break
    return heap, cards


@helper
def _list_removals(table: Table, path: Path, removals: Removals) -> None:
    kings = table.ranks[KING]
    clear_removals(removals, kings)
    for depth in range(path.best_depth):
        left = path.best_left[depth]
        taken = left & ~path.best_left[depth + 1] & ~kings
        dug = taken & table.talon & taken - 1
        add_removal(removals, taken ^ dug)
        if dug:
            _dig(table, path, left, path.best_time[depth], lowest(taken))
        _pair_on_sight(path, dug, removals)
    left = path.best_left[path.best_depth]
    unpaired = _unpaired(table, path, left)
    removals.last = left & table.talon & table.to_clear & ~unpaired
    _pair_on_sight(path, removals.last, removals)
    removals.last |= 0 if unpaired else kings & table.talon & table.to_clear


@helper
def _pair_on_sight(path: Path, cards: int, removals: Removals) -> None:
    while cards:
        removals.on_sight[lowest(cards)] = path.mates[lowest(cards)]
        cards &= cards - 1
