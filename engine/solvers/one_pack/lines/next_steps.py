"""Lists the steps from a position, with their costs, for the two searches for a better line in optimize.py.

A position's key is the linked search's state, with its Extras packed in the bits above the cards:

    linked   52-57  cards in the waste     58-63  recycles made, where they are limited
    high     52-59  which of the cards in cells have never been in a column, lowest card first

Draws wait until a talon card is played, and are part of that step's cost.
"""

from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest
from solistats.engine.referee.rulebook import NO_FLOOR, NO_LIMIT
from solistats.engine.referee.steps import FOUNDATION, FREE_CELL, GAP, step_onto
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KINGS,
    Card,
    Cards,
    lower_in_suit,
    only,
    parent_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.lines.beam_weights import BeamWeights
from solistats.engine.solvers.one_pack.lines.bounds import (
    moves_aside,
    moves_for_waste,
    points_to_come,
    score_in_hand,
)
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
    parents_of,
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
PROGRESS = record_type(
    cost_to_beat=np.int64,
    best=np.int64,  # the node that has that cost, if the search has found one
    weighed=np.int64,  # how many positions so far
    filled=np.int64,  # how many choices are listed
    # Of the node whose choices are being listed
    parent=np.int64,
    talon_size=np.int64,
    talon=(np.int8, 52),
    misplaced=(np.int8, 53),  # by size of waste: how many of its cards lie above a lower one of their suit
)


class Extras(NamedTuple):
    """What a position has besides its State, and the cost of reaching it."""

    waste: int
    recycles: int
    unlaid: Cards  # the cards in cells that have never been in a column, and so can still score there
    cost: int


class Listing(NamedTuple):
    layout: Layout
    aim: Record
    weights: BeamWeights
    choices: np.ndarray
    progress: Record


class _Targets(NamedTuple):
    """Which cards may move where."""

    going_home: Cards
    fits_cell: Cards
    fits_column: Cards
    fits_gap: Cards  # counts only for those that fit a column
    exposed: Cards


@inlined
def packed(state: State, extras: Extras) -> State:
    celled, marks, mark = celled_cards(state) if extras.unlaid else 0, 0, 1
    while celled:
        marks |= mark if extras.unlaid & only(lowest(celled)) else 0
        celled, mark = without_lowest(celled), 2 * mark
    return State(
        state.linked | extras.waste << 52 | extras.recycles << 58, state.high | marks << 52, state.low
    )


@inlined
def _unpacked(key: State, cost: int) -> tuple[State, Extras]:
    state = State(key.linked & ALL_CARDS, key.high & ALL_CARDS, key.low)
    celled, marks, unlaid = celled_cards(state), key.high >> 52, 0
    while marks:
        unlaid |= only(lowest(celled)) if marks & 1 else 0
        celled, marks = without_lowest(celled), marks >> 1
    return state, Extras(key.linked >> 52 & 63, key.linked >> 58 & 63, unlaid, cost)


@helper
def list_choices(listing: Listing, key: State, cost: int) -> None:
    """Add to `listing.choices` each step from a position that could lead to a better line."""
    layout, rules = listing.layout, listing.layout.rules
    state, extras = _unpacked(key, cost)
    unmoved, home, celled = unmoved_cards(state), home_cards(state), celled_cards(state)
    _read_talon(layout, unmoved, listing.progress)
    tops = dealt_tops(layout, state)
    exposed = exposed_cards(layout, state, tops)
    at_hand, drawable = exposed | celled | unmoved & layout.reserve, unmoved & layout.ordered
    safe = _safe_for(listing.aim, layout, state, extras.unlaid)
    if safe & ~home & at_hand:
        _list_moves(listing, state, extras, lowest(safe & ~home & at_hand), _Targets(ALL_CARDS, 0, 0, 0, 0))
        return

    going_home, fits_gap = next_home(home), gap_takers(layout, state) & ~base_cards(state)
    fits_cell = 0
    if count(celled) < rules.cells:
        fits_cell = (exposed & ~(state.linked if rules.whole_run else 0) | unmoved & ~layout.dealt) & ~safe
    if rules.group:
        in_columns = ALL_CARDS & ~home & ~celled & ~(unmoved & ~layout.dealt)
        lifting = in_columns & ~(unmoved & layout.face_down & ~tops)
        safe &= ~lifting
    else:
        lifting = run_heads(layout, state, exposed)
        if runs_need_not_split(rules):
            lifting &= ~state.linked | held_by(state, going_home, rules.build)
    lifting |= at_hand & ~exposed | drawable | (foundation_tops(home) if rules.worry_back else 0)
    fits_column = lifting & (children_of(exposed, rules.build) | fits_gap) & ~safe
    targets = _Targets(going_home & (at_hand | drawable), fits_cell, fits_column, fits_gap, exposed)

    playable = targets.going_home | fits_column | lifting & fits_cell
    movers = playable & ~drawable
    while movers:
        _list_moves(listing, state, extras, lowest(movers), targets)
        movers = without_lowest(movers)
    _list_talon_moves(listing, state, extras, playable, targets)


@inlined
def _list_talon_moves(
    listing: Listing, state: State, extras: Extras, playable: Cards, targets: _Targets
) -> None:
    """Add the moves of each card that draws bring up in this pass, then of those that need a recycle."""
    layout, aim, rules, size = listing.layout, listing.aim, listing.layout.rules, listing.progress.talon_size
    drawn = extras
    for is_next_pass in (False, True):
        while True:
            waste = drawn.waste
            if waste and not (is_next_pass and _was_offered(rules.draw, extras.waste, size, waste)):
                card = listing.progress.talon[waste - 1]
                if playable & only(card):
                    _list_moves(listing, state, drawn, card, targets)
            if waste == size:
                break
            waste = min(waste + rules.draw, size)
            drawn = Extras(waste, drawn.recycles, drawn.unlaid, drawn.cost + (not aim.for_score))
        if is_next_pass or not size or extras.recycles >= layout.recycles_left:
            return
        recycles = extras.recycles + (layout.recycles_left != NO_LIMIT)
        drawn = Extras(0, recycles, extras.unlaid, _paid(aim, rules, drawn.cost, rules.recycle_points))
        if aim.for_score and rules.recycle_points and rules.floor != NO_FLOOR and extras.waste:
            _offer(listing, state, drawn, RECYCLING)  # the floor may make a recycle cheaper now than later


@inlined
def _was_offered(draw: int, waste: int, size: int, place: int) -> bool:
    return place == size or (place >= waste and (place - waste) % draw == 0)


@inlined
def _read_talon(layout: Layout, unmoved: Cards, progress: Record) -> None:
    size = beneath = progress.misplaced[0] = 0
    for place in range(layout.talon_size):
        if unmoved & layout.talon[place]:
            card = progress.talon[size] = lowest(layout.talon[place])
            progress.misplaced[size + 1] = progress.misplaced[size] + (beneath & lower_in_suit(card) != 0)
            size, beneath = size + 1, beneath | only(card)
    progress.talon_size = size


@inlined
def _safe_for(aim: Record, layout: Layout, state: State, unlaid: Cards) -> Cards:
    """The set of cards to treat as safe. It is empty in a proof of score, as safe moves may lose points."""
    if not aim.for_score:
        return safe_cards(layout.rules, home_cards(state))
    if aim.is_exact:
        return 0
    earning = unmoved_cards(state) & ~layout.dealt | unlaid
    return safe_cards(layout.rules, home_cards(state)) & ~earning & ~parents_of(earning, layout.rules.build)


@helper
def _apart_from(layout: Layout, state: State, exposed: Cards, card: Card) -> Cards:
    """The set `exposed`, less any parent of `card` in the card's own column, where it cannot move."""
    tops = exposed & parents_of(only(card), layout.rules.build)
    while tops:
        if column_under(layout, state, lowest(tops)) & only(card):
            return exposed & ~only(lowest(tops))
        tops = without_lowest(tops)
    return exposed


@inlined
def _paid(aim: Record, rules: Record, cost: int, points: int) -> int:
    """A line's cost after one more move, which earns these points."""
    return -max(points - cost, rules.floor) if aim.for_score else cost + 1


@helper
def _list_moves(listing: Listing, state: State, extras: Extras, card: Card, targets: _Targets) -> None:
    """Offer each move of one card. A card from the stock has been drawn, and is the waste's top."""
    layout, aim, rules = listing.layout, listing.aim, listing.layout.rules
    unmoved, left = unmoved_cards(state) & only(card), lifted(layout, state, card)
    waste, unlaid = extras.waste - (unmoved & layout.ordered != 0), extras.unlaid & ~only(card)
    is_fresh = (unmoved & ~layout.dealt | extras.unlaid) & only(card) != 0
    points = _points_for_turning(layout, state, card)
    if targets.going_home & only(card):
        cost = _paid(aim, rules, extras.cost, points + rules.home_points)
        after = Extras(waste, extras.recycles, unlaid, cost)
        _offer(listing, with_home(left, only(card)), after, step_onto(card, FOUNDATION))
    if targets.fits_cell & only(card):
        marked = unlaid | only(card) if is_fresh and aim.for_score else unlaid
        after = Extras(waste, extras.recycles, marked, _paid(aim, rules, extras.cost, points))
        _offer(listing, with_cell(left, only(card)), after, step_onto(card, FREE_CELL))
    if not targets.fits_column & only(card):
        return

    points += rules.waste_to_column_points * is_fresh
    points += rules.worry_back_points if home_cards(state) & only(card) else 0
    cost, then = _paid(aim, rules, extras.cost, points), 0
    if state.linked & only(card) and runs_need_not_split(rules):
        uncovered = parent_of(card, link_of(state, card))
        cost = _paid(aim, rules, cost, rules.home_points + _points_for_turning(layout, left, uncovered))
        left, then = with_home(lifted(layout, left, uncovered), only(uncovered)), THEN_HOME
    after = Extras(waste, extras.recycles, unlaid, cost)
    if targets.fits_gap & only(card):
        _offer(listing, with_base(left, only(card)), after, step_onto(card, GAP) + then)
    seats = _apart_from(layout, state, targets.exposed, card) if rules.group else targets.exposed
    for kinship in range(4):
        parent = parent_of(card, kinship)
        if rules.build >> kinship & 1 and seats & only(parent):
            _offer(listing, with_link(left, only(card), kinship), after, step_onto(card, parent) + then)


@inlined
def _points_for_turning(layout: Layout, state: State, card: Card) -> int:
    """The points for the face-down card that this card uncovers when it moves, if there is one."""
    turns = unmoved_cards(state) & layout.dealt & only(card) and layout.dealt_on[card] & layout.face_down
    return layout.rules.turn_over_points if turns else 0


@helper
def _offer(listing: Listing, state: State, extras: Extras, step: int) -> None:
    """List a step as a choice, with its bound and its rank for the beam, if it could beat the best line."""
    layout, aim, weights, choices, progress = listing
    rules, unmoved, home = layout.rules, unmoved_cards(state), home_cards(state)
    progress.weighed += 1
    aside, misplaced = moves_aside(layout, aim, state), progress.misplaced[extras.waste]
    draws = (count(unmoved & layout.ordered) - extras.waste + rules.draw - 1) // rules.draw
    face_down = count(unmoved & layout.face_down)
    if aim.for_score:
        face_down = count(unmoved & layout.face_down & ~dealt_tops(layout, state))
        to_come = points_to_come(layout, state, face_down, extras.unlaid)
        bound = -(score_in_hand(rules, state, -extras.cost) + to_come)
        spent = weights.cost * (extras.cost - to_come) // max(1, rules.home_points // 2)
    else:
        for_waste = moves_for_waste(misplaced, rules.draw, extras.recycles < layout.recycles_left)
        bound, spent = extras.cost + 52 - count(home) + draws + aside + for_waste, weights.cost * extras.cost
    if bound >= progress.cost_to_beat:
        return
    choice = choices[progress.filled]
    progress.filled += 1
    choice.linked, choice.high, choice.low = packed(state, extras)
    choice.step, choice.cost, choice.bound, choice.parent = step, extras.cost, bound, progress.parent
    if not aim.is_exact:
        in_talon = unmoved & ~layout.dealt
        choice.rank = (
            spent
            + weights.card_not_home * (52 - count(home))
            + weights.move_aside * aside
            + weights.misplaced_in_waste * misplaced
            + weights.draw_left * draws
            + weights.unmoved_column_card * count(unmoved & layout.dealt)
            + weights.blocker * count(unmoved & layout.blockers)
            + weights.card_face_down * face_down
            + weights.talon_card * count(in_talon)
            + weights.waste_card * extras.waste
            + weights.cell_in_use * count(celled_cards(state))
            + weights.column_in_use * count(unmoved & layout.bottoms | base_cards(state))
            + weights.unsafe_card_home * count(home & ~safe_cards(rules, home))
            + weights.stranded_talon_card
            * count(in_talon & ~KINGS & ~children_of(ALL_CARDS & ~home, rules.build))
            + weights.recycle * extras.recycles
        )
