"""What a worker does: play a batch of deals, or run an errand. It imports neither pandas nor pyarrow."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from solistats.engine.batch.deals import Deals, columns_of
from solistats.engine.batch.rounds import Rounds, compile_ahead
from solistats.engine.compiled import rather_than_wait
from solistats.engine.errors import RunError
from solistats.engine.players.player import Player
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import enough_memory

LONGEST_BATCH = 1.0  # seconds; a batch that has run so long hands back the deals it has not begun

_thread = threading.local()  # a player owns its search memory, so threads must not share one


@dataclass(frozen=True)
class Batch:
    rules: Rules
    player: Player
    deals: Deals
    lines: bool = False


@dataclass(frozen=True)
class Errand:
    work: Callable[[Any], Any]
    items: Sequence[Any]


class Played(NamedTuple):
    """The first deals of a batch. If the next one raised an error, `failure` reports it."""

    deals: int
    columns: dict[str, Any]  # lists, or arrays in which text is bytes
    seconds: float
    failure: str | None

    def rows(self) -> Iterator[dict[str, Any]]:
        """In plain Python."""
        columns = [
            each
            if isinstance(each, list)
            else (each.astype(str) if each.dtype.kind == "S" else each).tolist()
            for each in self.columns.values()
        ]
        return (dict(zip(self.columns, row, strict=True)) for row in zip(*columns, strict=True))


@enough_memory()
def play_batch(batch: Batch | Errand) -> Played:
    if isinstance(batch, Errand):
        return _run_errand(batch)
    rather_than_wait[:] = [partial(compile_ahead, batch.rules)]
    player, (decks, origins) = ready(batch.player, batch.rules), columns_of(batch.deals, batch.rules)
    rounds, failure, started = Rounds(batch.rules, decks, batch.lines), None, time.perf_counter()
    try:
        rounds.play(player, LONGEST_BATCH)
    except RunError as error:
        failure = f"{next(iter(batch.deals.part(rounds.played, 1)))} ({batch.rules}): {error}"
    columns = {name: values[: rounds.played] for name, values in origins.items()} | rounds.columns()
    return Played(rounds.played, columns, time.perf_counter() - started, failure)


def _run_errand(errand: Errand) -> Played:
    answers, started = [], time.perf_counter()
    for item in errand.items:
        answers.append(errand.work(item))
        if time.perf_counter() - started > LONGEST_BATCH:
            break
    return Played(len(answers), {"answer": answers}, time.perf_counter() - started, None)


def ready(player: Player, rules: Rules) -> Player:
    """The copy of a player that this worker has warmed up, with its memory."""
    player = vars(_thread).setdefault("players", {}).setdefault((player.record, player.node_limit), player)
    player.get_ready(rules)
    return player
