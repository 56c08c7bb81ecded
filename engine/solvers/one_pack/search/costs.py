"""What puts a state back in the queue. These numbers order a search, and never change a verdict."""

from typing import NamedTuple

from solistats.engine.compiled import Record, helper
from solistats.engine.referee.rulebook import ANY_SUIT, SAME_SUIT, builds_by_colour
from solistats.engine.rules.cards import KINGS


class Costs(NamedTuple):
    """How much each of these puts a state back in the queue."""

    card_not_home: int = 0
    unmoved_column_card: int = 0
    blocker: int = 0
    suit_blocker: int = 0
    link_to_another_suit: int = 0
    column_in_use: int = 0
    reserve_card_spent: int = 0
    talon_card_out_of_reach: int = 0
    recycle: int = 0
    crowding: int = 0
    crowding_squared: int = 0
    cell_in_use: int = 0
    card_built_on_dealt: int = 0  # in a run that lies on unmoved cards
    card_built_on_blocker: int = 0
    card_over_next_home: int = 0
    low_base: int = 0  # for each rank that a card in a gap is short of a king
    unsafe_card_home: int = 0
    card_face_down: int = 0
    no_room: int = 0  # no gap and no free cell
    round_to_clear: int = 0  # for each round of the test for deadlocks, on the state before


TWIN_COSTS = Costs(
    card_not_home=2,
    unmoved_column_card=4,
    blocker=2,
    suit_blocker=1,
    reserve_card_spent=1,
    recycle=2,
    crowding=30,
    crowding_squared=1,
)
LINKED_COSTS = Costs(
    card_not_home=2,
    unmoved_column_card=10,
    blocker=3,
    suit_blocker=10,
    column_in_use=2,
    talon_card_out_of_reach=9,
    recycle=120,
    crowding=1,
    crowding_squared=1,
)
SAME_SUIT_RUN_COSTS = LINKED_COSTS._replace(card_not_home=0, link_to_another_suit=17)

# For the other layouts, by the kind of game. benchmarks/tune_search.py suggests changes. It is noisy, so
# check one on a thousand other deals.
STYLES = {
    "cells": Costs(3, 24, 11, 3, 0, 28, 0, 0, 0, 2, 4, 40, 10, 13, 7, 13, 0, 0, 22),
    "cells in suit": Costs(2, 14, 2, 6, 0, 6, 0, 0, 0, 2, 4, 10, 7, 2, 6, 4, 0, 0, 2),
    "singles": Costs(1, 18, 11, 8, 0, 50, 15, 8, 120, 10, 10, 0, 12, 12, 3, 16, 0, 0, 14),
    "singles in any suit": Costs(4, 12, 14, 0, 0, 45, 0, 0, 0, 2, 10, 0, 12, 12, 4, 12, 0, 0, 12),
    "runs": Costs(6, 24, 6, 9, 0, 9, 6, 15, 150, 9, 3, 0, 0, 0, 3, 0, 3, 6, 3),
    "groups": Costs(2, 20, 0, 0, 0, 2, 0, 20, 120, 70, 2, 0, 0, 0, 0, 0, 6, 45, 0),
    "runs in suit, gaps for kings": Costs(0, 30, 9, 30, 130, 6, 0, 45, 360, 30, 3, 0, 0, 0, 0, 0, 0, 0, 0),
    "groups by colour": Costs(3, 3, 2, 0, 0, 0, 0, 20, 120, 64, 2, 0, 0, 0, 0, 0, 1, 7, 0, 14),
}


@helper
def style_for(rules: Record) -> int:
    """The place in STYLES."""
    if rules.group:
        return 7 if builds_by_colour(rules) and not rules.cells else 5
    if rules.cells:
        return 1 if rules.build == SAME_SUIT else 0
    if rules.is_classic and rules.unit == SAME_SUIT != rules.build and rules.gap_takes == KINGS:
        return 6
    if rules.unit:
        return 4
    return 3 if rules.build == ANY_SUIT else 2
