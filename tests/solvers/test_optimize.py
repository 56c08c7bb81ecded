"""Lines that are called best are compared with a search of every plain move."""

import random
from collections import deque
from dataclasses import replace

import model
import pytest
from examples import (
    FEATURES,
    KLONDIKE,
    as_table,
    dealt,
    features,
    layout_endgame,
    random_endgame,
    random_layout,
    random_rules,
    replay_in_model,
    with_random_options,
)

from solistats.engine.formats.reading import parse_deal
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.optimizing import Optimizing
from solistats.engine.players.result import referee
from solistats.engine.rules.points import Points


def best_by_brute_force(start, for_score, limit=500):
    """The best score, or the fewest moves negated, by the referee; None if there are too many positions.

    In a lost deal it is the best score of any position.
    """

    def key_of(game):
        board, unlaid = game.board, int(game.box["unlaid"][0])
        columns = sorted(zip(board.columns, board.face_down, strict=True))
        cells = {(card, unlaid >> cell & 1) for cell, card in enumerate(board.cells) if card is not None}
        talon = board.stock, board.waste, frozenset(board.reserve)
        return tuple(columns), frozenset(cells), talon, game.rules.passes and board.recycles

    merit, queue, best = {key_of(start): start.score * for_score}, deque([(key_of(start), start)]), None
    while queue and len(merit) < limit:
        key, game = queue.popleft()
        if game.won:
            best = merit[key] if best is None else max(best, merit[key])
            continue
        for after in map(game.then, game.legal_moves()):
            new_key, value = key_of(after), after.score if for_score else merit[key] - 1
            if value > merit.get(new_key, -1000):
                merit[new_key] = value
                queue.append((new_key, after))
    if queue:
        return None
    return max(merit.values()) if best is None else best


@pytest.mark.parametrize("for_score", [True, False])
def test_a_line_proved_best_is_best(for_score):
    rng, player, compared = random.Random(1), Optimizing("score" if for_score else "moves", effort=30_000), 0
    while compared < 25:
        rules = rng.choice([random_rules(rng), with_random_options(KLONDIKE, rng)])
        game = random_endgame(rules, rng, rng.randint(3, 7))
        result = referee(player, game)
        if result.proved_best and (best := best_by_brute_force(game, for_score)) is not None:
            assert (result.score if for_score else -result.moves) == best, (rules, game.board)
            compared += 1


@pytest.mark.parametrize("for_score", [True, False])
def test_a_line_proved_best_is_best_in_other_layouts(for_score):
    rng, player, met = random.Random(1), Optimizing("score" if for_score else "moves", effort=5000), set()
    for _ in range(60):
        rules = random_layout(rng)
        game = layout_endgame(rules, rng, rng.randint(4, 7))
        result = referee(player, game)
        if result.proved_best and (best := best_by_brute_force(game, for_score, 200)) is not None:
            assert (result.score if for_score else -result.moves) == best, (rules, game.board)
            met |= features(rules)
    assert met == FEATURES


def random_points(rng):
    home, recycle = rng.choice([0, 1, 10]), rng.choice([0, -3, -100])
    return Points(
        start=rng.choice([0, 12, 200]),
        turn_over=rng.choice([0, 3, 20]),
        waste_to_column=rng.choice([0, 5, 30]),
        home=home,
        worry_back=-home - rng.choice([0, 2, 50]),
        recycle=recycle,
        recycle_at_draw_1=recycle,
        floor=rng.choice([None, 0, -7]),
    )


def test_a_score_proved_best_is_best_by_any_table():
    rng, player, outcomes = random.Random(1), Optimizing("score", effort=5000), []
    while outcomes.count("won") < 15 or outcomes.count("unwinnable") < 5:
        rules = replace(random_rules(rng), points=random_points(rng), gap=rng.choice(["king", "nothing"]))
        game = random_endgame(rules, rng, rng.randint(5, 9))
        result = referee(player, game)
        if result.proved_best and (best := best_by_brute_force(game, True, 150)) is not None:
            assert result.score == best, (rules, game.board)
            outcomes.append(result.outcome)


def test_the_best_line_of_a_lost_deal_may_have_no_moves():
    """The cards that can go home take a recycle to reach, which costs more than they earn."""
    board = parse_deal("1:\n2: [QC] KC\n3:\n4:\n5:\n6:\n7:\nwaste: QD KD\nfoundations: JC JD KH KS\nscore: 0")
    points = KLONDIKE.points_table._replace(floor=None)
    rules = replace(KLONDIKE, gap="nothing", draw=1, worry_back=False, points=points)
    result = referee(Optimizing("score", 5000), board.game(rules))
    assert (result.outcome, result.moves, result.score, result.proved_best) == ("unwinnable", 0, 0, True)


def test_worrying_back_does_not_hide_a_better_score():
    board = parse_deal("1: KC\n2: [QC] KD\n3:\n4:\n5:\n6:\n7:\nstock: QD\nfoundations: JC JD KH KS\nscore: 0")
    player = Optimizing("score", 20_000)
    plain = referee(player, board.game(KLONDIKE.adjusted(worry_back=False)))
    assert (plain.score, plain.proved_best) == (50, True)
    assert referee(player, board.game(KLONDIKE)).score >= 50


@pytest.mark.bounds
def test_whole_deals_improve_within_the_limit():
    game = dealt(KLONDIKE, 3)
    first = referee(Exhaustive(), game)
    richer, shorter = (
        referee(Optimizing("score" if for_score else "moves", effort=300_000), game)
        for for_score in (True, False)
    )
    assert richer.score > first.score and shorter.moves < first.moves
    for result in (richer, shorter):
        assert result.nodes <= 301_000 + first.nodes and model.is_won(
            replay_in_model(KLONDIKE, as_table(game), result.line)
        )
    assert referee(Optimizing("moves", 10), game).proved_best is False
