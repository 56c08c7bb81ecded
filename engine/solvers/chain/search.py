"""One beam search of a chain game. A node is a set of cards left, and each level clears one more card."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, overwrite, scratch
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
from solistats.engine.solvers.chain.ranks import (
    each_has_a_seat,
    is_one_walk,
    ranks_in,
    seats_above,
    seats_below,
    tally,
)
from solistats.engine.solvers.common.tableau import freed_by

NODE = record_type(
    left=np.int64,  # the cards left in the tableau and the cells
    free=np.int64,  # those that can be played with no move to a cell
    tried=np.int64,  # the cards to play next
    tops=np.int64,  # the ranks that can be on top of the chain, each given as its club
    times=(np.int8, RANKS),  # by rank: the earliest time at which it can be on top of the chain
    earliest=np.int8,  # the least of those times
    lifts=np.int8,  # the moves to cells so far, which are counted only if `layout.spare` limits them
    played=np.int8,  # the card whose play first led here
)
BEAM = record_type(
    width=np.int64,  # the most nodes that a level keeps
    wins_only=np.bool_,  # whether to drop the sets that cannot be cleared
    is_backwards=np.bool_,  # whether it goes from the last card of a win to the first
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
    beam.depth, beam.starts[0], beam.is_complete = 0, 0, True
    beam.is_stopped = beam.spent >= beam.limit
    beam.spent += not beam.is_stopped
    _begin(nodes[0], layout.tableau, layout.free, 0, 0)
    for rank in range(RANKS):
        if layout.tops & of_rank(rank):
            _arrive(nodes[0], rank, 0)
    start, stop = 0, 1
    while stop > start:
        kept = _keep_best(beam, layout, nodes, slots, start, stop) if nodes[start].left else start
        beam.starts[beam.depth + 1] = kept if kept > start else stop
        if kept == start or beam.is_stopped:
            break
        if layout.cells:  # each call is inlined, so a game without cells spends no time on them
            start, stop = kept, _add_level(beam, layout, nodes, slots, True)
        else:
            start, stop = kept, _add_level(beam, layout, nodes, slots, False)
        beam.spent += stop - start
        beam.depth += stop > start
    beam.is_complete &= not beam.is_stopped


@inlined
def _begin(node: Record, left: Cards, free: Cards, lifts: int, played: Card) -> None:
    """Start a node with its parent's free cards. `_choose_cards` finishes it, once its level is whole."""
    node.left, node.free, node.tops = left, free, 0
    node.earliest, node.lifts, node.played = NEVER, lifts, played
    for rank in range(RANKS):
        node.times[rank] = NEVER


@inlined
def _arrive(node: Record, rank: int, time: int) -> None:
    """Note that a node can be reached at this time, with this rank on top of the chain."""
    node.tops |= only(4 * rank)
    node.times[rank], node.earliest = min(node.times[rank], time), min(node.earliest, time)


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
def _add_level(beam: Record, layout: Record, nodes: np.ndarray, slots: np.ndarray, has_cells: bool) -> int:
    """Add the next level's nodes, each with one more card cleared, and return the index after the last."""
    first, end, moves = beam.starts[beam.depth], beam.starts[beam.depth + 1], 0
    room = min(len(nodes) - 1 - end, beam.limit - beam.spent)
    for index in range(first, end):
        moves += count(nodes[index].tried)
    size, full = 2, end + room
    while size < min(4 * moves, 2 * room):
        size *= 2
    for slot in range(size):
        slots[slot] = 0
    shift = 64 - lowest(size)
    for index in range(first, end):
        node = nodes[index]
        cards, before, free = node.tried, node.left, node.free
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            left, rank = before ^ only(card), rank_of(card)
            lifts = _lifts_after(layout, node, card) if has_cells else 0
            time = _time_to_play(layout, node, rank)
            if has_cells and time + lifts > layout.spare:
                continue
            # The processor cannot guess whether a set is new, so each is first written as if it were.
            _begin(nodes[end], left, free, lifts, card)
            slot = left * 0x2545F4914F6CDD1D >> shift & size - 1
            while True:
                child = slots[slot] or end
                if nodes[child].left == left and (not has_cells or nodes[child].lifts == lifts):
                    break
                slot = slot + 1 & size - 1
            if child == full:
                beam.is_stopped = True
                return end
            slots[slot], end = child, max(end, child + 1)
            _arrive(nodes[child], rank, time)
    return end


@helper
def _keep_best(
    beam: Record, layout: Record, nodes: np.ndarray, costs: np.ndarray, start: int, stop: int
) -> int:
    """Cut a level down to its `beam.width` cheapest nodes that have a move. Returns the level's new end."""
    end, tried = start, 0
    for index in range(start, stop):
        _choose_cards(beam, layout, nodes[index])
        tried |= nodes[index].tried
    for index in range(start, stop if tried else start):  # a last level is left whole, for `write_line`
        has_move = nodes[index].tried != 0
        overwrite(nodes[end], nodes[index])
        end += has_move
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
        overwrite(nodes[end], nodes[index])
        end += costs[index - start] < dearest + (ties >= 0)
    return end


@inlined
def _choose_cards(beam: Record, layout: Record, node: Record) -> None:
    """Bring `node.free` up to date, and make `node.tried` the set of cards that are worth playing."""
    left, playable = node.left, _playable(beam, layout, node)
    if layout.cells:
        held = in_cells(layout, left)
        node.free = within_reach(layout, left, held, 0)
        buried = within_reach(layout, left, held, layout.cells - count(held)) & ~node.free
        buried &= ~(layout.bottoms & 15 * ranks_in(node.free))
    else:
        node.free, buried = node.free & left | freed_by(layout, node.played, left), 0
    node.tried = (_without_spare_bottoms(node.free, layout.bottoms) | buried) & playable


@inlined
def _playable(beam: Record, layout: Record, node: Record) -> Cards:
    """The cards that could go on the chain next, at once or after draws, wherever they lie."""
    cards, time, wrap = tally(node.left), node.earliest, layout.wrap
    if not beam.wins_only:
        return _going_on(node.tops, wrap) | layout.stock_takes[time]
    if time < layout.draws:
        seats = tally(node.left | layout.stock[time])
        if each_has_a_seat(cards, seats, wrap):
            return _going_on(node.tops, wrap) | layout.stock_takes[time]
        return _going_on(node.tops, wrap) * each_has_a_seat(cards, seats + node.tops, wrap)
    walks, tops, ends = 0, node.tops, ranks_in(node.left & layout.last_cards)
    while tops:
        walks |= (tops & -tops) * is_one_walk(cards, rank_of(lowest(tops)), ends, wrap)
        tops = without_lowest(tops)
    return _going_on(walks, wrap)


@inlined
def _going_on(tops: Cards, wrap: bool) -> Cards:
    """The cards that go on one of these ranks, which are given as clubs."""
    return 15 * (seats_above(tops, wrap) | seats_below(tops, wrap))


@inlined
def _without_spare_bottoms(cards: Cards, bottoms: Cards) -> Cards:
    """Drop the cards that cover nothing, but keep one for each rank that would otherwise have none."""
    covering, bottoms = cards & ~bottoms, cards & bottoms
    later = bottoms << 1 & 0xEEEEEEEEEEEEE | bottoms << 2 & 0xCCCCCCCCCCCCC | bottoms << 3 & 0x8888888888888
    return covering | bottoms & ~(15 * ranks_in(covering) | later)


@inlined
def _cost(layout: Record, node: Record) -> int:
    """How poor a node looks, by moves spent, cells full, cards buried, many of one rank, and few seats.

    It looks better where a card lies on one of a neighbouring rank, and where free cards are neighbours.
    """
    left, free, wrap = node.left, ranks_in(node.free), layout.wrap
    load = 9 * (node.lifts + count(in_cells(layout, left))) if layout.cells else 0
    for bit in range(LOAD_BITS):
        load += count(left & layout.loads[bit]) << bit
    cards, seats = tally(left), tally(left | layout.stock[node.earliest])
    ones, twos, fours = cards & CLUBS, cards >> 1 & CLUBS, cards >> 2 & CLUBS
    squares = count(ones) + 4 * count(twos) + 4 * count(ones & twos) + 16 * count(fours)
    wanted, had = 2 * cards + ranks_in(left), seats_above(seats, wrap) + seats_below(seats, wrap)
    imbalance = squares + 6 * (_shortfall(wanted, had) + _shortfall(wanted >> 4, had >> 4))
    breaks = 4 * count(left & layout.unlinked) + 3 * (RANKS - count(free & seats_above(free, wrap)))
    return min(_COSTS - 1, load + (5 * node.earliest + imbalance + breaks) // 2)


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
    for place in range(0 if beam.is_backwards else line.length // 2):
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
