"""The analysis's tables as text: aligned, Markdown, LaTeX, CSV or JSON."""

import json
import re
from collections.abc import Iterator

import pandas as pd

from solistats.analysis.rows.frames import AnyTable, as_frame
from solistats.analysis.rows.rows import RULE_SET, check_choice
from solistats.analysis.rows.rule_columns import swept_keys
from solistats.analysis.text.data_files import csv_text, records
from solistats.analysis.text.labels import rule_set_labels
from solistats.analysis.text.readable import comparison_in_words, footnote, readable, without_blanks
from solistats.engine.options import flag, whole
from solistats.engine.results.figures.aligning import aligned, are_numbers, fitted, padded, width_of

_FORMATS = ("table", "csv", "json", "markdown", "latex")
# The columns that one rule set's section of a table leaves out, if they are blank there.
_OPTIONAL = (
    *("unknown", "looped", "expected return", "published"),
    *("of winnable", "beats next", "cards home", "cards cleared"),
)
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # or they could be read as options of a `\\` before them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def table_text(
    table: AnyTable, format: str = "table", *, scores: bool = False, width: int | None = None
) -> str:
    """Write a table of the analysis as the commands print it. `scores` shows a summary's scores instead.

    If the text would be wider than `width`, each rule set gets a narrower table of its own.
    """
    table, scores = table if isinstance(table, pd.DataFrame) else as_frame(table), flag("scores", scores)
    width = None if width is None else whole("width", width, 0, 10**9)
    check_choice("--format", format, _FORMATS)
    if format == "json":
        return json.dumps(records(table), indent=2, default=str)
    if format == "csv":
        return csv_text(table).removesuffix("\n")
    if format == "table" and "only_first_examples" in table and len(table) == 1:
        return "\n".join(comparison_in_words(table.iloc[0].to_dict()))
    text = readable(table, scores=scores)
    if format != "table":
        body = _markdown(text) if format == "markdown" else _latex(text)
    elif width is None or "player" not in text or width_of(aligned(text)) <= width:
        body = aligned(text)
    else:
        body = "\n\n".join(f"{name}\n{fitted(part, width)}" for name, part in sections(table, text))
    if note := footnote(text):
        body += {"table": "\n", "markdown": "\n\n\\", "latex": "\n\n"}[format] + note
    return body


def sections(table: pd.DataFrame, text: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Split a table's readable `text` by rule set, and give each part its name and only its own columns."""
    text = text.drop(columns=[*RULE_SET, *swept_keys(table)], errors="ignore")
    for name, part in text.groupby(pd.Index(rule_set_labels(table)), sort=False):
        part = without_blanks(part, *_OPTIONAL)
        yield str(name), part.drop(columns=["mean score"] * ("expected return" in part))


def _markdown(table: pd.DataFrame) -> str:
    rows = padded(table, lambda cell: re.sub(r"([|<>*\[\]`\\&])", r"\\\1", cell))
    dashes = ["-" * (len(cell) - 1) for cell in rows[0]]
    rule = [line + "-:"[is_right] for line, is_right in zip(dashes, are_numbers(table), strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def _latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs no LaTeX package."""
    heading, *rows = (rf"{' & '.join(row)} \\" for row in padded(table, lambda cell: cell.translate(_LATEX)))
    sides = "".join("lr"[is_right] for is_right in are_numbers(table))
    begin, rule = rf"\begin{{tabular}}{{{sides}}}", r"\hline"
    return "\n".join([begin, rule, heading, rule, *rows, rule, r"\end{tabular}"])
