"""What a finished run comes to, for its closing words. Unlike the analysis, this does without pandas."""

import math
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.results.aligning import aligned, fitted, width_of
from solistats.engine.results.intervals import Z, interval_text, percent, win_rate_interval
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.results.provenance import Combination
from solistats.engine.results.rows import count_outcome, has_outcome


class Totals(NamedTuple):
    combination: Combination
    sums: Counter[str]
    first_loss: dict[str, Any] | None  # its seed and source

    def in_words(self) -> dict[str, str]:
        rules, sums, deals = self.combination.rules, self.sums, self.sums["deals"]
        mean = sums["points"] / deals
        score = {"mean score": f"{mean:.1f}"}
        if rules.scoring == "vegas" and deals > 1:
            half = Z * math.sqrt(max(0, sums["squares"] / deals - mean**2) / (deals - 1))
            score = {"expected return": f"{mean:.1f} ({mean - half:.1f} to {mean + half:.1f})"}
        return {
            "game": str(rules),
            "player": self.combination.player.name,
            **{name: f"{sums[name]:,}" for name in ("deals", "wins", "unknown", "looped")},
            "win rate": percent(sums["wins"] / deals),
            "95% interval": interval_text(*win_rate_interval(deals, sums["wins"], sums["unknown"])),
        } | score


def totals_of(path: Path) -> list[Totals]:
    results, found = ResultsFile(path), []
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
        found.append(Totals(combination, sums, first_loss))
    return found


def totals_text(totals: list[Totals], width: int) -> str:
    """One table if it fits, and else one for each rule set."""
    lines = [each.in_words() for each in totals]
    if width_of(whole := aligned(_columns(lines))) <= width:
        return whole
    tables = {
        game: _columns([each for each in lines if each["game"] == game]) for game in _columns(lines)["game"]
    }
    return "\n\n".join(f"{table.pop('game')[0]}\n{fitted(table, width)}" for table in tables.values())


def _columns(lines: list[dict[str, str]]) -> dict[str, list[str]]:
    columns = {heading: [each.get(heading, "") for each in lines] for line in lines for heading in line}
    idle = [heading for heading in ("unknown", "looped") if set(columns[heading]) == {"0"}]
    return {heading: cells for heading, cells in columns.items() if heading not in idle}
