"""Work other than playing deals, done by the same workers: one function, on each of many items."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from solistats.engine.batch.backlog import Backlog, Span
from solistats.engine.batch.pool import Pool
from solistats.engine.batch.worker import Errand, Played
from solistats.engine.errors import RunError, WorkerDied

_ITEMS_A_WORKER = 1000


def items_at_once(pool: Pool) -> int:
    """Enough that the workers seldom wait for the slowest."""
    return _ITEMS_A_WORKER * pool.size


def run_errands(
    pool: Pool, work: Callable[[Any], Any], items: Sequence[Any], names: Sequence[str]
) -> Iterator[list[tuple[int, Any]]]:
    """Each item's place and answer, a few at a time, as they come."""
    backlog = Backlog([[]], len(items))
    in_play: dict[Future[Played], Span] = {}
    while backlog or in_play:
        while len(in_play) < pool.size and backlog:
            span = backlog.take(pool.size)
            in_play[pool.submit(Errand(work, items[span.start : span.start + span.deals]))] = span
        for future in wait(in_play, timeout=0.5, return_when=FIRST_COMPLETED).done:
            span = in_play.pop(future)
            try:
                done = pool.collect(future)
            except WorkerDied:
                if not backlog.retry(span):
                    raise RunError(f"{names[span.start]} keeps killing workers") from None
                continue
            backlog.played(span, done.deals, done.seconds)
            yield list(enumerate(done.columns["answer"], span.start))
