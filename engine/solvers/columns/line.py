"""Turns the path of a search of columns into moves."""

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.referee.moves import ANYWHERE, DRAW, LINE, LONGEST_LINE, RECYCLE, Line, move_to
from solistats.engine.referee.position import CELL, HOME, TALON, Position
from solistats.engine.referee.steps import record
from solistats.engine.solvers.columns.search import Search
from solistats.engine.solvers.columns.state import (
    DEAL,
    STATE,
    State,
    cells_are_columns,
    make_step,
    parts_of,
    pile_count,
    read_key,
    read_start,
    step_of,
)
from solistats.engine.solvers.columns.steps import UNUSUAL


@helper
def write_line(search: Search, index: int, line: Line) -> None:
    """Write the moves that lead to a node. A line that would be too long stops short, and so does not win."""
    start, path, length = search.stacks.start, scratch(LINE), 0
    while index:
        path.moves[length % LONGEST_LINE], index, length = index, search.nodes[index].parent, length + 1
    position, real, kept = copy_of(start), scratch(STATE), scratch(STATE)
    read_start(search.stacks, real)
    line.length = 0
    while length and line.length + 2 * start.talon_size + 2 < LONGEST_LINE:
        length -= 1
        node = search.nodes[path.moves[length % LONGEST_LINE]]
        read_key(start, search.known, node.parent, kept)
        step = node.step & ~UNUSUAL
        source, target, amount = parts_of(step)
        while source == TALON != target and not start.rules.reserve and position.waste != amount:
            record(position, DRAW if position.waste < position.talon_size else RECYCLE, line)
        source = _real_pile(start, real, kept, source, -1)
        target = _real_pile(start, real, kept, target, source)
        card = make_step(search.stacks, real, step_of(source, target, amount, step >> 18))
        named = _as_named(start, source) if start.rules.has_copies else ANYWHERE
        record(position, DRAW if step == DEAL else move_to(card, _as_named(start, target), named), line)


@helper
def _real_pile(start: Position, real: State, kept: State, pile: int, other: int) -> int:
    """The number in `real` of a pile of `kept`, the search's sorted copy. The pile `other` is skipped."""
    if pile >= HOME or (real.piles[pile] == kept.piles[pile] and pile != other):
        return pile
    place = 0 if pile < start.rules.columns or cells_are_columns(start) else start.rules.piles
    while real.piles[place] != kept.piles[pile] or place == other:
        place += 1
    return place


@helper
def _as_named(start: Position, pile: int) -> int:
    return CELL if start.rules.piles <= pile < pile_count(start) else pile
