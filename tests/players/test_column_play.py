"""Fair play, hints and advice in Spider and its kin."""

import re

import pytest
from examples import LARGE_VARIANTS, dealt
from short_searches import short_searches  # noqa: F401

from solistats.engine import Game, Table, solve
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
