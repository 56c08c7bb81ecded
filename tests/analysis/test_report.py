import html
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest
from conftest import CommandLine

from solistats import analysis
from solistats.engine import InputError, simulate
from solistats.engine.results import parquet
from solistats.engine.rules.variants import choose_rules


def part(page, pattern):
    return html.unescape(re.search(pattern, page, re.DOTALL)[1])


@pytest.fixture
def without_plots(monkeypatch):
    monkeypatch.setattr("solistats.analysis.reports.reporting._plots", lambda *_: defaultdict(dict))


def test_the_findings_are_the_data_s(stored, without_plots):
    found, summary = part(analysis.report(stored), 'id="findings">(.*?)</ul>'), analysis.summarize(stored)
    assert all(f"{rate:.2%}" in found for rate in summary.win_rate)
    assert "2 of these rule sets. Each figure agrees" in found and "at least" in found
    assert f"left {summary.unknown.sum()} games unknown" in found


@pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")
def test_its_commands_reproduce_it(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    rules = {
        "name": "it's $(mine)",
        "build": "any-suit",
        "cells": 1,
        "points": {"floor": "none", "start": -5},
    }
    simulate(
        deals=20, variant=[rules, "vegas"], draw=[1, 2], player="greedy(seed=2)", out="results/a b.parquet"
    )
    for deals in (5, 20):
        simulate(deals=deals, seed=3, numbering="ms-freecell", node_limit=9000, out="results/longer.parquet")
    cli("report --out page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    (elsewhere := Path("elsewhere")).mkdir()
    # The shell parses the commands and writes the rule files. Its `solistats` only records their arguments.
    recorder = "solistats() { printf '%s\\0' \"$@\"; echo; }\n"
    said = subprocess.check_output(
        ["sh", "-ec", recorder + part(page, "<pre>(.*)</pre>")], cwd=elsewhere, text=True
    )
    for command in said.splitlines():
        CommandLine(elsewhere.resolve())("", *command.split("\0")[:-1])
    assert (elsewhere / "page.html").read_text(encoding="utf-8") == page


def test_it_says_what_its_commands_cannot_make(rows, tmp_path):
    rows[:1][["variant", "draw", "passes", "worry_back", "player", "outcome", "score"]].to_parquet(
        tmp_path / "a.parquet"
    )
    assert "another program saved" in analysis.report(tmp_path / "a.parquet")


def test_no_leader_is_named_from_a_few_common_deals(rows, tmp_path, without_plots):
    fair = rows.query("draw == 3 and player == 'heuristic'")
    pd.concat([fair, fair[~fair.won][:1].assign(player="lucky", outcome="won")]).to_parquet(
        tmp_path / "a.parquet"
    )
    found = part(analysis.report(tmp_path / "a.parquet"), 'id="findings">(.*?)</ul>')
    assert "lucky" not in found and "leads by more than chance" in found


def test_panels_of_too_few_deals_are_left_out(rows, tmp_path):
    rows.query("draw == 3 and player == 'heuristic'")[:20].to_parquet(tmp_path / "a.parquet")
    assert analysis.report(tmp_path / "a.parquet").count("<img") == 1


def played(wins, settings=None, player="a"):
    outcomes = ["won"] * wins + ["lost"] * (100 - wins)
    rules = choose_rules("freecell", None, None, None, settings)
    return pd.DataFrame(rules.as_columns | {"player": player, "seed": range(100), "outcome": outcomes})


def report_of(rows, folder):
    rows.to_parquet(folder / "rows.parquet")
    page = analysis.report(folder / "rows.parquet")
    return page, re.findall("<li>(.*)</li>", part(page, 'id="findings">(.*?)</ul>'))


def test_a_sweep_s_findings_open_with_what_each_rule_is_worth(tmp_path, without_plots):
    wins = {(1, "king"): 10, (1, "any"): 20, (2, "king"): 65, (2, "any"): 70}
    rows = [played(count, {"cells": cells, "gap": gap}) for (cells, gap), count in wins.items()]
    solved = [each.assign(player="exhaustive", outcome="won") for each in rows]
    page, (cells, gap, *found) = report_of(pd.concat(rows + solved), tmp_path)
    assert cells.startswith("Changing cells from 1 to 2 raises the win rate by 52.5 percentage points")
    assert "from king to any raises the win rate by 7.5 " in gap and "+5.0% to +10.0% as the other" in gap
    assert re.search("<h2.*", page)[0] == '<h2 id="effects">What each rule is worth</h2>'
    assert found[0].startswith("The best of the 4 rule sets is freecell(cells=2). The player a wins 70.00%")
    assert "5.0 percentage points more than in the next best, freecell(gap=king, cells=2)" in found[0]
    assert "60.0 percentage points more than in the worst, freecell(gap=king, cells=1)" in found[0]
    assert "overlaps that of 1 rule set " in found[1]
    _, found = report_of(pd.concat(solved), tmp_path)
    assert "do not show whether" in found[0] and "equally often in all 4 rule sets" in found[1]


def test_a_large_sweep_has_tables_of_its_best_and_worst_rules_only(tmp_path, without_plots):
    page, found = report_of(pd.concat(played(n, {"points.home": n}) for n in range(11, 71)), tmp_path)
    assert "of the 60 rule sets is freecell(points.home=70)" in found[1]
    assert "Smaller changes are left out (11)" in page
    assert set(re.findall(r"<caption>.*=(\d+)", page)) == {"11", "12", "13", "68", "69", "70"}
    ranked = re.findall(r"home=(\d+)", part(page, 'class="long">(.*?)</details>'))
    assert ranked == list(map(str, range(70, 10, -1)))


def test_a_log_s_findings_open_with_the_games_thrown_away(tmp_path, without_plots):
    early, gap = "sent a card home too early", "put the wrong card in a gap"
    log = played(90, player="people").assign(
        lost_at=[None] * 90 + [0, 0, 0, 4, 9, 9, None, None, None, None],
        winnable=[True] * 90 + [False] * 6 + [True] * 4,
        mistake=[None] * 93 + [gap, early, early] + ["gave up a game that could be won"] * 4,
        legal=True,
    )
    log = pd.concat([log, log[:1].assign(outcome=None, legal=False)])
    page, found = report_of(log, tmp_path)
    assert "threw away 3 of 100 games" in found[0] and "3 never winnable, 4 given up" in found[0]
    assert found[1] == f"The most common mistakes were “{early}” (2 games), “{gap}” (1 game)."
    assert found[2].startswith("People win 90.00%") and "the code of" not in page
    assert re.search(r"bad +1 of 101 +0.99%$", analysis.table_text(analysis.review(log)))


def test_a_file_s_footer_is_read_once_however_many_groups_it_has(stored, tmp_path, monkeypatch):
    """The footer describes every group, so reading it for each would take quadratic time."""
    opened, reader = [], parquet.checked_parquet
    monkeypatch.setattr(parquet, "checked_parquet", lambda stream: opened.append(stream) or reader(stream))
    assert len(analysis.summarize(stored)) == 4 and len(opened) == 1
    (copy := tmp_path / "copy.parquet").write_bytes(stored.read_bytes())
    results = parquet.ResultsFile(copy)
    copy.write_bytes(stored.read_bytes()[1:])
    with pytest.raises(InputError, match="changed while it was being read"):
        next(results.read(0))
