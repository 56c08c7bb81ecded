"""The costs that order a search: the cheapest state is searched first. They never change a verdict.

common/weights.toml holds a set of them for each *style* of game.
"""

from typing import NamedTuple

from solistats.engine.compiled import Record, helper
from solistats.engine.referee.rulebook import ANY_SUIT, OTHER_SUIT, SAME_SUIT, builds_by_colour
from solistats.engine.rules.cards import KINGS
from solistats.engine.solvers.common.weights import read_weights


class StateCosts(NamedTuple):
    """What each of these adds to the cost of a state."""

    # The basic costs
    card_not_home: int = 0
    unmoved_column_card: int = 0
    blocker: int = 0  # an unmoved card that lies above a lower one
    suit_blocker: int = 0  # or above a lower one of its own suit
    link_to_another_suit: int = 0
    column_in_use: int = 0
    reserve_card_spent: int = 0
    talon_card_out_of_reach: int = 0
    recycle: int = 0
    similar_states: int = 0  # for each doubling of the number that have been met; see frontier.py
    similar_states_squared: int = 0
    # The detailed costs
    cell_in_use: int = 0
    card_built_on_dealt: int = 0  # in a run that lies on unmoved cards
    card_built_on_blocker: int = 0
    card_over_next_home: int = 0
    low_base: int = 0  # a quarter of this for each rank that a card in a gap is short of a king
    unsafe_card_home: int = 0
    card_face_down: int = 0
    no_room: int = 0  # no gap and no free cell
    # The solver's own costs. The first two are counted on each state, and the rest are inherited.py's.
    talon_card: int = 0
    card_off_the_guide: int = 0  # moved or unmoved, where it was otherwise on the way to an easier game's win
    round_to_clear: int = 0  # for each round that the test for deadlocks took
    column_card_displaced: int = 0  # its twin is built, and no parent is free
    talon_card_displaced: int = 0
    card_with_a_seat: int = 0  # it is unmoved, and a parent is free
    top_card_with_a_move: int = 0
    next_home_not_dealt: int = 0  # a foundation's next card is not an unmoved column card
    same_column_cards: int = 0  # for each doubling of the states searched with the same unmoved column cards
    same_talon: int = 0
    same_rivals: int = 0  # likewise, with the same unmoved column cards whose twins are built


STYLES = {name: StateCosts(**costs) for name, costs in read_weights("one_pack").items()}
TWIN_COSTS, RUNS_IN_SUIT_COSTS = STYLES["twins"], STYLES["runs in suit"]
RUNS_IN_OTHER_SUITS_COSTS = STYLES["runs in other suits"]

_place = list(STYLES).index
RUNS, RUNS_IN_SUIT, RUNS_IN_OTHER_SUITS = (
    _place("runs"),
    _place("runs in suit"),
    _place("runs in other suits"),
)
RUNS_IN_SUIT_FOR_KINGS = _place("runs in suit, gaps for kings")
CELLS, CELLS_IN_SUIT = _place("cells"), _place("cells in suit")
SINGLES, SINGLES_IN_ANY_SUIT = _place("singles"), _place("singles in any suit")
SINGLES_WITH_A_TALON = _place("singles in any suit, with a talon")
SINGLES_WITHOUT_GAPS = _place("singles in any suit, without gaps")
GROUPS, GROUPS_BY_COLOUR = _place("groups"), _place("groups by colour")
TWINS, FIRST_FOR_THE_SOLVER = _place("twins"), _place("solving twins")
SOLVING_TWINS, SOLVING_TWINS_IN_FEW_PASSES = _place("solving twins"), _place("solving twins, few passes")
SOLVING_RUNS_IN_FEW_PASSES = _place("solving runs in suit, few passes")


@helper
def style_for(rules: Record, has_talon: bool) -> int:
    """The place in STYLES of the costs that suit these rules. A twin search uses TWINS instead."""
    if rules.group:
        return GROUPS_BY_COLOUR if builds_by_colour(rules) and not rules.cells else GROUPS
    if rules.cells:
        return CELLS_IN_SUIT if rules.build == SAME_SUIT else CELLS
    if not rules.unit and rules.build == ANY_SUIT:
        if not rules.gap_takes:
            return SINGLES_WITHOUT_GAPS
        return SINGLES_WITH_A_TALON if has_talon else SINGLES_IN_ANY_SUIT
    if not rules.unit:
        return SINGLES
    if rules.unit == OTHER_SUIT and not rules.whole_run:
        return RUNS_IN_OTHER_SUITS
    if rules.unit != SAME_SUIT or rules.whole_run:
        return RUNS
    return RUNS_IN_SUIT_FOR_KINGS if rules.build != SAME_SUIT and rules.gap_takes == KINGS else RUNS_IN_SUIT


@helper
def solver_style(style: int, has_few_passes: bool) -> int:
    """The style that the solver uses in place of the players'. It costs more a state, and needs far fewer."""
    if style == TWINS:
        return SOLVING_TWINS_IN_FEW_PASSES if has_few_passes else SOLVING_TWINS
    return SOLVING_RUNS_IN_FEW_PASSES if style == RUNS_IN_SUIT and has_few_passes else style
