"""Squaring a study with what its results file already holds: begin, resume, extend, or refuse."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import pyarrow as pa
from filelock import FileLock, Timeout

from solistats.engine.batch.backlog import CHECKPOINT
from solistats.engine.batch.deals import Deals, Listed, Numbered
from solistats.engine.batch.progress import IsEnough
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.results.disk import fingerprint, journal_path, lock_path
from solistats.engine.results.foreign.row_keys import are_in_order
from solistats.engine.results.journal import Journal, Run, mend, reading_journal
from solistats.engine.results.parquet import ResultsFile, in_groups
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.store import has_journal, is_stale
from solistats.engine.rules.decks import deck_text

_WAY_OUT = "choose another --out, or replace it with --overwrite"

ChangedPlay = Callable[[Journal | ResultsFile], str | None]


class Unwritable(InputError):
    pass


class _PlaysDifferently(InputError):
    pass


@contextmanager
def sole_writer(out: Path) -> Iterator[None]:
    """Claim a results file. This is also the test that its folder can be written to."""
    lock = FileLock(lock_path(out), blocking=False)
    try:
        if out.exists() and not out.is_file():
            raise InputError(
                f"cannot write {out}: it is {'a folder' if out.is_dir() else 'not a plain file'}"
            )
        out.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing {out}") from None
    except OSError as error:
        cause = "a file is in the way of its folder" if isinstance(error, FileExistsError) else error.strerror
        raise Unwritable(f"cannot write {out}: {cause}; choose another --out") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_path(out).unlink()
        lock.release()


@contextmanager
def keeping_work(path: Path, out: Path) -> Iterator[None]:
    """If the run whose journal is at `path` stops, this says how to go on, and leaves no empty journal."""
    try:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise RunError(f"cannot write {out}: {getattr(error, 'strerror', None) or error}") from None
        finally:
            _discard_if_empty(path)
    except (KeyboardInterrupt, RunError) as error:
        kept = f"Finished deals are kept in {path}. " if path.exists() else ""
        if kept or isinstance(error, KeyboardInterrupt):
            error.add_note(f"{kept}Run the same command again to go on.")
        raise


def take_up_log(path: Path, out: Path, wanted: Provenance, overwrite: bool) -> None:
    """Begin or resume the journal of a log, which unlike a study extends no finished file."""
    _clear_the_way(path, wanted, overwrite)
    _discard_if_empty(path)
    if path.exists():
        mend(path)
        with reading_journal(path) as journal:
            _check_same_study(f"the unfinished run for {out}", journal.run.provenance, wanted)
    else:
        with closing(Journal(path, create=True)) as journal, journal.transaction():
            journal.begin(Run(wanted, 0, overwrite, ""))


def take_up(
    out: Path,
    wanted: Provenance,
    deals: Deals,
    overwrite: bool,
    is_enough: IsEnough | None,
    changed_play: ChangedPlay,
) -> bool:
    """Make the journal to play into, with every row that can be kept. False if there is nothing to play."""
    _clear_the_way(journal_path(out), wanted, overwrite)
    try:
        if has_journal(out) and _resume(out, wanted, deals, overwrite, changed_play):
            return True
    except _PlaysDifferently:
        if not overwrite:
            raise
        notes.warning("Note: a player does not repeat the unfinished run's rows, so the run starts afresh.")
        journal_path(out).unlink()

    base = fingerprint(out)
    finished = _open_finished(out) if out.exists() and not overwrite else None
    if finished and _was_dealt_otherwise(finished, deals):
        raise InputError(f"{out} has other cards than these {deals.source} numbers give; {_WAY_OUT}")
    if finished and _has_all(finished, wanted, is_enough, changed_play):
        return False
    with closing(Journal(journal_path(out), create=True)) as journal, journal.transaction():
        journal.begin(Run(wanted, 0, overwrite, base))
        if finished:
            stored = finished.provenance
            _copy_in(journal, finished, deals)
            journal.run = Run(stored, stored.deals, overwrite, base)
            _extend(journal, replace(wanted, deals=max(wanted.deals, stored.deals)))
    return True


def is_finished(out: Path, wanted: Provenance, is_enough: IsEnough | None, changed_play: ChangedPlay) -> bool:
    """Whether there is nothing to play. It writes nothing."""
    with suppress(OSError):
        return out.is_file() and _has_all(_open_finished(out), wanted, is_enough, changed_play)
    return False


def _has_all(
    finished: ResultsFile, wanted: Provenance, is_enough: IsEnough | None, changed_play: ChangedPlay
) -> bool:
    """Another study's file is refused."""
    stored = finished.provenance
    has_enough = wanted.deals <= stored.deals or (
        is_enough is not None and all(is_enough(*each) for each in finished.counts())
    )
    has_all = has_enough and not _has_retries(finished, wanted)
    if has_all:  # with no row to add, it does not matter that the node limit is now another
        wanted = replace(wanted, node_limit=stored.node_limit)
    _check_same_study(str(finished.path), stored, wanted)
    _check_play(str(finished.path), changed_play(finished))
    return has_all


def _check_play(name: str, change: str | None) -> None:
    if change:
        raise _PlaysDifferently(
            f"{name} has another player's rows: {change}, so its weights have changed, "
            f"or it uses chance other than view.rng; {_WAY_OUT}"
        )


def _resume(out: Path, wanted: Provenance, deals: Deals, overwrite: bool, changed_play: ChangedPlay) -> bool:
    """False if the journal is gone, because the finished file holds all that it did."""
    path = journal_path(out)
    mend(path)
    with reading_journal(path) as journal:
        run = journal.run
        combinations = range(len(run.provenance.combinations))
        ends = [segment.start + segment.deals for each in combinations for segment in journal.segments(each)]
    stored, base, reached = run.provenance, fingerprint(out), max([run.published, *ends])
    newcomer = _open_newcomer(out, stored) if not overwrite and is_stale(run, out) else None
    if newcomer and newcomer.deals >= reached and newcomer.provenance.node_limit >= stored.node_limit:
        _read_through(newcomer)
        path.unlink()
        return False
    _check_same_study(f"the unfinished run for {out}", stored, wanted)
    with closing(Journal(path)) as journal, journal.transaction():
        if newcomer:
            _check_same_study(str(out), newcomer.provenance, wanted)
            _copy_in(journal, newcomer, deals)
            least = min(stored.node_limit, newcomer.provenance.node_limit)
            run = Run(replace(stored, node_limit=least), newcomer.deals, False, base)
        journal.run = run._replace(base=base)
        _check_play(f"the unfinished run for {out}", changed_play(journal))
        _extend(journal, replace(wanted, deals=max(wanted.deals, reached, run.published)))
    return True


def _open_newcomer(out: Path, unfinished: Provenance) -> ResultsFile:
    """A file that has come to `out` since the unfinished run began."""
    way_out = f"move it or {journal_path(out)} away"
    try:
        finished = ResultsFile(out)
    except InputError as error:
        raise InputError(f"{error}; {way_out}") from None
    if not finished.provenance.has_deals_of(unfinished):
        raise InputError(f"{out} is not the file that the unfinished run beside it extends; {way_out}")
    return finished


def _read_through(finished: ResultsFile) -> None:
    """A file without a seal shows its damage only when it is read."""
    for combination in () if finished.is_sealed else range(len(finished.provenance.combinations)):
        for _ in finished.read(combination):
            pass


def _copy_in(journal: Journal, finished: ResultsFile, deals: Deals) -> None:
    for combination in range(len(finished.provenance.combinations)):
        journal.forget_before(combination, finished.deals)
        for index, rows in enumerate(in_groups(finished.read(combination), CHECKPOINT)):
            start = index * CHECKPOINT
            if not (
                finished.is_sealed or _are_the_deals(rows, finished.provenance, combination, deals, start)
            ):
                raise InputError(
                    f"{finished.path} has been sorted or edited, and cannot be extended; {_WAY_OUT}"
                )
            journal.add(combination, start, rows)


def _was_dealt_otherwise(finished: ResultsFile, deals: Deals) -> bool:
    """Version 1.1 dealt KPat's Eight Off and Seahaven in our order, not KPat's."""
    stored = finished.provenance
    if not isinstance(deals, Numbered) or deals.rules not in [each.rules for each in stored.combinations]:
        return False
    first = next(iter(deals))
    rows = (row for table in islice(finished.read(0), 1) for row in table.slice(0, 1).to_pylist())
    return any(row["source"] == first.source and row["deck"] != deck_text(first.deck) for row in rows)


def _are_the_deals(rows: pa.Table, stored: Provenance, combination: int, deals: Deals, start: int) -> bool:
    if isinstance(deals, Listed):
        rules, part = stored.combinations[combination].rules, deals.part(start, len(rows))
        return rows["deck"].to_pylist() == [deck_text(deal.deck_for(rules)) for deal in part]
    return are_in_order(rows, stored, start)


def _clear_the_way(path: Path, wanted: Provenance, overwrite: bool) -> None:
    _check_journal_is_ours(path)
    if overwrite and not _is_same_overwrite(path, wanted):
        path.unlink(missing_ok=True)


def _check_journal_is_ours(path: Path) -> None:
    if path.is_file():
        with reading_journal(path) as journal:
            if journal.is_ours():
                return
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path} is in the way, and is not an unfinished run; move it, or choose another --out"
        )


def _discard_if_empty(path: Path) -> None:
    """A run that failed before its first row leaves nothing to stand in the next one's way."""
    with suppress(InputError, OSError):
        with reading_journal(path) as journal:
            is_empty = journal.is_blank() or (
                journal.is_ours() and not (journal.run.published or journal.has_rows())
            )
        if is_empty:
            path.unlink()


def _open_finished(out: Path) -> ResultsFile:
    try:
        return ResultsFile(out)
    except InputError as error:
        raise InputError(f"{out} exists and cannot be extended ({error}); {_WAY_OUT}") from None


def _is_same_overwrite(path: Path, wanted: Provenance) -> bool:
    """A command with --overwrite resumes its own unfinished run, like any other."""
    try:
        with reading_journal(path) as journal:
            run = journal.run
            return run.overwrites and replace(run.provenance, command=wanted.command) == wanted.as_in(
                run.provenance
            )
    except InputError:
        return False


def _has_retries(finished: ResultsFile, wanted: Provenance) -> bool:
    return wanted.node_limit > finished.provenance.node_limit and any(
        unknown for *_, unknown in finished.counts()
    )


def _extend(journal: Journal, wanted: Provenance) -> None:
    run = journal.run
    stored = run.provenance
    if wanted.node_limit > stored.node_limit:
        for combination in range(len(stored.combinations)):
            journal.forget_unknown(combination)
    journal.run = run._replace(
        provenance=replace(wanted, combinations=stored.combinations, lines=stored.lines)
    )


def _check_same_study(name: str, stored: Provenance, wanted: Provenance) -> None:
    if difference := _difference(stored, wanted.as_in(stored)):
        raise InputError(f"{name} has {difference}; {_WAY_OUT}")


def _difference(stored: Provenance, wanted: Provenance) -> str | None:
    if stored.source != wanted.source:
        return f"deals from {stored.source}, not from {wanted.source}"
    if stored.first != wanted.first:
        return f"first seed {stored.first}, not {wanted.first}"
    if wanted.lines and not stored.lines:
        return "no lines"
    lacking = [each for each in wanted.combinations if each not in stored.combinations]
    extra = [each for each in stored.combinations if each not in wanted.combinations]
    if lacking and extra:
        old, new = extra[0], lacking[0]
        fields = [
            (key, value, getattr(new.rules, key))
            for key, value in asdict(old.rules).items()
            if key != "passes_at_draw_1"
        ]
        fields.append(("player", old.player.name, new.player.name))
        fields.append((f"{old.player.name} version", old.player.version, new.player.version))
        fields += [(key, value, new.player.settings.get(key)) for key, value in old.player.settings.items()]
        fields.append((f"{old.player.name} settings", old.player, new.player))
        key, was, now = next(field for field in fields if field[1] != field[2])
        unmixed = ", and two versions' rows are never mixed" if key.endswith(" version") else ""
        return f"{key} {_plainly(was)}, not {_plainly(now)}{unmixed}"
    if lacking or extra:
        return f"no rows of {lacking[0]}" if lacking else f"rows of {extra[0]} as well"
    if wanted.node_limit < stored.node_limit and any(each.player.sees_hidden for each in stored.combinations):
        return f"node limit {stored.node_limit}, above this command's {wanted.node_limit}"
    return None


def _plainly(value: object) -> str:
    return "unlimited" if value is None else str(value)
