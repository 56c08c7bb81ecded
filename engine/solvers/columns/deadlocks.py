"""Finds lost positions, by listing all that could ever happen if no move spoiled another.

See "Deadlocks" in docs/solvers/columns.md.
"""

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.limits import MOST_COLUMNS
from solistats.engine.referee.position import Position, goes_on
from solistats.engine.referee.rulebook import SAME_SUIT, WHOLE_SUITS
from solistats.engine.referee.unseen import UNSEEN_CARDS, list_unseen
from solistats.engine.rules.cards import (
    ACES,
    ALL_CARDS,
    CLUBS,
    KING,
    KINGS,
    PACK,
    Card,
    Cards,
    one_lower,
    only,
    without_lowest,
)
from solistats.engine.solvers.columns.stacks import GAP, Stacks
from solistats.engine.solvers.columns.state import State, card_at, height_of
from solistats.engine.solvers.one_pack.search.state import kin_of

_LINKS = record_type(
    under=(np.int64, PACK),  # by card: the one that it lies on, as a set
    above=(np.int64, PACK),  # all that lie over it
    between=(np.int64, PACK),  # if its parent lies above it: the cards from there down to it
    floors=(np.int64, MOST_COLUMNS),  # by column: its top card, as a set
    face_down=np.int64,
    placed=np.int64,  # the cards that lie on their parents
    trapped=np.int64,  # the cards that lie somewhere beneath their parents
    bases=np.int64,
    has_gap=np.bool_,
    # What could happen. These grow.
    bare=np.int64,
    gone=np.int64,  # from what they lie on
    home=np.int64,
)


@helper
def has_deadlocks(start: Position) -> bool:
    """Whether `is_deadlocked` applies: all cards are known, and only a king may fill a gap, if any may."""
    rules = start.rules
    is_plain = not (
        rules.cells or rules.has_copies or rules.piles > rules.columns or rules.gap_takes & ~KINGS
    )
    if rules.goal == WHOLE_SUITS:
        is_plain &= rules.group and rules.build == SAME_SUIT and not rules.wrap
    else:
        is_plain &= rules.deals_columns and not rules.group
    return is_plain and not list_unseen(start, scratch(UNSEEN_CARDS))


@helper
def is_deadlocked(stacks: Stacks, state: State) -> bool:
    start, links = stacks.start, scratch(_LINKS)
    _read_links(stacks, state, links)
    if start.rules.group:
        return not _could_make_suits(start, links)
    for foundation in range(4):
        for height in range(height_of(state, foundation)):
            links.home |= only(card_at(start, foundation, height))
    links.bare &= ALL_CARDS if start.rules.worry_back else ~links.home
    first = start.talon_size - state.talon
    for index in range(first, start.talon_size):
        links.bare &= ~only(start.talon[index])
    for index in range(first, start.talon_size):
        column = (index - first) % start.rules.columns
        if column == 0:
            _play_on(start, links)
        _deal_onto(start, links, column, start.talon[index])
    _play_on(start, links)
    return links.home != ALL_CARDS


@helper
def _play_on(start: Position, links: Record) -> None:
    """Add all that could happen before the next deal, in a game that is won on the foundations."""
    rules = start.rules
    while True:
        lifted, carried = links.bare, links.bare & links.placed & ~links.gone
        while carried:
            carried = _under(links, carried)
            lifted, carried = lifted | carried, carried & links.placed
        parents = 0
        for kinship in range(4):
            parents |= kin_of(links.bare, kinship) * (rules.build >> kinship & 1)
        seated = one_lower(parents) | (parents & ACES) * rules.wrap << 4 * KING | _gap_takers(start, links)
        next_home = links.home << 4 & ALL_CARDS | links.home >> 4 * KING | ACES << 4 * start.base
        going_home = next_home & links.bare & ~links.home
        news = (lifted & seated | going_home) & ~links.gone
        if not news | going_home:
            return
        links.home |= going_home
        _add_gone(links, news)


@inlined
def _deal_onto(start: Position, links: Record, column: int, card: Card) -> None:
    """Deal a card onto the highest card of a column that has certainly stayed where it was."""
    floor = beneath = links.floors[column]
    while beneath:
        is_gone, beneath = beneath & links.gone, links.under[lowest(beneath)]
        floor = beneath if is_gone else floor
    links.under[card], links.floors[column] = floor, only(card)
    links.placed |= only(card) * (floor != 0 and goes_on(start, card, lowest(floor), start.rules.unit))
    links.bare = links.bare & ~floor | only(card)


@inlined
def _could_make_suits(start: Position, links: Record) -> bool:
    """Whether every suit could be made whole, in a game like Scorpion."""
    while True:
        face_up = links.bare | ~links.face_down
        moving = face_up & one_lower(links.bare) & ~links.placed
        trapped = moving & links.trapped
        while trapped:
            moving ^= (links.between[lowest(trapped)] & links.gone == 0) << lowest(trapped)
            trapped = without_lowest(trapped)
        ready, whole = face_up & (links.gone | links.placed | KINGS) & (links.bare | ~ACES), 0
        for suit in range(4):
            whole |= (CLUBS << suit) * (CLUBS << suit & ~ready == 0)
        news = (moving | face_up & _gap_takers(start, links) | whole) & ~links.gone
        if whole == ALL_CARDS or not news:
            return whole == ALL_CARDS
        _add_gone(links, news)


@inlined
def _gap_takers(start: Position, links: Record) -> Cards:
    return start.rules.gap_takes if links.has_gap or links.gone & links.bases else 0


@inlined
def _add_gone(links: Record, cards: Cards) -> None:
    links.gone |= cards
    links.bare |= _under(links, cards)


@inlined
def _under(links: Record, cards: Cards) -> Cards:
    found = 0
    while cards:
        found, cards = found | links.under[lowest(cards)], without_lowest(cards)
    return found


@inlined
def _read_links(stacks: Stacks, state: State, links: Record) -> None:
    """Note what lies on what. A card that is in no column counts as bare, and lies on nothing."""
    start = stacks.start
    links.face_down = links.placed = links.trapped = links.bases = links.gone = links.home = 0
    links.has_gap, links.bare = False, ALL_CARDS
    for card in range(PACK):
        links.under[card] = 0
    for column in range(start.rules.columns):
        number, above = state.piles[column], 0
        links.has_gap |= number == GAP
        links.floors[column] = 0 if number == GAP else only(stacks.each[number].top)
        face_up = stacks.each[number].lifts
        while number != GAP:
            stack = stacks.each[number]
            card, number = stack.top, stack.under
            links.bare &= ~(only(card) * (above != 0))
            links.face_down |= only(card) * (face_up <= 0)
            links.bases |= only(card) * (number == GAP)
            if number != GAP:
                links.under[card] = only(stacks.each[number].top)
                is_placed = one_lower(links.under[card]) & only(card) != 0
                links.placed |= only(card) * (is_placed if start.rules.group else stack.lifts > 1)
            if one_lower(above) & only(card):
                links.trapped |= only(card)
                links.between[card] = above & ~links.above[card + 4]
            links.above[card] = above
            above, face_up = above | only(card), face_up - 1
