"""Rules in the form that compiled code reads."""

from functools import cache
from typing import Any

import numpy as np

from solistats.engine.compiled import Box, Record, helper, new_box, record_type
from solistats.engine.limits import MOST_PILES, SMALL_COLUMNS
from solistats.engine.rules.cards import ALL_CARDS, KINGS, Card, kinship_of, only, rank_of
from solistats.engine.rules.decks import taken_out_first
from solistats.engine.rules.keys import GOALS, UNITS
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.shapes import first_covers

# Sets of kinships (see cards.py): bit k stands for two suits whose exclusive or is k.
SAME_SUIT, SAME_COLOUR, OPPOSITE_COLOUR, OTHER_SUIT, ANY_SUIT = 0b0001, 0b0011, 0b1100, 0b1110, 0b1111
FOUNDATIONS, WHOLE_SUITS, CHAIN, PAIRS = range(len(GOALS))
NO_LIMIT = 2**31 - 1
NO_FLOOR = -(2**30)


def _rulebook_type(piles: int, **more: Any) -> np.dtype:
    return record_type(
        gap_takes=np.int64,  # the cards that may fill an empty column
        starts_home=np.int64,  # the cards that are taken out of the deck first
        max_recycles=np.int32,
        build=np.int8,  # kinships by which a card may lie on another
        unit=np.int8,  # kinships that hold a run together as it moves
        whole_run=np.bool_,
        group=np.bool_,
        face_down=np.bool_,
        kings_sink=np.bool_,
        columns=np.int8,
        piles=np.int8,  # the columns, and after them any heel
        dealt=(np.int8, piles),  # to each
        dealt_face_down=(np.int8, piles),
        cells=np.int8,
        cells_dealt=np.int8,
        foundations=np.int8,
        to_win=np.int8,  # cards home
        reserve=np.bool_,  # there is no stock, and any card of the talon may be played
        draw=np.int8,
        worry_back=np.bool_,
        opening_score=np.int32,
        move_points=np.int32,
        turn_over_points=np.int32,
        waste_to_column_points=np.int32,
        home_points=np.int32,
        worry_back_points=np.int32,
        recycle_points=np.int32,
        floor=np.int32,
        **more,
    )


RULEBOOK = _rulebook_type(SMALL_COLUMNS)
LARGE_RULEBOOK = _rulebook_type(
    MOST_PILES,
    suit_points=np.int32,
    goal=np.int8,
    wrap=np.bool_,
    top_or_column=np.bool_,  # no other part of a column moves
    clear_stock=np.bool_,
    has_copies=np.bool_,
    deals_columns=np.bool_,  # a draw puts a card on each column
    deals_onto_gaps=np.bool_,
    deals_home=np.bool_,  # the card after the tableau's starts the chain, or the foundations
    suits=(np.int8, 8),  # of the foundations
    covers=(np.int8, MOST_PILES),  # by pile: the first of the two that overlap it, or 0
)

_UNITS = dict.fromkeys(UNITS, ANY_SUIT) | {"same-suit": SAME_SUIT, "single": 0}
_GAPS = {"king": KINGS, "any": ALL_CARDS, "nothing": 0}


@cache
def rulebook(rules: Rules) -> Box:
    box = new_box(RULEBOOK if rules.is_small else LARGE_RULEBOOK)
    book = box[0]
    book.gap_takes = _GAPS[rules.gap]
    book.starts_home = sum(1 << card for card in set(taken_out_first(rules)))
    book.max_recycles = 0 if not rules.has_stock else NO_LIMIT if rules.passes is None else rules.passes - 1
    book.build = sum(1 << kinship for kinship in rules.kinships)
    book.unit = book.build & _UNITS[rules.unit]
    book.face_down, book.kings_sink = rules.deal == "face-down", rules.kings_sink
    book.whole_run, book.group = rules.unit == "whole-run", rules.unit == "group"
    book.columns, book.piles = len(rules.columns), len(rules.columns) + bool(rules.heel)
    book.dealt[: book.columns], book.dealt_face_down[: book.columns] = rules.columns, rules.dealt_face_down
    book.cells, book.cells_dealt = rules.cells, rules.cells_dealt
    book.foundations, book.to_win = len(rules.foundation_suits), rules.cards_to_win
    book.reserve = not rules.has_stock
    book.draw = rules.draw
    book.worry_back = rules.worry_back
    points = rules.points_table
    book.opening_score, book.floor = points.start, NO_FLOOR if points.floor is None else points.floor
    book.turn_over_points, book.waste_to_column_points = points.turn_over, points.waste_to_column
    book.move_points, book.home_points, book.worry_back_points = points.move, points.home, points.worry_back
    book.recycle_points = points.at_recycle(rules.draw)
    if not rules.is_small:
        _add_large_rules(book, rules)
    return box


def _add_large_rules(book: Record, rules: Rules) -> None:
    book.goal, book.suit_points = list(GOALS).index(rules.goal), rules.points_table.suit
    book.wrap, book.has_copies = rules.wrap, rules.has_copies
    book.top_or_column, book.clear_stock = rules.unit == "top-or-column", rules.clear_stock
    book.deals_columns, book.deals_onto_gaps = rules.rest == "columns", rules.deal_onto_gaps
    book.deals_home = rules.cards_starting_home and not book.starts_home
    book.suits[: book.foundations] = rules.foundation_suits
    book.covers[: len(rules.places)] = first_covers(rules.shape)
    if rules.heel:
        book.dealt[book.columns], book.dealt_face_down[book.columns] = rules.heel, rules.heel - 1


@helper
def follows(child: Card, parent: Card, kinships: int) -> bool:
    return rank_of(parent) == rank_of(child) + 1 and kinships >> kinship_of(child, parent) & 1 != 0


@helper
def fills_gap(rules: Record, card: Card) -> bool:
    return rules.gap_takes & only(card) != 0


@helper
def builds_by_colour(rules: Record) -> bool:
    return rules.build in (OPPOSITE_COLOUR, SAME_COLOUR)
