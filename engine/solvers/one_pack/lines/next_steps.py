"""Every step from a position, with its cost: what the beam and the proof both search.

A position is the linked search's state, with the rest of it in the bits above the cards:

    linked   52-57  cards in the waste     58-63  recycles made, where they are limited
    high     52-59  which of the cards in cells have never been in a column, lowest card first

Draws wait until a talon card is played, and are part of that step's cost.
"""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, scratch
from solistats.engine.referee.rulebook import NO_FLOOR, NO_LIMIT
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, step_onto
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KINGS,
    Card,
    Cards,
    lower_in_suit,
    one_higher,
    only,
    parent_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.lines.bounds import (
    moves_aside,
    moves_for_waste,
    points_to_come,
    score_in_hand,
)
from solistats.engine.solvers.one_pack.lines.promise import Promise
from solistats.engine.solvers.one_pack.moves.linked_moves import (
    column_under,
    exposed_cards,
    gap_takers,
    run_heads,
    runs_need_not_split,
)
from solistats.engine.solvers.one_pack.moves.safe import safe_cards
from solistats.engine.solvers.one_pack.search.layout import Layout, dealt_tops, lifted
from solistats.engine.solvers.one_pack.search.state import (
    State,
    base_cards,
    celled_cards,
    children_of,
    foundation_tops,
    held_by,
    home_cards,
    link_of,
    next_home,
    unmoved_cards,
    with_base,
    with_cell,
    with_home,
    with_link,
)

THEN_HOME = 1 << 12  # added to a step: the card that it uncovers goes home
RECYCLING = 1 << 13  # a step that only draws to the end of the stock, and recycles
MOST_CHOICES = 1000

CHOICE = record_type(
    linked=np.int64,
    high=np.int64,
    low=np.int64,
    step=np.int32,
    cost=np.int32,
    bound=np.int32,
    rank=np.int32,
    parent=np.int32,
    next=np.int32,
)
# The talon's cards in order, and for each size of waste how many lie over a lower one of their suit.
_TALON = record_type(size=np.int64, cards=(np.int8, 52), misplaced=(np.int8, 53))


class Stage(NamedTuple):
    """All of a position but its state, and the cost of the way to it."""

    waste: int
    recycles: int
    unlaid: Cards
    cost: int


class Listing(NamedTuple):
    layout: Layout
    aim: Record
    promise: Promise
    choices: np.ndarray
    filled: np.ndarray  # of one number: how many choices there are
    cost_to_beat: int


@inlined
def packed(state: State, stage: Stage) -> State:
    celled, marks, mark = celled_cards(state) if stage.unlaid else 0, 0, 1
    while celled:
        marks |= mark if stage.unlaid & only(lowest(celled)) else 0
        celled, mark = without_lowest(celled), 2 * mark
    return State(state.linked | stage.waste << 52 | stage.recycles << 58, state.high | marks << 52, state.low)


@inlined
def _unpacked(key: State, cost: int) -> tuple[State, Stage]:
    state = State(key.linked & ALL_CARDS, key.high & ALL_CARDS, key.low)
    celled, marks, unlaid = celled_cards(state), key.high >> 52, 0
    while marks:
        unlaid |= only(lowest(celled)) if marks & 1 else 0
        celled, marks = without_lowest(celled), marks >> 1
    return state, Stage(key.linked >> 52 & 63, key.linked >> 58 & 63, unlaid, cost)


@helper
def list_choices(listing: Listing, key: State, cost: int) -> int:
    """Add the steps that could lead to a better line. Returns how many positions it weighed."""
    layout, aim, rules = listing.layout, listing.aim, listing.layout.rules
    state, stage = _unpacked(key, cost)
    unmoved, home, celled = unmoved_cards(state), home_cards(state), celled_cards(state)
    talon = scratch(_TALON)
    _read_talon(layout, unmoved, talon)
    tops = dealt_tops(layout, state)
    exposed = exposed_cards(layout, state, tops)
    at_hand = exposed | celled | unmoved & layout.reserve
    safe = _safe_for(aim, layout, state, stage.unlaid)
    if safe & ~home & at_hand:
        return _list_moves(
            listing, talon, state, stage, lowest(safe & ~home & at_hand), stage.waste, True, 0, 0, 0
        )

    going_home, fits_gap = next_home(home), gap_takers(layout, state) & ~base_cards(state)
    fits_cell = 0
    if count(celled) < rules.cells:
        fits_cell = (exposed & ~(state.linked if rules.whole_run else 0) | unmoved & ~layout.dealt) & ~safe
    has_seat = (children_of(exposed, rules.build) | fits_gap) & ~safe
    if rules.group:
        in_columns = ALL_CARDS & ~home & ~celled & ~(unmoved & ~layout.dealt)
        lifting = in_columns & ~(unmoved & layout.face_down & ~tops)
        has_seat |= (children_of(exposed, rules.build) | fits_gap) & lifting
    else:
        lifting = run_heads(layout, state, exposed)
        if runs_need_not_split(rules):
            lifting &= ~state.linked | held_by(state, going_home, rules.build)
    lifting |= at_hand & ~exposed | (foundation_tops(home) if rules.worry_back else 0)

    weighed, movers = 0, lifting & (has_seat | fits_cell) | at_hand & going_home
    while movers:
        card = lowest(movers)
        movers = without_lowest(movers)
        seats = _apart_from(layout, state, exposed, card) if rules.group else exposed
        can_sit = lifting & has_seat & only(card) != 0
        weighed += _list_moves(
            listing,
            talon,
            state,
            stage,
            card,
            stage.waste,
            at_hand & going_home & only(card) != 0,
            seats if can_sit else 0,
            fits_gap if can_sit else 0,
            fits_cell,
        )

    drawn = stage
    for is_next_pass in (False, True):
        waste = drawn.waste
        while True:
            # In the next pass, only what this one did not offer.
            is_new = waste > 0 and not (
                is_next_pass and _was_offered(rules.draw, stage.waste, talon.size, waste)
            )
            card = talon.cards[waste - 1] if is_new else 0
            if is_new and only(card) & (going_home | has_seat | fits_cell):
                seats = exposed if has_seat & only(card) else 0
                weighed += _list_moves(
                    listing,
                    talon,
                    state,
                    drawn,
                    card,
                    waste - 1,
                    going_home & only(card) != 0,
                    seats,
                    fits_gap & has_seat,
                    fits_cell,
                )
            if waste == talon.size:
                break
            waste = min(waste + rules.draw, talon.size)
            drawn = Stage(waste, drawn.recycles, drawn.unlaid, drawn.cost + (not aim.for_score))
        if is_next_pass or not talon.size or stage.recycles >= layout.recycles_left:
            break
        recycles = stage.recycles + (layout.recycles_left != NO_LIMIT)
        drawn = Stage(0, recycles, stage.unlaid, _paid(aim, rules, drawn.cost, rules.recycle_points))
        if aim.for_score and rules.recycle_points and rules.floor != NO_FLOOR and stage.waste:
            weighed += _offer(listing, talon, state, drawn, RECYCLING)  # the floor may make it cheaper now
    return weighed


@inlined
def _was_offered(draw: int, waste: int, size: int, place: int) -> bool:
    return place == size or (place >= waste and (place - waste) % draw == 0)


@inlined
def _read_talon(layout: Layout, unmoved: Cards, talon: Record) -> None:
    size = beneath = talon.misplaced[0] = 0
    for place in range(layout.talon_size):
        if unmoved & layout.talon[place]:
            card = talon.cards[size] = lowest(layout.talon[place])
            talon.misplaced[size + 1] = talon.misplaced[size] + (beneath & lower_in_suit(card) != 0)
            size, beneath = size + 1, beneath | only(card)
    talon.size = size


@inlined
def _safe_for(aim: Record, layout: Layout, state: State, unlaid: Cards) -> Cards:
    """Safe moves never add a move. They may lose points, so for score they are only a guess."""
    if not aim.for_score:
        return safe_cards(layout.rules, home_cards(state))
    if aim.is_exact:
        return 0
    earning = unmoved_cards(state) & ~layout.dealt | unlaid
    return safe_cards(layout.rules, home_cards(state)) & ~earning & ~_parents_of(layout.rules, earning)


@inlined
def _parents_of(rules: Record, cards: Cards) -> Cards:
    return children_of(one_higher(one_higher(cards)), rules.build)


@helper
def _apart_from(layout: Layout, state: State, exposed: Cards, card: Card) -> Cards:
    """The exposed cards of the other columns."""
    tops = exposed & _parents_of(layout.rules, only(card))
    while tops:
        if column_under(layout, state, lowest(tops)) & only(card):
            return exposed & ~only(lowest(tops))
        tops = without_lowest(tops)
    return exposed


@inlined
def _paid(aim: Record, rules: Record, cost: int, points: int) -> int:
    """The cost after one more move."""
    return -max(points - cost, rules.floor) if aim.for_score else cost + 1


@helper
def _list_moves(
    listing: Listing,
    talon: Record,
    state: State,
    stage: Stage,
    card: Card,
    waste: int,
    goes_home: bool,
    seats: Cards,
    fits_gap: Cards,
    fits_cell: Cards,
) -> int:
    """Each place for one card, which leaves so many in the waste."""
    layout, aim, rules = listing.layout, listing.aim, listing.layout.rules
    unmoved, weighed = unmoved_cards(state) & only(card), 0
    turns = unmoved & layout.dealt != 0 and layout.dealt_on[card] & layout.face_down != 0
    is_fresh = (unmoved & ~layout.dealt | stage.unlaid) & only(card) != 0
    points, unlaid, left = (
        rules.turn_over_points * turns,
        stage.unlaid & ~only(card),
        lifted(layout, state, card),
    )
    if goes_home:
        after = Stage(
            waste, stage.recycles, unlaid, _paid(aim, rules, stage.cost, points + rules.home_points)
        )
        weighed += _offer(listing, talon, with_home(left, only(card)), after, step_onto(card, FOUNDATION))
    if fits_cell & only(card):
        marked = unlaid | only(card) if is_fresh and aim.for_score else unlaid
        after = Stage(waste, stage.recycles, marked, _paid(aim, rules, stage.cost, points))
        weighed += _offer(listing, talon, with_cell(left, only(card)), after, step_onto(card, FREE_CELL))

    points += rules.waste_to_column_points * is_fresh + (
        rules.worry_back_points if home_cards(state) & only(card) else 0
    )
    cost, then = _paid(aim, rules, stage.cost, points), 0
    if state.linked & only(card) and runs_need_not_split(rules):
        uncovered = parent_of(card, link_of(state, card))
        turns = (
            unmoved_cards(left) & only(uncovered) != 0 and layout.dealt_on[uncovered] & layout.face_down != 0
        )
        left = with_home(lifted(layout, left, uncovered), only(uncovered))
        cost, then = _paid(aim, rules, cost, rules.home_points + rules.turn_over_points * turns), THEN_HOME
    after = Stage(waste, stage.recycles, unlaid, cost)
    if fits_gap & only(card):
        weighed += _offer(listing, talon, with_base(left, only(card)), after, step_onto(card, GAP) + then)
    for kinship in range(4):
        parent = parent_of(card, kinship)
        if rules.build >> kinship & 1 and seats & only(parent):
            weighed += _offer(
                listing, talon, with_link(left, only(card), kinship), after, step_onto(card, parent) + then
            )
    return weighed


@helper
def _offer(listing: Listing, talon: Record, state: State, stage: Stage, step: int) -> int:
    layout, aim, rules, promise = listing.layout, listing.aim, listing.layout.rules, listing.promise
    unmoved, home = unmoved_cards(state), home_cards(state)
    aside, misplaced = moves_aside(layout, aim, state), talon.misplaced[stage.waste]
    draws = (count(unmoved & layout.ordered) - stage.waste + rules.draw - 1) // rules.draw
    face_down = count(unmoved & layout.face_down)
    if aim.for_score:
        face_down = count(unmoved & layout.face_down & ~dealt_tops(layout, state))
        to_come = points_to_come(layout, state, face_down, stage.unlaid)
        bound = -(score_in_hand(rules, state, -stage.cost) + to_come)
        spent = promise.cost * (stage.cost - to_come) // max(1, rules.home_points // 2)
    else:
        for_waste = moves_for_waste(misplaced, rules.draw, stage.recycles < layout.recycles_left)
        bound, spent = stage.cost + 52 - count(home) + draws + aside + for_waste, promise.cost * stage.cost
    if bound >= listing.cost_to_beat:
        return 1
    choice = listing.choices[listing.filled[0]]
    listing.filled[0] += 1
    choice.linked, choice.high, choice.low = packed(state, stage)
    choice.step, choice.cost, choice.bound = step, stage.cost, bound
    if not aim.is_exact:
        in_talon = unmoved & ~layout.dealt
        choice.rank = (
            spent
            + promise.card_not_home * (52 - count(home))
            + promise.move_aside * aside
            + promise.misplaced_in_waste * misplaced
            + promise.draw_left * draws
            + promise.unmoved_column_card * count(unmoved & layout.dealt)
            + promise.blocker * count(unmoved & layout.blockers)
            + promise.card_face_down * face_down
            + promise.talon_card * count(in_talon)
            + promise.waste_card * stage.waste
            + promise.cell_in_use * count(celled_cards(state))
            + promise.column_in_use * count(unmoved & layout.bottoms | base_cards(state))
            + promise.unsafe_card_home * count(home & ~safe_cards(rules, home))
            + promise.stranded_talon_card
            * count(in_talon & ~KINGS & ~children_of(ALL_CARDS & ~home, rules.build))
            + promise.recycle * stage.recycles
        )
    return 1
