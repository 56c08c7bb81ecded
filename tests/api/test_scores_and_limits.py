"""A typed position's score, and lines that would be too long."""

import asyncio
from urllib.parse import parse_qsl

import pytest

from solistats.cli.server.dealer import Dealer
from solistats.engine import Game, InputError, deal, replay, solve


def near_the_end(moves_left, seed=3, **rules):
    won = solve(seed, **rules)
    return won.start.after(*won.line[:-moves_left])


def test_a_board_keeps_its_score():
    game = near_the_end(12)
    assert game.score > 10 * game.cards_home
    assert Game(deal(game)).score == Game(game, passes=99).score == game.score
    assert Game(f"Score: 1,200\n{game}").score == 1200
    assert "score" not in str(game) + deal(3)
    for typed, cause in (("-5", "never falls below 0"), ("lots", "whole number")):
        with pytest.raises(InputError, match=cause):
            Game(f"{game}\nscore: {typed}")


@pytest.mark.parametrize(
    ("variant", "seed", "score"),
    [
        ("klondike", 3, lambda home: 10 * home),
        ("vegas", 2, lambda home: 5 * home - 52),
        ("beleaguered-castle", 1, lambda home: 10 * (home - 4)),
        ("golf", 2, lambda home: 10 * home),
        ("spider-1-suit", 1, lambda home: 500 + 100 * (home // 13)),
    ],
)
def test_without_a_score_the_cards_home_count_as_scored(variant, seed, score):
    game = near_the_end(5, seed, variant=variant, draw=3 if variant != "golf" else None, passes=None)
    assert Game(str(game), variant=variant).score == score(game.cards_home)


def test_a_board_given_to_the_table_keeps_its_score():
    given = Game(deal(near_the_end(12)))
    dealer = Dealer(given.rules, "board.txt", given, None)
    dealt = asyncio.run(dealer.deal(dict(parse_qsl(dealer.first_address))))
    assert Game(dealt.deal).score == given.score > 10 * given.cards_home


def test_the_richest_line_takes_no_card_back_for_nothing():
    game = near_the_end(12)
    best = solve(str(game), optimize="score")
    assert best.won and best.proved_best and len(best.line) < 30
    assert best.score < 10 * 52 + 5 * 12


def test_a_line_too_long_to_hold_is_passed_over():
    board = f"{near_the_end(12)}\nscore: 0"
    best = solve(board, optimize="score", effort=3_000_000)
    assert best.won and best.score >= solve(board).score


@pytest.mark.parametrize("player", ["amateur", "amateur(skill=1)", "random", "greedy"])
@pytest.mark.parametrize(
    "rules",
    [
        {"variant": "pyramid", "passes": 999},
        {"variant": "klondike", "passes": 1_000_000, "draw": 1},
        {"variant": "forty-thieves", "passes": "unlimited"},
    ],
    ids=lambda rules: rules["variant"],
)
def test_no_player_overflows_a_line(player, rules):
    assert max(len(replay(seed, player=player, **rules).line) for seed in range(20)) <= 10_000


def test_advice_rests_on_enough_guesses_at_any_node_limit():
    advice = solve(str(Game(3).view()), node_limit=1, each_move=True)
    assert all(each.chance_high - each.chance_low < 0.35 for each in [advice, *advice.choices])
