"""Turns the path to a node of an exact search into steps, and puts back the hops between twins."""

from solistats.engine.compiled import helper
from solistats.engine.compiled.intrinsics import copy_of, highest, lowest
from solistats.engine.referee.moves import Line, append
from solistats.engine.referee.position import Position, is_column, top_card
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR, follows
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, Step, rehearse, step_onto
from solistats.engine.rules.cards import (
    KING,
    OTHER_COLOUR,
    Card,
    Cards,
    only,
    parent_of,
    rank_of,
    suit_of,
    twin_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.lines.shifting import shift_run
from solistats.engine.solvers.one_pack.search.layout import Layout
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.state import (
    State,
    celled_cards,
    changed_cards,
    home_cards,
    link_of,
    unmoved_cards,
)
from solistats.engine.solvers.one_pack.search.visited import state_of


@helper
def trace(search: Search, goal: int, start: Position, steps: Line) -> None:
    """Fill `steps` with the way to a node. This overwrites the queue's links, so the search cannot go on."""
    nodes = search.nodes
    nodes[goal].next = NO_NODE
    index = goal
    while index:
        nodes[nodes[index].parent].next = index
        index = nodes[index].parent
    position = copy_of(start)
    steps.length = 0
    while nodes[index].next != NO_NODE:
        before = state_of(nodes[index])
        index = nodes[index].next
        _bridge(search.layout, position, before, state_of(nodes[index]), steps)


@helper
def _bridge(layout: Layout, position: Position, before: State, after: State, steps: Line) -> None:
    """Play and add the steps that lead from one state to the next."""
    changed = changed_cards(before, after)
    to_home = changed & home_cards(after)
    to_seat = changed & ~to_home & ~_settled_by(layout, changed & unmoved_cards(before))
    while to_seat:  # a chain is laid from its highest card down
        card = highest(to_seat)
        to_seat ^= only(card)
        if not _seat(layout, position, card, after, steps):
            raise RuntimeError("the solver seated a card where the plain rules do not allow it")
    waiting = to_home
    while to_home:  # always the lowest card that can go, as the search does
        if not waiting:
            raise RuntimeError("the solver sent a card home when the plain rules do not allow it")
        card = lowest(waiting)
        waiting ^= only(card)
        if _send_home(layout, position, card, steps):
            to_home ^= only(card)
            waiting = to_home


@helper
def _settled_by(layout: Layout, cards: Cards) -> Cards:
    settled = 0
    while cards:
        settled |= layout.settles[lowest(cards), 0]
        cards = without_lowest(cards)
    return settled


@helper
def _try(position: Position, step: Step, steps: Line) -> bool:
    if not rehearse(position, step):
        return False
    append(steps, step)
    return True


@helper
def _seat(layout: Layout, position: Position, card: Card, after: State, steps: Line) -> bool:
    if layout.twin_search and rank_of(card) != KING:
        parent = parent_of(card, OTHER_COLOUR)
        step, other = step_onto(card, parent), step_onto(card, twin_of(parent))
        return _try(position, step, steps) or _try(position, other, steps)
    if after.linked & only(card):
        step = step_onto(card, parent_of(card, link_of(after, card)))
    else:
        step = step_onto(card, FREE_CELL if celled_cards(after) & only(card) else GAP)
    return _try(position, step, steps) if position.rules.unit else shift_run(position, step, steps)


@helper
def _send_home(layout: Layout, position: Position, card: Card, steps: Line) -> bool:
    column, row = position.pile[card], position.row[card]
    if layout.twin_search and is_column(column) and top_card(position, column) != card:
        child = position.rows[row + 1, column]
        is_next = position.foundations[suit_of(card)] == rank_of(card)
        holds_child = row >= position.face_down[column] and follows(child, card, OPPOSITE_COLOUR)
        if not (is_next and holds_child and _try(position, step_onto(child, twin_of(card)), steps)):
            return False
    return _try(position, step_onto(card, FOUNDATION), steps)
