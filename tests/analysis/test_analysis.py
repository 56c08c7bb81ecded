import io
import json
from dataclasses import replace

import model
import pandas as pd
import pyarrow.parquet as pq
import pytest
from examples import KLONDIKE, WHITEHEAD, replay_in_model

from solistats import analysis
from solistats.engine import InputError, simulate
from solistats.engine.results.columns import table_of
from solistats.engine.results.parquet import ResultsFile, write_results


def side(rows, player, draw=3):
    return rows[(rows.player == player) & (rows.draw == draw)].reset_index(drop=True)


def test_a_summary_agrees_with_pandas(stored, rows):
    summary = analysis.summarize(stored, by="outcome")
    pd.testing.assert_frame_equal(summary, analysis.summarize(rows, by=["outcome"]))
    groups = rows.groupby(["draw", "player", "outcome"])
    expected = {
        "deals": groups.size(),
        "wins": groups.won.sum(),
        "mean_score": groups.score.mean(),
        "mean_score_high": groups.score.mean() + 1.959964 * groups.score.sem(),
        "score_p10": groups.score.quantile(0.1),
        "score_median": groups.score.median(),
        "mean_moves": groups.moves.mean(),
        "mean_foundation_cards": groups.foundation_cards.mean(),
    }
    for column, values in expected.items():
        assert list(summary[column]) == pytest.approx(list(values), nan_ok=True), column
    assert list(analysis.summarize(pd.read_parquet(stored)).wins) == list(
        rows.groupby(["draw", "player"]).won.sum()
    )
    with pytest.raises(InputError, match="unknown column 'mood'"):
        analysis.summarize(stored, by="mood")


def test_a_deal_in_two_files_counts_once_with_its_better_verdict(stored, tmp_path):
    wider = simulate(
        deals=300, seed=200, player="exhaustive", node_limit=50_000, out=tmp_path / "wider.parquet"
    )
    merged = side(analysis.load([stored, wider, stored.parent]), "exhaustive").set_index("seed").sort_index()
    assert list(merged.index) == list(range(500))
    assert list(merged.outcome[200:]) == list(pd.read_parquet(wider).outcome)


def test_other_rules_and_versions_are_kept_apart(cli, stored):
    results = ResultsFile(stored)
    first = results.provenance.combinations[0]
    others = {
        "version": replace(first, player=replace(first.player, version="other")),
        "rules": replace(first, rules=replace(first.rules, gap="any")),
    }
    played = next(results.read(0)).drop_columns(["won", *first.columns]).to_pydict()
    for name, other in others.items():
        write_results(
            cli.folder / f"{name}.parquet",
            replace(results.provenance, combinations=(other,)),
            [[table_of(other, played)]],
        )
    assert list(analysis.summarize([stored, cli.folder]).deals) == [400] * 6
    heading = cli("summarize .", stored).stdout.splitlines()[0]
    assert "rules" in heading and "player_version" in heading


def test_a_newer_format_is_refused_by_name(cli, stored):
    table = pq.read_table(stored)
    pq.write_table(
        table.replace_schema_metadata({"solistats": '{"format_version": 2}'}), cli.folder / "new.parquet"
    )
    assert "new.parquet is in results format version 2" in cli.refusal("summarize new.parquet")


def test_compare_leaves_unknown_deals_out(cli, stored, rows):
    fair, solver = side(rows, "heuristic"), side(rows, "exhaustive")
    words = "compare --draw 3 --player exhaustive --player heuristic"
    (found,) = json.loads(cli(f"{words} --format json", stored).stdout)
    unknown = solver.outcome == "unknown"
    assert found["first"] == "klondike, draw 3, exhaustive" and found["unknown"] == unknown.sum() > 0
    assert (found["only_second"], found["neither_won"]) == (0, (solver.outcome == "unwinnable").sum())
    assert found["difference"] == pytest.approx(solver.won[~unknown].mean() - fair.won[~unknown].mean())
    assert found["conversion"] == pytest.approx(fair.won[solver.won].mean())
    assert found["only_first_examples"] == list(solver.seed[solver.won & ~fair.won][:5])
    gaps = (solver.score - fair.score)[~unknown]
    assert found["score_difference"] == pytest.approx(gaps.mean())
    assert found["score_difference_high"] == pytest.approx(gaps.mean() + 1.959964 * gaps.sem())
    shuffled = analysis.compare(solver.sample(frac=1, random_state=0), fair[::-1]).iloc[0]
    assert (shuffled.only_first, shuffled.score_difference) == (
        found["only_first"],
        pytest.approx(gaps.mean()),
    )
    assert (
        analysis.compare(solver, fair.assign(rules=fair.rules.str.replace("standard", "vegas")))
        .score_difference.isna()
        .all()
    )
    assert "Winnable deals converted" in cli(words, stored).stdout
    assert "found 4" in cli.refusal("compare", stored)
    assert analysis.compare(side(rows, "exhaustive", 1), fair).conversion.isna().all()
    with pytest.raises(InputError, match="no deals in common"):
        analysis.compare(fair[:10], solver[10:])


@pytest.mark.parametrize("rules", [KLONDIKE, WHITEHEAD], ids=str)
def test_features_agree_with_the_model(rules, tmp_path):
    featured = analysis.deal_features(
        analysis.load(
            simulate(deals=60, variant=rules.variant, player="random", workers=1, out=tmp_path / "a.parquet")
        )
    )
    for row in featured.itertuples():
        table = model.deal(rules, model.seeded_deck(int(row.seed)))
        above = {card: column[depth + 1 :] for column in table.columns for depth, card in enumerate(column)}
        assert row.ace_depth == sum(len(cards) for card, cards in above.items() if card[0] == "A")
        assert row.buried_low_cards == sum(
            any(
                upper[1] == card[1] and model.RANKS.index(upper[0]) > model.RANKS.index(card[0])
                for upper in cards
            )
            for card, cards in above.items()
        )
        assert row.opening_moves == len(
            {move[:2] for move in model.legal_moves(rules, table) if above.get(move[:2]) == ()}
        )
        assert row.kings_at_base == sum(column[0][0] == "K" for column in table.columns)
    assert set(analysis.win_rate_by_feature(featured).groupby("feature").deals.sum()) == {60}


def test_published_figures_go_with_the_solver_alone(rows):
    published = analysis.with_published(analysis.summarize(rows)).dropna(subset="published")
    assert list(published.player) == ["exhaustive"] * 2 and list(published.published) == pytest.approx(
        [0.9048, 0.81945]
    )


def test_plot_and_hardness_commands(cli, stored):
    cli("plot scores --out scores.svg", stored)
    cli("plot win-rates --out rates.pdf", stored)
    assert (cli.folder / "rates.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (cli.folder / "scores.svg").read_text(encoding="utf-8")
    assert "--overwrite" in cli.refusal("plot scores --out scores.svg", stored)
    assert "exhaustive" in cli.refusal("plot effort --player heuristic", stored)
    assert "no rows match" in cli.refusal("hardness --draw 7", stored)
    assert "ace_depth" in cli("hardness --draw 3", stored).stdout
    assert {path.name for path in cli.folder.iterdir()} == {"scores.svg", "rates.pdf"}


def test_export_in_each_format(cli, stored, rows):
    words = "export --draw 3 --player exhaustive --outcome unwinnable --column seed --column deck"
    solver = side(rows, "exhaustive")
    expected = solver[solver.outcome == "unwinnable"][["seed", "deck"]].to_dict("records")
    cli(f"{words} --out chosen.parquet", stored)
    assert pd.read_parquet(cli.folder / "chosen.parquet").to_dict("records") == expected
    assert not cli("summarize . --player heuristic()", stored).stderr
    assert pd.read_csv(io.StringIO(cli(words, stored).stdout)).to_dict("records") == expected
    assert list(map(json.loads, cli(f"{words} --format jsonl", stored).stdout.splitlines())) == expected


def test_winnable_deals_get_lines_and_grades_that_predict_other_players(cli, stored, rows):
    cli("export --draw 3 --winnable --trials 10 --out deals.jsonl", stored)
    deals = pd.read_json(cli.folder / "deals.jsonl", lines=True)
    assert set(deals.seed) == set(rows[rows.won & (rows.draw == 3)].seed)
    lined = analysis.export(rows[rows.draw == 3], winnable=True, lines=True, limit=3, trials=1, workers=1)
    for deal in lined.itertuples():
        table = model.deal(KLONDIKE, model.seeded_deck(int(deal.seed)))
        assert (
            model.is_won(replay_in_model(KLONDIKE, table, deal.line.split())) and len(deal.line.split()) < 125
        )
    greedy = analysis.load(simulate(deals=400, player="greedy", out=cli.folder / "greedy.parquet"))
    rates = greedy.merge(deals[["seed", "grade"]]).groupby("grade").won.mean()
    assert rates["easy"] > rates["hard"] > rates["expert"]


def test_deals_not_proved_winnable_get_no_grade(rows):
    graded = analysis.grade(side(rows, "exhaustive"), trials=side(rows, "heuristic"))
    assert list(graded.grade.notna()) == list(graded.won)
