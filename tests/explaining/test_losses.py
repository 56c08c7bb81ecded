"""`explain FILE`: the causes of a file's losses."""

import json
import shutil

import pandas as pd
import pytest

from solistats import analysis, engine
from solistats.engine import InputError
from solistats.engine.results.figures.intervals import wilson

LIMIT = 3000
EVIDENCE = ["knot", "rule_changes", "swaps"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two rule sets, and two players that prove the same losses. Seed 39 has a knot."""
    players = ["exhaustive", 'exhaustive(optimize="moves", effort=10)']
    out = tmp_path_factory.mktemp("losses") / "run.parquet"
    return engine.simulate(
        seed=34, deals=10, draw=[3, 1], player=players, node_limit=LIMIT, workers=1, out=out
    )


def counts(shares):
    return {(row.topic, row.value): row.games for row in shares.itertuples()}


def test_each_lost_deal_counts_once_with_its_own_evidence(run, cli):
    shares = analysis.explain_losses(run, node_limit=LIMIT, workers=1, out=cli.folder / "one.jsonl")
    printed = cli(f"explain {run} --node-limit {LIMIT} --workers 2 --out two.jsonl --format json").stdout
    assert printed.strip() == analysis.table_text(shares, "json")
    text = (cli.folder / "one.jsonl").read_text()
    assert text == (cli.folder / "two.jsonl").read_text()

    deals, lost = (
        list(map(json.loads, text.splitlines())),
        analysis.load(run).query("outcome == 'unwinnable'"),
    )
    assert sorted((each["draw"], each["seed"]) for each in deals) == sorted(
        set(zip(lost.draw, lost.seed, strict=True))
    )
    assert len(lost) == 2 * len(deals)
    for each in deals:
        alone = engine.explain(each["seed"], draw=each["draw"], node_limit=LIMIT).as_dict()
        assert [each[name] for name in EVIDENCE] == [alone[name] for name in EVIDENCE]
    for draw in (1, 3):
        own, table = [each for each in deals if each["draw"] == draw], shares[shares["draw"] == draw]
        explained = sum(any(each[name] for name in EVIDENCE) for each in own)
        changes = [change for each in own for change in each["rule_changes"]]
        assert counts(table) == {
            ("knot", ""): sum(bool(each["knot"]) for each in own),
            ("one rule away", "any rule"): sum(bool(each["rule_changes"]) for each in own),
            **{("one rule away", change): changes.count(change) for change in changes},
            ("one swap away", ""): sum(bool(each["swaps"]) for each in own),
            ("any evidence", ""): explained,
            ("no evidence", ""): len(own) - explained,
        }
        for row in table.itertuples():
            assert (row.share, row.ci_low, row.ci_high) == (
                row.games / len(own),
                *wilson(row.games, len(own)),
            )


def test_an_edited_row_is_never_called_lost(run, cli):
    rows = analysis.load(run, draw=3, player="exhaustive")
    won, lost = rows[rows["won"]].iloc[:1], rows[rows["seed"] == 39]
    edited = pd.concat([won.assign(outcome="unwinnable"), lost.assign(seed=won["seed"].iloc[0] + 100)])
    edited.to_csv(cli.folder / "edited.csv", index=False)
    done = cli(f"explain edited.csv --node-limit {LIMIT} --workers 1 --out out.csv")
    assert "1 can be won" in done.stderr and "1 of 1" in done.stdout
    out = pd.read_csv(cli.folder / "out.csv")
    assert list(out["outcome"]) == ["won", "unwinnable"]
    assert list(out["seed"].isna()) == [False, True]  # that seed does not deal the lost deck
    with pytest.raises(InputError, match="no loss is left to explain"):
        analysis.explain_losses(edited.iloc[:1].drop(columns="deck"), workers=1)


def test_the_rows_are_kept_safely_and_not_taken_for_results(run, cli):
    shutil.copy(run, cli.folder / "run.parquet")
    summary = cli("summarize .").stdout
    (cli.folder / "out.parquet").write_text("mine")
    words = f"explain run.parquet --draw 1 --node-limit {LIMIT} --workers 1 --out out.parquet"
    assert "--overwrite" in cli.refusal(words) and (cli.folder / "out.parquet").read_text() == "mine"
    assert cli(words, "--overwrite", "--format", "markdown").stdout.startswith("| topic")
    assert set(pd.read_parquet(cli.folder / "out.parquet")["draw"]) == {1}
    after = cli("summarize .")
    assert (after.stdout, after.stderr) == (summary, "")
    assert sorted(each.name for each in cli.folder.iterdir()) == ["out.parquet", "run.parquet"]


def test_one_row_is_explained_by_its_own_rules(run, cli):
    shutil.copy(run, cli.folder / "no-ending")
    assert cli("explain no-ending --seed 39 --draw 1").stdout == cli("explain 39 --draw 1").stdout
    assert "choose with --variant, --set or --draw" in cli.refusal("explain no-ending --seed 39")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("won.csv", "simulate --player exhaustive"),
        ("won.csv --out losses.txt", "cannot tell the format"),
        ("won.csv --draw 2", "no rows match"),
        ("bad-deck.csv", "the row of seed"),
        ("missing.parquet", "missing.parquet"),
        ("39 --seed 3", "goes with a results file"),
        ("39 --workers 0", "--workers goes with"),
        ("39 --format csv", "--format csv goes with"),
        ("39 --draw 1 --draw 3", "only one --draw"),
    ],
)
def test_bad_input_gets_one_line(run, cli, words, cause):
    won = analysis.load(run).query("won")
    won.to_csv(cli.folder / "won.csv", index=False)
    won.assign(outcome="unwinnable", deck="AS" * 52).to_csv(cli.folder / "bad-deck.csv", index=False)
    assert cause in cli.refusal(f"explain {words}")
