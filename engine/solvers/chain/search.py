"""One beam search of a chain game. A node is a set of cards left, and each level clears one more card."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, overwrite, scratch
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.moves import DRAW, Line, append, move_to
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.rules.cards import CLUBS, PACK, Card, Cards, only, rank_of, without_lowest
from solistats.engine.solvers.chain.layout import (
    LOAD_BITS,
    NEVER,
    RANKS,
    UNLIMITED,
    in_cells,
    of_rank,
    within_reach,
)
from solistats.engine.solvers.chain.ranks import could_clear, seats_above, seats_below, tally
from solistats.engine.solvers.common.tableau import freed_by

NODE = record_type(
    left=np.int64,  # the cards left in the tableau and the cells
    free=np.int64,  # those that can be played with no move to a cell
    tried=np.int64,  # the cards to play next
    times=(np.int8, RANKS),  # by rank: the earliest time at which it can be on top of the chain
    earliest=np.int8,  # the least of those times
    lifts=np.int8,  # the moves to cells so far, which are counted only if `layout.spare` limits them
)
BEAM = record_type(
    width=np.int64,  # the most nodes that a level keeps
    wins_only=np.bool_,  # whether to drop the sets that cannot be cleared
    spent=np.int64,  # nodes, over all widths
    limit=np.int64,
    is_complete=np.bool_,  # nothing was dropped for want of width or room
    is_stopped=np.bool_,  # it ran out of room
    depth=np.int64,  # the last level that has a node
    starts=(np.int64, PACK + 1),  # by level: its first node
)
_COSTS = 1024
_BYTES = 0x01010101010101
_HISTOGRAM = record_type(nodes=(np.int32, _COSTS))


@helper
def run_beam(beam: Record, layout: Record, nodes: np.ndarray, slots: np.ndarray) -> None:
    beam.depth, beam.starts[0], beam.starts[1] = 0, 0, 1
    beam.is_stopped = beam.spent >= beam.limit
    beam.spent += not beam.is_stopped
    beam.is_complete = True
    _begin(nodes[0], layout.tableau, layout.free, 0)
    nodes[0].times[layout.top] = nodes[0].earliest = 0
    goes_on = layout.tableau != 0 and _can_go_on(beam, layout, nodes[0])
    while goes_on and not beam.is_stopped:
        start = beam.starts[beam.depth + 1]
        stop = _add_level(beam, layout, nodes, slots)
        beam.spent += stop - start
        if stop == start:
            break
        beam.depth += 1
        kept = _keep_best(beam, layout, nodes, slots, start, stop) if nodes[start].left else start
        goes_on = kept > start
        beam.starts[beam.depth + 1] = kept if goes_on else stop
    beam.is_complete &= not beam.is_stopped


@inlined
def _begin(node: Record, left: Cards, free: Cards, lifts: int) -> None:
    node.left, node.free, node.earliest, node.lifts = left, free, NEVER, lifts
    for rank in range(RANKS):
        node.times[rank] = NEVER


@inlined
def _time_to_play(layout: Record, node: Record, rank: int) -> int:
    at_once = min(node.times[layout.down[rank]], node.times[layout.up[rank]])
    return min(at_once, layout.wait[node.earliest, rank])


@inlined
def _lifted_for(layout: Record, node: Record, card: Card) -> Cards:
    """The cards that must go to cells before this one can be played."""
    return layout.above[card] & node.left & ~in_cells(layout, node.left) if layout.cells else 0


@inlined
def _lifts_after(layout: Record, node: Record, card: Card) -> int:
    return 0 if layout.spare == UNLIMITED else node.lifts + count(_lifted_for(layout, node, card))


@inlined
def _free_after(layout: Record, node: Record, card: Card) -> Cards:
    left = node.left ^ only(card)
    if layout.cells:
        return within_reach(layout, left, in_cells(layout, left), 0)
    return node.free ^ only(card) | freed_by(layout, card, left)


@helper
def _add_level(beam: Record, layout: Record, nodes: np.ndarray, slots: np.ndarray) -> int:
    """Add the next level's nodes, each with one more card cleared, and return the index after the last."""
    first, end, moves = beam.starts[beam.depth], beam.starts[beam.depth + 1], 0
    room = min(len(nodes) - end, beam.limit - beam.spent)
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
            time, lifts = _time_to_play(layout, node, rank), _lifts_after(layout, node, card)
            if time + lifts > layout.spare:
                continue
            slot = left * 0x2545F4914F6CDD1D >> shift & size - 1
            while slots[slot] and (nodes[slots[slot]].left != left or nodes[slots[slot]].lifts != lifts):
                slot = slot + 1 & size - 1
            if not slots[slot]:
                if end == full:
                    beam.is_stopped = True
                    return end
                _begin(nodes[end], left, _free_after(layout, node, card), lifts)
                slots[slot] = end
                end += 1
            child = nodes[slots[slot]]
            child.times[rank], child.earliest = min(child.times[rank], time), min(child.earliest, time)
    return end


@helper
def _keep_best(
    beam: Record, layout: Record, nodes: np.ndarray, costs: np.ndarray, start: int, stop: int
) -> int:
    """Cut a level down to its `beam.width` cheapest nodes that have a move. Returns the level's new end."""
    end = start
    for index in range(start, stop):
        if _can_go_on(beam, layout, nodes[index]):
            overwrite(nodes[end], nodes[index])
            end += 1
    if end - start <= beam.width:
        return end
    beam.is_complete = False
    with_cost = scratch(_HISTOGRAM).nodes
    for cost in range(_COSTS):
        with_cost[cost] = 0
    dearest = _COSTS
    for index in range(start, end):
        cost = costs[index - start] = _cost(layout, nodes[index])
        with_cost[cost] += 1
        dearest = min(dearest, cost)
    ties = beam.width
    while with_cost[dearest] < ties:
        ties -= with_cost[dearest]
        dearest += 1
    stop, end = end, start
    for index in range(start, stop):
        ties -= costs[index - start] == dearest
        if costs[index - start] < dearest + (ties >= 0):
            overwrite(nodes[end], nodes[index])
            end += 1
    return end


@inlined
def _can_go_on(beam: Record, layout: Record, node: Record) -> bool:
    """Whether a node has a card worth playing. If so, `node.tried` becomes the set of such cards."""
    tops = 0
    for rank in range(RANKS):
        tops |= (node.times[rank] < NEVER) << rank
    while tops:
        first = NEVER * 16
        for rank in range(RANKS):
            first = min(first, 16 * (node.times[rank] if tops >> rank & 1 else NEVER) + rank)
        time, top = first >> 4, first & 15
        if not beam.wins_only or could_clear(layout, node.left, top, time):
            break
        tops ^= 1 << top
    if not tops:
        return False
    playable = layout.stock_takes[time]
    while tops:
        playable, tops = playable | layout.takes[lowest(tops)], without_lowest(tops)
    node.tried = _without_spare_bottoms(node.free & playable, layout.bottoms)
    if layout.cells:
        held = in_cells(layout, node.left)
        buried = within_reach(layout, node.left, held, layout.cells - count(held)) & ~node.free
        node.tried |= buried & playable & ~(layout.bottoms & _all_of_their_ranks(node.free))
    return node.tried != 0


@inlined
def _all_of_their_ranks(cards: Cards) -> Cards:
    return 15 * ((cards | cards >> 1 | cards >> 2 | cards >> 3) & CLUBS)


@inlined
def _without_spare_bottoms(cards: Cards, bottoms: Cards) -> Cards:
    """Drop the cards that cover nothing, but keep one for each rank that would otherwise have none."""
    covering, bottoms = cards & ~bottoms, cards & bottoms
    later = bottoms << 1 & 0xEEEEEEEEEEEEE | bottoms << 2 & 0xCCCCCCCCCCCCC | bottoms << 3 & 0x8888888888888
    return covering | bottoms & ~(_all_of_their_ranks(covering) | later)


@inlined
def _cost(layout: Record, node: Record) -> int:
    """How poor a node looks, by moves spent, cells full, cards buried, many of one rank, and few seats."""
    left = node.left
    load = 6 * (node.lifts + count(in_cells(layout, left))) if layout.cells else 0
    for bit in range(LOAD_BITS):
        load += count(left & layout.loads[bit]) << bit
    cards, seats = tally(left), tally(left | layout.stock[node.earliest])
    ones, twos, fours = cards & CLUBS, cards >> 1 & CLUBS, cards >> 2 & CLUBS
    squares = count(ones) + 4 * count(twos) + 4 * count(ones & twos) + 16 * count(fours)
    wanted = 2 * cards + (ones | twos | fours)
    had = seats_above(seats, layout.wrap) + seats_below(seats, layout.wrap)
    imbalance = squares + 4 * (_shortfall(wanted, had) + _shortfall(wanted >> 4, had >> 4))
    return min(_COSTS - 1, 6 * node.earliest + load + MOST_PILES - count(node.free) + imbalance // 2)


@inlined
def _shortfall(wanted: int, had: int) -> int:
    """How far `had` falls short of `wanted`, summed over alternate ranks. Both are tallies."""
    spare = (wanted & 15 * _BYTES) + 16 * _BYTES - (had & 15 * _BYTES)
    return (spare & 15 * (spare >> 4 & _BYTES)) * _BYTES >> 48 & 255


@helper
def write_line(beam: Record, layout: Record, nodes: np.ndarray, line: Line) -> None:
    """Write the moves to the last level's node with fewest cards face down, and then fewest draws."""
    best, fewest = 0, PACK * PACK
    for index in range(beam.starts[beam.depth], beam.starts[beam.depth + 1]):
        node = nodes[index]
        merit = PACK * count(node.left & ~node.free & layout.face_down) + node.earliest
        if merit < fewest:
            best, fewest = index, merit
    last, time, rank = nodes[best], int(nodes[best].earliest), 0
    while last.times[rank] != time:
        rank += 1
    line.length = 0
    for level in range(beam.depth - 1, -1, -1):  # the moves are found last first, and then turned round
        index = beam.starts[level]
        while not _leads_to(layout, nodes[index], last, rank, time):
            index += 1
        node = nodes[index]
        _append_backwards(layout, node, lowest(node.left ^ last.left), line)
        last = node
        if node.times[layout.down[rank]] == time:
            rank = layout.down[rank]
        elif node.times[layout.up[rank]] == time:
            rank = layout.up[rank]
        else:
            for _ in range(node.earliest, time):
                append(line, DRAW)
            rank, time = 0, node.earliest
            while node.times[rank] != time:
                rank += 1
    for place in range(line.length // 2):
        other = line.length - 1 - place
        line.moves[place], line.moves[other] = line.moves[other], line.moves[place]


@inlined
def _leads_to(layout: Record, node: Record, child: Record, rank: int, time: int) -> bool:
    card = node.left ^ child.left  # for any other node this has a card that is not left, and so fails
    return (
        card & ~((node.free | node.tried) & of_rank(rank)) == 0
        and _time_to_play(layout, node, rank) == time
        and _lifts_after(layout, node, lowest(card)) == child.lifts
    )


@helper
def _append_backwards(layout: Record, node: Record, card: Card, line: Line) -> None:
    """Add a card's move to the chain, and then the moves to cells that come before it, deepest card first."""
    append(line, move_to(card, HOME))
    lifted = _lifted_for(layout, node, card)
    while lifted:
        cards = lifted
        while layout.beneath[lowest(cards)] & lifted:
            cards = without_lowest(cards)
        append(line, move_to(lowest(cards), CELL))
        lifted ^= only(lowest(cards))
