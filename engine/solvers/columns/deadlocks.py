"""Finds lost positions of Scorpion, by listing all that could ever happen if no move spoiled another."""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.referee.position import Position
from solistats.engine.referee.rulebook import SAME_SUIT, WHOLE_SUITS
from solistats.engine.referee.unseen import UNSEEN_CARDS, list_unseen
from solistats.engine.rules.cards import ACES, ALL_CARDS, CLUBS, KINGS, PACK, Cards, one_lower, only
from solistats.engine.solvers.columns.stacks import GAP, Stacks
from solistats.engine.solvers.columns.state import State

_LINKS = record_type(
    under=(np.int64, PACK),  # by card: the one that it lies on, as a set
    above=(np.int64, PACK),  # all that lie over it
    between=(np.int64, PACK),  # if its parent lies above it: the cards from there down to it
    covered=np.int64,
    face_down=np.int64,
    placed=np.int64,  # the cards that lie on their parents
    trapped=np.int64,  # the cards that lie somewhere beneath their parents
    bases=np.int64,
    has_gap=np.bool_,
)


@helper
def has_deadlocks(start: Position) -> bool:
    """Whether `is_deadlocked` applies: all cards are known, and each fits only its one parent or a gap."""
    rules = start.rules
    is_plain = not (rules.cells or rules.wrap or rules.piles > rules.columns or rules.gap_takes & ~KINGS)
    is_scorpion = is_plain and rules.goal == WHOLE_SUITS and rules.group and rules.build == SAME_SUIT
    return is_scorpion and not rules.has_copies and not list_unseen(start, scratch(UNSEEN_CARDS))


@helper
def is_deadlocked(stacks: Stacks, state: State) -> bool:
    links = scratch(_LINKS)
    _read_links(stacks, state, links)
    bare, gone, news = ALL_CARDS & ~links.covered, 0, 0
    while True:
        gone |= news
        while news:
            bare, news = bare | links.under[lowest(news)], news & news - 1
        face_up = bare | ~links.face_down
        moving = face_up & one_lower(bare) & ~links.placed
        trapped = moving & links.trapped
        while trapped:
            moving ^= (links.between[lowest(trapped)] & gone == 0) << lowest(trapped)
            trapped &= trapped - 1
        if links.has_gap or gone & links.bases:
            moving |= face_up & stacks.start.rules.gap_takes
        ready = face_up & (gone | links.placed | KINGS) & (bare | ~ACES)
        whole = _whole_suits(ready)
        news = (moving | whole) & ~gone
        if whole == ALL_CARDS or not news:
            return whole != ALL_CARDS


@inlined
def _whole_suits(cards: Cards) -> Cards:
    whole = 0
    for suit in range(4):
        whole |= (CLUBS << suit) * (CLUBS << suit & ~cards == 0)
    return whole


@inlined
def _read_links(stacks: Stacks, state: State, links: Record) -> None:
    """Note what lies on what. A card that is in no column counts as uncovered, and lies on nothing."""
    links.covered = links.face_down = links.placed = links.trapped = links.bases = 0
    links.has_gap = False
    for card in range(PACK):
        links.under[card] = 0
    for column in range(stacks.start.rules.columns):
        number, above = state.piles[column], 0
        links.has_gap |= number == GAP
        face_up = stacks.each[number].lifts
        while number != GAP:
            stack = stacks.each[number]
            card, number = stack.top, stack.under
            links.covered |= only(card) * (above != 0)
            links.face_down |= only(card) * (face_up <= 0)
            links.bases |= only(card) * (number == GAP)
            if number != GAP:
                links.under[card] = only(stacks.each[number].top)
                links.placed |= only(card) & one_lower(links.under[card])
            if one_lower(above) & only(card):
                links.trapped |= only(card)
                links.between[card] = above & ~links.above[card + 4]
            links.above[card] = above
            above, face_up = above | only(card), face_up - 1
