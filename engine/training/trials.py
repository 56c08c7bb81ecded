"""Playing strategies on the workers, and rating how their games ended."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from solistats.engine.batch.backlog import Backlog, Span
from solistats.engine.batch.dispatch import dispatch
from solistats.engine.batch.pool import Pool, Task
from solistats.engine.batch.rounds import Rounds
from solistats.engine.batch.worker import apply_to_each, ready
from solistats.engine.players.heuristic import Heuristic
from solistats.engine.players.planners.strategy import Strategy
from solistats.engine.rules.decks import seeded_decks
from solistats.engine.rules.rules import Rules

FEWEST_DEALS = 16  # in a trial; and a worker plays so many at a time
_ENDING = np.dtype([("wins", float), ("score", float), ("nearness", float), ("seconds", float)])

_thread = threading.local()  # its last player, which keeps its search memory from part to part


class OutOfTime(Exception):
    """The minutes ran out in the middle of some games."""


@dataclass(frozen=True)
class Reward:
    """What training tries to raise: the sum of these weights times a game's figures of the same names."""

    wins: float = 0
    score: float = 0
    nearness: float = 0

    @classmethod
    def suiting(cls, aim: str, endings: np.ndarray) -> "Reward":
        """The reward for an aim, given how some games ended. A near miss earns more if wins are rare."""
        if aim == "score":
            return cls(score=0.4 / max(1.0, endings["score"].std()))  # so it varies about as much as wins do
        return cls(wins=1, nearness=(1 - endings["wins"].mean()) ** 3)

    def of(self, endings: np.ndarray) -> np.ndarray:
        return np.sum([weight * endings[name] for name, weight in vars(self).items()], axis=0)


def endings_of(rules: Rules, positions: np.ndarray) -> np.ndarray:
    """The figures of some finished games. Their `nearness` is 1 for a win, and less the further from one."""
    endings, left = np.zeros(len(positions), _ENDING), rules.cards_to_win - positions["home"].astype(float)
    face_down = positions["face_down"][:, : len(rules.columns)].sum(axis=1)
    endings["wins"], endings["score"] = left == 0, positions["score"]
    endings["nearness"] = 0.5**left if rules.clears else 1 - (left + 2 * face_down) / rules.deck_size
    return endings


def hurried(strategy: Strategy) -> Strategy:
    """The strategy with the shorter search that it uses while it trains."""
    if (most := strategy.search.get("training_nodes")) is None:
        return strategy
    return replace(strategy, search=strategy.search | {"nodes": min(most, strategy.search["nodes"])})


def in_parts(seeds: range, size: int) -> list[range]:
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]


@dataclass
class Trials:
    """Hands out games in parts that do not depend on the workers, so neither do the results."""

    rules: Rules
    pool: Pool
    next_seed: int = 0  # of the deals to train on
    deadline: float = math.inf  # by time.monotonic

    def fresh_seeds(self, count: int) -> range:
        self.next_seed += count
        return range(self.next_seed - count, self.next_seed)

    def play(self, strategies: Sequence[Strategy], seeds: range) -> np.ndarray:
        """How each strategy's game of each deal ended, with a row for each strategy."""
        items = [(each, part) for each in strategies for part in in_parts(seeds, FEWEST_DEALS)]
        return np.concatenate(self.map(partial(_play, self.rules), items)).reshape(len(strategies), -1)

    def map(self, work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        """What `work` returns for each item, in order."""
        backlog, answers = Backlog(), dict[int, Any]()
        backlog.add(Span(0, len(items)))

        def task_for(span: Span) -> Task:
            return partial(apply_to_each, work, items[span.start : span.end])

        for finished in dispatch(self.pool, backlog, task_for, lambda _: f"training at {self.rules}"):
            for span, some in finished:
                answers.update(enumerate(some, span.start))
            if time.monotonic() > self.deadline:
                raise OutOfTime
        return [answers[index] for index in range(len(items))]


def _play(rules: Rules, item: tuple[Strategy, range]) -> np.ndarray:
    strategy, seeds = item
    ready(Heuristic(), rules)  # so that no game's time includes compiling
    if getattr(_thread, "player", None) != (player := Heuristic(strategy=strategy)):
        _thread.player = player
    rounds = Rounds(rules, seeded_decks(seeds.start, len(seeds), rules), keeps_lines=False)
    rounds.play(_thread.player, seconds=10**6)
    endings = endings_of(rules, rounds.games)
    endings["seconds"] = rounds.columns()["seconds"]
    return endings
