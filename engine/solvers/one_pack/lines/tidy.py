"""Turning the search's steps into a line that a person would play."""

from solistats.engine.compiled import helper, inlined
from solistats.engine.compiled.intrinsics import copy_of, scratch
from solistats.engine.referee.moves import DRAW, LINE, Line, append, move_to, moved_card, target_pile
from solistats.engine.referee.playing import play, play_moves
from solistats.engine.referee.position import (
    HOME,
    TALON,
    Position,
    is_column,
    is_won,
    talon_is_free,
)
from solistats.engine.referee.steps import (
    Step,
    beneath,
    destination,
    is_idle,
    rehearse,
    stepping_card,
    take_step,
)
from solistats.engine.solvers.one_pack.lines.schedule import schedule
from solistats.engine.solvers.one_pack.lines.trace import trace
from solistats.engine.solvers.one_pack.search.records import Search

_DROPPED = -1


@inlined
def write_line(search: Search, node: int, start: Position, line: Line, hurried: bool) -> None:
    """Fill an empty line with the moves that lead to a node of an exact search. This ends the search."""
    steps = scratch(LINE)
    trace(search, node, start, steps)
    if not hurried:  # this saves one move in a hundred, and takes a fifth of an easy deal's time
        _drop_detours(start, steps)
    position = copy_of(start)
    if talon_is_free(position) and not position.rules.reserve:
        schedule(position, steps, line)
        if _may_undo_moves(start, line):
            _drop_undone_moves(start, line)
        return
    for index in range(steps.length):
        if not take_step(position, steps.moves[index], line):
            raise RuntimeError("a step of the plan cannot be played")


@helper
def drop_needless_hops(start: Position, line: Line) -> bool:
    """Drop each move of a column card that the line still wins without. Returns whether any was dropped."""
    position = copy_of(start)
    length, line.length = line.length, 0
    for index in range(length):
        move, rest = line.moves[index], line.moves[index + 1 : length]
        if move < DRAW and is_column(position.pile[moved_card(move)]):
            without = copy_of(position)
            if play_moves(without, rest) == len(rest) and is_won(without):
                continue
        play(position, move)
        append(line, move)
    return line.length < length


@helper
def _may_undo_moves(start: Position, line: Line) -> bool:
    """A quick test of whether any move might undo the one before it.

    A card must move twice in a row. Leaving the talon undoes nothing and cannot be undone, and a card's
    first move home undoes nothing.
    """
    found = moved = been_home = moved_before = 0
    last = -1
    for move in line.moves[: line.length]:
        card, goes_home = moved_card(move), target_pile(move) == HOME
        if (card == last) & (move < DRAW):
            may_return = not goes_home or been_home >> card & 1 or start.pile[card] == HOME
            found |= may_return and (moved_before >> card & 1 or start.pile[card] != TALON)
        last, moved_before, moved, been_home = card, moved, moved | 1 << card, been_home | goes_home << card
    return found != 0


@helper
def _drop_undone_moves(start: Position, line: Line) -> None:
    """Drop each pair of moves in which the second undoes the first. `schedule` can leave such pairs."""
    position = copy_of(start)
    length, line.length, undoing = line.length, 0, -1
    for move in line.moves[:length]:
        card = moved_card(move)
        source = position.pile[card] if move < DRAW else TALON
        turns_card = is_column(source) and 0 < position.row[card] == position.face_down[source]
        play(position, move)
        if move == undoing:
            line.length, undoing = line.length - 1, -1
        else:
            append(line, move)
            undoing = -1 if source == TALON or turns_card else move_to(card, source)


@helper
def _drop_detours(start: Position, steps: Line) -> None:
    """Wherever a card moves twice and once would do, or it returns to where it was, save the moves."""
    length = -1
    while steps.length != length:
        length, steps.length = steps.length, 0
        position = copy_of(start)
        for index in range(length):
            step = steps.moves[index]
            if not _is_needless(position, step):
                step = _shortcut(position, steps, index, length)
            if not _is_needless(position, step):
                _rehearse(position, step)
                steps.moves[steps.length] = step
                steps.length += 1
        if start.rules.group or not start.rules.unit:  # such lines are long, and another round saves little
            return


@helper
def _shortcut(position: Position, steps: Line, index: int, length: int) -> Step:
    """What to play for the step at `index`: nothing, the same card's next step, or the step itself."""
    step = steps.moves[index]
    card = stepping_card(step)
    for later in range(index + 1, length):
        if stepping_card(steps.moves[later]) == card:
            # A talon card has to be played at its own time, or the draws would come out otherwise.
            if position.pile[card] != TALON and _can_go_on(position, _DROPPED, steps, index + 1, later):
                return _DROPPED
            # The card leaves and comes back, only to turn over the one beneath. Perhaps that can wait.
            if beneath(position, card) == destination(steps.moves[later]):
                back, steps.moves[later] = steps.moves[later], _DROPPED
                if _can_go_on(position, _DROPPED, steps, index + 1, length - 1):
                    return _DROPPED
                steps.moves[later] = back
            if _can_go_on(position, steps.moves[later], steps, index + 1, later):
                return steps.moves[later]
            break
    return step


@helper
def _can_go_on(start: Position, step: Step, steps: Line, first: int, last: int) -> bool:
    """Whether `step` can be played, and then the steps from `first` to `last` inclusive."""
    position = copy_of(start)
    if not _rehearse(position, step):
        return False
    for index in range(first, last + 1):  # noqa: SIM110 (Numba has no generator expressions)
        if not _rehearse(position, steps.moves[index]):
            return False
    return True


@helper
def _is_needless(position: Position, step: Step) -> bool:
    return step == _DROPPED or is_idle(position, step)


@helper
def _rehearse(position: Position, step: Step) -> bool:
    return _is_needless(position, step) or rehearse(position, step)
