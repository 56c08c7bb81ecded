"""`pack`: checking an order for deals, and writing the deals that fill it. See docs/packs.md."""

import datetime
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from solistats.analysis.features.column_features import count_features, features_for
from solistats.analysis.rows.frames import frame_of
from solistats.analysis.rows.rows import RULE_SET, check_choice
from solistats.analysis.text.data_files import format_of, write_rows
from solistats.engine import InputError, RunError
from solistats.engine.judging.grading import check_grader, grader_for
from solistats.engine.judging.orders.candidates import Candidates
from solistats.engine.judging.orders.conditions import Condition
from solistats.engine.judging.orders.deal_tests import PAR_EFFORT, PARS, DealTests
from solistats.engine.judging.orders.filling import fill, journal_of
from solistats.engine.judging.orders.order import Examined, Order
from solistats.engine.options import FilePath, Several, as_text, file_path, flag, listed, names, whole
from solistats.engine.results.columns import ALL_COLUMNS, without_clashes
from solistats.engine.results.reviews import GRADES
from solistats.engine.results.whole_files import drafting, sole_writer

_MOST_DEALS = 1_000_000
_PLAYED = ("fair_win_rate", *PARS)  # the columns for conditions that are not features
_BEFORE_FEATURES = [
    *map(ALL_COLUMNS.field, [*RULE_SET, "seed", "source", "deck"]),
    ("grade", pa.string()),
    ("fair_win_rate", pa.float64()),
    ("graded_by", pa.string()),
]
_AFTER_FEATURES = [field for par in PARS for field in ((par, pa.int64()), (f"{par}_line", pa.string()))]


class UnfilledOrder(RunError):
    """`pack` found too few deals. Those that it did find are in `found`, and in its file."""

    found: pd.DataFrame


def pack(
    *,
    deals: int,
    grade: Several[str] | None = None,
    where: Several[str] | None = None,
    start: datetime.date | str | None = None,
    seed: int | None = None,
    numbering: str | None = None,
    from_: FilePath | None = None,
    column: str | None = None,
    except_: Several[FilePath] | None = None,
    variant: Any = None,
    draw: int | None = None,
    passes: int | str | None = None,
    worry_back: bool | None = None,
    set: Any = None,
    graded_by: str | None = None,
    node_limit: int | None = None,
    effort: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> pd.DataFrame:
    """The first `deals` winnable deals that meet an order, with their grades, pars and lines.

    With `out`, they are written to that file too, and a call that was stopped resumes when it is made again.
    """
    deals, overwrite = whole("--deals", deals, 1, _MOST_DEALS), flag("overwrite", overwrite)
    effort = PAR_EFFORT if effort is None else whole("--effort", effort, 1, 10**12)
    grades = _repeated("--grade", grade)
    for each in grades:
        check_choice("grade", each, GRADES)
    for option, text in {"numbering": numbering, "column": column}.items():
        if text is not None:
            as_text(option, text)
    graded_by = check_grader(graded_by)
    first_day = None if start is None else _first_day(start, deals)
    path = None if out is None else file_path("--out", out)
    format = format_of(path) if path else ""
    file = None if from_ is None else file_path("--from", from_)
    excepted = [file_path("--except", each) for each in _repeated("--except", except_)]
    rule_options = variant, draw, passes, worry_back, set
    candidates = Candidates(rule_options, seed, numbering, file, column, excepted, flag("progress", progress))
    rules = candidates.rules
    choices = [*features_for(rules), *_PLAYED]
    conditions = list(dict.fromkeys(Condition.parse(each, choices) for each in names("--where", where)))
    on_openings = [each for each in conditions if each.column not in _PLAYED]
    on_play = tuple(each for each in conditions if each.column in _PLAYED)

    with ExitStack() as stack:
        if path:
            stack.enter_context(sole_writer(path))
            _check_out(path, overwrite, [*excepted, *filter(None, [file])])
        tests = DealTests(rules, graded_by or grader_for(rules), node_limit, PARS, effort, on_play)
        order, journal = Order(tests, deals, grades), None
        if path:
            ranges = " ".join(map(str, conditions))
            journal = stack.enter_context(journal_of(order, candidates, ranges, path, overwrite))
        suited = candidates.meeting(
            on_openings, lambda decks, name: count_features(pd.Series(decks), rules, [name])[name].to_numpy()
        )
        chosen = order.arranged(list(fill(order, suited, workers, scheduler or None, progress, journal)))
        found = _rows(chosen, candidates, [each.column for each in on_openings], first_day)
        if path and chosen:
            with drafting(path) as draft, draft.open("wb") as stream:
                write_rows([found], stream, format)
    if not order.is_filled:
        causes = (
            order.obstacles(candidates.tallies),
            f"{file or 'the numbering'} has no more" * candidates.has_run_out,
        )
        error = UnfilledOrder(f"found {order.found:,} of {deals:,} deals: {'; '.join(filter(None, causes))}")
        error.found = found
        if path and chosen:
            error.add_note(f"Those that were found are in {path}.")
        raise error
    return found


def _repeated(option: str, setting: object) -> list[Any]:
    """The values of an option that may be given any number of times, with any repeats."""
    return (
        []
        if setting is None or (isinstance(setting, list | tuple) and not setting)
        else listed(option, setting)
    )


def _first_day(start: object, deals: int) -> datetime.date:
    try:
        day = datetime.date.fromisoformat(
            start.isoformat()[:10] if isinstance(start, datetime.date) else str(start)
        )
    except ValueError:
        raise InputError(f"--start must be a date such as 2027-01-31, not {start!r:.80}") from None
    if (datetime.date.max - day).days < deals - 1:
        raise InputError(f"{deals:,} days from --start {day} would pass the year 9999")
    return day


def _check_out(path: Path, overwrite: bool, inputs: list[Path]) -> None:
    if path.exists() and any(map(path.samefile, inputs)):
        raise InputError(f"{path} is one of the lists that this order reads; choose another --out")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; choose another --out, or replace it with --overwrite")


def _rows(
    chosen: dict[int, Examined], candidates: Candidates, features: list[str], first_day: datetime.date | None
) -> pd.DataFrame:
    """The pack's columns, then those of the author's own list. One whose name is taken gets `listed_`."""
    rules = candidates.rules
    rows = [rules.as_columns | candidates.origin(deal) | answer for deal, answer in chosen.values()]
    found = frame_of(pa.Table.from_pylist(rows, pa.schema(_BEFORE_FEATURES)))
    found = found.join(count_features(found["deck"], rules, features))
    found = found.join(frame_of(pa.Table.from_pylist(rows, pa.schema(_AFTER_FEATURES))))
    if first_day:
        found["date"] = [str(first_day + datetime.timedelta(turn)) for turn in chosen]
    if (others := candidates.other_columns) is not None:
        others = others.take(pa.array([deal.place for deal, _ in chosen.values()], pa.int64()))
        kept = without_clashes(others.column_names, found.columns, "listed_")
        for name, values in zip(kept, others.columns, strict=True):
            found[name] = pd.arrays.ArrowExtensionArray(values)
    return found
