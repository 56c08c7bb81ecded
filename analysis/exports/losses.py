"""`explain FILE`: why each unwinnable deal of some results is lost, and the share of each cause."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import pandas as pd
import pyarrow as pa

from solistats import engine
from solistats.analysis.rows.frames import as_frame, frame_of
from solistats.analysis.rows.loading import AnyResults, rows_of
from solistats.analysis.rows.rows import GROUP, RULE_SET, Rows
from solistats.analysis.text.data_files import format_of, records, write_rows
from solistats.engine import InputError
from solistats.engine.options import FilePath, file_path, flag
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.figures.intervals import wilson
from solistats.engine.results.foreign.foreign_file import check_held
from solistats.engine.results.whole_files import check_absent, drafting, sole_writer

_DEAL = [*RULE_SET, "seed", "source", "deck"]
_TEXTS = pa.list_(pa.string())
_SWAPS = pa.list_(pa.struct([("cards", _TEXTS), ("deck", pa.string())]))
_EVIDENCE = {"knot": _TEXTS, "rule_changes": _TEXTS, "swaps": _SWAPS}
_SCHEMA = pa.schema([*map(ALL_COLUMNS.field, [*_DEAL, "outcome"]), *_EVIDENCE.items()])


def explain_losses(
    results: AnyResults = "results",
    *,
    out: FilePath | None = None,
    overwrite: bool = False,
    node_limit: int | None = None,
    workers: int | None = None,
    progress: bool = True,
    **choices: Any,
) -> pd.DataFrame:
    """For each rule set, the share of unwinnable deals with each cause. `out` gets a row for each deal."""
    path = None if out is None else file_path("--out", out)
    format = format_of(path) if path else ""
    games = _unwinnable(rows_of(results, ["outcome"], choices))
    with sole_writer(path) if path else nullcontext():
        if path:
            check_absent(path, flag("overwrite", overwrite))
        found = engine.explain_each(games, node_limit=node_limit, workers=workers, progress=progress)
        table = pa.Table.from_pylist(list(found), _SCHEMA)
        deals = frame_of(table)
        shares = _shares(deals)
        if path:  # with Arrow's types, even for a column in which every list is empty
            typed = {name: pd.arrays.ArrowExtensionArray(table[name]) for name in _EVIDENCE}
            with drafting(path) as draft, draft.open("wb") as file:
                write_rows([deals.assign(**typed)], file, format)
    return shares


def _unwinnable(rows: Rows) -> list[dict[str, Any]]:
    """The deals that any player called unwinnable, each once for each rule set."""
    check_held(RULE_SET, rows.columns, "the table")
    key, held = rows.deal_column(), [name for name in _DEAL if name in rows.columns]
    pieces = [piece[piece["outcome"] == "unwinnable"] for piece in rows.pieces([*held, "outcome"])]
    if not any(map(len, pieces)):
        raise InputError("no row is unwinnable; to get some, run `solistats simulate --player exhaustive`")
    lost = pd.concat(pieces).sort_values(GROUP, kind="stable")
    return records(lost[held].drop_duplicates([*RULE_SET, key]))


def _shares(deals: pd.DataFrame) -> pd.DataFrame:
    """Count the causes among the deals whose loss was proved again, and tell of any others."""
    counts = Counter(deals["outcome"])
    doubts = (
        f"of the deals stored as unwinnable, {counts['won']:,} can be won, and {counts['unknown']:,} "
        "could not be settled within --node-limit"
    )
    if not counts["unwinnable"]:
        raise InputError(f"no loss is left to explain: {doubts}")
    if counts["unwinnable"] < len(deals):
        warnings.warn(f"{doubts}; the shares leave those out", stacklevel=3)
    shares = []
    for _, lost in deals[deals["outcome"] == "unwinnable"].groupby(RULE_SET, dropna=False, sort=False):
        (rules,) = records(lost[RULE_SET].iloc[:1])
        for topic, value, games in _causes(lost):
            low, high = wilson(games, len(lost))
            counted = {"topic": topic, "value": value, "games": games, "out_of": len(lost)}
            shares.append(rules | counted | {"share": games / len(lost), "ci_low": low, "ci_high": high})
    return as_frame(pa.Table.from_pylist(shares))


def _causes(lost: pd.DataFrame) -> Iterator[tuple[str, str, int]]:
    has = lost[list(_EVIDENCE)].map(bool)
    yield "knot", "", int(has["knot"].sum())
    yield "one rule away", "any rule", int(has["rule_changes"].sum())
    for setting, games in sorted(Counter(lost["rule_changes"].explode().dropna()).items()):
        yield "one rule away", setting, games
    yield "one swap away", "", int(has["swaps"].sum())
    yield "any evidence", "", (explained := int(has.any(axis=1).sum()))
    yield "no evidence", "", len(lost) - explained
