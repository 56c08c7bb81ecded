import random
from dataclasses import replace

import model
import pytest
from examples import (
    FEATURES,
    KLONDIKE,
    LAYOUTS,
    WHITEHEAD,
    as_table,
    dealt,
    features,
    layout_endgame,
    random_layout,
    random_rules,
)
from hypothesis import given
from hypothesis import strategies as st

from solistats.engine.errors import InputError
from solistats.engine.limits import MAX_SEED
from solistats.engine.notation.move_text import move_text, parse_move
from solistats.engine.notation.narration import move_in_words
from solistats.engine.players.heuristic import Heuristic
from solistats.engine.positions.pieces import move_on
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import DRAW, RECYCLE, move_to
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import CARD_NAMED, card_names
from solistats.engine.rules.decks import deck_text, parse_deck, seeded_deck
from solistats.engine.rules.variants import VARIANTS, find_variant

DECKS = {
    0: "8SJH9C2S2DQD6STC3DACJC7C9H8CQSKH5H2C3H5CAH6C4STD5D8H8DADQHTSQCJD3S4D2H9D3CKDAS7S9S7DJS6HKS4C7H5S6D4HKCTH",
    1: "7D9C4D8H8D5SJD6D9SJC5DKD3C2DJH5H7H4H2CAD6SKCKHTHTSJSTD8SQC4S6C7CAS5CAHKS6HQSQHQD9D3D3SAC4C2H8CTC3H2S9H7S",
    MAX_SEED: "5CJC8HAHTD9H2CTC8SQH3H3CTSQC8DAS2D7D7HJSKH3D9SQDKCJH7C5D6D9DAD6S6C2S4S9C5S6HTH4DAC7S8CKD3S4HJD2H4CQS5HKS",
}


def play(game, moves):
    return game.after([parse_move(move) for move in moves.split()])


@pytest.mark.parametrize("seed", DECKS)
def test_a_seeds_deck_never_changes(seed):
    assert deck_text(seeded_deck(seed)) == DECKS[seed]


@given(st.integers(0, MAX_SEED))
def test_decks_match_the_model_and_read_back(seed):
    text = deck_text(seeded_deck(seed))
    assert text == "".join(model.seeded_deck(seed)) == deck_text(parse_deck(text))


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1])
def test_seeds_out_of_range_are_refused(seed):
    with pytest.raises(InputError, match="out of range"):
        seeded_deck(seed)


def test_the_deal_goes_in_rows():
    board = dealt(KLONDIKE, 0).board
    assert card_names(board.columns[1]) == ["JH", "TC"]
    assert card_names([board.columns[6][-1], board.stock[0]]) == ["AD", "QH"]


def assert_random_play_agrees(rules, seed, moves, endgame=False):
    """Returns the kinds of move that it met."""
    rng, kinds = random.Random(seed), set()
    game, table = dealt(rules, seed), model.deal(rules, model.seeded_deck(seed))
    if endgame:
        game = layout_endgame(rules, rng, 24)
        table = as_table(game)
    for _ in range(moves):
        legal = game.legal_moves()
        assert as_table(game) == table
        assert sorted(map(move_text, legal)) == sorted(model.legal_moves(rules, table))
        if not legal:
            break
        if (other := move_to(rng.randrange(52), rng.choice([HOME, *range(len(rules.columns))]))) not in legal:
            with pytest.raises(IllegalMove):
                game.after([other])
        move = rng.choice(legal)
        described = move_on(game, game.board, move)
        kinds |= {(described.source, described.target), described.turns_card}
        game, table = game.after([move]), model.play(rules, table, move_text(move))
    return kinds


@pytest.mark.parametrize("variant", [KLONDIKE, WHITEHEAD], ids=str)
@pytest.mark.parametrize("worry_back", [True, False])
@pytest.mark.parametrize("passes", ["unlimited", 1, 3])
def test_engine_and_model_agree_at_every_draw(variant, worry_back, passes):
    for draw in range(1, 14):
        assert_random_play_agrees(variant.adjusted(draw, passes, worry_back), draw, 150)


@pytest.mark.bounds
def test_engine_and_model_agree_on_random_rule_sets():
    kinds = set().union(
        *(assert_random_play_agrees(random_rules(random.Random(seed)), seed, 100) for seed in range(200))
    )
    between = {(source, target) for source in ("waste", "column") for target in ("column", "foundation")}
    assert kinds >= between | {("stock", "waste"), ("waste", "stock"), ("foundation", "column"), True}


@pytest.mark.bounds
def test_engine_and_model_agree_on_other_layouts():
    all_stock = replace(KLONDIKE, columns=(0,) * 4, gap="any")
    rule_sets = [*LAYOUTS, all_stock, *(random_layout(random.Random(seed)) for seed in range(80))]
    kinds = set().union(
        *(
            assert_random_play_agrees(rules, seed, 30, endgame)
            for seed, rules in enumerate(rule_sets)
            for endgame in (False, True)
        )
    )
    sources, targets = ("waste", "column", "reserve", "cell"), ("column", "foundation", "cell")
    assert kinds >= {(source, target) for source in sources for target in targets} - {("cell", "cell")}
    assert set().union(*map(features, rule_sets)) == FEATURES
    assert {len(rules.columns) for rules in rule_sets} >= {4, 7, 10, 13}
    assert {rules.cards_left_over for rules in rule_sets} >= {0, 52}
    assert any(rules.face_down for rules in rule_sets)


def count_in_engine(game, depth):
    legal = game.legal_moves()
    return len(legal) if depth == 1 else sum(count_in_engine(game.then(move), depth - 1) for move in legal)


def count_in_model(rules, table, depth):
    legal = model.legal_moves(rules, table)
    return (
        len(legal)
        if depth == 1
        else sum(count_in_model(rules, model.play(rules, table, move), depth - 1) for move in legal)
    )


@pytest.mark.parametrize("name", [name for name in VARIANTS if find_variant(name).is_small])
def test_lines_to_a_fixed_depth_are_as_many_as_in_the_model(name):
    """From openings, and from the middle of wins, where there are gaps and cards to worry back."""
    rules, total = find_variant(name), 0
    for seed in range(6):
        line = Heuristic().play(dealt(rules, seed)).line
        game = dealt(rules, seed).after(line[: len(line) * seed // 8])
        depth = 5 if len(game.legal_moves()) < 5 else 3
        depth = depth if not rules.layout else 3 if len(game.legal_moves()) < 12 else 2
        total += (count := count_in_engine(game, depth))
        assert count == count_in_model(rules, as_table(game), depth)
    assert total > (30 if rules.layout else 100)


def scoring_game(draw):
    columns = [["2S"], ["9C", "5H"], ["6S"], ["AS"], [], [], []]
    board = Board(
        columns=tuple(tuple(CARD_NAMED[name] for name in column) for column in columns),
        face_down=(0, 1, 0, 0, 0, 0, 0),
        stock=(),
        waste=(CARD_NAMED["KC"], CARD_NAMED["AH"]),
    )
    return Moment.from_board(KLONDIKE.adjusted(draw), board)


@pytest.mark.parametrize(
    ("moves", "score"),
    [
        ("5H-3", 5),  # a card turns over
        ("AH-1", 5),
        ("AH-F", 10),
        ("AS-F", 10),
        ("AS-F AH-F AH-1", 5),  # 20 - 15
        ("AH-F AH-1", 0),  # the floor
        ("AH-F AH-1 5H-3", 5),  # and the floor leaves no debt
        ("AH-1 KC-5 KC-6", 10),  # column to column is free
        ("AS-F recycle draw", 10),
    ],
)
def test_scoring(moves, score):
    assert play(scoring_game(draw=3), moves).score == score


@pytest.mark.parametrize(("before", "after"), [(130, 30), (60, 0)])
def test_a_recycle_at_draw_one_costs_a_hundred(before, after):
    game = scoring_game(draw=1)
    game.position.score = before
    assert game.after([RECYCLE]).score == after


def test_notation_reads_back():
    piles = [*range(1, 19), "F", "C"]
    sources = ["", *(f"/{pile}" for pile in (*piles, "W"))]
    texts = [f"{card}{source}-{pile}" for card in model.CARDS for source in sources for pile in piles]
    pairs = [(a, b) for a in model.CARDS for b in model.CARDS if 13 - model.rank(a) == model.rank(b) < 7]
    texts += [*map("+".join, pairs), "draw", "recycle"]
    assert [move_text(parse_move(text)) for text in texts] == texts
    assert all(parse_move(f"{low}+{high}") == parse_move(f"{high}+{low}") for high, low in pairs)
    for text in ("7H-19", "7H/19-1", "7H+7S", "KH+AS"):
        with pytest.raises(InputError, match="is not a move"):
            parse_move(text)


def test_moves_in_words():
    game = dealt(KLONDIKE, 0)
    assert move_in_words(game, DRAW) == "Draw Q♥, 10♠, Q♣"
    assert (
        move_in_words(game, parse_move("3H-5"))
        == "Move 3♥ from column 4 onto 4♠ in column 5, turning over Q♠"
    )
