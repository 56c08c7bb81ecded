"""One sweep of a chain game: the sets of cards that can be left, a level for each card cleared."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, overwrite, scratch
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.moves import DRAW, Line, move_to
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import CLUBS, PACK, Card, Cards, only, rank_of, without_lowest
from solistats.engine.solvers.chain.layout import LOAD_BITS, NEVER, RANKS, of_rank
from solistats.engine.solvers.chain.ranks import could_clear, seats_above, seats_below, tally

NODE = record_type(
    left=np.int64,
    free=np.int64,
    tried=np.int64,  # the cards to play next
    times=(np.int8, RANKS),  # the earliest at which these cards are left with each rank on the chain
    earliest=np.int8,  # of those
    cost=np.int16,
)
SWEEP = record_type(
    width=np.int64,  # the most nodes that a level keeps
    wins_only=np.bool_,  # it drops the sets that cannot be cleared
    spent=np.int64,  # nodes, over all sweeps
    limit=np.int64,
    is_complete=np.bool_,  # nothing was dropped for want of width or room
    is_stopped=np.bool_,  # for want of room
    depth=np.int64,  # the last level that has a node
    starts=(np.int64, PACK + 1),  # of the levels, among the nodes
)
_COSTS = 1024
_BYTES = 0x01010101010101
_TALLY = record_type(nodes=(np.int32, _COSTS))


def slots_for(nodes: int) -> int:
    return 2 << nodes.bit_length()


@helper
def run_sweep(sweep: Record, layout: Record, nodes: np.ndarray, slots: np.ndarray) -> None:
    sweep.depth, sweep.starts[0], sweep.starts[1] = 0, 0, 1
    sweep.is_stopped = sweep.spent >= sweep.limit
    sweep.spent += not sweep.is_stopped
    sweep.is_complete = True
    _begin(nodes[0], layout.cards, layout.free)
    nodes[0].times[layout.top] = nodes[0].earliest = 0
    goes_on = layout.cards != 0 and _can_go_on(sweep, layout, nodes[0])
    while goes_on and not sweep.is_stopped:
        start = sweep.starts[sweep.depth + 1]
        stop = _add_level(sweep, layout, nodes, slots)
        sweep.spent += stop - start
        if stop == start:
            break
        sweep.depth += 1
        kept = _thin(sweep, layout, nodes, start, stop) if nodes[start].left else start
        goes_on = kept > start
        sweep.starts[sweep.depth + 1] = kept if goes_on else stop
    sweep.is_complete &= not sweep.is_stopped


@inlined
def _begin(node: Record, left: Cards, free: Cards) -> None:
    node.left, node.free, node.earliest = left, free, NEVER
    for rank in range(RANKS):
        node.times[rank] = NEVER


@inlined
def _time_to_play(layout: Record, node: Record, rank: int) -> int:
    at_once = min(node.times[layout.down[rank]], node.times[layout.up[rank]])
    return min(at_once, layout.wait[node.earliest, rank])


@helper
def _add_level(sweep: Record, layout: Record, nodes: np.ndarray, slots: np.ndarray) -> int:
    """Returns where it ends. Slots hold 0, or the number of a node of the new level."""
    first, end, moves = sweep.starts[sweep.depth], sweep.starts[sweep.depth + 1], 0
    room = min(len(nodes) - end, sweep.limit - sweep.spent)
    for index in range(first, end):
        moves += count(nodes[index].tried)
    size, full = 2, end + room
    while size < 2 * min(moves, room):
        size *= 2
    for slot in range(size):
        slots[slot] = 0
    shift = 64 - lowest(size)
    for index in range(first, end):
        node = nodes[index]
        cards = node.tried
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            left, rank = node.left ^ only(card), rank_of(card)
            slot = left * 0x2545F4914F6CDD1D >> shift & size - 1
            while slots[slot] and nodes[slots[slot]].left != left:
                slot = slot + 1 & size - 1
            if not slots[slot]:
                if end == full:
                    sweep.is_stopped = True
                    return end
                _begin(nodes[end], left, node.free ^ only(card) | _freed(layout, card, left))
                slots[slot] = end
                end += 1
            child, time = nodes[slots[slot]], _time_to_play(layout, node, rank)
            child.times[rank], child.earliest = min(child.times[rank], time), min(child.earliest, time)
    return end


@inlined
def _freed(layout: Record, card: Card, left: Cards) -> Cards:
    freed, under = 0, layout.under[card]
    while under:
        freed |= (under & -under) * (layout.over[lowest(under)] & left == 0)
        under = without_lowest(under)
    return freed


@helper
def _thin(sweep: Record, layout: Record, nodes: np.ndarray, start: int, stop: int) -> int:
    """Keep the cheapest nodes that can go on, and return where they end. If none can, all are left there."""
    end = start
    for index in range(start, stop):
        if _can_go_on(sweep, layout, nodes[index]):
            overwrite(nodes[end], nodes[index])
            end += 1
    if end - start <= sweep.width:
        return end
    sweep.is_complete = False
    costing = scratch(_TALLY).nodes
    for cost in range(_COSTS):
        costing[cost] = 0
    dearest = _COSTS
    for index in range(start, end):
        cost = nodes[index].cost = _cost(layout, nodes[index])
        costing[cost] += 1
        dearest = min(dearest, cost)
    ties = sweep.width
    while costing[dearest] < ties:
        ties -= costing[dearest]
        dearest += 1
    stop, end = end, start
    for index in range(start, stop):
        ties -= nodes[index].cost == dearest
        if nodes[index].cost < dearest + (ties >= 0):
            overwrite(nodes[end], nodes[index])
            end += 1
    return end


@inlined
def _can_go_on(sweep: Record, layout: Record, node: Record) -> bool:
    """If so, it notes the cards to try."""
    tops = 0
    for rank in range(RANKS):
        tops |= (node.times[rank] < NEVER) << rank
    while tops:
        first = NEVER * 16
        for rank in range(RANKS):
            first = min(first, 16 * (node.times[rank] if tops >> rank & 1 else NEVER) + rank)
        time, top = first >> 4, first & 15
        if not sweep.wins_only or could_clear(layout, node.left, top, time):
            break
        tops ^= 1 << top
    if not tops:
        return False
    playable = layout.stock_takes[time]
    while tops:
        playable, tops = playable | layout.takes[lowest(tops)], without_lowest(tops)
    node.tried = _without_spare_bottoms(node.free & playable, layout.bottoms)
    return node.tried != 0


@inlined
def _without_spare_bottoms(cards: Cards, bottoms: Cards) -> Cards:
    """A card that covers none is kept only if it is the first of its rank, and all of that rank are such."""
    covering, bottoms = cards & ~bottoms, cards & bottoms
    ranks = (covering | covering >> 1 | covering >> 2 | covering >> 3) & 0x1111111111111
    later = bottoms << 1 & 0xEEEEEEEEEEEEE | bottoms << 2 & 0xCCCCCCCCCCCCC | bottoms << 3 & 0x8888888888888
    return covering | bottoms & ~(15 * ranks | later)


@inlined
def _cost(layout: Record, node: Record) -> int:
    """Draws made, cards buried, many of a rank, and few seats for one. No verdict depends on this."""
    load, left = 0, node.left
    for bit in range(LOAD_BITS):
        load += count(left & layout.loads[bit]) << bit
    cards, seats = tally(left), tally(left | layout.stock[node.earliest])
    ones, twos, fours = cards & CLUBS, cards >> 1 & CLUBS, cards >> 2 & CLUBS
    squares = count(ones) + 4 * count(twos) + 4 * count(ones & twos) + 16 * count(fours)
    wanted = 2 * cards + (ones | twos | fours)
    had = seats_above(seats, layout.wrap) + seats_below(seats, layout.wrap)
    crowding = squares + 4 * (_shortfall(wanted, had) + _shortfall(wanted >> 4, had >> 4))
    return min(_COSTS - 1, 6 * node.earliest + load + MOST_PILES - count(node.free) + crowding // 2)


@inlined
def _shortfall(wanted: int, had: int) -> int:
    """Of two tallies, summed over every other rank. Each has a byte, whose bit 4 says if it is short."""
    spare = (wanted & 15 * _BYTES) + 16 * _BYTES - (had & 15 * _BYTES)
    return (spare & 15 * (spare >> 4 & _BYTES)) * _BYTES >> 48 & 255


@helper
def write_line(sweep: Record, layout: Record, nodes: np.ndarray, line: Line) -> None:
    """To the set of the last level with fewest cards face down, by fewest draws."""
    best, fewest = 0, PACK * PACK
    for index in range(sweep.starts[sweep.depth], sweep.starts[sweep.depth + 1]):
        node = nodes[index]
        merit = PACK * count(node.left & ~node.free & layout.face_down) + node.earliest
        if merit < fewest:
            best, fewest = index, merit
    left, time, rank = nodes[best].left, int(nodes[best].earliest), 0
    while nodes[best].times[rank] != time:
        rank += 1
    line.length = sweep.depth + time
    for place in range(line.length):
        line.moves[place] = DRAW
    for level in range(sweep.depth - 1, -1, -1):
        index = sweep.starts[level]
        while not _leads_to(layout, nodes[index], left, rank, time):
            index += 1
        node = nodes[index]
        line.moves[level + time] = move_to(lowest(node.left ^ left), HOME)
        left = node.left
        if node.times[layout.down[rank]] == time:
            rank = layout.down[rank]
        elif node.times[layout.up[rank]] == time:
            rank = layout.up[rank]
        else:
            rank, time = 0, node.earliest
            while node.times[rank] != time:
                rank += 1


@inlined
def _leads_to(layout: Record, node: Record, left: Cards, rank: int, time: int) -> bool:
    card = node.left ^ left  # or three or more, some of which the node has not
    return card & ~(node.free & of_rank(rank)) == 0 and _time_to_play(layout, node, rank) == time
