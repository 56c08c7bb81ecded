"""Hints for a person."""

import random
import re
from itertools import product

import pytest

from solistats.engine import Game, InputError, Table, hint
from solistats.engine.positions.game import game_at


def test_safe_moves_come_first_and_then_a_card_that_can_be_played():
    table = Table(Game(3, draw=1))
    assert hint(table.game) == hint(table.game.view()) == ["AD-F"]
    for moves in (["AD-F"], ["AH-F"]):
        step = table.hint()
        assert step.moves == moves
        table.follow(step)
    assert "turning over a card" in Table(Game(5, draw=1)).hint().words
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


def test_a_look_through_the_stock_is_one_hint_and_hints_say_what_a_recycle_costs():
    looks, costs = set(), []
    for draw, seed in product((1, 3), range(6)):
        table = Table(Game(seed, draw=draw), finishes=False)
        while step := table.hint(1000):
            score = table.game.score
            if table.follow(step) == "Look through the stock" and step.words.startswith("Look through"):
                looks.add((draw, "100 points" in step.words))
            if "recycle" in step.moves and (cost := score - table.game.score):
                assert f"costs {cost} points" in step.words
                costs.append(cost)
            assert table.played < 500
    assert looks == {(1, True), (3, False)} and 100 in costs
