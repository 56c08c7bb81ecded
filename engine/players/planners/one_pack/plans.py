"""Planning on what is known: search the seen cards for the ways to turn a new one, and weigh them.

A *plan* is a node of that search. It ends where a face-down card turns over, since nothing beyond is known.
"""

from typing import NamedTuple

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import copy_of, count, scratch
from solistats.engine.players.planners.one_pack.weights import Weights
from solistats.engine.referee.moves import DRAW, Line, append
from solistats.engine.referee.playing import play
from solistats.engine.referee.position import Position, cards_face_down
from solistats.engine.referee.unseen import UNSEEN_CARDS, imagine, list_unseen
from solistats.engine.rules.cards import KINGS, Cards
from solistats.engine.solvers.one_pack.lines.tidy import write_line
from solistats.engine.solvers.one_pack.moves.linked_moves import exposed_cards, seatable_links
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.moves.stock import PLACES, cards_at, recycles_in
from solistats.engine.solvers.one_pack.moves.twin_moves import seatable_twins
from solistats.engine.solvers.one_pack.search.best_first import UNKNOWN, advance
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops
from solistats.engine.solvers.one_pack.search.records import NO_NODE, Search
from solistats.engine.solvers.one_pack.search.solve import begin_exactly
from solistats.engine.solvers.one_pack.search.state import (
    base_cards,
    home_cards,
    next_home_via,
    unmoved_cards,
)
from solistats.engine.solvers.one_pack.search.visited import state_of


@inlined
def search_plans(search: Search, view: Position, nodes: int) -> bool:
    """Search about `nodes` plans, or on until one turns a card. Returns whether the stock holds unseen cards.

    The view is made fit to trace plans on: stand-ins fill its blanks, and an unseen stock is cut off.
    """
    stand_ins = scratch(UNSEEN_CARDS)
    unseen = list_unseen(view, stand_ins)
    imagine(view, stand_ins.cards)
    stock_unseen = view.talon_seen < view.talon_size
    if stock_unseen:
        view.talon_size, view.rules.max_recycles = view.talon_seen, view.recycles
    begin_exactly(search, view, unseen)
    looked_at = 0
    while advance(search, nodes, None) == UNKNOWN and not stock_unseen and not search.tally.overflowed:
        for index in range(looked_at, search.tally.nodes if unseen else 0):
            if turned_card(search.layout, search.nodes[index]):
                return False
        looked_at, nodes = search.tally.nodes, 2 * search.tally.nodes
    return stock_unseen


@helper
def turned_card(layout: Layout, plan: Record) -> Cards:
    return dealt_tops(layout, state_of(plan)) & layout.unseen


class Sight(NamedTuple):
    """What a player would notice in the position that a plan leads to."""

    tops: Cards  # the top unmoved cards that have been seen
    playable: Cards  # those that would have somewhere to go, if they were at hand
    safe: Cards
    bases: Cards
    in_reach: Cards
    gaps: int
    turned_column: int  # the face-down cards of the column where one turns over, itself included; or 0


@inlined
def sight_of(layout: Layout, plan: Record) -> Sight:
    state = state_of(plan)
    unmoved, home, tops = unmoved_cards(state), home_cards(state), dealt_tops(layout, state)
    seen_tops, turned_column = tops & ~layout.unseen, 0
    if layout.twin_search:
        seatable, bases = seatable_twins(layout, state, seen_tops), base_cards(state) & KINGS
    else:
        seatable = seatable_links(layout, state, exposed_cards(layout, state, seen_tops))
        bases = base_cards(state)
    for column in range(layout.rules.columns):
        if layout.columns[column] & tops & layout.unseen:
            turned_column = count(layout.columns[column] & unmoved)
    return Sight(
        seen_tops,
        seatable | next_home_via(home, unmoved & layout.reserve),
        safe_cards(layout.rules, home),
        bases,
        cards_at(layout, plan.reach & PLACES),
        layout.rules.columns - count(unmoved & layout.bottoms | bases),
        turned_column,
    )


@inlined
def plain_counts(layout: Layout, plan: Record, sight: Sight) -> Weights:
    """How many there are of each thing that has a weight."""
    unmoved, home = unmoved_cards(state_of(plan)), home_cards(state_of(plan))
    return Weights(
        face_down_in_turned_column=sight.turned_column,
        last_face_down_turned=int(sight.turned_column == 1),
        unbuilt_card=count(unmoved & layout.dealt),
        gap=sight.gaps,
        king_at_base=count(sight.bases & KINGS),
        safe_card_home=count(home & sight.safe),
        other_card_home=count(home & ~sight.safe),
        reserve_card=count(unmoved & layout.reserve),
        stock_card=count(unmoved & layout.ordered),
        stock_card_in_reach=count(sight.in_reach),
        playable_stock_card=count(sight.in_reach & sight.playable),
        playable_top=count(sight.tops & sight.playable),
        playable_unseen_card=count(unmoved & layout.unseen & sight.playable),
        recycle=recycles_in(plan.reach),
    )


@helper
def worth(weights: Weights, layout: Layout, plan: Record) -> int:
    counts, total = plain_counts(layout, plan, sight_of(layout, plan)), 0
    for place in range(len(weights)):
        total += weights[place] * counts[place]
    return total


@helper
def write_plan(search: Search, plan: int, view: Position, stock_unseen: bool, line: Line) -> bool:
    """Write a plan's moves, up to the first sight of a new card. False if there is none: the game is over.

    With NO_NODE for a plan, the game ends with as many cards home as the search could find.
    """
    line.length = 0
    write_line(search, search.tally.best if plan == NO_NODE else plan, view, line, search.layout.is_solver)
    position, face_down = copy_of(view), cards_face_down(view)
    for index in range(line.length if face_down else 0):
        play(position, line.moves[index])
        if cards_face_down(position) < face_down:
            line.length = index + 1  # any later moves have seen a stand-in
            return True
    if stock_unseen:
        append(line, DRAW)
    return stock_unseen
