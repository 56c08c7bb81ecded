"""The tasks that workers run: playing deals, or calling a function on items. No pandas or pyarrow here."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from solistats.engine.batch.deals import Deals, columns_of
from solistats.engine.batch.rounds import Rounds, compile_ahead
from solistats.engine.compiled import rather_than_wait
from solistats.engine.errors import RunError
from solistats.engine.players.player import Player
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import enough_memory

_LONGEST_BATCH = 1.0  # seconds; a batch that has run so long hands back the items that it has not begun

_thread = threading.local()  # a player owns its search memory, so threads must not share one


@dataclass(frozen=True)
class Done:
    """The answers for the first `count` items of a batch. If the next item failed, `failure` says how."""

    count: int
    answers: Any
    seconds: float
    failure: str | None


@enough_memory()
def play_deals(rules: Rules, player: Player, deals: Deals, keeps_lines: bool = False) -> Done:
    """Play a batch of deals. The answers are result columns by name: lists, or arrays with text as bytes."""
    rather_than_wait[:] = [partial(compile_ahead, rules)]
    player, (decks, origins) = ready(player, rules), columns_of(deals, rules)
    rounds, failure, started = Rounds(rules, decks, keeps_lines), None, time.perf_counter()
    try:
        rounds.play(player, _LONGEST_BATCH)
    except RunError as error:
        failure = str(error)
    columns = {name: values[: rounds.played] for name, values in origins.items()} | rounds.columns()
    return Done(rounds.played, columns, time.perf_counter() - started, failure)


@enough_memory()
def apply_to_each(work: Callable[[Any], Any], items: Sequence[Any]) -> Done:
    """Call `work` on each item until one fails or time is up. The answers are a list of what it returned."""
    answers, failure, started = [], None, time.perf_counter()
    try:
        for item in items:
            answers.append(work(item))
            if time.perf_counter() - started > _LONGEST_BATCH:
                break
    except RunError as error:
        failure = str(error)
    return Done(len(answers), answers, time.perf_counter() - started, failure)


def ready(player: Player, rules: Rules) -> Player:
    """This thread's own copy of a player, warmed up. It keeps its search memory from batch to batch."""
    player = vars(_thread).setdefault("players", {}).setdefault((player.record, player.node_limit), player)
    player.get_ready(rules)
    return player
