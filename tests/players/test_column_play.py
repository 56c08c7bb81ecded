"""Fair play, hints and advice in Spider and its kin."""

import re

import pytest
from examples import LARGE_VARIANTS, dealt
from short_searches import short_searches  # noqa: F401

from solistats.engine import Game, Table, solve
from solistats.engine.players.planners.columns.planner import ColumnPlanner
from solistats.engine.players.planners.strategy import built_in_strategy
from solistats.engine.players.registry import find_player
from solistats.engine.rules.variants import find_variant

GAMES = [rules.variant for rules in LARGE_VARIANTS if not rules.clears]


def wins(player, rules, deals):
    player, games = find_player(player), (dealt(rules, seed) for seed in range(deals))
    return sum(game.after(player.play(game).line).won for game in games)


@pytest.mark.parametrize(("variant", "deals"), [("spider-2-suits", 15), ("canfield", 40)])
def test_the_players_rank_as_they_should(variant, deals):
    greedy, casual, heuristic = (
        wins(each, find_variant(variant), deals) for each in ("greedy", "casual", "heuristic")
    )
    assert greedy < casual < heuristic


def test_whitehead_is_played_no_worse_at_draw_2_than_at_draw_3():
    at_2, at_3 = (wins("heuristic", find_variant("whitehead").adjusted(draw), 400) for draw in (2, 3))
    assert at_2 > at_3 > 360


@pytest.mark.usefixtures("short_searches")
@pytest.mark.parametrize("variant", GAMES)
def test_following_hints_ends_the_game(variant):
    table = Table(Game(1, variant=variant))
    while step := table.hint(1):
        assert table.played < 1000 and not re.search(r"\w[-/]\w\w?\b|\?\?", step.words)
        table.follow(step)
    assert table.game.won or not table.game.stock or table.game.rules.passes is None


@pytest.mark.usefixtures("short_searches")
@pytest.mark.parametrize("variant", ["spider", "canfield", "forty-thieves"])
def test_a_typed_board_gets_advice(variant):
    game = Game(1, variant=variant).after("draw").after("draw")
    advice = solve(str(game.view()), variant=variant, node_limit=2000).line
    assert advice and game.after(*advice).line == [*game.line, *advice]


def test_enough_cards_are_kept_to_fill_the_gaps_for_a_deal():
    rules = find_variant(
        {
            "name": "wide",
            "goal": "whole-suits",
            "suits": 1,
            "columns": [2] * 13,
            "build": "any-suit",
            "unit": "same-suit",
            "gap": "any",
            "deal": "open",
            "rest": "columns",
            "deal_onto_gaps": False,
        }
    )
    player = find_player("heuristic")
    for game in (dealt(rules, seed) for seed in range(30)):
        assert not game.after(player.play(game).line).board.stock


def test_with_every_card_in_view_heuristic_wins_what_the_solver_does():
    rules = find_variant(
        {
            "name": "double",
            "decks": 2,
            "columns": [11] * 4 + [10] * 6,
            "deal": "open",
            "cells": 8,
            "build": "opposite-colour",
            "unit": "single",
            "gap": "any",
        }
    )
    assert wins("heuristic", rules, 10) == 10


@pytest.mark.usefixtures("short_searches")
def test_more_samples_search_further_where_whole_suits_are_built():
    game, players = (
        dealt(find_variant("spider-1-suit"), 1),
        [find_player(f"montecarlo(samples={n})") for n in (60, 600)],
    )
    for player in players:
        player.play(game)
    assert players[0].states_searched < players[1].states_searched


def test_casual_plays_by_the_general_weights_where_there_are_trained_ones():
    rules = find_variant("canfield")
    general = ColumnPlanner(rules, 0, built_in_strategy(rules, is_general=True))
    assert general.strategy != built_in_strategy(rules)
    game = dealt(rules, 0)
    assert find_player("casual").play(game).line.tolist() == general.play(game).line.tolist()
