"""Typed boards and decks of the games with other goals, shapes and packs."""

import random

import pytest
from examples import large_rules, walk

from solistats.engine import Game
from solistats.engine.errors import InputError
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.tables.lists import read_values
from solistats.engine.formats.writing import write_deal
from solistats.engine.rules.decks import deck_text, seeded_deck
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.variants import find_variant, list_variants

LARGE = [rules for rules in list_variants() if not rules.is_small]


def played(rules, moves):
    rng, game = random.Random(2), Game(3, variant=rules)
    for _ in range(moves):
        game = game.after(rng.choice(game.legal_moves)) if game.legal_moves else game
    return game


def deck_of(variant):
    return deck_text(seeded_deck(5, find_variant(variant)))


def test_every_position_and_view_reads_back():
    rng = random.Random(1)
    for seed, rules in enumerate([*LARGE, *(large_rules(rng) for _ in range(30))]):
        for step, (game, _, _) in enumerate(walk(rules, seed, 30)):
            if game.position["moves"] < step:  # a made-up ending, which play may not reach
                break
            for shown in () if step % 4 else (game, game.as_seen()):
                text = write_typed(shown.board, rules)
                expected = game if text.count("??") == 1 else shown
                assert parse_deal(text).game(rules).board == expected.board, f"{rules.described}\n{text}"


@pytest.mark.parametrize("rules", LARGE, ids=str)
def test_a_deal_plays_its_own_game(rules):
    game = Game(3, variant=rules)
    looks_like_another = ("spiderette", "canfield-traditional", "josephine", "wasp", "will-o-the-wisp")
    title = f"{rules.variant}\n" * (rules.variant in looks_like_another)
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
        ("kpat:24", "spiderette", "no deal of spiderette"),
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


def test_a_game_in_play_is_told_from_those_dealt_face_up():
    game = Game(3, variant="spiderette").after("draw")
    assert Game(str(game)) == game


def test_whole_suits_gone_and_eight_foundations():
    empty = "".join(f"{number}:\n" for number in range(3, 11))
    game = Game(f"1: KH QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H\n2: AH\n{empty}foundations: KS KS KS KS KH KH KH")
    assert (game.rules.variant, game.cards_home) == ("spider-2-suits", 91)
    assert Game(str(game)) == game
    assert Game(str(game.after("AH/2-1"))).won
    game = Game(f"1: KH QH\n2: KH\n{empty}foundations: JH KS KS KC KC KD KD QH")
    assert (game.rules.variant, game.cards_home) == ("forty-thieves", 101)
    assert Game(str(game)) == game
