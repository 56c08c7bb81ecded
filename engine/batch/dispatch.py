"""The one loop that hands work to workers, and a parallel `map` that is built on it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from solistats.engine.batch.backlog import Backlog, Span
from solistats.engine.batch.pool import Pool, Task
from solistats.engine.batch.worker import Done, apply_to_each
from solistats.engine.errors import RunError, WorkerDied

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_READ_AHEAD = 500  # items for each worker


def dispatch(
    pool: Pool, backlog: Backlog, task_for: Callable[[Span], Task], name_first: Callable[[Span], str]
) -> Iterator[list[tuple[Span, Any]]]:
    """Work through a backlog. Each step gives the spans that have just been finished, with their answers.

    A dead worker's batch is handed out again. An item that fails, or keeps killing workers, raises RunError,
    but only after the work that was finished before it has been given. `name_first` names a span's first
    item for that message. The caller may add to the backlog between steps.
    """
    running: dict[Future[Done], Span] = {}

    def hand_out() -> None:
        while len(running) < pool.size and backlog.waiting:  # asking the size also notices a lost cluster
            span = backlog.take(pool.size)
            running[pool.submit(task_for(span))] = span

    while backlog.waiting or running:
        hand_out()
        finished, failures = [], []
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            span = running.pop(future)
            try:
                done = pool.collect(future)
            except WorkerDied:
                if not backlog.retry(span):
                    failures.append(f"{name_first(span)} keeps killing workers")
                continue
            backlog.finished(span, done.count, done.seconds)
            if done.count:
                finished.append((span._replace(end=span.start + done.count), done.answers))
            if done.failure:
                failures.append(f"{name_first(span.without_first(done.count))}: {done.failure}")
        if not failures:
            hand_out()  # so that the workers are busy while the caller waits for the disk
        yield finished
        if failures:
            raise RunError(failures[0])


def map_unordered(
    pool: Pool, work: Callable[[Item], Answer], items: Iterable[Item], name: Callable[[Item], str]
) -> Iterator[list[tuple[int, Item, Answer]]]:
    """Call `work` on each item in the workers. Each step gives a batch, as (index, item, answer).

    The items are read only a little ahead, so there may be more than fit in memory. Fewer still are read
    ahead at first, since they may be slow to come by, and the caller may want only the first few.
    """
    unread, read, backlog = enumerate(items), 0, Backlog()
    held: dict[int, Item] = {}

    def read_ahead() -> None:
        nonlocal read
        wanted = min(_READ_AHEAD * pool.size, 4 * pool.size + read // 4)
        if more := dict(islice(unread, wanted if backlog.waiting < wanted else 0)):
            held.update(more)
            backlog.add(Span(read, read + len(more)))
            read += len(more)

    def task_for(span: Span) -> Task:
        return partial(apply_to_each, work, [held[index] for index in range(span.start, span.end)])

    read_ahead()
    for finished in dispatch(pool, backlog, task_for, lambda span: name(held[span.start])):
        for span, answers in finished:
            yield [(index, held.pop(index), answer) for index, answer in enumerate(answers, span.start)]
        read_ahead()


def map_in_order(
    pool: Pool, work: Callable[[Item], Answer], items: Iterable[Item], name: Callable[[Item], str]
) -> Iterator[tuple[Item, Answer]]:
    """As `map_unordered`, but it gives each item with its answer, one at a time and in the items' order."""
    early: dict[int, tuple[Item, Answer]] = {}
    wanted = 0
    for batch in map_unordered(pool, work, items, name):
        early |= {index: (item, answer) for index, item, answer in batch}
        while wanted in early:
            yield early.pop(wanted)
            wanted += 1
