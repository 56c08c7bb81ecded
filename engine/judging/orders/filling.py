"""Filling an order on the workers. A journal of the deals examined lets a stopped order resume."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import tee
from pathlib import Path

import numpy as np
import pyarrow as pa

from solistats.engine.batch.dispatch import map_in_order
from solistats.engine.batch.pool import Pool, open_pool
from solistats.engine.batch.progress import progress_bar
from solistats.engine.families import solver_class
from solistats.engine.judging.grading import solver_for_many
from solistats.engine.judging.orders.candidates import Candidates
from solistats.engine.judging.orders.deal_tests import FAILED, Candidate, DealTests
from solistats.engine.judging.orders.order import Examined, Order
from solistats.engine.judging.stored.hidden_journal import hidden_journal
from solistats.engine.results.journal import Journal
from solistats.engine.results.provenance import Combination, PlayerRecord, Provenance, product_version

_MOST_UNSAVED = 50  # refused deals; one that passes its tests is saved at once


def fill(
    order: Order,
    candidates: Iterable[Candidate],
    workers: int | None,
    scheduler: str | None = None,
    progress: bool = False,
    journal: Journal | None = None,
) -> Iterator[Examined]:
    """Yield the first candidates that the order wants. They are the same, whatever the workers."""
    tests = order.tests
    memory = solver_for_many(tests.rules, tests.node_limit).memory_needed(tests.rules)
    memory += solver_class(tests.rules).memory_to_improve(tests.effort)
    with (
        open_pool(workers, scheduler, memory) as pool,
        progress_bar(order.deals, 0, "deals", progress) as bar,
    ):

        def shown(examined: Iterable[Examined]) -> Iterator[Examined]:
            for candidate, answer in examined:
                bar.set_postfix_str(f"from {candidate.place + 1:,} dealt", refresh=False)
                bar.update(0)
                yield candidate, answer

        bar.miniters = 0  # so that it is redrawn even while no deal is found
        examined = (
            _resumed(pool, tests, candidates, journal)
            if journal
            else map_in_order(pool, tests, candidates, str)
        )
        for chosen in order.choose(shown(examined)):
            bar.update()
            yield chosen


def journal_of(
    order: Order, candidates: Candidates, where: str, out: Path, overwrite: bool
) -> AbstractContextManager[Journal]:
    """The journal of the order for `out`. It records all that decides the answers, and refuses any other."""
    tests, deals = order.tests, candidates.deals
    settings = {
        "--deals": order.deals,
        "--grade": ", ".join(order.grades) or "any",
        "--where": where or "none",
        "--except": f"list {candidates.excepted_hash}",
        "--graded-by": tests.grader,
        "--effort": tests.effort,
        "--node-limit": (node_limit := solver_for_many(tests.rules, tests.node_limit).node_limit),
    }
    job = Combination(tests.rules, PlayerRecord("pack", product_version(), settings, False))
    return hidden_journal(
        out, Provenance((job,), deals.source, deals.first, order.deals, node_limit, "pack"), overwrite
    )


def _resumed(
    pool: Pool, tests: DealTests, candidates: Iterable[Candidate], journal: Journal
) -> Iterator[Examined]:
    """Take each deal's answer from the journal if it is there, or else from the workers, and save it."""
    stored = {
        place: answer
        for rows in journal.read(0)
        for place, answer in zip(rows["place"].to_pylist(), rows["answer"].to_pylist(), strict=True)
    }
    candidates, again = tee(candidates)
    fresh = map_in_order(pool, tests, (each for each in again if each.place not in stored), str)
    unsaved = []
    for candidate in candidates:
        if candidate.place in stored:
            yield candidate, json.loads(stored[candidate.place])
            continue
        _, answer = next(fresh)
        outcome = answer.get(FAILED, "won")
        unsaved.append({"place": candidate.place, "outcome": outcome, "answer": json.dumps(answer)})
        if FAILED not in answer or len(unsaved) == _MOST_UNSAVED:
            with journal.transaction():
                journal.add(0, np.array([each["place"] for each in unsaved]), pa.Table.from_pylist(unsaved))
            unsaved = []
        yield candidate, answer
