"""The best line, through the public functions: in rows, for a person, for an app, and by a table of one's own."""

import json
import re

import pandas as pd
import pytest

from solistats import analysis
from solistats.engine import Game, InputError, Rules, list_variants, replay, simulate, solve, verify


def test_rows_carry_proofs_and_are_never_worse(tmp_path):
    players = [
        "exhaustive",
        'exhaustive(optimize="moves", effort=50000)',
        'exhaustive(optimize="score", effort=50000)',
    ]
    out = simulate(deals=5, player=players, workers=1, out=tmp_path / "a.parquet")
    plain, short, rich = (analysis.load(out, player=each) for each in players)
    assert (
        set(plain.outcome) == {"won", "unwinnable"}
        and plain.outcome.equals(short.outcome)
        and plain.outcome.equals(rich.outcome)
    )
    assert (short.moves <= plain.moves).all() and short.moves[3] < 110
    assert (rich.score >= plain.score).all() and rich.score[3] > 730
    assert (
        plain.proved_best.isna().all()
        and short.proved_best.notna().equals(plain.won)
        and rich.proved_best.any()
    )
    assert replay(rich.iloc[3]).matches_stored and verify(out, sample=4, workers=1).ok


def test_a_lost_vegas_deal_has_a_proved_best_return():
    best = solve(39, variant="vegas", optimize="score")
    assert (best.outcome, best.proved_best) == ("unwinnable", True) and best.score >= -22


def test_a_person_gets_a_short_line_with_the_draws_folded(cli):
    shown, first = cli("solve 3").stdout, json.loads(cli("solve 3 --format json").stdout)
    assert int(re.search(r"won in (\d+) moves", shown)[1]) < 110 < first["moves"]
    assert "draw x" in shown and not re.search(r"  draw .*\n.*  draw ", shown)


def test_an_apps_own_points(tmp_path):
    (file := tmp_path / "app.toml").write_text(
        '[points]\nstart = 500\nhome = 7\nturn-over = 1\nrecycle = -20\nfloor = "none"'
    )
    game = Game(3, variant=file, draw=1)
    assert game.after("AD-F", "AH-F", *["draw"] * 24, "recycle").score == 500 + 7 + 8 - 20
    assert (
        Rules.from_columns(game.rules.as_columns)
        == Rules(**json.loads(json.dumps(game.rules.as_dict())))
        == game.rules
    )
    vegas = {
        "start": -52,
        "turn_over": 0,
        "waste_to_column": 0,
        "home": 5,
        "worry_back": -5,
        "recycle": 0,
        "floor": None,
    }
    assert list_variants({"points": vegas})[0].described == list_variants("vegas")[0].described


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ({"home": 20}, "gains each time"),
        ({"recycle": 1}, "a recycle gains"),
        ({"luck": 1}, "unknown event"),
        ({"home": 1.5}, "whole number"),
        ({"start": -1}, "below the floor"),
        (3, "a table of events"),
    ],
    ids=str,
)
def test_points_that_make_no_sense(points, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        simulate(
            deals=1,
            variant={"points": points},
            player="exhaustive(optimize='score')",
            out=tmp_path / "a.parquet",
        )


def test_an_empty_pack_is_explained(cli):
    cli("simulate --variant whitehead --deals 3 --player greedy --workers 1")
    assert "--player exhaustive" in cli("export --per-grade 1 --out deals.jsonl").stderr


def test_an_app_gets_deals_of_each_grade_with_pars(cli):
    cli("simulate --deals 14 --seed 3 --player exhaustive --node-limit 20000 --workers 1")
    done = cli("export --winnable --per-grade 1 --trials 3 --workers 1 --out deals.jsonl")
    deals = pd.read_json(cli.folder / "deals.jsonl", lines=True)
    assert deals.grade.is_unique and len(deals) > 1 and "0 very hard" in done.stderr
    for deal in deals.itertuples():
        end = Game(deal).after(*deal.line.split())
        assert end.won and len(end.line) == deal.par_moves and end.score <= deal.par_score <= 745
