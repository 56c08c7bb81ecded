"""Keeping count of a run: the progress bar, and the checkpoints at which it may stop early."""

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from tqdm import tqdm

from solistats.engine.batch.backlog import CHECKPOINT
from solistats.engine.results.journal import Segment

IsEnough: TypeAlias = Callable[[int, int, int], bool]  # given the deals, wins and unknowns of a combination


class Checkpoints:
    """Finds the first checkpoint that is enough for every combination, whatever order the rows come in."""

    def __init__(self, combinations: int, is_enough: IsEnough | None, at_least: int) -> None:
        self.stop_at: int | None = None
        self._is_enough, self._at_least = is_enough, at_least
        self._passed = 0
        self._totals = np.zeros((combinations, 3), int)
        self._ahead: defaultdict[int, np.ndarray] = defaultdict(lambda: np.zeros((combinations, 3), int))

    def count(self, segment: Segment) -> None:
        if self._is_enough is None:
            return
        self._ahead[segment.start // CHECKPOINT][segment.combination] += segment[2:]
        while self.stop_at is None and (self._ahead[self._passed][:, 0] == CHECKPOINT).all():
            self._totals += self._ahead.pop(self._passed)
            self._passed += 1
            deals = self._passed * CHECKPOINT
            if deals >= self._at_least and all(self._is_enough(*each) for each in self._totals.tolist()):
                self.stop_at = deals


class ProgressBar:
    """Shows the running win rate. It is silent unless it has a terminal or a notebook to draw on."""

    def __init__(self, rows: int | None, done: list[Segment], shown: bool) -> None:
        self._rows, self._wins = sum(each.deals for each in done), sum(each.wins for each in done)
        hidden = not shown or (False if "ipykernel" in sys.modules else None)
        self._bar = tqdm(total=rows, initial=self._rows, unit=" deals", smoothing=0.05, disable=hidden)

    def count(self, segment: Segment) -> None:
        self._rows += segment.deals
        self._wins += segment.wins
        self._bar.set_postfix_str(f"won {self._wins / self._rows:.2%}", refresh=False)
        self._bar.update(segment.deals)

    def close(self) -> None:
        self._bar.close()
