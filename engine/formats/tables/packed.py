"""A list of deals held in little memory, and fast readers for the kinds of deck that long lists have."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solistats.engine.formats.packs import DOUBLE_DECKS
from solistats.engine.rules.cards import PACK, RANKS, SUITS
from solistats.engine.rules.decks import Deck, in_suits_of, seeded_deck
from solistats.engine.rules.rules import Rules

if TYPE_CHECKING:  # workers import this module, and do without pyarrow
    import pyarrow as pa

NO_SEED = -1


class Deal(NamedTuple):
    deck: Deck
    seed: int | None
    source: str | None  # where a deal without a seed came from

    def deck_for(self, rules: Rules) -> Deck:
        """The deck as these rules play it. A seed is shuffled again if the game needs other cards."""
        if self.seed is not None and (rules.has_copies or len(self.deck) != PACK):
            return seeded_deck(self.seed, rules)
        return in_suits_of(rules, self.deck) if rules.suits < len(SUITS) else self.deck

    def __str__(self) -> str:
        return self.source or f"seed {self.seed}"


@dataclass(frozen=True, eq=False)
class Packed:
    """The deals of a list, as arrays."""

    name: str  # of the list
    decks: np.ndarray  # one to a row
    seeds: np.ndarray
    places: np.ndarray  # the line or row of each
    numbers: list[str | None]  # such as `pysolfc:24`
    others: "pa.Table | None" = None  # the list's own columns, such as an id, with a row for each deal

    def __len__(self) -> int:
        return len(self.decks)

    def __getitem__(self, some: slice) -> "Packed":
        """Some of the deals, to send to a worker, and so without `others`."""
        return Packed(self.name, self.decks[some], self.seeds[some], self.places[some], self.numbers[some])

    def __iter__(self) -> Iterator[Deal]:
        for deck, seed, place, number in zip(self.decks, self.seeds, self.places, self.numbers, strict=True):
            yield Deal(deck.copy(), None if seed == NO_SEED else int(seed), number or f"{self.name}:{place}")


def _worth(characters: Mapping[str, int]) -> bytes:
    """A `bytes.translate` table. Other characters give 64: too big for a card, too small to overflow."""
    return bytes(characters.get(chr(byte).upper() if byte < 128 else "", 64) for byte in range(256))


# By a string's length, what each character of a card adds to the card's number plus 4.
_PARTS = {
    2 * PACK: (
        _worth({rank: 4 * number for number, rank in enumerate(RANKS, 1)}),
        _worth({suit: number for number, suit in enumerate(SUITS)}),
    ),
    3 * PACK: (
        _worth({"0": 0, "1": 40}),
        _worth({str(digit): 4 * digit for digit in range(10)}),
        _worth({str(number): SUITS.index(suit) for number, suit in enumerate("CDHS", 1)}),
    ),
}
_LESS_4 = bytes((byte - 4) % 256 for byte in range(256))
_PACK = bytes(range(PACK))


def quick_deck(text: str) -> bytes | None:
    """The cards, if the text is exactly one pack as names or digits. Other text needs the full reader."""
    if not (parts := _PARTS.get(len(text))):
        return None
    cards = _added_up(text, parts)
    return None if _PACK.translate(None, cards) else cards


def quick_double_deck(text: str) -> Deck | None:
    """The deck, if the text is exactly the names of two packs, in any number of suits."""
    if len(text) != 4 * PACK:
        return None
    cards = _added_up(text, _PARTS[2 * PACK])
    return np.frombuffer(cards, np.int8) if bytes(sorted(cards)) in DOUBLE_DECKS else None


def _added_up(text: str, parts: tuple[bytes, ...]) -> bytes:
    """The text's cards, a byte each. All are decoded at once, by adding big integers."""
    characters, total = text.encode("ascii", "replace"), 0
    for start, worth in enumerate(parts):
        total += int.from_bytes(characters[start :: len(parts)].translate(worth))
    return total.to_bytes(len(text) // len(parts)).translate(_LESS_4)
