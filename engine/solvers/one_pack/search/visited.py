"""The states met so far. Keys are compared whole, and nothing is ever evicted.

A slot of the hash table is 0, or holds part of a state's hash and its first node:

    bits  32-63  0-31
          hash   node + 1
"""

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import count, prefetch
from solistats.engine.solvers.one_pack.moves.stock import FIRST_VISIT, ONE_RECYCLE, Reach, recycles_in
from solistats.engine.solvers.one_pack.search.frontier import count_similar, counter_of, enqueue, scrambled
from solistats.engine.solvers.one_pack.search.memory import grown, is_crowded
from solistats.engine.solvers.one_pack.search.records import (
    FEWEST_SLOTS,
    MOST_WAITING,
    NO_NODE,
    SIMILAR_COUNTERS,
    Search,
)
from solistats.engine.solvers.one_pack.search.state import State, home_cards

_NODE_BITS = 0xFFFFFFFF
_TOO_LARGE_TO_CACHE = 1 << 15  # slots


@helper
def state_of(node: Record) -> State:
    return State(node.linked, node.high, node.low)


@helper
def _hash(state: State) -> int:
    return scrambled(scrambled(scrambled(state.low) + state.high) + state.linked)


@inlined
def visit(search: Search, state: State, reach: Reach) -> None:
    """Note a state for `make_visits`, and prefetch its slot so it is in the processor's cache by then."""
    tally, hashed = search.tally, _hash(state)
    prefetch(search.slots, hashed & tally.slots - 1)
    noted = tally.visits[tally.waiting]
    noted[0], noted[1], noted[2], noted[3], noted[4] = state.linked, state.high, state.low, reach, hashed
    tally.waiting += 1
    if tally.waiting == MOST_WAITING:
        make_visits(search)


@helper
def make_visits(search: Search) -> None:
    if search.tally.slots >= _TOO_LARGE_TO_CACHE:
        _prefetch_visits(search)
    for index in range(search.tally.waiting):
        noted = search.tally.visits[index]
        _admit(search, State(noted[0], noted[1], noted[2]), noted[3], noted[4])
    search.tally.waiting = 0


@inlined
def _prefetch_visits(search: Search) -> None:
    """Start to fetch what each waiting visit will read, so that the fetches overlap."""
    for index in range(search.tally.waiting):
        noted = search.tally.visits[index]
        slot = search.slots[noted[4] & search.tally.slots - 1]
        prefetch(search.nodes, max(slot & _NODE_BITS, 1) - 1)
        prefetch(search.counters, counter_of(search, State(noted[0], noted[1], noted[2])))


@inlined
def _look_up(search: Search, state: State, reach: Reach, hashed: int) -> tuple[Reach, int, int]:
    """The part of a reach that no earlier visit had, among those that used no more recycles.

    If there is such a part, the state's first node at so many recycles comes too, and an empty slot.
    """
    tally, slots, recycles = search.tally, search.slots, recycles_in(reach)
    fresh, first, slot = reach % ONE_RECYCLE | FIRST_VISIT, NO_NODE, hashed & tally.slots - 1
    is_spare_pass_best = search.layout.is_solver and search.layout.rules.draw == 1
    while slots[slot]:
        if (slots[slot] ^ hashed) & ~_NODE_BITS == 0:
            index = (slots[slot] & _NODE_BITS) - 1
            earlier = search.nodes[index]
            if state_of(earlier) == state and recycles_in(earlier.reach) <= recycles:
                fresh &= ~earlier.covered
                if not fresh or (recycles_in(earlier.reach) < recycles and is_spare_pass_best):
                    return 0, first, slot
                if recycles_in(earlier.reach) == recycles:
                    first = index
        slot = slot + 1 & tally.slots - 1
    return fresh, first, slot


@inlined
def was_visited(search: Search, state: State, reach: Reach) -> bool:
    return not _look_up(search, state, reach, _hash(state))[0]


@inlined
def _admit(search: Search, state: State, reach: Reach, hashed: int) -> None:
    """Queue a state, unless earlier visits had all its talon cards in reach."""
    tally, nodes, slots = search.tally, search.nodes, search.slots
    fresh, first, slot = _look_up(search, state, reach, hashed)
    if not fresh:
        return
    index = tally.nodes
    if index >= tally.room:
        tally.overflowed = True
        return
    tally.nodes += 1
    node = nodes[index]
    node.linked, node.high, node.low = state
    node.reach = fresh | recycles_in(reach) * ONE_RECYCLE
    node.parent = tally.expanding
    node.covered = 0
    if first == NO_NODE or search.layout.is_counted:  # its visits stay apart, so that each can be forgotten
        first = index
        slots[slot] = hashed & ~_NODE_BITS | index + 1
    nodes[first].covered |= fresh
    enqueue(search, index, state, reach)
    if count(home_cards(state)) > tally.best_home:
        tally.best, tally.best_home = index, count(home_cards(state))
    if is_crowded(tally.nodes, tally.slots):
        _resize(search, grown(tally.slots))


@helper
def node_of(search: Search, state: State) -> int:
    """A state's node, or NO_NODE, in a search that keeps one node to a state."""
    return (search.slots[_slot_of(search, state)] & _NODE_BITS) - 1


@helper
def replace_node(search: Search, state: State) -> int:
    """Give a state a new node, in place of any that it has. NO_NODE if there is no room."""
    tally, index, earlier = search.tally, search.tally.nodes, node_of(search, state)
    if index >= tally.room:
        tally.overflowed = True
        return NO_NODE
    if earlier != NO_NODE:
        search.nodes[earlier].covered = 0
    node = search.nodes[index]
    node.linked, node.high, node.low = state
    node.covered = FIRST_VISIT
    search.slots[_slot_of(search, state)] = _hash(state) & ~_NODE_BITS | index + 1
    tally.nodes += 1
    if is_crowded(tally.nodes, tally.slots):
        _resize(search, grown(tally.slots))
    return index


@helper
def is_replaced(search: Search, index: int) -> bool:
    return search.nodes[index].covered == 0


@helper
def forget_since(search: Search, first: int) -> None:
    """Undo the visits from node `first` on. Each must have a slot of its own, as in the loose game."""
    for index in range(search.tally.nodes - 1, first - 1, -1):  # last first, so no probe sequence breaks
        state = state_of(search.nodes[index])
        slot = _hash(state) & search.tally.slots - 1
        while search.slots[slot] & _NODE_BITS != index + 1:
            slot = slot + 1 & search.tally.slots - 1
        search.slots[slot] = 0
        search.counters[counter_of(search, state)] -= 1
    search.tally.nodes, search.tally.overflowed = first, False


@helper
def _slot_of(search: Search, state: State) -> int:
    """The slot that holds a state, or else the empty one where it would go."""
    slots, hashed = search.slots, _hash(state)
    slot = hashed & search.tally.slots - 1
    while slots[slot] and (
        (slots[slot] ^ hashed) & ~_NODE_BITS
        or state_of(search.nodes[(slots[slot] & _NODE_BITS) - 1]) != state
    ):
        slot = slot + 1 & search.tally.slots - 1
    return slot


@helper
def prefetch_slot(search: Search, state: State) -> None:
    prefetch(search.slots, _hash(state) & search.tally.slots - 1)


@helper
def clear_visited(search: Search) -> None:
    search.tally.searched += search.tally.nodes
    search.tally.nodes = 0
    search.tally.best_home = -1
    search.tally.overflowed = False
    _resize(search, FEWEST_SLOTS)


@helper
def _resize(search: Search, size: int) -> None:
    slots = search.slots
    search.tally.slots = size
    for slot in range(size):
        slots[slot] = 0
    for counter in range(min(size, SIMILAR_COUNTERS)):
        search.counters[counter] = 0
    for index in range(search.tally.nodes):
        node = search.nodes[index]
        count_similar(search, state_of(node))
        if node.covered:
            hashed = _hash(state_of(node))
            slot = hashed & size - 1
            while slots[slot]:
                slot = slot + 1 & size - 1
            slots[slot] = hashed & ~_NODE_BITS | index + 1
