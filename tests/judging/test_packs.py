"""`pack`: the first deals that meet an order, however the work is shared out or stopped."""

import json
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from solistats import analysis, engine
from solistats.engine import Game, InputError
from solistats.engine.judging.orders import filling, order
from solistats.engine.judging.orders.conditions import Condition, Tally
from solistats.engine.judging.orders.deal_tests import FAILED, Candidate, DealTests

QUICK = {"effort": 20_000, "node_limit": 20_000, "workers": 1, "progress": False}
CYCLE = ["easy", "easy", "hard"]
DAILY = {"deals": 5, "grade": CYCLE, "where": ["par_moves=..125", "opening_moves=2.."], "start": "2027-12-30"}


@pytest.fixture(scope="module")
def daily():
    return analysis.pack(**DAILY, **QUICK)


def test_a_pack_is_the_first_deals_that_meet_the_order(daily):
    assert daily.grade.tolist() == [*CYCLE, "easy", "easy"]
    assert daily.date.tolist() == ["2027-12-30", "2027-12-31", "2028-01-01", "2028-01-02", "2028-01-03"]
    every = analysis.deal_features(analysis.pack(deals=daily.seed.max() + 1, **QUICK))
    suited = every.query("par_moves <= 125 and opening_moves >= 2")
    assert len(suited) < len(every.query("opening_moves >= 2")) < len(every)
    for grade, own in daily.groupby("grade"):
        first = suited[suited.grade == grade].head(len(own))
        assert own.drop(columns="date").to_dict("records") == first[own.columns[:-1]].to_dict("records")
    seeds = islice(analysis.graded_seeds(node_limit=20_000), 6)
    assert list(seeds) == list(zip(every.seed, every.grade, strict=True))[:6]


def test_each_line_wins_and_reaches_its_par(daily):
    for deal in daily.itertuples():
        shortest, richest = (
            Game(deal).after(*line.split()) for line in (deal.par_moves_line, deal.par_score_line)
        )
        assert shortest.won and len(shortest.line) == deal.par_moves
        assert richest.won and shortest.score <= richest.score == deal.par_score


def test_a_stopped_order_resumes_on_other_workers_and_no_other_order_does(daily, tmp_path, monkeypatch):
    examine, examined, out = filling.map_in_order, [], tmp_path / "daily.jsonl"

    def stopping(*arguments):
        for candidate, answer in examine(*arguments):
            if candidate.place == daily.seed.max() and candidate.place not in examined:
                examined[:] = [candidate.place]
                raise KeyboardInterrupt
            examined.append(candidate.place)
            yield candidate, answer

    monkeypatch.setattr(filling, "map_in_order", stopping)
    with pytest.raises(KeyboardInterrupt):
        analysis.pack(**DAILY, **QUICK, out=out)
    for change in ({"grade": "easy"}, {"where": []}, {"effort": 9}, {"seed": 1}, {"draw": 1}, {"deals": 6}):
        with pytest.raises(InputError, match="the unfinished run"):
            analysis.pack(**DAILY | QUICK | change, out=out)
    pd.testing.assert_frame_equal(analysis.pack(**DAILY | QUICK | {"workers": 2}, out=out), daily)
    assert min(examined) > daily.seed.nlargest(2).iloc[1]
    assert [each.name for each in tmp_path.iterdir()] == [out.name]


def test_an_answer_for_a_grade_that_has_since_filled_counts_as_the_wrong_grade():
    tests = DealTests(Game(0).rules, None, conditions=(Condition("par_moves", 0, 9),))
    wanted = order.Order(tests, 2, ["easy", "hard"])
    answers = [
        {"grade": "easy"},
        {"grade": "easy"},
        {"grade": "easy", FAILED: "par_moves=0..9"},
        {"grade": "hard"},
    ]
    chosen = wanted.choose((Candidate(place, ""), answer) for place, answer in enumerate(answers))
    assert [deal.place for deal, _ in chosen] == [0, 3] and "par_moves" not in wanted.obstacles()


def test_a_test_that_has_let_a_deal_through_is_waited_for_longer():
    tally = Tally("rare", 100)
    tally.count(0, 99)
    tally.count(1)
    tally.count(0, 1000)
    assert not tally.is_hopeless
    tally.count(0, 90)
    assert tally.is_hopeless and str(tally) == "rare let 1 of 1,190 through"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "opening_moves=9.."}, "opening_moves=9.. let 0 of 1,000,000"),
        ({"where": "par_score=9999.."}, "par_score=9999.. let 0 of 3"),
        ({"where": "fair_win_rate=1.5.."}, "fair_win_rate=1.5.. let 0 of 3"),
        ({"node_limit": 1}, "being solved within --node-limit let 0 of 3"),
        ({"variant": "golf", "set": {"columns": [17, 17, 17]}}, "being winnable let 0 of 3"),
    ],
)
def test_an_impossible_order_names_its_cause(options, cause, monkeypatch, tmp_path):
    monkeypatch.setattr(order, "_PATIENCE", dict.fromkeys(order._PATIENCE, 3))
    with pytest.raises(analysis.UnfilledOrder, match=f"found 0 of 2 deals: {cause} through"):
        analysis.pack(deals=2, **QUICK | options, out=tmp_path / "pack.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_own_deals_keep_their_columns_and_a_short_pack_keeps_its_dates(daily, cli, format):
    seeds = [analysis.find_seed("easy", seed=2**62 + 1), *daily.seed[[0, 0, 1]]]
    own = {"seed": seeds, "id": ["007", "=1+1", "again", "left out"], "grade": list("abcd")}
    pq.write_table(pa.table(own), cli.folder / "own.parquet")
    daily[1:].to_json(cli.folder / "earlier.jsonl", orient="records", lines=True)
    out = f"results/pack.{format}"
    words = (
        "pack --from own.parquet --except earlier.jsonl --grade expert --grade easy --deals 6 --effort 100"
    )
    done = cli(f"{words} --start 2027-01-01 --workers 1 --out {out}", status=1)
    assert "found 2 of 6 deals" in done.stderr and "own.parquet has no more" in done.stderr
    read = {
        "csv": lambda path: pd.read_csv(path, dtype={"id": str}).replace("'=1+1", "=1+1"),
        "jsonl": lambda path: pd.DataFrame(map(json.loads, path.read_text().splitlines())),
        "parquet": pd.read_parquet,
    }
    assert read[format](cli.folder / out)[["seed", "id", "listed_grade", "date"]].to_numpy().tolist() == [
        [seeds[0], "007", "a", "2027-01-02"],
        [seeds[1], "=1+1", "b", "2027-01-04"],
    ]
    assert "exists" in cli.refusal(f"pack --deals 1 --out {out}")
    assert "this order reads" in cli.refusal(f"pack --deals 1 --except {out} --overwrite --out {out}")
    assert "there are no results" in cli.refusal("summarize")


def test_rules_whose_score_cannot_be_optimised_get_a_pack():
    (deal,) = analysis.pack(deals=1, set={"points.move": -1}, **QUICK).itertuples()
    assert deal.par_score_line == deal.par_moves_line
    assert engine.check(deal, deal.par_score_line).score == deal.par_score


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "luck=1.."}, "choose from ace_depth, .*par_score"),
        ({"where": "opening_moves=1..", "variant": "golf"}, "choose from stacked_ranks"),
        *[
            ({"where": f"par_moves{ends}"}, "needs a range")
            for ends in ("", "=5", "=1...5", "=..2*50", "=nan..")
        ],
        ({"where": "par_moves=9..1"}, "wrong way round"),
        ({"grade": "simple"}, "choose from easy"),
        ({"start": "2027-02-30"}, "must be a date"),
        ({"start": "9999-12-31"}, "year 9999"),
        ({"set": {"cells": [1, 2]}}, "one rule set"),
        ({"node_limit": 0}, "--node-limit"),
        ({"out": "pack.txt"}, "cannot tell the format"),
    ],
)
def test_a_bad_order_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        analysis.pack(deals=2, **options)
