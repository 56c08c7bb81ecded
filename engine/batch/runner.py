"""Running a study: keep the workers busy, keep every finished row in the journal, and write the file."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from solistats.engine.batch.backlog import Backlog, Span
from solistats.engine.batch.deals import Listed
from solistats.engine.batch.dispatch import dispatch
from solistats.engine.batch.pool import Pool, Task
from solistats.engine.batch.progress import Progress
from solistats.engine.batch.resume import has_everything, keeping_work, take_up
from solistats.engine.batch.study import Study
from solistats.engine.batch.worker import play_deals
from solistats.engine.errors import RunError
from solistats.engine.results.columns import schema_of, table_of
from solistats.engine.results.journal import CHECKPOINT, Journal
from solistats.engine.results.parquet import ResultsFile, write_results
from solistats.engine.results.whole_files import Unwritable, check_name, journal_path, sole_writer


def run_study(study: Study, out: Path, pool: Pool, overwrite: bool, shows_progress: bool) -> bool:
    """Play what `out` lacks of a study. False if it lacked nothing."""
    check_name(out)
    out = out.resolve() if out.is_symlink() else out
    check_name(out)
    with ExitStack() as held:
        try:
            held.enter_context(sole_writer(out))
        except Unwritable:
            if overwrite or not has_everything(out, study, pool):
                raise
            return False
        held.enter_context(keeping_work(journal_path(out), out))
        if not take_up(out, study, pool, overwrite):
            return False
        with (
            closing(Journal(journal_path(out))) as journal,
            closing(Progress(journal, study.is_enough, shows_progress)) as progress,
            closing(_play(study, journal, pool, progress, out)) as steps,
        ):
            is_written = _write(study, journal, progress, steps, out)
        with suppress(PermissionError):  # on Windows, while it is being read; the next run clears it
            journal.path.unlink()
    return is_written


def _play(
    study: Study, journal: Journal, pool: Pool, progress: Progress, out: Path
) -> Generator[bool, None, None]:
    """Play the deals that the journal lacks. Each step stores the rows of the batches that just ended."""
    run = journal.run
    combinations, schema = run.provenance.combinations, schema_of(run.provenance)
    players = list(map(study.player_of, combinations))

    def task_for(span: Span) -> Task:
        rules, deals = combinations[span.combination].rules, study.deals.part(span.start, span.size)
        return partial(play_deals, rules, players[span.combination], deals, run.provenance.lines)

    def name_first(span: Span) -> str:
        return f"{next(iter(study.deals.part(span.start, 1)))} ({combinations[span.combination]})"

    backlog = _missing_deals(journal, stride=CHECKPOINT * (1 if study.is_enough else 5))
    with closing(pool):
        for finished in () if progress.stop_at else dispatch(pool, backlog, task_for, name_first):
            with journal.transaction():
                for span, columns in finished:
                    rows = table_of(combinations[span.combination], columns, schema)
                    progress.count(journal.add(span.combination, np.arange(span.start, span.end), rows))
            if progress.stop_at:
                break
            yield True
    if run.is_stale(out):
        raise RunError(f"{out} changed during the run, so it is left as it is")


def _missing_deals(journal: Journal, stride: int) -> Backlog:
    provenance, backlog = journal.run.provenance, Backlog(stride)
    ends = [0] * len(provenance.combinations)
    for segment in journal.segments():
        backlog.add(
            Span(ends[segment.combination], min(segment.start, provenance.deals), segment.combination)
        )
        ends[segment.combination] = segment.end
    for combination, end in enumerate(ends):
        backlog.add(Span(end, provenance.deals, combination))
    return backlog


def _write(study: Study, journal: Journal, progress: Progress, steps: Iterator[bool], out: Path) -> bool:
    """Play to the end by running `steps`, and write the results file. False if it is already up to date."""
    run = journal.run
    if progress.may_stop_early or run.provenance.deals == run.published:
        _exhaust(steps)  # only at the end is it known how many deals to write, or whether to write at all
    final = replace(run.provenance, deals=progress.stop_at or run.provenance.deals)
    if (
        final.deals == run.published
        and out.exists()
        and ResultsFile(out).provenance.node_limit == final.node_limit
    ):
        return False

    def rows_of(combination: int) -> Iterator[pa.Table]:
        """Yield a combination's rows in order, playing on as needed, so the file is written during play."""
        start = 0
        while start < final.deals:
            if segment := journal.segment_at(combination, start):
                yield journal.rows(segment)[: final.deals - start]
                start = segment.end
            elif not next(steps, False):
                return
        if combination == len(final.combinations) - 1:
            _exhaust(steps)  # the last step checks that `out` may still be replaced

    others = study.deals.deals.others if isinstance(study.deals, Listed) else None
    write_results(out, final, map(rows_of, range(len(final.combinations))), others)
    return True


def _exhaust(steps: Iterator[bool]) -> None:
    for _ in steps:
        pass
