"""Many opening deals of one game, as arrays to count things in."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import letters_of
from solistats.engine import Rules

ACE, THREE, TEN, KING = 0, 2, 9, 12


class Openings:
    """The same layout dealt from many decks.

    A `card` here is an index into the dealing order, so it is a different playing card in each deal. `rank`
    and `suit` are indexed by card, then by deal.
    """

    def __init__(self, decks: pd.Series, rules: Rules) -> None:
        letters = letters_of(decks, rules.decks).reshape(-1, rules.deck_size, 2)
        if rules.aces_home:
            letters = letters[letters[..., 0] != ord("A")].reshape(-1, 48 * rules.decks, 2)
        if rules.chain_start == "AS":  # put it where any other first card of a chain is dealt
            others = letters[(letters != list(b"AS")).any(axis=2)].reshape(-1, rules.deck_size - 1, 2)
            letters = np.insert(others, sum(rules.columns), list(b"AS"), axis=1)
        self.rules = rules
        self.rank, self.suit = _index_in("A23456789TJQK", letters[..., 0]), _index_in("CSDH", letters[..., 1])
        self.column = _rows_and_columns(rules)[1]  # of each card in the tableau
        if rules.kings_sink:
            self._sink_kings()
        if rules.base == "dealt":  # count ranks from the first foundation card, and drop that card
            base = sum(rules.columns) + rules.cells_dealt + rules.heel
            self.rank = np.delete((self.rank - self.rank[base]) % 13, base, axis=0)
            self.suit = np.delete(self.suit, base, axis=0)
        self.row, self._covers = _covering(rules)
        self.above = self._covers.sum(axis=1)
        self.cards, self.tops = range(len(self.row)), np.flatnonzero(self.above == 0)
        self.next_home = int(rules.aces_home)
        self._builds = np.isin(np.arange(4), rules.kinships)

    def _sink_kings(self) -> None:
        """Swap each king with the deepest other card of its column, which lies on the kings sunk so far."""
        for column in range(len(self.rules.columns)):
            cards, sunk = np.flatnonzero(self.column == column), np.zeros(self.rank.shape[1], int)
            for card in cards:
                deals = np.flatnonzero(self.rank[card] == KING)
                deepest = cards[sunk[deals]]
                for each in (self.rank, self.suit):
                    each[card, deals], each[deepest, deals] = each[deepest, deals], each[card, deals]
                sunk[deals] += 1

    def count(self, terms: Iterable[np.ndarray]) -> np.ndarray:
        return sum(terms, np.zeros(self.rank.shape[1], int))

    def over(self, card: int) -> np.ndarray:
        return np.flatnonzero(self._covers[card])

    def directly_over(self, card: int) -> np.ndarray:
        return np.flatnonzero(self._covers[card] & (self.row == self.row[card] + 1))

    def under(self, card: int) -> np.ndarray:
        return np.flatnonzero(self._covers[:, card])

    def fits(self, card: int, parents: np.ndarray) -> np.ndarray:
        """For each deal, whether the card could be built on any of the `parents`."""
        is_next = self.rank[parents] == (self.rank[card] + 1) % (13 if self.rules.wrap else 14)
        return (is_next & self._builds[self.suit[parents] ^ self.suit[card]]).any(axis=0)

    def suited(self, card: int, others: np.ndarray, order: Callable[..., np.ndarray]) -> np.ndarray:
        """For each deal, whether one of the `others` has the card's suit and `order(its rank, card's)`."""
        return ((self.suit[others] == self.suit[card]) & order(self.rank[others], self.rank[card])).any(
            axis=0
        )

    def can_play(self, card: int) -> np.ndarray:
        """For each deal, whether the card could go home or to a column, supposing that it is free."""
        has_seat = self.fits(card, self.tops)
        if 0 in self.rules.columns and self.rules.gap != "nothing":
            has_seat |= (self.rank[card] == KING) | (self.rules.gap == "any")
        if self.rules.unit == "whole-run" and card in self.cards:
            face_up = self.under(card)[self.rules.dealt_face_down[self.column[card]] :]
            has_seat &= ~self.fits(card, face_up[-1:])
        return has_seat | (self.rank[card] == self.next_home) & (self.rules.goal == "foundations")

    def outside(self) -> range:
        return range(len(self.cards), len(self.rank))

    def reachable(self) -> list[int]:
        """The cards outside the columns that are free at the start, or after draws alone."""
        first, cards = len(self.cards) + self.rules.cells_dealt, self.outside()
        in_cells, heel = cards[: first - cards.start], range(first, first + self.rules.heel)
        talon = range(0) if self.rules.rest == "columns" else range(heel.stop, cards.stop)
        return list(
            dict.fromkeys(
                [*in_cells, *heel[-1:], *talon[self.rules.draw - 1 :: self.rules.draw], *talon[-1:]]
            )
        )


# Each feature's meaning, and the terms that add up to it.
Features: TypeAlias = dict[str, tuple[str, Callable[[Openings], Iterable[np.ndarray]]]]


def _covering(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Each tableau card's row, and a matrix that is true at [a, b] if b must leave before a can."""
    if rules.places:
        row, across = np.transpose(rules.places)
        return row, (row > row[:, None]) & (abs(across - across[:, None]) <= row - row[:, None])
    row, column = _rows_and_columns(rules)
    return row, (row > row[:, None]) & (column == column[:, None])


def _rows_and_columns(rules: Rules) -> tuple[np.ndarray, ...]:
    return np.nonzero(np.arange(max(rules.columns))[:, None] < rules.columns)


def _index_in(alphabet: str, letters: np.ndarray) -> np.ndarray:
    table = np.zeros(256, np.int8)
    table[list(alphabet.encode())] = range(len(alphabet))
    return np.ascontiguousarray(table[letters].T)
