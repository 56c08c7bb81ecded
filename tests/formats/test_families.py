"""Typed boards and decks of the games with other goals, shapes and packs."""

import random
from dataclasses import replace

import pytest

from solistats.engine import Game
from solistats.engine.errors import InputError
from solistats.engine.formats.lists import read_values
from solistats.engine.formats.own_game import RuleChoice
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.writing import write_deal
from solistats.engine.game.decks import deck_text, seeded_deck
from solistats.engine.game.variants import find_variant, list_variants

LARGE = [rules for rules in list_variants() if not rules.is_small]
MIXES = {
    "goal": ["foundations", "whole-suits", "chain", "pairs"],
    "shape": ["pyramid", "peaks"],
    "columns": [[0, 2, 3], [2] * 18, [4] * 6],
    "deal": ["open", "face-down"],
    "build": ["none", "any-suit", "same-suit"],
    "unit": ["group", "single"],
    "rest": ["columns", "reserve"],
    "wrap": [True],
    "decks": [2],
    "suits": [1, 2],
    "cells": [2],
    "heel": [5],
    "base": ["dealt"],
    "chain_start": ["AS"],
}


def mixes(count):
    rng, found = random.Random(1), []
    while len(found) < count:
        try:
            found.append(find_variant({key: rng.choice(MIXES[key]) for key in rng.sample([*MIXES], 4)}))
        except InputError:
            continue
    return found


def played(rules, moves):
    rng, game = random.Random(2), Game(3, variant=rules)
    for _ in range(moves):
        game = game.after(rng.choice(game.legal_moves)) if game.legal_moves else game
    return game


def deck_of(variant):
    return deck_text(seeded_deck(5, find_variant(variant)))


def test_every_position_and_view_reads_back():
    for rules in [*LARGE, *mixes(60)]:
        for moves in (0, 3, 25, 70):
            game = played(rules, moves)
            for shown in (game, game.view()):
                expected = game if str(shown).count("??") == 1 else shown
                board = parse_deal(str(shown)).game(rules).board
                assert replace(board, cells=()) == replace(expected._board, cells=()), repr(shown)
                assert board.in_cells == expected._board.in_cells


@pytest.mark.parametrize("rules", LARGE, ids=str)
def test_a_deal_plays_its_own_game(rules):
    game = Game(3, variant=rules)
    title = "Spiderette\n" * (rules.variant == "spiderette")
    assert Game(f"{title}{game}") == game
    parsed = parse_deal(str(game)).under(rules)
    assert Game(write_deal(parsed, game._moment, "deck"), variant=rules) == game


@pytest.mark.parametrize(
    ("variant", "label"), [("pyramid", "removed"), ("canfield", "base"), ("golf", "chain")]
)
def test_what_follows_may_be_left_out(variant, label):
    game = played(variant, 30)
    lines = [line for line in str(game).split("\n") if not line.startswith(label)]
    assert Game("\n".join(lines + [f"chain: {card}" for card in game.chain[-1:]])) == game


def test_a_title_names_no_game_that_the_board_cannot_be():
    assert Game(f"Golf club night\n{Game(3)}") == Game(3)
    assert Game(f"Spider\n{Game(3, variant='spider-2-suits')}").rules.variant == "spider-2-suits"


def test_a_covered_card_cannot_have_gone():
    with pytest.raises(InputError, match="line 1: a card cannot have gone"):
        Game("row 1: --\n" + str(Game(3, variant="pyramid")).partition("\n")[2])


def test_decks_fit_their_rules():
    assert Game(deck_of("spider-2-suits")) == Game(5, variant="spider-2-suits")
    assert Game(deck_of("spider"), variant="spider-1-suit") == Game(5, variant="spider-1-suit")
    for deal, variant, fault in [
        (deck_of("spider-1-suit"), "spider", "in 4 suits"),
        (deck_of("klondike"), "spider", "104 cards"),
        (deck_of("spider"), "golf", "52 cards"),
        ("pysolfc:24", "spiderette", "does not serve"),
    ]:
        with pytest.raises(InputError, match=fault):
            Game(deal, variant=variant)
        with pytest.raises(InputError, match=fault):
            read_values([deal], choice=RuleChoice(variant))


def test_a_list_deals_each_rule_set_its_own_cards():
    games = ["spider-1-suit", "spider"]
    for deal in read_values([5, deck_of("spider")], choice=RuleChoice(games)):
        assert [deck_text(deal.deck_for(find_variant(game))) for game in games] == [*map(deck_of, games)]


def test_a_row_holds_two_packs():
    row = find_variant("spider-2-suits").as_columns | {"deck": deck_of("spider-2-suits")}
    assert Game(row) == Game(5, variant="spider-2-suits")
