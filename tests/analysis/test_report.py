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
from solistats.engine import simulate


def part(page, pattern):
    return html.unescape(re.search(pattern, page, re.DOTALL)[1])


@pytest.fixture
def without_plots(monkeypatch):
    monkeypatch.setattr("solistats.analysis.reports.reporting._plots", lambda *_: defaultdict(dict))


def test_the_findings_are_the_data_s(stored, without_plots):
    found, summary = part(analysis.report(stored), 'id="findings">(.*?)</ul>'), analysis.summarize(stored)
    assert all(f"{rate:.2%}" in found for rate in summary.win_rate)
    assert "90.48%, agrees" in found and "at least" in found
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
