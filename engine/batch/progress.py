"""Keeping count of a run: the progress bar, and the checkpoint at which `--precision` lets it stop."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np
from tqdm import tqdm

from solistats.engine.results.journal import CHECKPOINT, Journal, Segment


def progress_bar(total: int | None, done: int, unit: str, is_shown: bool, leave: bool = True) -> tqdm:
    """A bar that stays silent unless it has a terminal or a notebook to draw on."""
    is_hidden = not is_shown or (False if "ipykernel" in sys.modules else None)
    return tqdm(total=total, initial=done, unit=f" {unit}", smoothing=0.05, leave=leave, disable=is_hidden)


class Progress:
    """Counts finished rows, and sets `stop_at` to the first checkpoint where every win rate is settled.

    That depends only on the rows up to the checkpoint, and not on the order in which they came.
    """

    def __init__(
        self, journal: Journal, is_enough: Callable[[int, int, int], bool] | None, is_shown: bool
    ) -> None:
        run, stored = journal.run, journal.segments()
        combinations = len(run.provenance.combinations)
        self.may_stop_early = is_enough is not None
        self.stop_at: int | None = None
        self._is_enough, self._fewest_deals = is_enough, run.published
        self._rows = self._wins = self._checkpoints = 0
        # Each combination's deals, wins and unknowns: summed to the last checkpoint, and for each later one.
        self._passed = np.zeros((combinations, 3), int)
        self._beyond: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((combinations, 3), int))
        total = None if self.may_stop_early else run.provenance.deals * combinations
        self._bar = progress_bar(total, sum(each.deals for each in stored), "deals", is_shown)
        self.count(stored)

    def count(self, segments: Iterable[Segment]) -> None:
        for segment in segments:
            self._rows += segment.deals
            self._wins += segment.wins
            self._bar.set_postfix_str(f"won {self._wins / self._rows:.2%}", refresh=False)
            self._beyond[segment.start // CHECKPOINT][segment.combination] += segment[2:]
        self._bar.update(self._rows - self._bar.n)
        while self.stop_at is None and (self._beyond[self._checkpoints][:, 0] == CHECKPOINT).all():
            self._passed += self._beyond.pop(self._checkpoints)
            self._checkpoints += 1
            deals = self._checkpoints * CHECKPOINT
            if (
                self._is_enough
                and deals >= self._fewest_deals
                and all(self._is_enough(*each) for each in self._passed.tolist())
            ):
                self.stop_at = deals

    def close(self) -> None:
        self._bar.close()
