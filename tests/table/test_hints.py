"""Hints for a person."""

import random
import re

import pytest

from solistats.engine import Game, InputError, Table, hint
from solistats.engine.positions.game import game_at


def test_safe_moves_come_first_and_a_look_through_the_stock_is_one_hint():
    table = Table(Game(3, draw=1))
    assert hint(table.game) == hint(table.game.view()) == ["AD-F"]
    for moves in (["AD-F"], ["AH-F"], ["draw"] * 24):
        step = table.hint()
        assert step.moves == moves
        words = table.follow(step)
    assert words == "Look through the stock" and step.words.startswith(f"{words}: ") and table.played == 3
    with pytest.raises(InputError, match="as they lie now"):
        table.follow(step)


@pytest.mark.parametrize(("draw", "is_safe"), [(1, True), (3, False)])
def test_an_ace_on_the_waste_is_safe_only_where_it_regroups_no_draws(draw, is_safe):
    games = (Game(seed, draw=draw).after("draw") for seed in range(200))
    game = next(
        game
        for game in games
        if [str(move) for move in game.legal_moves if str(move).endswith("F")] == [f"{game.waste[-1]}-F"]
    )
    assert ("safe" in Table(game).hint().words) == is_safe


@pytest.mark.parametrize(
    ("deal", "rules"), [("ms-freecell:617", {"variant": "freecell"}), (3, {"draw": 1})], ids=["617", "3"]
)
def test_following_hints_wins(deal, rules):
    table = Table(Game(deal, **rules))
    while step := table.hint():
        assert table.played < 300 and not re.search(r"\w-\w|\?\?", step.words)
        words = table.follow(step)
    assert table.game.won and words.endswith(", and the game finished itself")


def test_a_hint_is_the_same_whatever_the_hidden_cards():
    table, rng = Table(Game(5, passes=3)), random.Random(0)
    for _ in range(12):
        twin = game_at(table.game._moment.as_seen().guessed(rng))
        assert Table(twin).hint(20_000) == Table(table.game).hint(20_000)
        table.follow(table.hint(20_000))
