"""The solvers for pairs and chains, against searches that prune nothing."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from examples import LARGE_VARIANTS, any_endgame, any_rules, dealt
from plain_search import Plain

from solistats.engine import solve
from solistats.engine.errors import InputError
from solistats.engine.families import solver_class
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.chain.ranks import is_one_walk
from solistats.engine.solvers.chain.solver import Chain
from solistats.engine.solvers.pairs.solver import Pairs

PYRAMID = find_variant("pyramid")
PAIRS, CHAIN = Pairs(1_000_000), Chain(1_000_000)
BOTH = pytest.mark.parametrize("solver", [PAIRS, CHAIN], ids=["pairs", "chain"])


def some_rules(solver, rng):
    built_in = [rules for rules in LARGE_VARIANTS if solver_class(rules) is type(solver)]
    rules = (
        rng.choice(built_in)
        if rng.random() < 0.3
        else any_rules(rng, lambda rules: rules.goal == built_in[0].goal)
    )
    return rules.adjusted(passes=rng.choice([1, 1, 2, 2, 3, "unlimited"])) if rules.has_waste else rules


def late_game(rules, rng, cards_left):
    """A made-up endgame, or a deal played at random until it is as small, with moves passed over."""
    if rng.random() < 0.4:
        return any_endgame(rules, rng, cards_left)
    game, eagerness = dealt(rules, rng.randrange(2**32)), rng.choice([0.6, 0.9, 1])
    while not game.won and 52 - game.position.cleared_size > cards_left and (moves := game.legal_moves()):
        removals = [move for move in moves if move < DRAW]
        game = game.then(rng.choice(removals if removals and rng.random() < eagerness else moves))
        if game.recycles > 5:
            break
    return game


def every_end(start, most):
    """Each position that can be reached, with a shortest line to it; or None if there are too many."""
    known, level = {}, [(start, [])]
    while level:
        after = []
        for game, line in level:
            state = game.position
            gone = frozenset(state.cleared[: state.cleared_size].tolist())
            top = game.board.cleared[-1:] if game.rules.goal == "chain" else None
            key = (
                gone,
                frozenset(state.cells.tolist()),
                top,
                int(state.waste),
                game.rules.passes and game.recycles,
            )
            if key not in known:
                known[key] = game, line
                after += [] if game.won else [(game.then(move), [*line, move]) for move in game.legal_moves()]
            if len(known) > most:
                return None
        level = after
    return list(known.values())


def can_optimize_score(rules):
    try:
        solver_class(rules).check_aim(rules, "score")
    except InputError:
        return False
    return True


def check_verdicts(solver, rng, games, choose_rules=some_rules):
    plain, met = Plain(5000), Counter()
    for _ in range(games):
        game = late_game(choose_rules(solver, rng), rng, rng.randint(10, 44))
        found, expected = solver.solve(game), plain.solve(game)
        assert game.after(found.line).won != found.is_unwinnable
        if expected.is_unwinnable or game.after(expected.line).won:
            assert found.is_unwinnable == expected.is_unwinnable, (game.rules.as_dict(), game.board)
            met[game.rules.shape, found.is_unwinnable] += 1
    return met


def check_best_lines(solver, rng, games, choose_rules=some_rules):
    met = Counter()
    for _ in range(games):
        game = late_game(choose_rules(solver, rng), rng, rng.randint(8, 26))
        if (ends := every_end(game, 300)) is None:
            continue
        wins = [line for end, line in ends if end.won]
        line = np.array(wins[-1], np.int32) if wins else solver.solve(game).line
        if wins:
            best = solver.improve(game, line, "moves", 100_000)
            assert best.is_proved and game.after(best.line).won
            assert len(best.line) == len(wins[0]), (game.rules.as_dict(), game.board)
            met["moves", len(best.line) < len(line)] += 1
        if can_optimize_score(game.rules):
            best = solver.improve(game, line if wins else line[:0], "score", 100_000)
            end, most = game.after(best.line), max((end.cards_home, end.score) for end, _ in ends)
            assert best.is_proved == bool(wins or not (game.rules.cells and any(game.board.face_down)))
            assert end.cards_home == most[0], (game.rules.as_dict(), game.board)
            assert end.score == most[1] or not best.is_proved, (game.rules.as_dict(), game.board)
            met["won" if wins else "lost", end.score > game.after(line).score] += 1
    return met


@pytest.mark.bounds
@BOTH
def test_verdicts_agree_with_the_plain_search(solver):
    met = check_verdicts(solver, random.Random(0), 300)
    assert len(met) == 6 and min(met.values()) > 3, met


@pytest.mark.bounds
@BOTH
def test_best_lines_agree_with_a_list_of_every_position(solver):
    met = check_best_lines(solver, random.Random(0), 200)
    assert {("moves", True), ("won", False), ("lost", True)} <= set(met), met


def clearing_the_stock(solver, rng):
    return replace(some_rules(solver, rng), clear_stock=True)


def test_verdicts_and_best_lines_agree_where_the_stock_must_be_cleared():
    met = check_verdicts(PAIRS, random.Random(0), 300, clearing_the_stock)
    assert len(met) == 6 and min(met.values()) > 3, met
    met = check_best_lines(PAIRS, random.Random(0), 100, clearing_the_stock)
    assert {("won", False), ("lost", True)} <= set(met), met


def with_cells(solver, rng):
    return replace(some_rules(solver, rng), cells=rng.choice([1, 1, 1, 2, 2, 3, 8]))


@pytest.mark.bounds
def test_verdicts_and_best_lines_agree_in_a_chain_with_cells():
    met = check_verdicts(CHAIN, random.Random(0), 300, with_cells)
    assert len(met) == 6 and min(met.values()) > 3, met
    met = check_best_lines(CHAIN, random.Random(0), 100, with_cells)
    assert {("moves", True), ("won", False), ("lost", True)} <= set(met), met


def nearly_one_walk(rng, swaps):
    """A game with no draw left, whose cards could be played last dealt first, but for a few swaps."""
    wrap, walk, size = rng.random() < 0.5, [], rng.randint(28, 36)
    while len(walk) <= size:
        others = rng.sample(range(52), 52)
        walk = [others.pop()]
        while fits := [card for card in others if abs(card // 4 - walk[-1] // 4) in (1, 12 if wrap else 1)]:
            walk.append(others.pop(others.index(fits[0])))
    columns, shape = rng.randint(9, 18), rng.choice(["columns"] * 4 + ["peaks", "pyramid"])
    heights = {"columns": [(size + each) // columns for each in range(columns)]} if shape == "columns" else {}
    size = size if heights else 28
    rules = find_variant({"name": "mine", "goal": "chain", "shape": shape, "wrap": wrap, **heights})
    cards = walk[size:0:-1]
    for _ in range(swaps):
        i, j = rng.sample(range(size), 2)
        cards[i], cards[j] = cards[j], cards[i]
    deck = (*cards, *others, *walk[size + 1 :], walk[0])
    return Moment.dealt(rules, np.array(deck, np.int8)).after([DRAW] * (51 - size))


def test_verdicts_of_the_backward_search_agree_with_the_plain_search():
    rng, plain, met = random.Random(0), Plain(30_000), Counter()
    for _ in range(600):
        game = nearly_one_walk(rng, rng.choice([0, 3, 6, 12]))
        found = CHAIN.solve(game)
        assert game.after(found.line).won != found.is_unwinnable
        if CHAIN.memory[0]["is_backwards"]:
            expected = plain.solve(game)
            if expected.is_unwinnable or game.after(expected.line).won:
                assert found.is_unwinnable == expected.is_unwinnable, (game.rules.as_dict(), game.board)
                met[game.rules.wrap, found.is_unwinnable] += 1
    assert len(met) == 4 and min(met.values()) > 3, met


@pytest.mark.parametrize("wrap", [False, True])
def test_the_last_run_is_one_walk_just_when_some_order_of_its_ranks_can_be_played(wrap):
    rng = random.Random(0)

    @cache
    def can_walk(cards, top, end):
        nexts = [rank % 13 for rank in (top - 1, top + 1) if wrap or 0 <= rank < 13]
        if not cards:
            return top == end
        return any(cards >> 4 * rank & 15 and can_walk(cards - 16**rank, rank, end) for rank in nexts)

    met = Counter()
    for _ in range(200):
        top = rank = rng.randrange(13)
        counts, onwards = Counter(), rng.choice([0.5, 0.9])
        for _ in range(rng.randint(1, 24)):
            rank = (rank + (1 if rng.random() < onwards else -1)) % 13
            counts[rank] += 1
        cards = sum(min(number, 4) << 4 * rank for rank, number in counts.items())
        for end in counts:
            met[can_walk(cards, top, end), is_one_walk(cards, top, 16**end, wrap)] += 1
    assert set(met) == {(True, True), (False, False)}, met
    assert is_one_walk(0x44, 0, 1, wrap)  # a step taken 8 times, as a backward search may start with


def test_more_passes_never_lose_a_deal():
    all_rules = [PYRAMID.adjusted(passes=passes) for passes in (1, 2, 3, 1000, "unlimited")]
    assert {solver_class(rules) for rules in all_rules} == {Pairs}
    lost = np.array(
        [[PAIRS.solve(dealt(rules, seed)).is_unwinnable for rules in all_rules] for seed in range(100)]
    )
    assert (lost[:, :-1] >= lost[:, 1:]).all()
    assert (lost[:, -2] == lost[:, -1]).all()
    assert lost[:, 0].sum() > lost[:, 1].sum() > lost[:, 2].sum() > 0


@pytest.mark.parametrize("rules", [PYRAMID.adjusted(passes=2), find_variant("golf")], ids=str)
def test_a_search_that_is_cut_short_proves_nothing(rules):
    solver = solver_class(rules)(1_000_000)
    for seed in range(30):
        game = dealt(rules, seed)
        whole = solver.solve(game)
        for limit in {1, whole.nodes // 2, whole.nodes - 1} & set(range(1, whole.nodes)):
            found = type(solver)(limit).solve(game)
            assert not found.is_unwinnable and found.nodes <= limit
        for aim in ("score",) if whole.is_unwinnable else ("score", "moves"):
            hasty, best = (solver.improve(game, whole.line, aim, effort) for effort in (3, 10**6))
            assert game.after(hasty.line).cards_home >= game.after(whole.line).cards_home
            assert hasty.nodes <= 3
            assert not hasty.is_proved or len(hasty.line) == len(best.line)


@pytest.mark.parametrize(
    "points", [{"move": -1}, {"recycle": -20}, {"recycle": 1}, {"home": -1}, {"turn_over": -1}]
)
def test_points_that_depend_on_the_order_of_play_are_refused(points):
    rules = find_variant({"name": "mine", "goal": "pairs", "shape": "pyramid", "points": points})
    Pairs.check_aim(rules, "moves")
    with pytest.raises(InputError, match="try --optimize moves"):
        Pairs.check_aim(rules, "score")


def test_a_short_line_has_the_fewest_moves_and_claims_nothing():
    plain, short, best = (
        solve(1, variant="pyramid", **options) for options in ({}, {"short": True}, {"optimize": "moves"})
    )
    assert len(plain.line) > len(short.line) == len(best.line)
    assert (short.proved_best, best.proved_best) == (None, True)
