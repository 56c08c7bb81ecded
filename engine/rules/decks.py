"""Decks: cards in dealing order. A seed's deck never changes between releases."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import helper, kernel
from solistats.engine.errors import InputError
from solistats.engine.limits import MAX_SEED
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES, PACK, RANKS, Card, card_names
from solistats.engine.rules.chance import shuffle
from solistats.engine.rules.rules import Rules

Deck: TypeAlias = np.ndarray  # of int8

_NEW_DECK = np.array([CARD_NAMED[rank + suit] for suit in "CDHS" for rank in RANKS], np.int8)
_NAME_BYTES = np.array(CARD_NAMES, "S2")


@helper
def shuffle_new_deck(deck: Deck, seed: int) -> None:
    """Fill the deck with one pack or two, according to its length, and shuffle it by the seed."""
    for index in range(len(deck)):
        deck[index] = _NEW_DECK[index % PACK]
    shuffle(deck, len(deck), seed)


@kernel
def _shuffle(decks: np.ndarray, first_seed: int) -> None:
    for index in range(len(decks)):
        shuffle_new_deck(decks[index], first_seed + index)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"seed {seed} is out of range; seeds run from 0 to {MAX_SEED}")


def seeded_deck(seed: int, rules: Rules | None = None) -> Deck:
    """A seed's deck, with as many packs and suits as the rules have. Without rules, it is one pack."""
    check_seed(seed)
    return seeded_decks(seed, 1, rules)[0]


def seeded_decks(first_seed: int, count: int, rules: Rules | None) -> np.ndarray:
    decks = np.empty((count, rules.deck_size if rules else PACK), np.int8)
    _shuffle(decks, first_seed)
    return in_suits_of(rules, decks) if rules and rules.suits < 4 else decks


def in_suits_of(rules: Rules, deck: Deck) -> Deck:
    """Turn a deck of four suits into one of the suits that the rules use, as for two-suit Spider."""
    return deck & ~3 | np.array(rules.foundation_suits, np.int8)[deck & 3]


def pack_of(rules: Rules | None) -> list[Card]:
    """Every card of the game, lowest first."""
    suits = sorted(rules.foundation_suits) if rules else range(4)
    return [4 * rank + suit for rank in range(13) for suit in suits]


def taken_out_first(rules: Rules) -> list[Card]:
    """The cards that are taken out of the deck and put home before the deal."""
    return [CARD_NAMED["AS"]] if rules.chain_start == "AS" else [*range(4 * rules.aces_home)] * rules.decks


def deck_text(deck: Deck) -> str:
    return _NAME_BYTES.take(deck).tobytes().decode()


def deck_texts(decks: np.ndarray) -> np.ndarray:
    """The text of each deck, as an array of bytes."""
    return _NAME_BYTES.take(decks).view(f"S{2 * decks.shape[1]}").ravel()


def parse_deck(text: str, rules: Rules | None = None) -> Deck:
    """The inverse of `deck_text`."""
    names = [text[start : start + 2] for start in range(0, len(text), 2)]
    for name in names:
        if name not in CARD_NAMED:
            raise InputError(f"{name!r} is not a card")
    return as_deck([CARD_NAMED[name] for name in names], rules)


def as_deck(cards: Sequence[Card], rules: Rules | None = None) -> Deck:
    """The cards as a deck. They must be exactly the game's cards, or one pack if there are no rules."""
    pack, named = Counter(pack_of(rules)), Counter(cards)
    faults = []
    if repeated := [card for card in named - pack if card in pack]:
        faults.append(f"repeated: {' '.join(card_names(repeated))}")
    if strays := [card for card in named if card not in pack]:
        faults.append(f"not in this game: {' '.join(card_names(strays))}")
    if len(cards) != pack.total():
        faults.append(f"{len(cards)} cards instead of {pack.total()}")
    if missing := list(pack - named):
        faults.append(f"missing: {' '.join(card_names(missing))}")
    if faults:
        raise InputError(f"not a whole pack ({'; '.join(faults)})")
    return np.array(cards, np.int8)
