"""Which cards a deck has (one pack or two, in four suits or fewer), and which games can be played with it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from solistats.engine.errors import InputError
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.rules.cards import PACK, SUITS, Card
from solistats.engine.rules.decks import Deck, as_deck, in_suits_of, pack_of
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_SUIT_OF = bytes(byte & 3 for byte in range(256))


@cache
def _played_with(decks: int, suits: int) -> Rules:
    return replace(KLONDIKE, decks=decks, suits=suits)


DOUBLE_DECKS = {bytes(pack_of(_played_with(2, suits))) for suits in (1, 2, 4)}  # each one's cards, sorted


def suits_in(cards: Deck | Sequence[Card]) -> int:
    """The fewest suits (1, 2 or 4) that a game with these cards can have."""
    found = set(bytes(cards).translate(_SUIT_OF))
    return next(suits for suits in (1, 2, 4) if found.issubset(_played_with(1, suits).foundation_suits))


def any_deck(cards: Sequence[Card]) -> Deck:
    """The cards as a deck of one or two packs. If they make none, the error is about the nearest kind."""
    return as_deck(cards, _played_with(2 if len(cards) > 1.5 * PACK else 1, suits_in(cards)))


def games_of_deck(deck: Deck) -> tuple[str, ...] | None:
    """The built-in games with just these cards, or None for an ordinary pack, which suits most games."""
    return _games_with(len(deck), suits_in(deck))


@cache
def _games_with(cards: int, suits: int) -> tuple[str, ...] | None:
    if (cards, suits) == (PACK, len(SUITS)):
        return None
    return tuple(each.variant for each in list_variants() if (each.deck_size, each.suits) == (cards, suits))


def deck_under(deck: Deck, rules: Rules) -> Deck:
    """The deck for these rules, with its suits mapped onto fewer if need be. Too few suits are refused."""
    if len(deck) != rules.deck_size:
        fault = f"with {rules.deck_size} cards, and this deck has {len(deck)}"
    elif (suits := suits_in(deck)) < rules.suits:
        fault = f"in {rules.suits} suits, and this deck has {suits}"
    else:
        return in_suits_of(rules, deck) if suits > rules.suits else deck
    raise InputError(f"{rules.variant} is played {fault}; give a seed, another deck or another --variant")
