"""`amateur`, the grades that it gives, and the skill that a log is nearest to."""

import json
import os
from pathlib import Path

import pandas as pd
import pytest
from examples import dealt

from solistats import analysis, engine
from solistats.engine import Game, InputError
from solistats.engine.judging.grading import grader_for
from solistats.engine.players.registry import find_player
from solistats.engine.rules.variants import find_variant


def wins(variant, player, deals):
    player, games = find_player(player), (dealt(find_variant(variant), seed) for seed in range(deals))
    return sum(game.after(player.play(game).line).won for game in games)


@pytest.mark.parametrize("variant", ["klondike", "freecell", "tripeaks", "easthaven"])
def test_skill_spans_the_range_in_each_family(variant):
    low, middle, high = (wins(variant, f"amateur(skill={skill})", 40) for skill in (1, 5, 10))
    best = wins(variant, "heuristic", 40)
    assert low < 0.2 * best < middle < high and high > 0.8 * best


def test_amateur_grades_every_game_and_harder_rules_get_a_higher_skill():
    assert all(grader_for(rules).startswith("amateur(skill=") for rules in engine.list_variants())
    assert [grader_for(Game(0, draw=draw).rules) for draw in (1, 3)] == [
        "amateur(skill=4)",
        "amateur(skill=6)",
    ]
    skills = [grader_for(Game(0, variant="freecell", set={"cells": cells}).rules) for cells in (6, 2)]
    assert skills[0] < skills[1] and all(each.startswith("amateur(skill=") for each in skills)


def test_solve_export_and_find_seed_agree_on_a_grade(tmp_path, cli):
    path = engine.simulate(
        variant="tripeaks", player="exhaustive", deals=6, workers=1, out=tmp_path / "run.parquet"
    )
    for graded_by in (None, "greedy"):
        exported = analysis.export(path, winnable=True, graded_by=graded_by)
        solved = [
            engine.solve(seed, variant="tripeaks", grade=True, graded_by=graded_by)
            for seed in exported["seed"]
        ]
        for column in ("grade", "fair_win_rate", "graded_by"):
            assert exported[column].tolist() == [getattr(each, column) for each in solved]
        for grade, first in exported.groupby("grade", observed=True)["seed"].min().items():
            assert analysis.find_seed(grade, variant="tripeaks", graded_by=graded_by) == first
    assert set(exported["graded_by"]) == {"greedy"}
    assert json.loads(cli("solve ms-freecell:1941 --grade --format json").stdout)["grade"] != "easy"
    assert "grade" not in engine.solve(2, grade=True).as_dict()  # it cannot be won


@pytest.mark.parametrize(
    "player", ["heuristic", "exhaustive", "amateur(skill=11)", "amateur(seed='a')", "nobody", 3]
)
def test_a_grader_must_be_a_player_with_a_seed(player):
    with pytest.raises(InputError, match=r"seed|skill|player"):
        engine.solve(3, graded_by=player)


def test_a_log_is_told_its_nearest_skill(tmp_path):
    played = [
        engine.replay(seed, variant="golf", set={"wrap": True}, player="amateur(skill=6)")
        for seed in range(80)
    ]
    log = pd.DataFrame({"deal": range(80), "moves": [", ".join(each.line) for each in played]})
    log.to_csv(tmp_path / "log.csv", index=False)
    checked = engine.check_log(
        tmp_path / "log.csv", variant="golf", set={"wrap": True}, workers=1, out=tmp_path / "out.parquet"
    )
    review = analysis.review(checked)
    found = review.query("topic == 'skill'")
    assert found["value"].tolist() == ["people", "amateur(skill=6)"]
    assert found["games"].tolist() == [sum(each.won for each in played)] * 2
    assert "nearest: amateur(skill=6)" in analysis.table_text(review)


@pytest.mark.skipif("SOLISTATS_REFERENCE" not in os.environ, reason="needs the reference files")
def test_deals_that_people_call_difficult_are_won_less():
    listed = Path(os.environ["SOLISTATS_REFERENCE"], "freecell-difficult.txt").read_text().split()
    difficult, ordinary = (
        pd.Series([engine.solve(deal, grade=True).fair_win_rate for deal in deals], dtype=float)
        for deals in (listed[:20], [f"ms-freecell:{number}" for number in range(1, 21)])
    )
    assert difficult.mean() < ordinary.mean() / 2
