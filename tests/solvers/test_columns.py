"""The solver for Spider and its kin, against the search that prunes nothing."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from examples import LARGE_VARIANTS, any_endgame, any_rules, dealt
from plain_search import Plain

from solistats.engine import solve
from solistats.engine.families import solver_class
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.columns.solver import Columns


def is_served(rules):
    return solver_class(rules) is Columns


GAMES = list(filter(is_served, LARGE_VARIANTS))


def check_verdicts(rng, games, choose_rules, most_cards=22):
    columns, plain, met = Columns(100_000), Plain(5000), Counter()
    for _ in range(games):
        game = any_endgame(choose_rules(rng), rng, rng.randint(6, most_cards))
        found, expected = columns.solve(game), plain.solve(game)
        is_won = game.after(found.line).won
        if expected.is_unwinnable or game.after(expected.line).won:
            case = game.rules.as_dict(), game.board
            assert not (is_won if expected.is_unwinnable else found.is_unwinnable), case
            met[game.rules.goal, "won" if is_won else "lost" if found.is_unwinnable else "unknown"] += 1
    return met


@pytest.mark.bounds
def test_verdicts_agree_with_the_plain_search_under_any_rules():
    met = check_verdicts(random.Random(0), 700, lambda rng: any_rules(rng, is_served))
    assert len(met) == 4 and min(met.values()) > 30, met


def narrowed(rng):
    """A built-in game, in so few columns that endings are often lost."""
    while True:
        rules = rng.choice(GAMES)
        if is_served(rules := replace(rules, columns=rules.columns[: rng.randint(3, 4)], face_down=None)):
            return rules


def test_verdicts_agree_where_the_pruning_rules_bear():
    met = check_verdicts(random.Random(0), 600, narrowed, most_cards=30)
    assert len(met) == 4 and min(met.values()) > 20, met


def test_verdicts_agree_where_only_the_top_card_or_the_whole_column_moves():
    met = check_verdicts(random.Random(0), 400, lambda rng: replace(narrowed(rng), unit="top-or-column"), 30)
    assert len(met) == 4 and min(met.values()) > 10, met


def _any_of(rng, **keys):
    return find_variant({key: rng.choice(values) for key, values in keys.items()})


def with_settled_parents(rng):
    keys = {"columns": [[1] * 14, [3] * 16], "gap": ["king", "nothing"], "worry_back": [True, False]}
    return _any_of(rng, like=["fan"], draw=[1, 3], passes=[1, 2, "unlimited"], **keys)


def with_cells_like_columns(rng):
    return _any_of(rng, like=["carpet"], columns=[[1] * 3, [2] * 3], cells=[2, 3], draw=[1, 2], passes=[1, 2])


def with_harmless_cards(rng):
    keys = {"build": ["same-suit", "opposite-colour"], "unit": ["single", "run", "whole-run"]}
    keys |= {"passes": [1, 2, "unlimited"], "worry_back": [True, False], "gap": ["any", "king"]}
    return _any_of(rng, like=["forty-thieves"], columns=[[4] * 3], **keys)


def with_a_heel(rng):
    keys = {
        "unit": ["run", "top-or-column", "whole-run", "single"],
        "build": ["opposite-colour", "same-suit"],
    }
    return _any_of(rng, like=["canfield"], columns=[[1] * 3], gap=["any", "king"], draw=[1, 3], **keys)


def with_deadlocks(rng):
    keys = {"build": ["same-colour", "opposite-colour", "any-suit"], "gap": ["king", "nothing"]}
    keys |= {"unit": ["run", "same-suit", "single", "whole-run", "top-or-column"], "wrap": [True, False]}
    keys |= {"base": ["ace", "dealt"], "worry_back": [True, False], "deal_onto_gaps": [True, True, False]}
    return _any_of(rng, like=["agnes-sorel"], columns=[[4] * 3, [4] * 5], deal=["open", "face-down"], **keys)


@pytest.mark.parametrize(
    "family",
    [with_settled_parents, with_cells_like_columns, with_harmless_cards, with_a_heel, with_deadlocks],
)
def test_verdicts_agree_where_one_pruning_rule_bears(family):
    met = check_verdicts(random.Random(0), 300, family)
    assert set(met) == {("foundations", "won"), ("foundations", "lost")} and min(met.values()) > 10, met


@pytest.mark.bounds
@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant)
def test_whole_deals_are_won(rules):
    columns, games = Columns(20_000), (dealt(rules, seed) for seed in range(300))
    assert any(game.after(columns.solve(game).line).won for game in games)


def test_no_deadlock_is_found_where_scorpion_can_be_won():
    columns, plain, wins = Columns(100_000), Plain(3000), 0
    for seed in range(300):
        game = dealt(find_variant("scorpion"), seed)
        if game.after(plain.solve(game).line).won:
            wins += 1
            assert game.after(columns.solve(game).line).won
    assert wins > 10


def losses_proved_again(variant, deals, node_limit):
    """How many of the first deals the solver proves lost, and how many of those the plain search does too."""
    columns, plain, lost, proved = Columns(node_limit), Plain(node_limit), 0, 0
    for seed in range(deals):
        if columns.solve(game := dealt(find_variant(variant), seed)).is_unwinnable:
            found = plain.solve(game)
            assert not game.after(found.line).won, seed
            lost, proved = lost + 1, proved + found.is_unwinnable
    return lost, proved


@pytest.mark.parametrize(("variant", "fewest"), [("simple-simon", 12), ("spiderette", 2)])
def test_whole_deals_that_are_lost_are_lost_to_the_plain_search_too(variant, fewest):
    assert losses_proved_again(variant, 300, 3000)[1] >= fewest


def test_a_search_that_is_cut_short_proves_nothing():
    games, columns = (dealt(find_variant("easthaven"), seed) for seed in range(30)), Columns(20_000)
    lost = [(game, found.nodes) for game in games if (found := columns.solve(game)).is_unwinnable]
    assert lost
    for game, nodes in lost:
        assert Columns(nodes).solve(game).is_unwinnable
        assert not Columns(nodes - 1).solve(game).is_unwinnable


def test_a_deal_of_forty_thieves_is_proved_lost():
    assert Columns(2_000_000).solve(dealt(find_variant("forty-thieves"), 10)).is_unwinnable


def test_a_card_may_need_to_stay_so_that_the_next_deal_does_not_join_a_whole_run():
    rules = {"columns": [4, 5, 5], "deal": "open", "unit": "whole-run", "gap": "nothing", "rest": "columns"}
    board = """1: TS QH JC
    2:
    3: KC QC KS QS KH KD QD
    stock: JS JH
    foundations: TC JD TH 9S"""
    assert solve(board, variant=rules | {"worry_back": False}, node_limit=10_000).outcome == "won"


def test_a_run_may_need_to_split_before_it_goes_all_the_way_round():
    rules = replace(
        find_variant("klondike"),
        variant="round",
        build="any-suit",
        gap="nothing",
        wrap=True,
        worry_back=False,
        columns=(18, 17, 17),
        face_down=(12, 12, 12),
    )
    board = """1: [2S] AH KS QS JS TS 9S 8S 7S 6S 5S 4S 3H
    2: [KH QH JH TH 9H 8H 7H 6H 5H] 4H
    3: [AS 2H] 3S
    foundations: KC KD"""
    assert solve(board, variant=rules, node_limit=100_000).outcome == "won"


@pytest.mark.parametrize("variant", ["spider-2-suits", "spiderette"])
def test_a_better_line_is_found_but_not_proved(variant):
    first, shortest, richest = (
        solve(1, variant=variant, optimize=aim, node_limit=50_000) for aim in (None, "moves", "score")
    )
    assert shortest.won and richest.won and not shortest.proved_best
    assert len(shortest.line) < len(first.line) and richest.score >= first.score
