"""Running a study: keep the workers busy, keep every finished row, and write the file."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

import pyarrow as pa

from solistats.engine.batch.backlog import CHECKPOINT, Backlog, Span
from solistats.engine.batch.pool import LocalPool, Pool, open_pool
from solistats.engine.batch.progress import Checkpoints, IsEnough, ProgressBar
from solistats.engine.batch.recheck import changed_play
from solistats.engine.batch.resume import Unwritable, is_finished, keeping_work, sole_writer, take_up
from solistats.engine.batch.study import Study
from solistats.engine.batch.worker import Batch, Played
from solistats.engine.errors import RunError, WorkerDied
from solistats.engine.results.columns import schema_of, table_of
from solistats.engine.results.disk import check_name, journal_path
from solistats.engine.results.journal import Journal, Segment
from solistats.engine.results.parquet import ResultsFile, write_results
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.store import is_stale


def run_study(
    study: Study,
    out: Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    is_enough: IsEnough | None = None,
    progress: bool = True,
    early: LocalPool | None = None,
) -> bool:
    """Play what `out` lacks of a study. False if it lacked nothing."""
    check_name(out)
    out = out.resolve() if out.is_symlink() else out
    check_name(out)
    wanted = study.provenance()
    with ExitStack() as held:
        unwritable = None
        try:
            held.enter_context(sole_writer(out))
            held.enter_context(keeping_work(journal_path(out), out))
        except Unwritable as error:
            unwritable = error
        pool = held.enter_context(closing(open_pool(workers, scheduler, study.memory_needed(), early)))
        recheck = partial(changed_play, study, pool)
        if unwritable:
            if overwrite or not is_finished(out, wanted, is_enough, recheck):
                raise unwritable
            return False
        if not take_up(out, wanted, study.deals, overwrite, is_enough, recheck):
            return False
        with closing(Journal(journal_path(out))) as journal:
            changed = _Run(study, journal, pool, is_enough).play_into(out, progress)
        with suppress(PermissionError):  # on Windows, while it is being read; the next run clears it
            journal.path.unlink()
    return changed


class _Run:
    def __init__(self, study: Study, journal: Journal, pool: Pool, is_enough: IsEnough | None) -> None:
        self.journal, self.pool = journal, pool
        self.run = journal.run
        self.provenance = self.run.provenance
        self.schema = schema_of(self.provenance)
        self.deals = study.deals
        self.players = [study.player_of(each) for each in self.provenance.combinations]
        self.open_ended = is_enough is not None
        done = [journal.segments(each) for each in range(len(self.provenance.combinations))]
        self.done = [segment for segments in done for segment in segments]
        self.backlog = Backlog(done, self.provenance.deals, CHECKPOINT * (1 if self.open_ended else 5))
        self.checkpoints = Checkpoints(len(done), is_enough, at_least=self.run.published)
        for segment in self.done:
            self.checkpoints.count(segment)
        self.in_play: dict[Future[Played], Span] = {}

    def play_into(self, out: Path, progress: bool) -> bool:
        """Write the results file as the rows come. False if the one that is there already says the same."""
        rows = None if self.open_ended else self.provenance.deals * len(self.provenance.combinations)
        with closing(ProgressBar(rows, self.done, progress)) as bar, closing(self._steps(bar, out)) as steps:
            # Whether to write, and how many deals, may not be known until the end.
            if self.open_ended or self.provenance.deals == self.run.published:
                for _ in steps:
                    pass
            final = replace(self.provenance, deals=self.checkpoints.stop_at or self.provenance.deals)
            extends_nothing = final.deals == self.run.published and out.exists()
            if extends_nothing and ResultsFile(out).provenance.node_limit == final.node_limit:
                return False
            write_results(out, final, self._rows(final, steps))
        return True

    def _steps(self, bar: ProgressBar, out: Path) -> Generator[None, None, None]:
        """Each keeps the rows of some batches."""
        with closing(self.pool):
            while (self.backlog or self.in_play) and self.checkpoints.stop_at is None:
                self._hand_out()
                ready, _ = wait(self.in_play, timeout=0.5, return_when=FIRST_COMPLETED)
                finished = [self._collect(future) for future in ready]
                failures = [played.failure for _, played in finished if played.failure]
                if not failures:
                    self._hand_out()  # before the disk is waited for
                self._keep(finished, (bar.count, self.checkpoints.count))
                if failures:
                    raise RunError(failures[0])
                yield
        if is_stale(self.run, out):
            raise RunError(f"{out} changed during the run, so it is left as it is")

    def _rows(self, final: Provenance, steps: Iterator[None]) -> Iterator[Iterator[pa.Table]]:
        def rows_of(combination: int) -> Iterator[pa.Table]:
            start = 0
            for _ in chain([None], steps, [None]):
                while start < final.deals and (segment := self.journal.segment_at(combination, start)):
                    yield from self.journal.read([segment], final.deals)
                    start += segment.deals
                if start >= final.deals:
                    return

        yield from map(rows_of, range(len(final.combinations)))
        for _ in steps:
            pass

    def _hand_out(self) -> None:
        while len(self.in_play) < self.pool.size and self.backlog:  # asking the size notices a lost cluster
            span = self.backlog.take(self.pool.size)
            combination = self.provenance.combinations[span.combination]
            deals = self.deals.part(span.start, span.deals)
            batch = Batch(combination.rules, self.players[span.combination], deals, self.provenance.lines)
            self.in_play[self.pool.submit(batch)] = span

    def _collect(self, future: Future[Played]) -> tuple[Span, Played]:
        span = self.in_play.pop(future)
        try:
            played = self.pool.collect(future)
        except WorkerDied:
            failure = None
            if not self.backlog.retry(span):
                deal = next(iter(self.deals.part(span.start, 1)))
                failure = f"{deal} keeps killing workers ({self.provenance.combinations[span.combination]})"
            return span, Played(0, {}, 0, failure)
        self.backlog.played(span, played.deals, played.seconds)
        return span, played

    def _keep(
        self, finished: list[tuple[Span, Played]], counters: Sequence[Callable[[Segment], None]]
    ) -> None:
        with self.journal.transaction():
            for span, played in finished:
                if not played.deals:
                    continue
                rows = table_of(self.provenance.combinations[span.combination], played.columns, self.schema)
                cuts = [
                    0,
                    *range(CHECKPOINT - span.start % CHECKPOINT, played.deals, CHECKPOINT),
                    played.deals,
                ]
                for begin, end in pairwise(cuts):
                    segment = self.journal.add(span.combination, span.start + begin, rows[begin:end])
                    for count in counters:
                        count(segment)
