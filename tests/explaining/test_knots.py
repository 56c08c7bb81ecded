"""A knot is a proof of loss, so these look for a deal that has one and can be won."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from examples import KLONDIKE, any_endgame, any_rules, dealt
from plain_search import Plain

from solistats.engine import Game, explain, solve
from solistats.engine.explaining.argument import ASIDE
from solistats.engine.explaining.clearing_knots import ClearingArgument
from solistats.engine.explaining.column_knots import ColumnArgument
from solistats.engine.explaining.knots import find_knot
from solistats.engine.notation.move_text import card_label
from solistats.engine.positions.game import game_at
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import target_pile
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import CARD_NAMED
from solistats.engine.rules.variants import find_variant


def shuffled_outside(game, knot, rng):
    """The position with every card in play shuffled, but for those of the knot."""
    board = game.board
    piles = {name: list(getattr(board, name)) for name in ("waste", "reserve", "stock", "heel")}
    columns = list(map(list, board.columns))
    aside = [(piles[name], row) for name in ("waste", "reserve", "stock") for row in range(len(piles[name]))]
    pinned = {each[1:] for each in knot.cards}
    places = [
        (pile, row) for at, pile in enumerate(columns) for row in range(len(pile)) if (at, row) not in pinned
    ]
    places += [place for row, place in enumerate(aside) if game.rules.clears or (ASIDE, row) not in pinned]
    places += [(piles["heel"], row) for row in range(len(board.heel))]
    cards = [pile[row] for pile, row in places]
    rng.shuffle(cards)
    for (pile, row), card in zip(places, cards, strict=True):
        pile[row] = card
    piles = {name: tuple(pile) for name, pile in piles.items()}
    return Moment.from_board(game.rules, replace(board, columns=tuple(map(tuple, columns)), **piles))


def check_knot(game, knot):
    """It is minimal, and its words name every card of it."""
    argument = (ClearingArgument if game.rules.clears else ColumnArgument)(game.rules, game.board)
    for card in knot.cards:
        assert not argument.proves_loss([each for each in knot.cards if each != card])
        assert card_label(card.card) in " ".join(knot.sentences)


def test_under_any_rules_no_shuffle_outside_a_knot_is_won_by_the_plain_search(rounds=500):
    rng, plain, seen = random.Random(0), Plain(3000), Counter()
    for _ in range(rounds):
        rules = any_rules(rng, lambda rules: (rules.clears or not rules.cells) and rules.base == "ace")
        for game in [any_endgame(rules, rng, rng.randint(5, 16)) for _ in range(3)]:
            if not (knot := find_knot(game)):
                continue
            check_knot(game, knot)
            for each in [game, *(shuffled_outside(game, knot, rng) for _ in range(4))]:
                found = plain.solve(each)
                assert not each.after(found.line).won, (rules, each.board, knot)
                seen.update([rules.goal, rules.unit, "copies" * rules.has_copies] * found.is_unwinnable)
    assert (
        min(seen[each] for each in ("foundations", "whole-suits", "chain", "pairs", "group", "copies")) >= 5
    )


@pytest.mark.parametrize(
    ("variant", "deals"),
    [
        ("klondike(draw=1)", 400),
        ("saratoga", 300),
        ("russian", 30),
        ("scorpion", 10),
        ("pyramid", 60),
        ("black-hole", 150),
    ],
)
def test_a_deal_stays_lost_however_the_cards_outside_its_knot_are_shuffled(variant, deals):
    rules, rng = find_variant(variant), random.Random(0)
    knotted = [(game, knot) for seed in range(deals) if (knot := find_knot(game := dealt(rules, seed)))]
    assert len(knotted) >= 3
    for game, knot in knotted:
        check_knot(game, knot)
        for each in [game, *(shuffled_outside(game, knot, rng) for _ in range(5))]:
            assert solve(game_at(each), node_limit=20_000).outcome != "won"


@pytest.mark.long
@pytest.mark.parametrize("first", range(0, 112_000, 28_000))
def test_no_knot_is_found_in_100_000_won_deals(first):
    """Over 90% of these 112,000 deals can be won. Each one in which a knot is suspected is proved lost."""
    rules = KLONDIKE.adjusted(draw=1)
    seeds = range(first, first + 28_000)
    knotted = [seed for seed in seeds if ColumnArgument(rules, dealt(rules, seed).board).suspects()]
    assert {solve(seed, variant=rules).outcome for seed in knotted} == {"unwinnable"}


def test_a_knot_names_each_card_and_what_it_waits_for():
    found = explain(39)
    assert sorted(found.knot) == ["3C", "3S", "7C", "7S", "8D", "8H"]
    assert (
        "The 7♣ cannot go home before the 3♣, which is under it. "
        "It needs a red eight: the 8♦ is under it, and the 8♥ is under the 7♠."
    ) in found.words
    assert (
        "The Q♠ and the Q♦ each need a partner, and between them they have only the A♠. "
        "The Q♠ cannot pair with the A♣, which is under it, or the A♦ and the A♥, which are over it."
    ) in explain(0, variant="pyramid").words
    assert "No card can follow the A♠ on the chain" in explain(11, variant="black-hole").words
    assert "by more cards than the cells can take" in explain(16781, variant="worm-hole").words


def test_in_a_chain_with_cells_a_knot_in_mid_game_is_lost_however_the_rest_lie():
    rng, plain, reasons = random.Random(0), Plain(1000), Counter()
    for seed in range(40):
        game = dealt(any_rules(rng, lambda rules: rules.clears and rules.cells), seed)
        while (moves := game.legal_moves()) and not game.won and (rng.random() < 0.9 or not find_knot(game)):
            game = game.after([rng.choice([move for move in moves if target_pile(move) == HOME] or moves)])
        if not game.won and (knot := find_knot(game)):
            check_knot(game, knot)
            for each in (game, shuffled_outside(game, knot, rng)):
                assert not each.after(plain.solve(each).line).won, (game.rules, each.board, knot)
            reasons["No card can follow" in knot.reason] += 1
    assert min(reasons[True], reasons[False]) >= 5


def test_four_kings_in_golf_need_four_queens():
    knots = (find_knot(dealt(find_variant("golf"), seed)) for seed in range(1000))
    knot = next(knot for knot in knots if knot and "K♣" in knot.reason)
    assert "each need a neighbour in rank to follow on the chain" in knot.reason
    assert {card_label(each.card)[0] for each in knot.cards} == {"K", "Q"}


@pytest.mark.parametrize("variant", ["black-hole", "worm-hole", "golf", "pyramid", "klondike"])
def test_no_position_of_a_winning_line_has_a_knot_not_even_the_last(variant):
    found = next(each for seed in range(50) if (each := solve(seed, variant=variant)).outcome == "won")
    game = Game(found.as_dict()["deck"], variant=variant)
    for move in found.line:
        game = game.after(move)
        assert find_knot(game._moment) is None
    assert explain(game).outcome == "won"


@pytest.mark.parametrize(
    ("variant", "column", "waste", "words"),
    [
        ("klondike(build=other-suit)", "3C 8S 8D 8H KC 7C", "", "It needs an eight of another suit:"),
        ("forty-thieves(gap=nothing)", "3C 3C 9C 9C 7C", "8C 8C", "is in the waste (both copies)"),
        ("scorpion(gap=nothing)", "3S KD 2S", "", "The K♦ cannot go home, because the 2♠ is stuck on it."),
        ("scorpion(gap=nothing)", "3S KD 2S", "", "they cover the card that they need: 3♠."),
    ],
)
def test_the_words_are_true_of_the_position(variant, column, waste, words):
    """The board has one column. A card that it does not name is outside any knot."""
    rules = find_variant(variant)
    column, waste = (tuple(CARD_NAMED[name] for name in names.split()) for names in (column, waste))
    columns = (column, *[()] * (len(rules.columns) - 1))
    board = replace(
        dealt(rules, 0).board, columns=columns, face_down=(0,) * len(columns), stock=(), waste=waste
    )
    knot = find_knot(Moment.from_board(rules, board))
    assert words in " ".join([knot.reason, *knot.sentences])


def test_a_card_that_may_ride_in_a_group_is_not_said_never_to_move():
    assert "can never move" in find_knot(dealt(find_variant("scorpion"), 2)).reason
    assert "can never be played" in find_knot(dealt(find_variant("scorpion"), 4)).reason
