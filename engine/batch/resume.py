"""Comparing a study with what is already on disk, in order to begin, resume, extend or refuse it.

There may be a finished file, the journal of an unfinished run, or both. Every row of theirs that can be kept
ends up in the journal, which the runner then fills.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
import pyarrow as pa

from solistats.engine.batch.deals import Deals, Numbered, columns_of
from solistats.engine.batch.pool import Pool
from solistats.engine.batch.recheck import changed_play
from solistats.engine.batch.study import Study
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.results.journal import Journal, Run, mend, reading_journal
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.results.provenance import Provenance
from solistats.engine.results.whole_files import file_hash, journal_path
from solistats.engine.rules.decks import deck_text
from solistats.engine.rules.rules import Rules

if TYPE_CHECKING:
    from solistats.engine.players.plugins.plugin import PlugIn

_WAY_OUT = "choose another --out, or replace it with --overwrite"


class _PlaysDifferently(InputError):
    pass


@contextmanager
def keeping_work(path: Path, out: Path) -> Iterator[None]:
    """If the run whose journal is at `path` stops, say how to go on, and leave no empty journal behind."""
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


def unfinished_run(path: Path, wanted: Provenance, overwrite: bool) -> Run | None:
    """The run in the journal at `path`, mended if need be. None if there is none, or `overwrite` drops it."""
    _check_journal_is_ours(path)
    _discard_if_empty(path)
    if overwrite and not _is_same_overwrite(path, wanted):
        path.unlink(missing_ok=True)
    return mend(path) if path.exists() else None


def take_up(out: Path, study: Study, pool: Pool, overwrite: bool) -> bool:
    """Prepare the run's journal, with every stored row that can be kept. False if nothing is left to play."""
    path, wanted, finished = journal_path(out), study.provenance, None
    run = unfinished_run(path, wanted, overwrite)
    # A journal already holds the rows of the file that it extends, unless another file has come since.
    if out.exists() and not overwrite and (run is None or run.is_stale(out)):
        finished = _open_finished(out, run)
    if run and not _resumes(path, out, finished, study, pool, overwrite):
        path.unlink()
        run = None
    if finished and _check_finished(finished, study, pool, must_grow=run is not None):
        return False

    earlier = [each.provenance for each in (run, finished) if each] or [wanted]
    published = finished.deals if finished else run.published if run else 0
    with closing(Journal(path, create=True)) as journal, journal.transaction():
        deals = max(wanted.deals, published, _reached(journal) if run else 0)
        provenance = replace(
            wanted, deals=deals, combinations=earlier[0].combinations, lines=earlier[0].lines
        )
        overwrites = run.overwrites if run and not finished else overwrite
        journal.set_run(Run(provenance, published, overwrites, file_hash(out)))
        if finished:
            _copy_in(journal, finished, study.deals)
        journal.forget(unknown=any(wanted.node_limit > each.node_limit for each in earlier))
    return True


def has_everything(out: Path, study: Study, pool: Pool) -> bool:
    """Whether `out` leaves nothing to play. Unlike `take_up`, this works in a read-only folder."""
    with suppress(OSError):
        return out.is_file() and _check_finished(_open_finished(out, None), study, pool, must_grow=False)
    return False


def _open_finished(out: Path, run: Run | None) -> ResultsFile:
    way_out = f"move it or {journal_path(out)} away" if run else _WAY_OUT
    try:
        finished = ResultsFile(out)
    except InputError as error:
        raise InputError(f"{out} exists and cannot be extended ({error}); {way_out}") from None
    if run and not finished.provenance.is_same_study(run.provenance):
        raise InputError(f"{out} is not the file that the unfinished run beside it extends; {way_out}")
    return finished


def _reached(journal: Journal) -> int:
    return max([journal.run.published, *(segment.end for segment in journal.segments())])


def _resumes(
    path: Path, out: Path, finished: ResultsFile | None, study: Study, pool: Pool, overwrite: bool
) -> bool:
    """Whether to resume the journal at `path`, rather than drop it. Raises if it is of another study."""
    with reading_journal(path) as journal:
        stored, reached = journal.run.provenance, _reached(journal)
    if finished and finished.deals >= reached and finished.provenance.node_limit >= stored.node_limit:
        # It has all that the journal has. But a file without our checksum shows damage only when it is read.
        for combination in () if finished.is_untouched else range(len(finished.combinations)):
            sum(map(len, finished.read(combination)))
        return False
    check_same_study(f"the unfinished run for {out}", stored, study.provenance)
    try:
        with closing(Journal(path)) as journal:
            _check_plug_ins(f"the unfinished run for {out}", stored, journal, study, pool)
    except _PlaysDifferently:
        if not overwrite:
            raise
        notes.warning("Note: a player does not repeat the unfinished run's rows, so the run starts afresh.")
        return False
    return True


def _check_finished(finished: ResultsFile, study: Study, pool: Pool, must_grow: bool) -> bool:
    """Whether the file already has all that the study asks for. A file of another study is refused."""
    stored, wanted, is_enough = finished.provenance, study.provenance, study.is_enough
    has_enough = wanted.deals <= stored.deals or (
        is_enough is not None and all(is_enough(*each) for each in finished.counts())
    )
    has_retries = wanted.node_limit > stored.node_limit and any(unknown for *_, unknown in finished.counts())
    has_all = has_enough and not has_retries and not must_grow
    # With no row to add, it does not matter that the node limit is now another.
    check_same_study(
        finished.path, stored, replace(wanted, node_limit=stored.node_limit) if has_all else wanted
    )
    # A release may correct how a numbering deals, as happened to KPat's Eight Off and Seahaven.
    if (
        finished.is_untouched
        and isinstance(study.deals, Numbered)
        and not _are_the_deals(next(finished.read(0))[:1], stored.combinations[0].rules, study.deals, 0)
    ):
        raise InputError(
            f"{finished.path} has other cards than these {stored.source} numbers give; {_WAY_OUT}"
        )
    _check_plug_ins(finished.path, stored, finished, study, pool)
    return has_all


def _check_plug_ins(
    name: object, stored: Provenance, rows: Journal | ResultsFile, study: Study, pool: Pool
) -> None:
    for number, combination in enumerate(stored.combinations):
        player = study.player_of(combination)
        if not player.is_plug_in:
            continue
        if cast("PlugIn", player).fingerprint.uses_chance and player.record == combination.player:
            continue  # it draws its own random numbers and repeats no row, so its fingerprint alone decides
        if change := changed_play(pool, player, combination.rules, rows.read(number)):
            raise _PlaysDifferently(
                f"{name} has another player's rows: {change}, so its weights have changed, "
                f"or it uses chance other than view.rng; {_WAY_OUT}"
            )


def _copy_in(journal: Journal, finished: ResultsFile, deals: Deals) -> None:
    journal.forget(before=finished.deals)
    for number, combination in enumerate(finished.combinations):
        start = 0
        for rows in finished.read(number):
            if not (finished.is_untouched or _are_the_deals(rows, combination.rules, deals, start)):
                raise InputError(
                    f"{finished.path} has been sorted or edited, and cannot be extended; {_WAY_OUT}"
                )
            journal.add(number, start + np.arange(len(rows)), rows)
            start += len(rows)


def _are_the_deals(rows: pa.Table, rules: Rules, deals: Deals, start: int) -> bool:
    decks, _ = columns_of(deals.part(start, len(rows)), rules)
    return rows["deck"].to_pylist() == list(map(deck_text, decks))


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
    """Delete the journal of a run that failed before its first row, so that it does not block the next."""
    with suppress(InputError, OSError):
        with reading_journal(path) as journal:
            is_empty = journal.is_blank() or (
                journal.is_ours() and not (journal.run.published or journal.has_rows())
            )
        if is_empty:
            path.unlink()


def _is_same_overwrite(path: Path, wanted: Provenance) -> bool:
    """Whether the journal is of an --overwrite run of this same study, and so is resumed, not deleted."""
    with suppress(InputError), reading_journal(path) as journal:
        stored = journal.run.provenance
        return journal.run.overwrites and replace(stored, command=wanted.command) == wanted.as_stored_in(
            stored
        )
    return False


def check_same_study(name: object, stored: Provenance, wanted: Provenance) -> None:
    """Refuse to add to stored rows that were made in another way, and name the first difference."""
    if difference := _difference(stored, wanted.as_stored_in(stored)):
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
