"""What `simulate` prints when it ends: the rates, what they mean, and where to go next."""

import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from solistats import analysis

_WIDTH = 80
_SAME_DEALS = ("variant", "draw", "passes", "set", "deals", "seed", "numbering", "from_", "column")
_CHOOSING = ("variant", "draw", "passes", "player")
_FAIR = "This is a fair player's rate. For the share of deals that can be won, run:"


def run_summary(out: Path, options: dict[str, Any]) -> str:
    summary = analysis.summarize(out, by="sees_hidden")
    is_fair = not summary.pop("sees_hidden").any()
    is_wide = options["set"] and summary["variant"].nunique() > 1 and summary["player"].nunique() > 1
    parts = [analysis.table_text(analysis.summarize(out, wide=True) if is_wide else summary, width=_WIDTH)]
    if is_fair:
        parts.append(f"{_FAIR}\n{_command(['simulate', *_winnability_options(options)])}")
    return "\n\n".join([*parts, f"Results: {out}{_lost_deal(out, summary)}"])


def _winnability_options(options: dict[str, Any]) -> Iterator[str]:
    for name in _SAME_DEALS:
        values = options[name] if isinstance(options[name], tuple) else [options[name]]
        yield from (_option(name, value) for value in values if value is not None)
    if options["precision"]:
        yield f"--precision {options['precision'] * 100:.10f}".rstrip("0").rstrip(".") + "%"
    if options["worry_back"] is not None:
        yield "--worry-back" if options["worry_back"] else "--no-worry-back"
    yield "--player exhaustive"


def _lost_deal(out: Path, summary: pd.DataFrame) -> str:
    if (summary["wins"] + summary["unknown"] == summary["deals"]).all():
        return ""
    columns = [*_CHOOSING, "seed", "source"]
    row = analysis.export(out, outcome=["lost", "unwinnable"], column=columns, limit=1).iloc[0]
    name, deal = ("deal", row["source"]) if pd.isna(row["seed"]) else ("seed", row["seed"])
    words = ["replay", shlex.quote(f"./{out}" if str(out).startswith("-") else str(out))]
    for column in _CHOOSING:
        if summary[column].nunique(dropna=False) > 1:
            words.append(_option(column, "unlimited" if pd.isna(row[column]) else row[column]))
            summary = summary[
                summary[column].isna() if pd.isna(row[column]) else summary[column].isin([row[column]])
            ]
    said = textwrap.fill(f"{name.capitalize()} {deal} was lost. To see how:", _WIDTH)
    return f"\n{said}\n{_command([*words, _option(name, deal)])}"


def _option(name: str, value: object) -> str:
    return f"--{name.rstrip('_')} {shlex.quote(str(value))}"


def _command(words: list[str]) -> str:
    """Folded as a shell reads it."""
    lines = ["  solistats"]
    for place, word in enumerate(words, 1):
        if len(f"{lines[-1]} {word}") > _WIDTH - 2 * (place < len(words)):
            lines.append("   ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)
