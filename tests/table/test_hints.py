"""Hints for a person."""

import json
import random
import re
from itertools import product

import pytest

from solistats.engine import Game, InputError, Table, deal, hint, solve
from solistats.engine.judging.advice import without_detours
from solistats.engine.notation.move_text import move_text, parse_move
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


@pytest.mark.parametrize(
    ("line", "direct"),
    [
        ("{a}-C {a}-{to}", "{a}-{to}"),
        ("{a}-C {b}-C {a}-{to}", "{a}-{to} {b}-C"),
        ("{a}-{to} {a}-C {a}-{to} {a}-C", "{a}-C"),
        ("{a}-C {b}-C", "{a}-C {b}-C"),
    ],
)
def test_a_card_moves_once_where_once_will_do(line, direct):
    game = Game(3, variant="freecell")
    a, to = next(str(move).split("-") for move in game.legal_moves if str(move)[-1].isdigit())
    b = next(str(pile[-1]) for n, pile in enumerate(game.columns, 1) if str(pile[-1]) != a and n != int(to))
    moves = list(map(parse_move, line.format(a=a, b=b, to=to).split()))
    assert " ".join(map(move_text, without_detours(game._moment, moves))) == direct.format(a=a, b=b, to=to)


def test_a_look_through_the_stock_is_no_detour():
    look = list(map(parse_move, ["draw"] * 8 + ["recycle"]))
    assert without_detours(Game(3)._moment.as_seen(), look) == look


def needless_moves(game, line):
    """The moves without which a line is still legal, and ends in the same position."""
    end = game.after(*line)
    for number, move in enumerate(line):
        try:
            if move not in ("draw", "recycle") and game.after(*line[number + 1 :]) == end:
                yield move
        except InputError:
            pass
        game = game.after(move)


@pytest.mark.parametrize(
    ("variant", "seed"),
    [("freecell", 3), ("whitehead", 2), ("klondike", 3), ("golf", 0), ("pyramid", 0), ("spiderette", 0)],
)
def test_hint_after_hint_never_wanders_or_goes_in_circles(variant, seed):
    game = Game(seed, variant=variant)
    visited = {str(game.view())}
    while line := hint(game, node_limit=2000):
        assert not list(needless_moves(game, line))
        for move in line:
            game = game.after(move)
            assert str(game.view()) not in visited and len(visited) < 500
            visited.add(str(game.view()))
    assert len(visited) > 10 and line.already_won == game.won


def test_a_hint_takes_any_deal_and_names_no_hidden_card():
    game = Game(5, draw=1)
    found = hint(5, draw=1)
    assert found == hint(game) == hint(str(game.view()), draw=1)
    assert "turning over a card" in found.steps[-1].words
    assert [move for step in found.steps for move in step.moves] == found


def test_the_hint_command(cli, tmp_path):
    said = "Move A♦ from column 1 to its foundation: it is safe there."
    (tmp_path / "board.txt").write_text(str(Game(3).view()))
    assert cli("hint 3 --draw 1").stdout == f"AD-F      {said}\n"
    assert json.loads(cli("hint board.txt --format json").stdout) == {
        "line": ["AD-F"],
        "steps": [{"moves": ["AD-F"], "words": said}],
        "already_won": False,
    }
    game = Game(3, draw=1)
    (tmp_path / "won.txt").write_text(deal(game.after(*solve(game).line)))
    assert cli("hint won.txt").stdout == "No hint is needed: the game is won.\n"
    game = Game(1, variant="golf")
    while line := hint(game, node_limit=1000):
        game = game.after(*line)
    (tmp_path / "lost.txt").write_text(deal(game))
    assert cli("hint lost.txt --variant golf").stdout.startswith("No hint: no way")
