"""A whole deal as one string: the 156 digits of Klondike-Solver, or card names."""

from solistats.engine.errors import InputError
from solistats.engine.formats.packs import any_deck
from solistats.engine.formats.text import scan_cards
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD, RANKS
from solistats.engine.rules.decks import Deck, as_deck, deck_from_columns

_CARD_CODED = {
    f"{rank_number:02}{suit_number}": CARD_NAMED[rank + suit]
    for rank_number, rank in enumerate(RANKS, 1)
    for suit_number, suit in enumerate("CDHS", 1)
}
_CODE_OF = {card: code for code, card in _CARD_CODED.items()}


def read_digits(digits: str) -> Deck:
    if len(digits) != 156:
        raise InputError(f"a digit string has 156 digits, not {len(digits)}")
    codes = [digits[start : start + 3] for start in range(0, 156, 3)]
    for number, code in enumerate(codes, 1):
        if code not in _CARD_CODED:
            raise InputError(f"group {number} of the digit string, {code}, is not a card")
    return as_deck([_CARD_CODED[code] for code in codes])


def write_digits(deck: Deck) -> str:
    return "".join(_CODE_OF[card] for card in deck.tolist())


def read_names(text: str) -> Deck:
    """In dealing order."""
    cards = [card for card, _ in scan_cards(text)]
    if NO_CARD in cards:
        raise InputError("a deck cannot hold ??; type a board instead, as `solistats deal 0` shows")
    return any_deck(cards)


def read_minimal_klondike(text: str) -> Deck:
    """Column after column, then the stock with its last card drawn first."""
    cards = as_deck(read_names(text).tolist()).tolist()
    columns = [cards[index * (index + 1) // 2 :][: index + 1] for index in range(7)]
    return as_deck(deck_from_columns(columns, cards[:27:-1]))
