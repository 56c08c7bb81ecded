"""Fair play, hints and advice in the games that clear a tableau."""

import random
import re
from dataclasses import replace

import pytest
from examples import any_rules, dealt

from solistats.engine import Game, Table, hint, solve
from solistats.engine.judging.advice import playouts, recommended_moves
from solistats.engine.players.registry import find_player
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, RECYCLE, target_pile
from solistats.engine.referee.position import CELL
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.variants import find_variant

GAMES = ["pyramid", "tripeaks", "golf", "black-hole"]


def wins(player, variant, deals):
    player, games = find_player(player), (dealt(find_variant(variant), seed) for seed in range(deals))
    return sum(game.after(player.play(game).line).won for game in games)


@pytest.mark.parametrize("variant", GAMES[:3])
def test_the_players_rank_as_they_should(variant):
    assert wins("greedy", variant, 600) < wins("casual", variant, 600) < wins("heuristic", variant, 600)


def test_where_nothing_is_hidden_heuristic_wins_what_can_be_won_and_casual_does_not():
    casual, heuristic, most = (wins(each, "black-hole", 40) for each in ("casual", "heuristic", "exhaustive"))
    assert 0 < casual < heuristic == most


def test_a_cell_is_put_to_use():
    assert wins("casual", "worm-hole", 40) < wins("heuristic", "worm-hole", 40) == 40
    assert wins("heuristic", "golf(cells=1)", 100) > 2 * wins("heuristic", "golf", 100)


def test_the_race_clears_more_cards_than_the_plan_that_looks_best():
    games = [dealt(find_variant("golf"), seed) for seed in range(30)]
    quick, raced = (
        sum(game.after(player.play(game).line).cards_home for game in games)
        for player in map(find_player, ("heuristic", "montecarlo(samples=12)"))
    )
    assert raced > quick


def test_one_lucky_guess_does_not_overturn_a_plan_that_looks_far_better():
    assert wins("montecarlo(samples=1)", "tripeaks", 200) > 0.95 * wins("heuristic", "tripeaks", 200)


@pytest.mark.parametrize("variant", GAMES)
def test_casual_errs_by_its_seed(variant):
    game = dealt(find_variant(variant), 1)
    assert len({find_player(f"casual(seed={seed})").play(game).line.tobytes() for seed in range(8)}) > 1


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["casual", "heuristic", "montecarlo(samples=1)"])
def test_any_mix_is_played_until_no_card_in_view_can_be(name):
    rng, player = random.Random(name), find_player(name)
    for seed in range(40):
        game = dealt(any_rules(rng, lambda rules: rules.clears), seed)
        line = player.play(game).line.tolist()
        end = game.after(line)
        assert end.won or all(move >= DRAW or target_pile(move) == CELL for move in end.legal_moves())
        assert len(line) < 1000 and line[-1:] != [RECYCLE]


@pytest.mark.parametrize("variant", GAMES)
def test_following_hints_wins(variant):
    def is_won(seed):
        table = Table(Game(seed, variant=variant))
        while step := table.hint(20_000):
            assert table.played < 200 and not re.search(r"\w[-+]\w\w?\b|\?\?", step.words)
            assert hint(table.game.view(), node_limit=1)
            table.follow(step)
        return table.game.won

    assert any(map(is_won, range(40)))


def test_a_hint_says_why_to_draw():
    words = set()
    for seed in range(4):
        table = Table(Game(seed, variant="pyramid"))
        while step := table.hint(1000):
            words.add(
                re.sub(r"(once|\d+ times), until \S+(.*Then remove) .*", r"N times, until it\2", step.words)
            )
            table.follow(step)
    assert words >= {
        "Draw: no card can be played.",
        "Draw: the cards that you could play now are better kept for later.",
        "Draw N times, until it is on top of the stock. Then remove",
    }


@pytest.mark.parametrize("variant", GAMES)
def test_advice_is_legal_whatever_lies_under_the_top_card(variant):
    rules, player, advised = find_variant(variant), find_player("heuristic"), 0
    for seed in range(8):
        game = dealt(rules, seed)
        line = player.play(game).line
        game = game.after(line[: len(line) * (seed + 1) // 10])
        board = game.as_seen().board
        pile = "waste" if rules.goal == "pairs" else "cleared"
        cards = getattr(board, pile)
        view = Moment.from_board(rules, replace(board, **{pile: (NO_CARD,) * len(cards[1:]) + cards[-1:]}))
        advice = recommended_moves(view, 20_000)
        advised += game.after(advice).board != game.board
        assert playouts(view, 2000)[0]
    assert advised == 8


@pytest.mark.parametrize("variant", GAMES[:3])
def test_a_typed_board_gets_advice(variant):
    game = Game(1, variant=variant).after("draw").after("draw")
    text = re.sub(r"(chain|waste): \w\w", r"\1: ??", str(game.view()))
    assert solve(text, variant=variant, node_limit=20_000).line
