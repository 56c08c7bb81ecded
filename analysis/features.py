"""Things to count in an opening deal, for any layout, and for many deals at once."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd

from solistats.analysis.decks import letters_of
from solistats.engine import Rules

_ACE, _THREE, _TEN, _KING = 0, 2, 9, 12


class Openings:
    """A card is a place in the dealing order. `rank` and `suit` are indexed by card, then by deal."""

    def __init__(self, decks: pd.Series, rules: Rules) -> None:
        letters = letters_of(decks).reshape(-1, rules.deck_size, 2)
        if rules.aces_home:
            letters = letters[letters[..., 0] != ord("A")].reshape(-1, rules.deck_size - 4, 2)
        self.rules, heights = rules, np.array(rules.columns)
        self.rank, self.suit = _index_in("A23456789TJQK", letters[..., 0]), _index_in("CSDH", letters[..., 1])
        self.row, self.column = np.nonzero(
            np.arange(heights.max())[:, None] < heights
        )  # of each card in the columns
        self.above = heights[self.column] - 1 - self.row
        self.cards, self.tops = range(len(self.row)), np.flatnonzero(self.above == 0)
        self.next_home = int(rules.aces_home)
        self._builds = np.isin(np.arange(4), rules.kinships)

    def count(self, terms: Iterable[np.ndarray]) -> np.ndarray:
        return sum(terms, np.zeros(self.rank.shape[1], int))

    def over(self, card: int) -> np.ndarray:
        return np.flatnonzero((self.column == self.column[card]) & (self.row > self.row[card]))

    def under(self, card: int) -> np.ndarray:
        return np.flatnonzero((self.column == self.column[card]) & (self.row < self.row[card]))

    def fits(self, card: int, parents: np.ndarray) -> np.ndarray:
        """Whether it could be built on any of them."""
        is_next = self.rank[parents] == self.rank[card] + 1
        return (is_next & self._builds[self.suit[parents] ^ self.suit[card]]).any(axis=0)

    def suited(self, card: int, others: np.ndarray, order: np.ufunc) -> np.ndarray:
        """Whether any of them is of its suit, and lower or higher."""
        return ((self.suit[others] == self.suit[card]) & order(self.rank[others], self.rank[card])).any(
            axis=0
        )

    def can_play(self, card: int) -> np.ndarray:
        """Home or to a column, if it is free."""
        has_seat = self.fits(card, self.tops)
        if 0 in self.rules.columns and self.rules.gap != "nothing":
            has_seat |= (self.rank[card] == _KING) | (self.rules.gap == "any")
        if self.rules.unit == "whole-run" and card in self.cards:
            face_up = self.under(card)[self.rules.dealt_face_down[self.column[card]] :]
            has_seat &= ~self.fits(card, face_up[-1:])
        return has_seat | (self.rank[card] == self.next_home)

    def outside(self) -> range:
        return range(len(self.cards), len(self.rank))

    def reachable(self) -> list[int]:
        """The cards outside the columns that can be played without playing another."""
        first, cards = len(self.cards) + self.rules.cells_dealt, self.outside()
        drawn = [card for card in cards if card < first or (card - first + 1) % self.rules.draw == 0]
        return list(dict.fromkeys([*drawn, *cards[-1:]]))


def _buried_twins(deal: Openings) -> Iterator[np.ndarray]:
    deep = np.flatnonzero(deal.above >= 2)
    kind = deal.rank[deep] * 2 + deal.suit[deep] // 2
    return ((kind[:place] == kind[place]).any(axis=0) for place in range(len(deep)))


def _shallowest_start(deal: Openings) -> Iterator[np.ndarray]:
    depths = np.append(deal.above, np.zeros(len(deal.outside()), int)).astype(np.int8)
    yield np.where(deal.rank == deal.next_home, depths[:, None], deal.rules.deck_size).min(axis=0)


# Each feature's meaning, and the terms that add up to it.
FEATURES: dict[str, tuple[str, Callable[[Openings], Iterable[np.ndarray]]]] = {
    "ace_depth": (
        "Cards lying above aces",
        lambda deal: ((deal.rank[card] == _ACE) * deal.above[card] for card in deal.cards),
    ),
    "buried_low_cards": (
        "Cards under a higher one of their suit",
        lambda deal: (deal.suited(card, deal.over(card), np.greater) for card in deal.cards),
    ),
    "opening_moves": ("Top cards that can move at once", lambda deal: map(deal.can_play, deal.tops.tolist())),
    "kings_at_base": (
        "Kings at the base of a column",
        lambda deal: (deal.rank[card] == _KING for card in deal.cards if deal.row[card] == 0),
    ),
    "low_card_depth": (
        "Cards above aces, twos and threes",
        lambda deal: ((deal.rank[card] <= _THREE) * deal.above[card] for card in deal.cards),
    ),
    "shallowest_start": ("Cards above the nearest that can go home", _shallowest_start),
    "cards_under_kings": (
        "Cards lying under a king",
        lambda deal: ((deal.rank[deal.over(card)] == _KING).any(axis=0) for card in deal.cards),
    ),
    "covered_parents": (
        "Cards above one that they could go on",
        lambda deal: (deal.fits(card, deal.under(card)[:-1]) for card in deal.cards),
    ),
    "self_blocked": (
        "Cards above a parent and a lower suit-mate",
        lambda deal: (
            deal.fits(card, deal.under(card)) & deal.suited(card, deal.under(card), np.less)
            for card in deal.cards
        ),
    ),
    "built_pairs": (
        "Cards dealt onto one that they fit",
        lambda deal: (deal.fits(card, deal.under(card)[-1:]) for card in deal.cards),
    ),
    "over_lower_cards": (
        "Cards lying above a lower one",
        lambda deal: ((deal.rank[deal.under(card)] < deal.rank[card]).any(axis=0) for card in deal.cards),
    ),
    "high_tops": ("Top cards from ten to king", lambda deal: (deal.rank[card] >= _TEN for card in deal.tops)),
    "buried_twins": ("Twins that both lie under two cards", _buried_twins),
    "low_cards_outside": (
        "Aces, twos and threes outside the columns",
        lambda deal: (deal.rank[card] <= _THREE for card in deal.outside()),
    ),
    "outside_moves": (
        "Cards outside the columns that play at once",
        lambda deal: map(deal.can_play, deal.reachable()),
    ),
}


def count_features(decks: pd.Series, rules: Rules, names: Iterable[str] = FEATURES) -> pd.DataFrame:
    deal = Openings(decks, rules)
    return pd.DataFrame({name: deal.count(FEATURES[name][1](deal)) for name in names}, decks.index)


def _index_in(alphabet: str, letters: np.ndarray) -> np.ndarray:
    table = np.zeros(256, np.int8)
    table[list(alphabet.encode())] = range(len(alphabet))
    return np.ascontiguousarray(table[letters].T)
