"""The plain search, which is the other solvers' oracle, against the model's own search."""

import random
from collections import Counter

import model
import pytest
from examples import (
    LARGE_FEATURES,
    LARGE_VARIANTS,
    any_endgame,
    as_table,
    large_features,
    large_rules,
    replay_in_model,
)
from plain_search import Plain

from solistats.engine.rules.variants import find_variant

PLAIN = Plain(node_limit=1000)


@pytest.mark.bounds
def test_endgames_agree_with_the_models_search():
    rng, met = random.Random(0), Counter()
    hard = ["lucas(build=none, gap=nothing)", "worm-hole(columns=[17,17,17])"]
    seldom_met = map(find_variant, hard * 15 + ["pyramid(clear_stock=true, passes=unlimited)"] * 60)
    for rules in [*LARGE_VARIANTS * 2, *seldom_met, *(large_rules(rng) for _ in range(300))]:
        game = any_endgame(rules, rng, rng.randint(6, 18))
        found, table = PLAIN.solve(game), as_table(game)
        if model.is_won(replay_in_model(rules, table, found.line), rules):
            assert not found.is_unwinnable
            met.update((feature, "won") for feature in large_features(rules))
        elif not found.is_unwinnable:
            assert found.nodes == PLAIN.node_limit
        elif (winnable := model.can_win(rules, table, limit=150)) is not None:
            assert not winnable, (rules.as_dict(), table)
            met.update((feature, "lost") for feature in large_features(rules))
    assert min(met[feature, verdict] for feature in LARGE_FEATURES for verdict in ("won", "lost")) > 2, met


def positions_in_model(rules, start):
    """How many can be reached. The order of the columns counts, and of a chain's top card only the rank."""
    known, stack = set(), [start]
    while stack:
        table = stack.pop()
        recycles = rules.passes and table.recycles
        key = table._replace(score=0, filled=(), recycles=recycles, chain=table.chain[:1])
        if key not in known:
            known.add(key)
            stack += [model.play(rules, table, move) for move in model.legal_moves(rules, table)]
    return len(known)


def test_a_proof_of_loss_visits_every_position_once():
    rng, goals = random.Random(1), Counter()
    for _ in range(200):
        rules = large_rules(rng)
        game = any_endgame(rules, rng, rng.randint(6, 18))
        found = PLAIN.solve(game)
        if found.is_unwinnable and 5 < found.nodes < 200:
            positions = positions_in_model(rules, as_table(game))
            # Two foundations of one suit may be met in either order.
            assert found.nodes >= positions if rules.has_copies else found.nodes == positions
            assert not Plain(found.nodes - 1).solve(game).is_unwinnable
            goals[rules.goal] += 1
    assert len(goals) == 4
