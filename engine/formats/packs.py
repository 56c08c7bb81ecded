"""Decks of one pack or two, in four suits or fewer, and the rules that each can be played by."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from solistats.engine.errors import InputError
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.rules.cards import PACK, Card
from solistats.engine.rules.decks import Deck, as_deck, in_suits_of, pack_of
from solistats.engine.rules.rules import Rules

_SUIT_OF = bytes(byte & 3 for byte in range(256))


@cache
def _played_with(decks: int, suits: int) -> Rules:
    return replace(KLONDIKE, decks=decks, suits=suits)


_DOUBLE_DECKS = {bytes(pack_of(_played_with(2, suits))) for suits in (1, 2, 4)}


def is_double_deck(cards: bytes) -> bool:
    return bytes(sorted(cards)) in _DOUBLE_DECKS


def suits_in(cards: Deck | Sequence[Card]) -> int:
    """The fewest that a game with these cards is played in."""
    found = set(bytes(cards).translate(_SUIT_OF))
    return next(suits for suits in (1, 2, 4) if found.issubset(_played_with(1, suits).foundation_suits))


def any_deck(cards: Sequence[Card]) -> Deck:
    """Anything but a whole deck is refused, by what it lacks of the nearest."""
    return as_deck(cards, _played_with(2 if len(cards) > 1.5 * PACK else 1, suits_in(cards)))


def is_deck_of(deck: Deck, rules: Rules) -> bool:
    return len(deck) == rules.deck_size and suits_in(deck) == rules.suits


def deck_under(deck: Deck, rules: Rules) -> Deck:
    """As the rules play it: suits can be merged, but not told apart again."""
    if len(deck) != rules.deck_size:
        raise InputError(
            f"{rules.variant} is played with {rules.deck_size} cards, and this deck has {len(deck)}; "
            "give a seed, another deck or another --variant"
        )
    if (suits := suits_in(deck)) < rules.suits:
        raise InputError(
            f"{rules.variant} is played in {rules.suits} suits, and this deck has {suits}; "
            "give a seed, another deck or another --variant"
        )
    return in_suits_of(rules, deck) if suits > rules.suits else deck
