"""Logs, in which many games share a deal."""

import numpy as np
import pandas as pd
import pytest
from examples import KLONDIKE

from solistats import analysis
from solistats.analysis.statistics.sampling import (
    Sample,
    discordant,
    mcnemar,
    mean_with_interval,
    paired_difference_interval,
    rate_interval,
)
from solistats.engine.results.figures.intervals import wilson


def played(player, seeds, won):
    games = {"player": player, "seed": seeds, "outcome": np.where(won, "won", "lost")}
    return pd.DataFrame(KLONDIKE.as_columns | games | {"score": 100 * np.asarray(won, int)})


LOG = played("people", np.tile(range(20), 5), [0] * 20 + [1] * 80)  # each deal's first game is lost
PROGRAM = played("heuristic", range(20), [1, 0] * 10)


def test_every_game_of_a_log_counts(tmp_path):
    (both := pd.concat([LOG, PROGRAM])).to_parquet(tmp_path / "both.parquet")
    for results in (both, tmp_path):
        league = analysis.rank(results)[["player", "deals", "wins", "win_rate", "distinct_deals"]]
        assert league.to_numpy().tolist() == [["people", 100, 80, 0.8, 20], ["heuristic", 100, 50, 0.5, 20]]
        assert analysis.summarize(results, wide=True).skill_gap[0] == pytest.approx(0.3)
    pair = analysis.compare(LOG, PROGRAM)
    cells = ["both_won", "only_first", "only_second", "neither_won", "difference", "score_difference"]
    assert pair.loc[0, cells].tolist() == pytest.approx([40, 40, 10, 10, 0.3, 30])
    assert "100 games on 20 deals in common" in analysis.table_text(pair)


def test_the_order_of_a_log_does_not_matter():
    forward, backward = (analysis.rank(pd.concat([log, PROGRAM])) for log in (LOG, LOG[::-1]))
    pd.testing.assert_frame_equal(forward, backward)


def test_replaying_an_easy_deal_does_not_beat_a_program_that_wins_it_too():
    log = played("people", [0] * 50 + [1, 2], [1] * 50 + [0, 0])
    pair = analysis.compare(log, played("heuristic", range(3), [1, 0, 0])).iloc[0]
    assert (pair.first_win_rate, pair.difference, pair.p_value) == (50 / 52, 0, 1)


def test_the_same_games_over_again_are_no_more_evidence():
    once = played("people", range(20), [1] * 15 + [0] * 5)
    again, ends = pd.concat([once] * 30), ["ci_low", "ci_high"]
    scores = ["mean_score_low", "mean_score_high"]
    for statistic, columns in [
        (analysis.summarize, ends + scores),
        (analysis.rank, ends + scores),
        (lambda log: analysis.compare(log, PROGRAM), [*ends, "p_value", "score_difference_low"]),
        (lambda log: analysis.review(log.assign(winnable=True, lost_at=log.seed % 2, mistake=None)), ends),
    ]:
        pd.testing.assert_frame_equal(statistic(again)[columns], statistic(once)[columns])


def test_a_deal_listed_many_times_is_one_deal_to_the_interval(cli):
    (cli.folder / "deals.txt").write_text("3\n" * 30)
    said = cli("simulate --from deals.txt --player exhaustive --workers 1 --out run.parquet").stdout
    summary = analysis.summarize(cli.folder / "run.parquet").iloc[0]
    assert (summary.deals, summary.ci_low) == (30, pytest.approx(wilson(1, 1)[0]))
    assert "20.65% to 100.00%" in said


@pytest.mark.parametrize(("deals", "is_uneven"), [(10, False), (40, False), (100, True)])
@pytest.mark.parametrize("spread", [0.3, 3])
def test_coverage(deals, is_uneven, spread):
    """People and a program both win half of all deals, each of which has its own chance."""
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        sizes = np.ceil(rng.lognormal(1, 1.3, deals)).astype(int) if is_uneven else np.full(deals, 20)
        chances, owners = rng.beta(spread, spread, deals), np.repeat(range(deals), sizes)
        people = Sample.of(rng.random(len(owners)) < chances[owners], owners)
        lead = people - Sample.of((rng.random(deals) < chances)[owners], owners)
        rate, mean = rate_interval(people), mean_with_interval(people)[1:]
        low, high = paired_difference_interval(*discordant(lead), lead.size)
        is_not_shown = mcnemar(*discordant(lead)) >= 0.05
        covered.append([rate[0] < 0.5 < rate[1], mean[0] < 0.5 < mean[1], low < 0 < high, is_not_shown])
    assert np.mean(covered, axis=0).min() > 0.91 and np.mean(covered, axis=0)[0] < 0.99
