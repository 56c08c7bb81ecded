"""The referee against the model, in every variant and under random rule files."""

import random
import re
from collections import Counter
from dataclasses import replace

import model
import numpy as np
import pytest
from examples import (
    FEATURES,
    LARGE_FEATURES,
    LARGE_VARIANTS,
    any_rules,
    as_table,
    dealt,
    features,
    large_features,
    random_keys,
    walk,
)
from hypothesis import given
from hypothesis import strategies as st

from solistats.engine.compiled import kernel
from solistats.engine.errors import InputError
from solistats.engine.notation.move_text import move_text
from solistats.engine.referee.legality import LEGAL, fault
from solistats.engine.referee.moves import RECYCLE
from solistats.engine.rules.cards import card_names
from solistats.engine.rules.decks import deck_text, parse_deck, seeded_deck
from solistats.engine.rules.keys import WORDED
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import settings_of
from solistats.engine.rules.variants import GUESSED_FIRST, VARIANTS, find_variant


def test_two_decks_never_change():
    deck = deck_text(seeded_deck(0, find_variant("spider")))
    assert deck.startswith("3D8SJC6C4D2HTC7DAH8DTD6CAHKSJHKD5D9D5S9C3HQH5HJSQCTD8C3HJH2C")
    for name, suits in {"spider": "CDHS", "spider-2-suits": "SHHS", "spider-1-suit": "SSSS"}.items():
        rules = find_variant(name)
        assert replace(rules, variant="spider", suits=4) == find_variant("spider")
        text = deck_text(seeded_deck(0, rules))
        assert text == deck.translate(str.maketrans("CDHS", suits)) == deck_text(parse_deck(text, rules))
        assert text == "".join(model.seeded_deck(0, 2, rules.suits))


@pytest.mark.parametrize(
    ("name", "columns", "face_down", "stock", "play"),
    [
        ("pyramid", "1" * 28, "", 24, "pairs pyramid, 1x3"),
        ("tripeaks", "1" * 28, "1" * 18, 23, "chain peaks, wrap"),
        ("golf", "5" * 7, "", 16, "chain"),
        ("black-hole", "3" * 17, "", 0, "chain, wrap, AS"),
        ("spider", "6666555555", "5555444444", 50, "whole-suits any-suit same-suit any, deals, no gaps"),
        ("spiderette", "1234567", "0123456", 24, "whole-suits any-suit same-suit any, deals"),
        ("simple-simon", "8887654321", "", 0, "whole-suits any-suit same-suit any"),
        ("scorpion", "7" * 7, "3333", 3, "whole-suits same-suit group king, deals"),
        ("easthaven", "3" * 7, "2" * 7, 31, "foundations opposite-colour run any, deals, worry-back"),
        ("forty-thieves", "4" * 10, "", 64, "foundations same-suit single any, 1x1"),
        ("canfield", "1111", "", 34, "foundations opposite-colour run any, 3xNone, wrap, heel 13, base"),
    ],
)
def test_the_built_in_families(name, columns, face_down, stock, play):
    """The model plays whatever a rule file says, so the files are checked here. A waste is draw x passes."""
    rules = find_variant(name)
    board = dealt(rules, 0).board
    assert "".join(str(len(column)) for column in board.columns) == columns and len(board.stock) == stock
    assert "".join(map(str, board.face_down)).rstrip("0") == face_down
    building = [rules.shape] * bool(rules.places) if rules.clears else [rules.build, rules.unit, rules.gap]
    parts = {
        " ".join([rules.goal, *building]): True,
        f"{rules.draw}x{rules.passes}": rules.has_waste,
        "deals": rules.rest == "columns",
        "no gaps": not rules.deal_onto_gaps,
        "worry-back": rules.worry_back,
        "wrap": rules.wrap,
        "AS": rules.chain_start == "AS",
        f"heel {rules.heel}": rules.heel,
        "base": rules.base == "dealt",
    }
    assert ", ".join(part for part in parts if parts[part]) == play
    assert (rules.scoring, rules.points, rules.cells) == ("standard", None, 0)


def happenings(rules, table, move):
    after = model.play(rules, table, move) if move else table
    met = {
        f"won {rules.goal}": model.is_won(table, rules),
        f"cleared {rules.shape}": model.is_won(table, rules),
        f"turned in {rules.shape}": after.face_down != table.face_down,
        "suit left": rules.goal == "whole-suits" and after.home != table.home,
        "heel emptied": table.heel and not after.heel,
        "heel filled a gap": after.heel != table.heel and move[:2] != table.heel[-1],
        "passes ran out": table.waste and not table.stock and table.recycles + 1 == rules.passes != 1,
        "gap stopped a deal": table.stock and not rules.deal_onto_gaps and () in table.columns,
        "short deal": move == "draw" and rules.rest == "columns" and len(table.stock) < len(table.columns),
        "pair from the stock": move and "+" in move and after.stock != table.stock,
        "foundation wrapped": move and re.fullmatch("A.-F", move) and table.base != "A",
        **{f"copy from {source}": move and f"/{source}" in move for source in "WCF"},
    }
    return {name for name in met if met[name]}


def assert_play_agrees(rules, seed, moves, searched=False):
    """Returns what happened."""
    met = set()
    for game, table, move in walk(rules, seed, moves, searched):
        assert as_table(game) == table, rules.as_dict()
        assert sorted(map(move_text, game.legal_moves())) == sorted(model.legal_moves(rules, table))
        assert (game.won, game.cards_home) == (model.is_won(table, rules), model.cards_home(rules, table))
        assert as_table(game.as_seen()) == model.as_seen(rules, table)
        met |= happenings(rules, table, move)
    return met


@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_plays_as_the_model_does(name):
    rules = find_variant(name)
    assert_play_agrees(rules, 0, 60)
    if not rules.is_small and name in GUESSED_FIRST:  # the others' wins are met under random rules
        plays = (assert_play_agrees(rules, seed, 80, searched=True) for seed in range(1, 20))
        assert any(f"won {rules.goal}" in met for met in plays)


def test_kings_sink_as_the_rules_say():
    assert card_names(dealt(find_variant("bakers-dozen"), 0).board.columns[5]) == ["KS", "3H", "JD", "QD"]
    for rules in map(find_variant, ["bakers-dozen", "mrs-mop(kings_sink=true)"]):
        for seed in range(30):
            assert as_table(dealt(rules, seed)) == model.deal(rules, model.seeded_deck(seed, rules.decks))


def test_the_random_rules_reach_every_key_and_every_word():
    rng = random.Random(0)
    met = [settings_of(any_rules(rng)) for _ in range(600)]
    assert {key for key in met[0] if len({each[key] for each in met}) == 1} == set()
    assert {key: {each[key] for each in met} for key in WORDED} == {key: set(WORDED[key]) for key in WORDED}


@given(st.randoms(use_true_random=True).map(any_rules), st.integers(0, 2**32))
def test_any_rules_are_stored_whole_and_play_as_the_model_does(rules, seed):
    assert Rules.from_columns(rules.as_columns) == rules
    assert_play_agrees(rules, seed, 10)


@pytest.mark.bounds
def test_random_rule_files_play_as_the_model_does():
    rng, met = random.Random(0), Counter()
    for seed in range(250):
        rules = any_rules(rng)
        happened = assert_play_agrees(rules, seed, 30, searched=rules.goal != "foundations" and seed % 2)
        met.update({*happened, *features(rules), *large_features(rules)})
    expected = {
        *FEATURES,
        *LARGE_FEATURES,
        *(f"won {goal}" for goal in model.STANDARD_POINTS),
        *(f"{what} {shape}" for what in ("cleared", "turned in") for shape in model.OVERLAPS),
        *(f"copy from {source}" for source in "WCF"),
        *("suit left", "heel emptied", "heel filled a gap", "passes ran out", "gap stopped a deal"),
        *("short deal", "pair from the stock", "foundation wrapped"),
    }
    assert not expected - set(met)


@kernel
def list_faults(game, faults):
    for move in range(len(faults)):
        faults[move] = fault(game[0], move)


def every_fault(game):
    faults = np.empty(RECYCLE + 2, np.int64)
    list_faults(game.box, faults)
    return faults


@pytest.mark.bounds
def test_of_all_move_codes_only_those_listed_are_legal_and_no_refusal_tells_of_an_unseen_card():
    rng = random.Random(1)
    for seed, rules in enumerate([*map(find_variant, VARIANTS), *(any_rules(rng) for _ in range(60))]):
        for game, _, _ in list(walk(rules, seed, 12))[3::5]:
            view, faults = game.as_seen(), every_fault(game)
            assert np.flatnonzero(faults == LEGAL).tolist() == sorted(game.legal_moves()), rules.as_dict()
            assert np.array_equal(faults, every_fault(view)), rules.as_dict()
            assert game.legal_moves() == view.legal_moves()
            # The codes that name no card in view are the many, and all get the two commonest faults.
            telling = np.flatnonzero(np.bincount(faults)[faults] < 2000).tolist()
            for move in rng.sample(telling, min(40, len(telling))) + rng.sample(range(len(faults)), 20):
                assert game.faults(move) == view.faults(move)
                assert (game.then(move) is None) == (view.then(move) is None) == (faults[move] != LEGAL)


def test_a_refused_mix_gets_one_line_that_names_two_keys():
    rng, clashes = random.Random(0), set()
    for _ in range(3000):
        keys = random_keys(rng)
        try:
            find_variant(keys)
        except InputError as error:
            found = re.fullmatch(
                r"(\w+) = .+ cannot be played with (\w+) = .+; change one of them", str(error)
            )
            assert found and found[1] != found[2] and found[1] in keys, (keys, error)
            assert found[2] in keys or found[2] == "rest", (keys, error)
            clashes.add(found.groups())
    assert len(clashes) > 25


def test_rules_read_back_from_a_row_and_from_a_mapping():
    rng = random.Random(0)
    rule_sets = [*LARGE_VARIANTS, *(any_rules(rng) for _ in range(500))]
    for rules in rule_sets:
        again = Rules.from_columns(rules.as_columns)
        assert (again, again.points_table, again.as_columns) == (rules, rules.points_table, rules.as_columns)
        assert Rules(**rules.as_dict()) == rules
    assert any(rules.points and rules.points.move and rules.points.suit for rules in rule_sets)
