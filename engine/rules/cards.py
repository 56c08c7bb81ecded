"""Cards as integers, and sets of cards as bit masks.

A card is `4 * rank + suit`, from rank 0 (ace) to 12 (king):

    suit     0      1       2         3
             clubs  spades  diamonds  hearts

So two suits' exclusive or is their *kinship*: 0 for one suit, 1 for *twins* (the same colour), and 2 or 3
for opposite colours. Where a deck has *copies* of a card, they are the same integer.
A card that may lie on another is its *child*, and the other is its *parent*.
"""

from collections.abc import Iterable
from typing import TypeAlias

from solistats.engine.compiled import helper
from solistats.engine.limits import PACK

Card: TypeAlias = int
Cards: TypeAlias = int  # bit `card` is set for each card in the set

RANKS = "A23456789TJQK"
RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
SUITS = "CSDH"
KING = 12
OTHER_COLOUR = 2  # one of the two kinships of opposite colours
NO_CARD = -1  # also a card that a fair player has not seen

ALL_CARDS = (1 << PACK) - 1
ACES = 0xF
KINGS = ACES << 4 * KING
CLUBS = ALL_CARDS // 0xF

CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_NAMED = {name: card for card, name in enumerate(CARD_NAMES)}

_FIRST_TWINS = 0x5555555555555555
_BLACK = 0x3333333333333333


def card_names(cards: Iterable[Card]) -> list[str]:
    return ["??" if card == NO_CARD else CARD_NAMES[card] for card in cards]


@helper
def rank_of(card: Card) -> int:
    return card >> 2


@helper
def suit_of(card: Card) -> int:
    return card & 3


@helper
def only(card: Card) -> Cards:
    return 1 << card


@helper
def twins_of(cards: Cards) -> Cards:
    return (cards & _FIRST_TWINS) << 1 | cards >> 1 & _FIRST_TWINS


@helper
def recoloured(cards: Cards) -> Cards:
    return (cards & _BLACK) << 2 | cards >> 2 & _BLACK


@helper
def one_higher(cards: Cards) -> Cards:
    return cards << 4


@helper
def one_lower(cards: Cards) -> Cards:
    return cards >> 4


@helper
def lower_in_suit(card: Card) -> Cards:
    return CLUBS << suit_of(card) & only(card) - 1


@helper
def higher_in_suit(card: Card) -> Cards:
    return CLUBS << card + 4 & ALL_CARDS


@helper
def without_lowest(cards: Cards) -> Cards:
    return cards & cards - 1


@helper
def next_subset(subset: Cards, of: Cards) -> Cards:
    """The next smaller subset. Starting from the whole set, this gives every subset, down to none."""
    return subset - 1 & of


@helper
def twin_of(card: Card) -> Card:
    return card ^ 1


@helper
def kinship_of(card: Card, other: Card) -> int:
    return suit_of(card ^ other)


@helper
def partner_of(card: Card, suit: int) -> Card:
    """The card of `suit` whose value adds to 13 with this card's. For a king, it is no real card."""
    return 4 * (KING - 1 - rank_of(card)) + suit


@helper
def parent_of(card: Card, kinship: int) -> Card:
    """The card one rank higher whose suit has this kinship. For a king, the result is no real card."""
    return (card ^ kinship) + 4
