"""A search state: what each card lies on, with the order of the columns forgotten.

Three sets of cards give each card a three-bit code:

    linked  high  low
      0      0     0    at the base of a column
      0      0     1    *unmoved*: where the search found it, in the talon or unbuilt in a column
                        (where groups move: still on the card that it was found on)
      0      1     0    home
      0      1     1    in a free cell
      1    kinship      on its parent of that kinship

The twin search does not care which parent holds a card, and gives every built card the code 000.
"""

from typing import NamedTuple

from solistats.engine.compiled import helper, inlined
from solistats.engine.rules.cards import (
    ACES,
    ALL_CARDS,
    Card,
    Cards,
    one_higher,
    one_lower,
    recoloured,
    twins_of,
)


class State(NamedTuple):
    linked: Cards
    high: Cards
    low: Cards


@helper
def unmoved_cards(state: State) -> Cards:
    return state.low & ~(state.linked | state.high)


@helper
def home_cards(state: State) -> Cards:
    return state.high & ~(state.linked | state.low)


@helper
def celled_cards(state: State) -> Cards:
    return state.high & state.low & ~state.linked


@helper
def base_cards(state: State) -> Cards:
    return ALL_CARDS & ~(state.linked | state.high | state.low)


@helper
def built_cards(state: State) -> Cards:
    return state.linked | base_cards(state)


@helper
def linked_by(state: State, kinship: int) -> Cards:
    high = state.high if kinship & 2 else ~state.high
    low = state.low if kinship & 1 else ~state.low
    return state.linked & high & low


@helper
def link_of(state: State, card: Card) -> int:
    """A linked card's kinship with its parent."""
    return 2 * (state.high >> card & 1) + (state.low >> card & 1)


@helper
def changed_cards(before: State, after: State) -> Cards:
    return before.linked ^ after.linked | before.high ^ after.high | before.low ^ after.low


@helper
def with_base(state: State, cards: Cards) -> State:
    return State(state.linked & ~cards, state.high & ~cards, state.low & ~cards)


@helper
def with_home(state: State, cards: Cards) -> State:
    return State(state.linked & ~cards, state.high | cards, state.low & ~cards)


@helper
def with_cell(state: State, cards: Cards) -> State:
    return State(state.linked & ~cards, state.high | cards, state.low | cards)


@helper
def with_link(state: State, cards: Cards, kinship: int) -> State:
    high = state.high | cards if kinship & 2 else state.high & ~cards
    low = state.low | cards if kinship & 1 else state.low & ~cards
    return State(state.linked | cards, high, low)


@helper
def kin_of(cards: Cards, kinship: int) -> Cards:
    """The set of cards of the same ranks whose suits have this kinship with theirs. See rules/cards.py."""
    cards = twins_of(cards) if kinship & 1 else cards
    return recoloured(cards) if kinship & 2 else cards


@helper
def holders(state: State, cards: Cards, kinships: int) -> Cards:
    """The set of parents that these cards lie on by one of these kinships."""
    parents = 0
    for kinship in range(4):
        if kinships >> kinship & 1:
            parents |= kin_of(cards & linked_by(state, kinship), kinship)
    return one_higher(parents)


@inlined
def held_by(state: State, cards: Cards, kinships: int) -> Cards:
    """The set of children that lie directly on these cards by one of these kinships."""
    children = 0
    for kinship in range(4):
        if kinships >> kinship & 1:
            children |= kin_of(one_lower(cards), kinship) & linked_by(state, kinship)
    return children


@helper
def children_of(cards: Cards, kinships: int) -> Cards:
    children = 0
    for kinship in range(4):
        if kinships >> kinship & 1:
            children |= kin_of(cards, kinship)
    return one_lower(children)


@helper
def parents_of(cards: Cards, kinships: int) -> Cards:
    return children_of(one_higher(one_higher(cards)), kinships) & ALL_CARDS


@helper
def next_home(home: Cards) -> Cards:
    """The set of cards that the foundations take next."""
    return (one_higher(home) | ACES) & ALL_CARDS & ~home


@helper
def foundation_tops(home: Cards) -> Cards:
    return home & ~one_lower(home)


@helper
def home_via(home: Cards, reserve: Cards) -> Cards:
    """The set of cards that are home once the foundations have taken all they can from the reserve."""
    while next_home(home) & reserve:
        home |= next_home(home) & reserve
    return home


@helper
def next_home_via(home: Cards, reserve: Cards) -> Cards:
    return next_home(home_via(home, reserve))
