"""The summary that `simulate` prints when it ends. Unlike the analysis, it does not wait to import pandas."""

import math
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.results.columns import count_outcome, has_outcome
from solistats.engine.results.figures.aligning import aligned, fitted, width_of
from solistats.engine.results.figures.intervals import (
    Z,
    effective_deals,
    interval_text,
    percent,
    unknown_text,
    win_rate_interval,
)
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.results.player_names import FOOTNOTE, MARK, scores_first_line
from solistats.engine.results.provenance import Combination


class Totals(NamedTuple):
    combination: Combination
    sums: Counter[str]
    first_loss: dict[str, Any] | None  # the row of the first deal that was lost, with its seed and source
    size: float  # the effective sample size, which is less than the deals if a list repeats some

    def in_words(self, is_marked: bool) -> dict[str, str]:
        rules, sums, deals = self.combination.rules, self.sums, self.sums["deals"]
        mean = sums["points"] / deals
        score = {"mean score": f"{MARK * is_marked}{mean:.1f}"}
        if rules.scoring == "vegas" and self.size > 1:
            half = Z * math.sqrt(max(0, sums["squares"] / deals - mean**2) / (self.size - 1))
            score = {"expected return": f"{score['mean score']} ({mean - half:.1f} to {mean + half:.1f})"}
        return {
            "game": str(rules),
            "player": self.combination.player.name,
            **{name: f"{sums[name]:,}" for name in ("deals", "wins")},
            "unknown": unknown_text(sums["unknown"], deals),
            "looped": f"{sums['looped']:,}",
            "win rate": percent(sums["wins"] / deals),
            "95% interval": interval_text(
                *win_rate_interval(deals, sums["wins"], sums["unknown"], self.size)
            ),
        } | score


def totals_of(path: Path) -> list[Totals]:
    results, found = ResultsFile(path), []
    size = float(results.deals)
    if results.provenance.source.startswith("list "):
        decks = [
            np.fromiter(map(hash, rows["deck"].to_pylist()), np.int64) for rows in results.read(0, ["deck"])
        ]
        size = effective_deals(np.unique(np.concatenate(decks), return_counts=True)[1])
    for number, combination in enumerate(results.combinations):
        sums: Counter[str] = Counter()
        first_loss = None
        for rows in results.read(number, ["outcome", "score", "looped", "seed", "source"]):
            scores = rows["score"].cast(pa.int64())
            totals = {"points": scores, "squares": pc.multiply(scores, scores), "looped": rows["looped"]}
            sums.update({name: pc.sum(values).as_py() for name, values in totals.items()})
            sums.update(
                deals=len(rows), wins=count_outcome(rows, "won"), unknown=count_outcome(rows, "unknown")
            )
            losses = rows.filter(pc.or_(has_outcome(rows, "lost"), has_outcome(rows, "unwinnable")))
            first_loss = first_loss or next(iter(losses.slice(0, 1).to_pylist()), None)
        found.append(Totals(combination, sums, first_loss, size))
    return found


def totals_text(totals: list[Totals], width: int) -> str:
    """The totals as one table if that fits the width, or else as a table for each rule set."""
    marks = [scores_first_line(each.combination.player.name) for each in totals]
    is_mixed = any(marks) and not all(marks)
    lines = [each.in_words(is_mixed and mark) for each, mark in zip(totals, marks, strict=True)]
    return _tables(lines, width) + f"\n{FOOTNOTE}" * is_mixed


def _tables(lines: list[dict[str, str]], width: int) -> str:
    if width_of(whole := aligned(_columns(lines))) <= width:
        return whole
    by_game = defaultdict(list)
    for each in lines:
        by_game[each["game"]].append(each)
    tables = map(_columns, by_game.values())
    return "\n\n".join(f"{table.pop('game')[0]}\n{fitted(table, width)}" for table in tables)


def _columns(lines: list[dict[str, str]]) -> dict[str, list[str]]:
    headings = dict.fromkeys(heading for line in lines for heading in line)
    columns = {heading: [each.get(heading, "") for each in lines] for heading in headings}
    all_zero = [heading for heading in ("unknown", "looped") if set(columns[heading]) == {"0"}]
    return {heading: cells for heading, cells in columns.items() if heading not in all_zero}
