"""Searching the seen cards for the ways to turn a new one, and describing where each way leads.

A *plan* is a node of that search. It ends where a face-down card turns over, since nothing beyond is known.
"""

from typing import Annotated, NamedTuple

from solistats.engine.compiled import Record, helper, inlined
from solistats.engine.compiled.intrinsics import copy_of, count, scratch
from solistats.engine.referee.attempts import UNKNOWN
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
from solistats.engine.solvers.one_pack.search.best_first import advance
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
def search_plans(search: Search, view: Position, nodes: int) -> int:
    """Search about `nodes` plans, or more if needed to reach a new card. Returns the unseen stock's size.

    The view is changed so that plans can be played on it: the unseen part of the stock is cut off, and the
    other unseen cards are filled in, lowest first. The search never goes past one of these stand-ins.
    """
    stand_ins = scratch(UNSEEN_CARDS)
    unseen = list_unseen(view, stand_ins)
    imagine(view, stand_ins.cards)
    undrawn = view.talon_size - view.talon_seen
    if undrawn:
        view.talon_size, view.rules.max_recycles = view.talon_seen, view.recycles
    begin_exactly(search, view, unseen)
    looked_at = 0
    while advance(search, nodes, None) == UNKNOWN and not undrawn and not search.tally.overflowed:
        for index in range(looked_at, search.tally.nodes if unseen else 0):
            if turned_card(search.layout, search.nodes[index]):
                return 0
        looked_at, nodes = search.tally.nodes, 2 * search.tally.nodes
    return undrawn


@helper
def turned_card(layout: Layout, plan: Record) -> Cards:
    return dealt_tops(layout, state_of(plan)) & layout.unseen


class Summary(NamedTuple):
    """What a player would notice in the position that a plan leads to."""

    tops: Cards  # the top unmoved cards that have been seen
    playable: Cards  # the cards that would have somewhere to go, if they were at hand
    safe: Cards  # the cards that can go home with no risk
    bases: Cards  # the cards at the bottom of a column
    in_reach: Cards  # the talon cards that draws can bring up
    gaps: int
    turned_column: int  # the face-down cards of the column where one turns over, itself included; or 0


@inlined
def summary_of(layout: Layout, plan: Record) -> Summary:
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
    return Summary(
        seen_tops,
        seatable | next_home_via(home, unmoved & layout.reserve),
        safe_cards(layout.rules, home),
        bases,
        cards_at(layout, plan.reach & PLACES),
        layout.rules.columns - count(unmoved & layout.bottoms | bases),
        turned_column,
    )


class Counts(NamedTuple):
    """The features that have fixed weights. It holds either a position's counts or the weights."""

    face_down_in_turned_column: Annotated[int, "face-down cards in the column where one turns"] = 0
    last_face_down_turned: Annotated[int, "1 if a column's last face-down card turns"] = 0
    unbuilt_card: Annotated[int, "column cards that are still where they were dealt"] = 0
    gap: Annotated[int, "empty columns"] = 0
    king_at_base: Annotated[int, "kings that have been moved to an empty column"] = 0
    safe_card_home: Annotated[int, "cards home that no other card could need"] = 0
    other_card_home: Annotated[int, "other cards home"] = 0
    reserve_card: Annotated[int, "talon cards, if the rules let any be reached at any time"] = 0
    stock_card: Annotated[int, "stock and waste cards, under other rules"] = 0
    stock_card_in_reach: Annotated[int, "those of them that draws can bring up"] = 0
    playable_stock_card: Annotated[int, "those in reach that have somewhere to go"] = 0
    playable_top: Annotated[int, "top dealt cards that have somewhere to go"] = 0
    playable_unseen_card: Annotated[int, "unseen cards that would have somewhere to go"] = 0
    recycle: Annotated[int, "recycles that the plan takes, under a pass limit"] = 0


@inlined
def basic_counts(layout: Layout, plan: Record, summary: Summary) -> Counts:
    unmoved, home = unmoved_cards(state_of(plan)), home_cards(state_of(plan))
    return Counts(
        face_down_in_turned_column=summary.turned_column,
        last_face_down_turned=int(summary.turned_column == 1),
        unbuilt_card=count(unmoved & layout.dealt),
        gap=summary.gaps,
        king_at_base=count(summary.bases & KINGS),
        safe_card_home=count(home & summary.safe),
        other_card_home=count(home & ~summary.safe),
        reserve_card=count(unmoved & layout.reserve),
        stock_card=count(unmoved & layout.ordered),
        stock_card_in_reach=count(summary.in_reach),
        playable_stock_card=count(summary.in_reach & summary.playable),
        playable_top=count(summary.tops & summary.playable),
        playable_unseen_card=count(unmoved & layout.unseen & summary.playable),
        recycle=recycles_in(plan.reach),
    )


@helper
def write_plan(search: Search, plan: int, view: Position, undrawn: int, line: Line) -> bool:
    """Write a plan's moves, up to the first sight of a new card. False if none shows: the game is over.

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
    if undrawn:
        append(line, DRAW)
    return undrawn > 0
