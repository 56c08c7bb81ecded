"""The journal of work whose rows are not results until they are written out: checking a log, or a pack."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from solistats.engine.batch.resume import check_same_study, keeping_work, unfinished_run
from solistats.engine.results.journal import Journal, Run
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.whole_files import journal_path


@contextmanager
def hidden_journal(out: Path, wanted: Provenance, overwrite: bool) -> Iterator[Journal]:
    """Begin or resume the journal for `out`, and delete it if the block ends well.

    Its name begins with a dot, so that the analysis does not take it for an unfinished `simulate`.
    """
    path = journal_path(out.with_name(f".{out.name}"))
    with keeping_work(path, out):
        if run := unfinished_run(path, wanted, overwrite):
            check_same_study(f"the unfinished run for {out}", run.provenance, wanted)
        with closing(Journal(path, create=True)) as journal:
            with journal.transaction():
                journal.set_run(run or Run(wanted, 0, overwrite, ""))
            yield journal
        path.unlink()
