"""Games that clear a tableau, or have copies, a heel or a dealt base, against the manual's words."""

import random

import gymnasium
import numpy as np
import pytest
from examples import large_rules
from gymnasium.utils.env_checker import data_equivalence

from solistats.engine import Game, InputError, solve
from solistats.engine.env import move_of, observe
from solistats.engine.positions.game import game_at
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD

NAME = "solistats.engine.env:Solitaire-v0"
GAMES = [
    "pyramid",
    "tripeaks",
    "golf",
    "black-hole",
    "worm-hole",
    "spider-1-suit",
    "forty-thieves",
    "canfield",
]
COPIES_ANYWHERE = {"decks": 2, "suits": 2, "cells": 4, "build": "any-suit", "deal": "open", "gap": "any"}


def documented_cards(game):
    """Each card's place, and how many lie under and over it, by its number."""
    rules, board = game.rules, game.view()._board
    piles = [*enumerate([*board.columns, board.heel], 6)]
    piles += [(3, pile) for pile in [*board.foundation_piles, board.cleared]]
    piles += [(4, [card]) for card in board.in_cells] + [(5, [card]) for card in board.reserve]
    faces = [number % 52 // 4 * 4 + rules.foundation_suits[number % 4] for number in range(rules.deck_size)]
    by_number = np.zeros((rules.deck_size, 3), int)
    for place, cards in [*piles, (2, board.waste), (1, board.stock)]:
        for row, card in enumerate(cards):
            if card != NO_CARD:
                number = faces.index(card)
                faces[number], under = None, len(cards) - 1 - row if place == 1 else row
                by_number[number] = place, under, len(cards) - 1 - under + overlapping(rules, board, place)
    return by_number


def overlapping(rules, board, place):
    if place < 6 or not rules.places:
        return 0
    row, across = rules.places[place - 6]
    left = [each for each, cards in zip(rules.places, board.columns, strict=True) if cards]
    return ((row + 1, across - 1) in left) + ((row + 1, across + 1) in left)


def check_actions(game, seen, mask):
    rules, actions = game.rules, np.flatnonzero(mask)
    each = {"chain": 1 + bool(rules.cells), "pairs": 5}.get(rules.goal, len(rules.columns) + 2)
    moves = [move_of(game.view(), action) for action in actions]
    assert len(mask) == rules.deck_size * each + 2
    assert sorted(map(str, moves)) == sorted(map(str, [] if game.won else game.legal_moves))
    for action, move in zip(actions, moves, strict=True):
        if move.card is None:
            assert action == len(mask) - 2 + move.is_recycle
            continue
        (number, target), card = divmod(action, each), CARD_NAMED[repr(move.card)]
        assert card == number % 52 // 4 * 4 + rules.foundation_suits[number % 4]
        assert move.source != "column" or seen["place"][number] == 5 + move.from_column
        home = 1 + CARD_NAMED[repr(move.partner)] % 4 if move.partner else 0
        assert target == {"foundation": home, "column": move.to_column, "cell": each - 1}[move.target]


def check_observation(game, seen):
    board = game.view()._board
    assert np.array_equal(np.transpose([seen["place"], seen["under"], seen["over"]]), documented_cards(game))
    assert seen["heights"].tolist() == [*map(len, board.columns), *[len(board.heel)] * bool(game.rules.heel)]
    assert seen["foundations"].tolist() == list(board.foundations)
    assert (*seen["stock"], *seen["waste"], *seen["score"]) == (
        len(board.stock),
        len(board.waste),
        game.score,
    )


@pytest.mark.bounds
@pytest.mark.parametrize(
    "variant", [*GAMES, COPIES_ANYWHERE, *(large_rules(random.Random(seed)) for seed in range(12))]
)
def test_play_follows_the_game_and_only_the_masks_actions_move(variant):
    env, game, rng = gymnasium.make(NAME, variant=variant), Game(7, variant=variant), random.Random(0)
    seen, info = env.reset(seed=7)
    for _ in range(50):
        mask = info["action_mask"]
        check_observation(game, seen)
        check_actions(game, seen, mask)
        assert seen in env.observation_space
        swapped = game_at(game._moment.as_seen().guessed(rng))
        assert all(
            data_equivalence(observe(each), (seen, mask), exact=True) for each in (game.view(), swapped)
        )
        if not mask.any():
            break
        assert env.step(rng.choice(np.flatnonzero(mask == 0)))[4]["illegal"]
        action = rng.choice(np.flatnonzero(mask))
        seen, reward, terminated, _, info = env.step(action)
        before, game = game, game.after(move_of(game, action))
        assert (reward, info["illegal"]) == (game.score - before.score, False)
        assert terminated == (game.won or not game.legal_moves)


def test_of_copies_in_one_pile_only_the_one_that_can_move_has_an_action():
    game, sources, rng = Game(0, variant=COPIES_ANYWHERE), set(), random.Random(0)
    for _ in range(150):
        seen, mask = observe(game)
        check_observation(game, seen)
        check_actions(game, seen, mask)
        sources |= {move.source for move in game.legal_moves}
        game = game.after(rng.choice(game.legal_moves))
    for action in np.flatnonzero(observe(game)[1] == 0):
        with pytest.raises(InputError):
            move_of(game, action)
    assert sources >= {"column", "cell", "waste", "foundation"}


def test_a_cleared_tableau_is_a_win():
    env, game = gymnasium.make(NAME, variant="tripeaks", reward="win"), Game(0, variant="tripeaks")
    env.reset(seed=0)
    line = solve(game).line
    steps = [env.step(52 if move == "draw" else CARD_NAMED[move[:2]])[1:3] for move in line]
    assert steps == [(0, False)] * (len(line) - 1) + [(1, True)]
