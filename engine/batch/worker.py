"""What a worker does: play a batch of deals, or run an errand. It imports neither pandas nor pyarrow."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from solistats.engine.batch.deals import Deals
from solistats.engine.errors import RunError
from solistats.engine.game.decks import deck_text
from solistats.engine.game.moment import Moment
from solistats.engine.game.notation import line_text
from solistats.engine.game.rules import Rules
from solistats.engine.players.player import Player
from solistats.engine.players.referee import referee
from solistats.engine.search.memory import enough_memory

LONGEST_BATCH = 1.0  # seconds; a batch that has run so long hands back the deals it has not begun

_STORED = (
    "outcome",
    "score",
    "moves",
    "foundation_cards",
    "recycles",
    "nodes",
    "seconds",
    "looped",
    "proved_best",
)
_COLUMNS = ("seed", "source", "deck", *_STORED)
_stored_part = attrgetter(*_STORED)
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
    columns: dict[str, tuple[Any, ...]]
    seconds: float
    failure: str | None


class WorkerDied(Exception):
    pass


@enough_memory()
def play_batch(batch: Batch | Errand) -> Played:
    if isinstance(batch, Errand):
        return _run_errand(batch)
    player = ready(batch.player, batch.rules)
    rows, lines, failure = [], [], None
    started = time.perf_counter()
    for deal in batch.deals:
        try:
            deck = deal.deck_for(batch.rules)
            result = referee(player, Moment.dealt(batch.rules, deck))
        except RunError as error:
            failure = f"{deal} ({batch.rules}): {error}"
            break
        rows.append((deal.seed, deal.source, deck_text(deck), *_stored_part(result)))
        if batch.lines:
            lines.append(line_text(result.line.tolist()))
        if time.perf_counter() - started > LONGEST_BATCH:
            break
    columns = dict(zip(_COLUMNS, zip(*rows, strict=True), strict=False))
    columns |= {"line": tuple(lines)} if lines else {}
    return Played(len(rows), columns, time.perf_counter() - started, failure)


def _run_errand(errand: Errand) -> Played:
    answers, started = [], time.perf_counter()
    for item in errand.items:
        answers.append(errand.work(item))
        if time.perf_counter() - started > LONGEST_BATCH:
            break
    return Played(len(answers), {"answer": tuple(answers)}, time.perf_counter() - started, None)


def ready(player: Player, rules: Rules) -> Player:
    """The copy of a player that this worker has warmed up, with its memory."""
    player = vars(_thread).setdefault("players", {}).setdefault((player.record, player.node_limit), player)
    player.get_ready(rules)
    return player
