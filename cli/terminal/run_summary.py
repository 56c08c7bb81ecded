"""What `simulate` prints when it ends: the rates, what they mean, and where to go next."""

import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from solistats import analysis
from solistats.engine.results.figures.totals import Totals, totals_of, totals_text

_WIDTH = 80
_SAME_DEALS = ("variant", "draw", "passes", "set", "deals", "seed", "numbering", "from_", "column")
_CHOOSING = ("variant", "draw", "passes", "player")
_FAIR = "This is a fair player's rate. For the share of deals that can be won, run:"


def run_summary(out: Path, options: dict[str, Any]) -> str:
    totals = totals_of(out)
    rule_sets = {each.combination.rules for each in totals}
    players = {each.combination.player for each in totals}
    if options["set"] and len(rule_sets) > 1 and len(players) > 1:  # only a sweep pays for importing pandas
        parts = [analysis.table_text(analysis.summarize(out, wide=True))]
    else:
        parts = [totals_text(totals, _WIDTH)]
    if not any(player.sees_hidden for player in players):
        parts.append(f"{_FAIR}\n{_command(['simulate', *_winnability_options(options)])}")
    return "\n\n".join([*parts, f"Results: {out}{_lost_deal(out, totals)}"])


def _winnability_options(options: dict[str, Any]) -> Iterator[str]:
    """The options that have the solver play the same deals under the same rules."""
    for name in _SAME_DEALS:
        values = options[name] if isinstance(options[name], tuple) else [options[name]]
        yield from (_option(name, value) for value in values if value is not None)
    if options["precision"]:
        yield f"--precision {options['precision'] * 100:.10f}".rstrip("0").rstrip(".") + "%"
    if options["worry_back"] is not None:
        yield "--worry-back" if options["worry_back"] else "--no-worry-back"
    yield "--player exhaustive"


def _lost_deal(out: Path, totals: list[Totals]) -> str:
    """A note with the command that replays the first lost deal, using only the options that find its row."""
    loser = next((each for each in totals if each.first_loss), None)
    if loser is None or (row := loser.first_loss) is None:
        return ""
    name, deal = ("deal", row["source"]) if row["seed"] is None else ("seed", row["seed"])
    words = ["replay", shlex.quote(f"./{out}" if str(out).startswith("-") else str(out))]
    rivals, own = [each.combination.columns for each in totals], loser.combination.columns
    for column in _CHOOSING:
        if any(each[column] != own[column] for each in rivals):
            words.append(_option(column, own[column] or "unlimited"))
            rivals = [each for each in rivals if each[column] == own[column]]
    said = textwrap.fill(f"{name.capitalize()} {deal} was lost. To see how:", _WIDTH)
    return f"\n{said}\n{_command([*words, _option(name, deal)])}"


def _option(name: str, value: object) -> str:
    return f"--{name.rstrip('_')} {shlex.quote(str(value))}"


def _command(words: list[str]) -> str:
    """A command, wrapped with backslashes so that it can still be pasted into a shell."""
    lines = ["  solistats"]
    for place, word in enumerate(words, 1):
        if len(f"{lines[-1]} {word}") > _WIDTH - 2 * (place < len(words)):
            lines.append("   ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)
