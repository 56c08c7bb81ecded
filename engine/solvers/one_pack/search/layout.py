"""What stays fixed through one search: the unmoved cards' places, and how the talon is treated.

The *ordered* cards are the start of the talon, and come up as the draws bring them. The rest of the talon
is the *reserve*, whose cards may be played at any time. The search is exact if all the talon is ordered, or
if all is reserve at draw 1 with unlimited passes. Anything between is an easier game.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import count, lowest, overwrite
from solistats.engine.limits import SMALL_COLUMNS
from solistats.engine.referee.position import Position, recycles_left
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR, RULEBOOK, follows
from solistats.engine.rules.cards import (
    ALL_CARDS,
    KING,
    NO_CARD,
    Card,
    Cards,
    kinship_of,
    only,
    rank_of,
    without_lowest,
)
from solistats.engine.solvers.one_pack.search.costs import STYLES, TWINS, StateCosts, style_for
from solistats.engine.solvers.one_pack.search.state import (
    State,
    unmoved_cards,
    with_base,
    with_cell,
    with_home,
    with_link,
)

Layout: TypeAlias = Record

LAYOUT = record_type(
    rules=RULEBOOK,
    twin_search=np.bool_,
    # Whoever begins the search sets these five first.
    is_solver=np.bool_,  # prune for a verdict; a fair player prunes less, to keep a choice of plans
    is_counted=np.bool_,  # see counted_moves.py and loose.py
    is_suitless=np.bool_,  # see suitless_moves.py
    is_eager=np.bool_,  # for tests: use at once the pruning that usually waits until a search is large
    is_plain=np.bool_,  # never use the twin search, which loses count of moves
    recycles_left=np.int64,
    # The cards that each column starts with. Where groups move, only those up to its first face-up card.
    columns=(np.int64, SMALL_COLUMNS),
    top_at=(np.int64, (53, SMALL_COLUMNS)),  # the top unmoved card of a column that has so many unmoved cards
    dealt_on=(np.int64, 52),  # by card: the one that it was found on, as a set
    dealt_next=(np.int64, 52),  # by card: the one that was found on it, as a set
    dealt_over=(np.int64, 52),  # by card: those that were found above it
    face_down=np.int64,
    bottoms=np.int64,
    dealt=np.int64,  # the unmoved cards of all columns
    blockers=np.int64,  # those that lie above a lower card
    suit_blockers=np.int64,  # those that lie above a lower card of their own suit
    # By card: the cards beneath it that count as built, or at a base, once it has left; and their codes.
    settles=(np.int64, (52, 4)),
    settling=np.int64,  # the set of all the cards in `settles`
    uncovers=(np.int64, 65),  # by card: those that are face up once it has left; entry 64 is for no card
    talon=(np.int64, 52),  # the ordered cards, each as a set
    talon_size=np.int64,
    ordered=np.int64,
    reserve=np.int64,
    costs=(np.int64, (len(STYLES), len(StateCosts._fields))),
    style=np.int64,  # the row of `costs` that orders this search
    compared=np.int64,  # the cards that must be unmoved alike for two states to count as similar
    # The sets of unmoved cards along an easier game's winning line, by how many of them are in the columns.
    guide=(np.int64, 53),
    guided=np.int64,  # all the cards if the guide is in use, and otherwise none
    worth_asking=np.int64,  # in the loose game: the similar states after which it is searched, or 0 for never
    unseen=np.int64,  # cards that a fair player's search must not look at
)


@helper
def twins_are_alike(rules: Record) -> bool:
    """Whether any run may hop between twin parents, and only kings ever stand in a gap."""
    if rules.cells or rules.whole_run or rules.group:
        return False
    return rules.build == OPPOSITE_COLOUR and rules.unit == OPPOSITE_COLOUR and rules.gap_takes != ALL_CARDS


@helper
def lay_out(layout: Layout, position: Position, ordered: int, unseen: Cards) -> State:
    """Prepare a search whose first `ordered` talon cards keep their order. Returns its first state."""
    overwrite(layout.rules, position.rules)
    layout.twin_search = twins_are_alike(position.rules) and not layout.is_plain
    layout.twin_search |= layout.is_counted and not position.rules.group
    layout.style = TWINS if layout.twin_search else style_for(position.rules, position.talon_size > 0)
    layout.recycles_left, layout.unseen, layout.talon_size = recycles_left(position), unseen, ordered
    layout.dealt = layout.face_down = layout.settling = layout.guided = 0
    layout.ordered = layout.reserve = layout.bottoms = layout.blockers = layout.suit_blockers = 0
    for index in range(position.talon_size):
        card = only(position.talon[index])
        if index < ordered:
            layout.talon[index] = card
            layout.ordered |= card
        else:
            layout.reserve |= card
    for card in range(52):
        layout.settles[card, 0] = 0

    state = State(0, 0, ALL_CARDS)
    for suit in range(4):
        for rank in range(position.foundations[suit]):
            state = with_home(state, only(4 * rank + suit))
    for cell in range(position.rules.cells):
        if position.cells[cell] != NO_CARD:
            state = with_cell(state, only(position.cells[cell]))
    for column in range(position.rules.columns):
        state = _lay_out_column(layout, position, column, state)
    layout.dealt = layout.compared = layout.dealt & unmoved_cards(state)
    return state


@helper
def _lay_out_column(layout: Layout, position: Position, column: int, state: State) -> State:
    """Note where a column's cards lie. Returns the state with the column's top run marked as built."""
    cards, height, rules = position.rows[:, column], position.heights[column], position.rules
    layout.columns[column] = layout.top_at[0, column] = 0
    knows_parents = not (layout.twin_search or layout.is_counted)
    run, codes = 0, State(0, 0, 0)  # the cards that are built as soon as the current one is uncovered
    head = 0  # the lowest card of that run, or the card that it is built on
    for row in range(height):
        card = cards[row]
        if row <= position.face_down[column] or not rules.group:
            layout.columns[column] |= only(card)
            layout.top_at[row + 1, column] = only(card)
        layout.dealt |= only(card)
        layout.dealt_on[card] = only(cards[row - 1]) if row else 0
        layout.dealt_next[card] = only(cards[row + 1]) if row + 1 < height else 0
        layout.dealt_over[card] = 0
        layout.uncovers[card] = layout.dealt_on[card] if rules.group else run | head
        layout.face_down |= only(card) if row < position.face_down[column] else 0
        for lower in range(row):
            layout.dealt_over[cards[lower]] |= only(card)
            if rank_of(cards[lower]) < rank_of(card):
                layout.blockers |= only(card)
                if kinship_of(cards[lower], card) == 0:
                    layout.suit_blockers |= only(card)
        if row == 0:
            layout.bottoms |= only(card)
            is_base = rank_of(card) == KING or knows_parents or rules.gap_takes == ALL_CARDS
            settled, head = is_base and not layout.unseen & only(card), only(card)
            run = only(card) if settled and not (rules.group and position.face_down[column]) else 0
        elif row > position.face_down[column] and follows(card, cards[row - 1], position.rules.build):
            run |= only(card)
            if knows_parents:
                codes = with_link(codes, only(card), kinship_of(card, cards[row - 1]))
        elif not rules.group:
            layout.settles[card, 0] = run
            layout.settles[card, 1], layout.settles[card, 2], layout.settles[card, 3] = codes
            layout.settling |= run
            head, run, codes = only(card), 0, State(0, 0, 0)
    return _recoded(state, run, codes)


@helper
def _recoded(state: State, cards: Cards, codes: State) -> State:
    """The state with these cards placed as they are in `codes`. See state.py for the three-bit codes."""
    rest = with_base(state, cards)
    return State(rest.linked | codes.linked, rest.high | codes.high, rest.low | codes.low)


@helper
def lifted(layout: Layout, state: State, card: Card) -> State:
    """The state with any run that was dealt just beneath `card` marked as built. The caller moves `card`."""
    settles = layout.settles[card]
    if settles[0] and unmoved_cards(state) & only(card):
        return _recoded(state, settles[0], State(settles[1], settles[2], settles[3]))
    return state


@helper
def dealt_tops(layout: Layout, state: State) -> Cards:
    """The set of each column's top unmoved card, under any built cards. For groups, see LAYOUT."""
    unmoved, tops = unmoved_cards(state), 0
    for column in range(layout.rules.columns):
        tops |= layout.top_at[count(unmoved & layout.columns[column]), column]
    return tops


@helper
def found_under(layout: Layout, cards: Cards) -> Cards:
    """The set of cards that lay directly under these when the search began."""
    return _neighbours(layout.dealt_on, cards)


@helper
def found_on(layout: Layout, cards: Cards) -> Cards:
    """The set of cards that lay directly on these when the search began."""
    return _neighbours(layout.dealt_next, cards)


@inlined
def _neighbours(by_card: np.ndarray, cards: Cards) -> Cards:
    found = 0
    while cards:
        found |= by_card[lowest(cards)]
        cards = without_lowest(cards)
    return found
