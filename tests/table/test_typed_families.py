"""Typed moves, taps and their words, in the games that are not Klondike's kin."""

import random
from contextlib import suppress

import pytest

from solistats.engine import Game, InputError, Table, check, list_variants

MIXES = [
    {"decks": 2, "cells": 2, "unit": "single", "gap": "any", "deal": "open", "build": "any-suit"},
    {"goal": "pairs", "columns": [4] * 6},
]
FAMILIES = [rules for rules in list_variants() if not rules.is_small] + MIXES


def walk(variant, moves=40):
    rng, game = random.Random(0), Game(1, variant=variant)
    while len(game.line) < moves and game.legal_moves:
        yield game
        game = game.after(rng.choice(game.legal_moves))


@pytest.mark.parametrize("variant", FAMILIES, ids=str)
def test_every_legal_move_can_be_typed_placed_and_told(variant):
    for game in walk(variant):
        for move in game.legal_moves:
            name, table = str(move), Table(game, finishes=False)
            assert game.after(name.lower().replace("-", " to ").replace("+", " ")).line[-1] == name
            if move.card:
                words = table.place(*name.replace("+", "-").split("-"))
                assert table.last_turn == [name] and move.card.label in words
    typed = " ".join(game.line).replace("draw", "deal").replace(" ", "\n", 1)
    assert check(1, typed, variant=variant, node_limit=100).line == game.line


@pytest.mark.parametrize("variant", FAMILIES, ids=str)
def test_a_move_or_its_refusal_depends_only_on_the_view(variant):
    def answer(game, card, pile):
        table = Table(game, finishes=False)
        try:
            table.place(card, pile)
        except InputError as refusal:
            return str(refusal)
        return table.last_turn

    rng, (*_, game) = random.Random(1), walk(variant, 20)
    twin = game.view().sample()
    for _ in range(100):
        card, other = (rng.choice("A23456789TJQK") + rng.choice("CDHS") for _ in range(2))
        card += rng.choice(["", "", "", "/1", "/W", "/F", "/C", "/18"])
        pile = rng.choice([None, None, "1", "2", "5", "18", "F", "C", other])
        assert answer(game, card, pile) == answer(twin, card, pile)


def test_a_short_move_needs_just_one_copy_that_can_make_it():
    counts = set()
    for game in walk("spider-1-suit", 10):
        for move in filter(lambda move: move.card, game.legal_moves):
            short = f"{move.card}-{move.to_column}"
            same = [str(each) for each in game.legal_moves if f"{each.card}-{each.to_column}" == short]
            counts.add(len(same))
            if same[1:]:
                with pytest.raises(InputError, match=f"say which: {' or '.join(same)}$"):
                    game.after(short)
            else:
                assert game.after(short).line[-1] == str(move)
    assert {1, 2} <= counts


def test_a_tap_removes_a_king_or_the_only_pair():
    counts = set()
    for game in walk("pyramid"):
        for card in {card for move in game.legal_moves for card in (move.card, move.partner) if card}:
            moves = [str(move) for move in game.legal_moves if card in (move.card, move.partner)]
            table = Table(game)
            counts.add(len(moves))
            if moves[1:]:
                with pytest.raises(InputError, match="choose a partner"):
                    table.place(str(card))
            else:
                assert table.place(str(card)).startswith("Remove") and table.last_turn == moves
    assert {1, 2} <= counts


@pytest.mark.parametrize("variant", ["black-hole", "golf", "pyramid"])
def test_a_list_may_leave_out_the_dashes(variant):
    *_, game = walk(variant)
    typed = " ".join(game.line).replace("-F", "").replace("+", " ")
    assert check(1, typed, variant=variant, node_limit=100).line == game.line


def test_words_tell_what_follows_by_itself():
    game = Game(1, variant="canfield")
    filler, next_up = game.heel[-1].label, game.heel[-2].label
    assert game.words("4D-F").endswith(f"gap with {filler} from the heel, turning over {next_up} in the heel")
    assert game.view().words("4D-F").endswith("turning over a card in the heel")
    assert Game(1, variant="spider").view().words("deal") == "Deal from the stock onto the columns"
    rules = {"goal": "whole-suits", "suits": 1, "build": "any-suit", "gap": "any", "deal": "open"}
    columns = [f"{number}: " + " ".join(f"{rank}S" for rank in "KQJT98765432") for number in range(1, 5)]
    game = Game("\n".join([*columns, "5: AS AS AS AS"]), variant=rules | {"columns": [12, 12, 12, 12, 4]})
    assert game.words("AS-1").endswith("in column 1, taking off a whole suit of spades")


def test_a_run_of_copies_shifts_by_the_cells():
    rules, shifts = MIXES[0] | {"cells": 8}, 0
    for game in walk(rules):
        for number, column in enumerate(game.columns, 1):
            table = Table(game, finishes=False)
            with suppress(InputError, IndexError):
                words = table.place(f"{column[-2]}/{number}")
                if table.last_turn[1:]:
                    shifts += 1
                    assert words.endswith("card by card") and table.game.cells == game.cells
    assert shifts
