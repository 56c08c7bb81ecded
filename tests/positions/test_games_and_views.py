import pickle
import random
import re

import model
import pytest
from examples import BOARD, KLONDIKE, LARGE_VARIANTS, as_table, large_rules, replay_in_model, walk

from solistats.engine import Game, InputError, View, solve
from solistats.engine.positions.game import game_at
from solistats.engine.rules.decks import pack_of


def test_a_game_steps_as_the_model_does():
    start = Game(3)
    line = solve(start).line
    end = start.after(*line)
    assert (end.won, end.line, end.legal_moves != []) == (True, line, True)
    assert end.score == replay_in_model(KLONDIKE, model.deal(KLONDIKE, model.seeded_deck(3)), line).score
    assert (start.won, start.line, start.score) == (False, [], 0)
    assert start.after(start.legal_moves[0]) == start.after(str(start.legal_moves[0]))
    middle = start.after(*line[:40])
    assert middle.after(*solve(middle).line).won


def test_games_are_values():
    game = Game(3)
    assert game.after("AD-F", "AH-F") == game.after("AH-F", "AD-F") != game
    assert len({game, Game("3"), Game(str(game)), Game(repr(game)), pickle.loads(pickle.dumps(game))}) == 1
    assert game != Game(3, draw=1) == Game(game, draw=1)
    round_trip = ["draw"] * 8 + ["recycle"]
    assert game.after(*round_trip) == game and Game(3, passes=2).after(*round_trip) != Game(3, passes=2)
    with pytest.raises(AttributeError):
        game.score = 5
    game.legal_moves.clear()
    assert game.legal_moves and game._repr_svg_().startswith("<svg")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("recycle", "the stock is not empty yet"),
        ("JH-1", "J♥ cannot move now"),  # face down
        ("JD-1", "J♦ cannot move now"),  # in the stock: the same words, so nothing is given away
        ("8S-F", "8♠ cannot go home before A♠"),
        ("8S-1", "8♠ is in column 1 already"),
        ("8S-2", "8♠ cannot go on 10♣, as a card goes on one rank higher, of the opposite colour"),
        ("AD-F", "A♦ is home already"),
        ("8S-9", "there is no column 9"),
        ("8s on 4s", "4♠ is not on top of a column"),
        ("castle", "'castle' is not a move"),
        (7, "a move is a Move or its notation"),
    ],
)
def test_an_illegal_move_says_why(move, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        Game(BOARD).after(move)


@pytest.mark.bounds
def test_a_sample_agrees_with_the_view_and_knows_nothing_else():
    game = Game(3).after("AD-F", "draw")
    swapped = Game(str(Game(3)).replace("7S", "..").replace("3H", "7S").replace("..", "3H")).after(
        "AD-F", "draw"
    )
    assert swapped != game and swapped.view().sample() == game.view().sample()
    view = game.view()
    samples = [view.sample() for _ in range(200)]
    assert len(set(samples)) == 200 and {(str(each.view()), each.score) for each in samples} == {
        (str(view), 10)
    }
    assert len({each.columns[6][0] for each in samples}) > 30
    assert View(game._moment, random.Random(0)).sample() == game


def agrees(seen, table):
    """Whether the table has each card that is seen, where it is seen."""
    piles = [(*each.columns, each.stock, each.waste, each.heel, (each.chain,)) for each in (seen, table)]
    cards = (pair for both in zip(*piles, strict=True) for pair in zip(*both, strict=True))
    return all(shown in ("??", card) for shown, card in cards) and seen.face_down == table.face_down


@pytest.mark.bounds
def test_views_of_every_family_are_right_and_leak_nothing():
    rng, blind_draws = random.Random(0), set()
    for seed, rules in enumerate([*LARGE_VARIANTS, *(large_rules(rng) for _ in range(30))]):
        for moment, table, move in list(walk(rules, seed, 15))[::3]:
            view = game_at(moment).view()
            sample = view.sample()
            assert sorted(sample._board.cards) == pack_of(rules)
            assert sample.view()._moment.box.tobytes() == view._moment.box.tobytes()
            assert sample.view().sample() == sample
            for step in {move, "draw"} & set(model.legal_moves(rules, table)):
                ahead, after = view.after(step), model.play(rules, table, step)
                assert ahead._moment.unseen_cards() == view._moment.unseen_cards()
                guess = ahead.sample()
                assert sorted(guess._board.cards) == pack_of(rules)
                assert agrees(as_table(ahead._moment), as_table(guess._moment))
                assert set(ahead._moment.legal_moves()) <= set(guess._moment.legal_moves())
                if rules.goal == "whole-suits" and len(after.home) > ahead.cards_home:
                    continue  # an unseen ace was dealt, and completed a suit
                assert agrees(as_table(ahead._moment), after) and ahead.score == after.score
                assert set(map(str, ahead.legal_moves)) <= set(model.legal_moves(rules, after))
                if step == "draw" and "??" in as_table(view._moment).stock:
                    blind_draws.add((rules.goal, rules.rest))
    assert len(blind_draws) == 6


def test_a_board_with_unknown_cards_is_no_game():
    with pytest.raises(InputError, match="cannot be played out"):
        Game(str(Game(3).view()))
