"""Other programs' deal numbers, each with that program's shuffle. docs/formats.md lists them."""

import math
import random
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from solistats.engine.compiled import kernel
from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.layouts import is_dealt_like
from solistats.engine.formats.programs import dealings, their_rules
from solistats.engine.formats.programs.dealings import Dealing
from solistats.engine.rules.cards import CARD_NAMED, PACK, RANKS, Card
from solistats.engine.rules.decks import Deck
from solistats.engine.rules.programs import Program
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import GUESSED_LAST, find_variant

_PYSOL_FIRST_RANDOM = 32000  # below it, PySol uses Microsoft FreeCell's generator
_WORD = 2**32
_GROUPED = re.compile(r"[0-9]{1,3}([,.'_ ])[0-9]{3}(?:\1[0-9]{3}){0,30}")  # as in 11,982


def _by_suit(suits: str) -> list[Card]:
    return [CARD_NAMED[rank + suit] for suit in suits for rank in RANKS]


def _by_rank(suits: str) -> list[Card]:
    return [CARD_NAMED[rank + suit] for rank in RANKS for suit in suits]


# The unshuffled cards, by the number of packs. PySolFC sorts one pack as Microsoft does, but two by suit.
_FREECELL_PACKS = {decks: np.array(_by_rank("CDHS")[::-1] * decks, np.int8) for decks in (1, 2)}
_PYSOL_MS_PACKS = _FREECELL_PACKS | {2: np.array(_by_suit("CSHD")[::-1] * 2, np.int8)}


def _shuffled(cards: list[Card], pick: Callable[[int], int]) -> list[Card]:
    for last in range(len(cards) - 1, 0, -1):
        other = pick(last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    return cards


def _green_felt(number: int) -> list[Card]:
    cards = _by_suit("CDHS")
    for place in [*range(PACK)] * 7:
        number = number * 16807 % 2147483647
        cards[place], cards[number % PACK] = cards[number % PACK], cards[place]
    return cards[::-1]


@kernel
def _shuffle_as_freecell(deck: Deck, number: int) -> None:
    """Shuffle as Microsoft FreeCell does. The deck is in dealing order, the reverse of Microsoft's own."""
    state = number & 0xFFFFFFFF
    for place in range(len(deck) - 1):
        state = (state * 214013 + 2531011) & 0xFFFFFFFF
        drawn = (state >> 16) + 1 if number >> 32 else (state >> 16 & 0x7FFF) | (number >> 31 << 15)
        other = len(deck) - 1 - drawn % (len(deck) - place)
        deck[place], deck[other] = deck[other], deck[place]


def _ms_freecell(number: int, decks: int = 1, packs: dict[int, Deck] = _FREECELL_PACKS) -> Deck:
    deck = packs[decks].copy()
    _shuffle_as_freecell(deck, number)
    return deck


def _pysol_ms(number: int, decks: int = 1) -> Deck:
    return _ms_freecell(number, decks, _PYSOL_MS_PACKS)


def _pysolfc(number: int, decks: int = 1) -> list[Card] | Deck:
    if number < _PYSOL_FIRST_RANDOM:
        return _pysol_ms(number, decks)
    generator = random.Random(number)
    return _shuffled(_by_suit("CSHD") * decks, lambda choices: int(generator.random() * choices))[::-1]


def _old_pysol(number: int) -> list[Card] | Deck:
    if number <= _PYSOL_FIRST_RANDOM:
        return _ms_freecell(number)

    def pick(choices: int) -> int:
        nonlocal number
        number = (number * 6364136223846793005 + 1) % 2**64
        return (number >> 21 & 0x7FFFFFFF) * choices >> 31

    return _shuffled(_by_suit("CSHD"), pick)[::-1]


def _solvitaire(number: int) -> list[Card]:
    state = [number]  # the Mersenne Twister, seeded as C++ seeds it
    for index in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + index) % _WORD)
    generator = random.Random()
    generator.setstate((3, (*state, 624), None))

    def pick(choices: int) -> int:
        while (picked := generator.getrandbits(32) // (_WORD // choices)) >= choices:
            pass
        return picked

    cards = _shuffled(_by_rank("CHSD"), pick)
    return cards[27::-1] + cards[28:]


def _klondike_solver(number: int) -> list[Card]:
    if number == -1:
        raise InputError("klondike-solver:-1 means a random deal, not a particular one")
    a, b, c = number, 51651237, 895213268

    def signed(value: int) -> int:
        return (value + 2**31) % _WORD - 2**31

    def step() -> int:
        nonlocal a, b, c
        y = (c - b) ^ c ^ a ^ b
        b = signed(b ^ c ^ a)
        a ^= c - b
        c = signed(c ^ a ^ y)
        a = signed(a ^ c << 7 ^ b >> 16 ^ y << 8)
        return a & 0x7FFFFFFF

    for _ in range(50):
        step()
    a = signed(0x9417B3AF ^ number ^ number >> 15)
    for _ in range(950):
        step()
    cards = _by_suit("CDSH")
    for _ in range(269):
        one, other = step() % PACK, step() % PACK
        cards[one], cards[other] = cards[other], cards[one]
    return cards


def _microsoft(number: int) -> list[Card]:
    def pick(choices: int) -> int:
        nonlocal number
        number, picked = divmod(number, choices)
        return picked

    return _shuffled(_by_suit("SHCD"), pick)[::-1]


class Numbering(NamedTuple):
    """One program's way of turning a number into a deal."""

    name: str
    least: int
    most: int
    shuffle: Callable[..., list[Card] | Deck]  # takes the number, and the count of packs if it is not one
    dealings: Sequence[Dealing] = dealings.KLONDIKE_IN_ROWS
    program: Program = their_rules.UNTOLD

    @property
    def variant(self) -> str:
        """The game to play if none is asked for."""
        return self.dealings[0].games[0]

    def dealing(self, rules: Rules) -> Dealing:
        """How the program deals this game, or another game with the same layout.

        A program of many games may have a rarer one of ours and deal it its own way, so that borrows no deal.
        """
        game = parts_of_name(rules.variant)[0]
        may_borrow = not (self.dealings[1:] and game in GUESSED_LAST)
        for dealing in self.dealings:
            if (may_borrow or game in dealing.games) and is_dealt_like(rules, dealing.games):
                return dealing
        raise InputError(
            f"{self.name} numbers give no deal of {rules.variant}, only of "
            f"{', '.join(game for dealing in self.dealings for game in dealing.games)}; "
            "choose such a variant, or another program's number"
        )

    def note(self, rules: Rules) -> str | None:
        """A note for the user if the game borrows another's deal, or if the program shows it differently."""
        dealing = self.dealing(rules)
        if parts_of_name(rules.variant)[0] in dealing.games:
            return dealing.note
        game = dealing.games[0]
        borrowed = f"{self.name} numbers give deals of {game}, played here by the rules of {rules.variant}"
        return "; ".join(filter(None, [borrowed, dealing.note]))

    def check(self, number: int) -> None:
        if not self.least <= number <= self.most:
            raise InputError(f"{self.name} numbers run from {self.least} to {self.most}, not {number}")

    def deck(self, number: int, rules: Rules | None = None) -> Deck:
        """The deck that, dealt our way, gives the program's deal. All four suits are kept in any game."""
        self.check(number)
        rules = rules or find_variant(self.variant)
        order, our_cards = _conversion(self.name, rules)  # refuses a game that the program does not deal
        shuffled = self.shuffle(number) if rules.decks == 1 else self.shuffle(number, rules.decks)
        cards = np.asarray(shuffled, np.int8)
        if len(our_cards):
            cards = our_cards[cards]
        if not len(order):
            return cards
        is_home = cards < 4 * rules.aces_home
        return np.concatenate([cards[is_home], cards[~is_home][order]])

    def check_one_deck(self, rule_sets: Sequence[Rules]) -> None:
        """Refuse rule sets that get different decks from one number, since a run shares each deck."""
        first = rule_sets[0]
        for rules in rule_sets:
            if self.dealing(rules).aces_leave:
                raise InputError(
                    f"{self.name} sends aces home as it deals {rules.variant}, so its numbers give positions "
                    "and not decks; give them to `solve` one at a time"
                )
            conversions = _conversion(self.name, rules), _conversion(self.name, first)
            if rules.decks != first.decks or not all(map(np.array_equal, *conversions)):
                raise InputError(
                    f"{self.name} deals {first.variant} and {rules.variant} in different orders, "
                    "so they share no deck; give each a run of its own"
                )


NUMBERINGS = {
    each.name: each
    for each in (
        Numbering("greenfelt", 1, 2147483646, _green_felt),
        Numbering("pysolfc", 1, 10**20, _pysolfc, dealings.PYSOLFC, their_rules.PYSOLFC),
        Numbering("pysol-ms", 1, 2**33 - 1, _pysol_ms, dealings.PYSOLFC, their_rules.PYSOLFC),
        Numbering("pysol-old", 1, 10**20, _old_pysol, dealings.OLD_PYSOL, their_rules.OLD_PYSOL),
        Numbering("solvitaire", 0, _WORD - 1, _solvitaire, dealings.SOLVITAIRE, their_rules.SOLVITAIRE),
        Numbering(
            "klondike-solver", -(2**31), 2**31 - 1, _klondike_solver, program=their_rules.KLONDIKE_SOLVER
        ),
        Numbering("kpat", 1, 2**31 - 1, _ms_freecell, dealings.KPAT, their_rules.KPAT),
        Numbering("microsoft", 0, math.factorial(PACK) - 1, _microsoft),
        Numbering("ms-freecell", 1, 2**33 - 1, _ms_freecell, dealings.MS_FREECELL, their_rules.MS_FREECELL),
    )
}


@lru_cache(256)
def _conversion(numbering: str, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """How to reorder the program's shuffled cards, and how to rename them. Either is empty if not needed."""
    dealing = NUMBERINGS[numbering].dealing(rules)
    pairs = sorted(zip(_by_rank("CDHS"), _by_rank(dealing.suits), strict=True))
    our_cards = [ours for _, ours in pairs] if dealing.suits != "CDHS" else []
    return np.array(dealing.order(rules), np.intp), np.array(our_cards, np.int8)


def find_numbering(name: str) -> Numbering:
    if name.lower() not in NUMBERINGS:
        raise unknown_name("numbering", name[:40], NUMBERINGS)
    return NUMBERINGS[name.lower()]


def read_number(name: str, text: str) -> tuple[Numbering, int]:
    """Read a deal number in any form that its program shows, and return it with its numbering."""
    numbering, number = find_numbering(name), text.strip().lower().removeprefix("#").strip()
    if numbering.name.startswith("pysol"):
        number = re.sub(r"[\s#_.,-]|l$", "", number)
        if number.startswith("ms"):
            numbering, number = NUMBERINGS["pysol-ms"], number[2:]
    elif grouped := _GROUPED.fullmatch(number):
        number = number.replace(grouped[1], "")
    if not re.fullmatch(r"-?[0-9]{1,100}", number):
        raise InputError(f"{text.strip()[:80]!r} is not a {numbering.name} deal number")
    return numbering, int(number)
