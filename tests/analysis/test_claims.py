"""Tables, plots and findings say no more than the rows show."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from examples import KLONDIKE

from solistats import analysis, engine
from solistats.analysis import plots
from solistats.analysis.exports import deal_sets
from solistats.analysis.reports.findings import findings
from solistats.analysis.statistics.published import with_published
from solistats.engine.results.figures.totals import totals_of, totals_text


def played(player, wins, unknown=0, **columns):
    outcome = ["won"] * wins + ["unknown"] * unknown + ["lost"] * (100 - wins - unknown)
    games = {"player": player, "seed": range(100), "outcome": outcome, "score": wins}
    return pd.DataFrame(KLONDIKE.as_columns | games | columns)


UNSETTLED = pd.concat([played("exhaustive", 3, 97), played("heuristic", 40)])


@pytest.mark.parametrize(
    "table",
    [analysis.summarize, analysis.rank, analysis.compare, lambda rows: analysis.summarize(rows, wide=True)],
)
@pytest.mark.parametrize("style", ["table", "markdown"])
def test_every_table_of_rates_has_the_unknown_share(table, style):
    assert "(97.00%" in analysis.table_text(table(UNSETTLED), style)


def test_the_wide_table_has_a_key_for_the_unknown_share():
    assert analysis.summarize(UNSETTLED, wide=True).exhaustive_unknown.tolist() == [0.97]


def test_the_run_summary_has_the_unknown_share_and_marks_the_solvers_score(stored, rows):
    unknown = rows.query("draw == 3").outcome.eq("unknown").sum()
    said = totals_text(totals_of(stored), 80)
    assert f"{unknown} ({unknown / 400:.2%})" in said and "first line it found" in said


def test_nobody_beats_the_solver_by_the_deals_that_it_left_unknown():
    assert analysis.rank(UNSETTLED).loc[0, ["player", "beats_next"]].tolist() == ["heuristic", False]


@pytest.mark.parametrize("plot", [plots.win_rates, plots.sweep, plots.convergence])
@pytest.mark.parametrize("more", [[{}], [{}, {"draw": 1}], [{}, {"draw": 1}, {"passes": 3}]])
def test_every_plot_of_rates_shows_the_unknown_share(plot, more):
    rows = pd.concat(played("exhaustive", 3, 97, **each) for each in [*more, {"draw": 2}])
    for axes in plot(rows).axes:
        assert "unknown" in axes.get_legend_handles_labels()[1]
        assert all(0.97 in (round(bar.get_height(), 9), round(bar.get_width(), 9)) for bar in axes.patches)


def test_findings_give_the_unknown_share():
    rows = pd.concat([played("exhaustive", 60, 10), played("exhaustive", 3, 97, draw=1)])
    summary, effects = with_published(analysis.summarize(rows)), analysis.summarize(rows, effects=True)
    said = " ".join(findings(summary, pd.DataFrame(), effects, {"exhaustive"}))
    assert "do not show whether changing draw" in said and "raises" not in said
    assert "10.00% unknown" in said and "97.00% unknown" in said


@pytest.mark.parametrize(
    ("rival", "finding"),
    [("exhaustive", "heuristic is the best"), ("montecarlo", "heuristic and montecarlo share the lead")],
)
def test_a_tie_at_the_top_does_not_hide_a_lead(tmp_path, monkeypatch, rival, finding):
    monkeypatch.setattr("solistats.analysis.reports.reporting._plots", lambda *_: {})
    monkeypatch.setattr("jinja2.Template.render", lambda _, findings, **__: " ".join(findings))
    rows = pd.concat([played("heuristic", 100), played(rival, 100), played("greedy", 5)])
    rows.to_parquet(tmp_path / "rows.parquet")
    assert finding in analysis.report(tmp_path)


def test_the_skill_gap_is_between_fair_players(tmp_path):
    fair = [played("greedy", 10, sees_hidden=False), played("heuristic", 40, sees_hidden=False)]
    unfair = [played("exhaustive", 80, sees_hidden=True), played("peek.py:Peek", 5, sees_hidden=True)]
    (rows := pd.concat(fair + unfair)).to_parquet(tmp_path / "rows.parquet")
    for results in (rows, tmp_path):
        wide = analysis.summarize(results, wide=True).iloc[0]
        assert (wide.best, wide.worst, wide.exhaustive) == ("heuristic", "greedy", 0.8)
        assert wide.skill_gap == pytest.approx(0.3)
    assert analysis.summarize(UNSETTLED, wide=True).skill_gap.isna().all()


def test_the_skill_gap_allows_for_the_choice_of_its_two_players():
    two = pd.concat([played("a", 40), played("b", 10)])
    more = pd.concat([two, played("c", 20), played("d", 30)])
    narrow, wide = (analysis.summarize(rows, wide=True).iloc[0] for rows in (two, more))
    widths = [each.skill_gap_high - each.skill_gap_low for each in (narrow, wide)]
    assert widths[1] / widths[0] == pytest.approx(2.638 / 1.960, abs=1e-3)  # z for six pairs


def test_the_effort_plot_counts_deals_that_took_no_states():
    rows = played("exhaustive", 70, nodes=np.repeat([0, 50], [28, 72]))
    assert plots.effort(rows).axes[0].lines[0].get_ydata()[0] == pytest.approx(0.72)
    assert plots.effort(rows.assign(nodes=0)).axes[0].texts[0].get_text() == "No deal needed a search"


def test_the_solvers_score_says_what_it_is_beside_others():
    rows = pd.concat([played("exhaustive", 80), played("heuristic", 40)])
    summary = analysis.summarize(rows)
    for table, scores in [(summary, False), (summary, True), (analysis.rank(rows, "score"), False)]:
        text = analysis.table_text(table, scores=scores)
        assert re.findall(r"\* (\d+)", text) == ["80"] and "first line it found" in text
    assert "first line it found" in analysis.table_text(analysis.compare(rows))
    assert "exhaustive (first line found)" in plots.scores(rows).axes[0].get_legend_handles_labels()[1]
    best = rows.replace({"player": {"exhaustive": "exhaustive(optimize='score')"}})
    assert "first line" not in analysis.table_text(analysis.summarize(best))


@pytest.mark.parametrize("lines", [False, True])
def test_a_winnable_deal_has_its_winners_line_if_the_solver_finds_none(tmp_path, monkeypatch, lines):
    path = engine.simulate(deals=4, draw=1, lines=lines, workers=1, out=tmp_path / "run.parquet")
    monkeypatch.setattr(deal_sets, "DealTests", partial(deal_sets.DealTests, node_limit=1))
    deals = analysis.export(path, winnable=True, lines=True, trials=1, workers=1)
    assert len(deals) and all(engine.check(row.seed, row.line, draw=1).won for row in deals.itertuples())
