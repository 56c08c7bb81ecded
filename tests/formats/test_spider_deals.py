"""Other programs' numbers and saves of Spider and its kin."""

import pickle
from dataclasses import replace

import pytest
from printouts import RANK_WORDS, SUIT_WORDS

from solistats.engine import Game
from solistats.engine.batch.deals import Numbered
from solistats.engine.errors import InputError
from solistats.engine.formats.tables.lists import read_values
from solistats.engine.rules.cards import CARD_NAMES, RANKS, card_names
from solistats.engine.rules.decks import deck_text
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.variants import find_variant

LONG = "pysolfc:98804262199142645760"
SPIDERS = ["spider-1-suit", "spider-2-suits", "spider"]


def move(pile, cards, position=0, down=0):
    """Each card comes with its id."""
    tags = (
        f'<card id="{number:07}" suit="{SUIT_WORDS[CARD_NAMES[card][1]]}" '
        f'rank="{RANK_WORDS[RANKS.index(CARD_NAMES[card][0])]}" turn="face-{"down" if row < down else "up"}"/>'
        for row, (number, card) in enumerate(cards)
    )
    return "\n".join([f'<move pile="{pile}" position="{position}">', *tags, "</move>"])


def save(options, *states, family="spider"):
    listed = "\n".join(f"<state>\n{state}\n</state>" for state in states)
    return f'<kpat-game game-type="{family}" game-type-options="{options}">\n{listed}\n</kpat-game>\n'


def columns(board, called="stack"):
    return "\n".join(
        move(f"{called}{at}", enumerate(column, 100 * (at + 1)), down=board.face_down[at])
        for at, column in enumerate(board.columns)
    )


def spider_save(game, drawn=False):
    board = game._board
    stock = [*enumerate(board.stock)]
    rows = [move(f"redeals{row}", stock[10 * row : 10 * row + 10][::-1], down=10) for row in range(5)]
    draw = [move(f"stack{at}", [stock[at]], len(column)) for at, column in enumerate(board.columns)]
    return save(game.rules.suits, "\n".join([columns(board), *rows]), *["\n".join(draw)] * drawn)


@pytest.mark.parametrize(
    ("number", "variant", "second", "last", "stock"),
    [
        ("pysolfc:24", "spider", "TS 5H 4D 3D AS 5C", "8S JC 2D JD AH", "9S 2S 4C"),
        (LONG, "spider", "QD 4C JD KH AC 8H", "TH 9H 4D TD 2H", "9S 8H 3C"),
        ("pysolfc:24", "spider-2-suits", "TS 5H 4H 3H AS 5S", "8S JS 2H JH AH", "9S 2S 4S"),
        (LONG, "spider-1-suit", "QS 4S JS KS AS 8S", "TS 9S 4S TS 2S", "9S 8S 3S"),
        ("pysolfc:24", "spiderette", "4C 6S", "7H 9S 5S 3C JC TH 5C", "TC TS AD"),
        (LONG, "simple-simon", "4C 9C AS 3D AC 4D TH 4S", "7S", ""),
        ("pysolfc:24", "scorpion", "5H 2C 6C 6S TS TD 6D", "AH JS TH 5C 3S 4H 2H", "QD 3D AS"),
        (LONG, "easthaven", "4C 2D 5C", "JH 2C 3S", "7H JC 5S"),
        ("pysolfc:ms24", "forty-thieves", "TH JD 9C 5D", "6S 6H AC 5D", "9D AS 6H"),
        (LONG, "forty-thieves", "7C 2D 5C 2C", "9C 4C 5S JH", "8C AC 8D"),
        ("pysolfc:24", "canfield", "9C", "5S", "6H JC TH"),
        ("kpat:1", "spider", "8H 2S 7S 6D 3C 3S", "KD 8D 6C 4H 9C", "KC QC 7D"),
        ("kpat:1", "spider-2-suits", "8H 2S 7S 6S 3H 3S", "KS 8S 6H 4H 9H", "KH QH 7S"),
        ("kpat:1", "spider-1-suit", "8S 2S 7S 6S 3S 3S", "KS 8S 6S 4S 9S", "KS QS 7S"),
        ("kpat:1", "simple-simon", "2D 9S 9D 5C 7S 8H 6D QS", "6H", ""),
    ],
)
def test_numbers_deal_as_their_programs_do(number, variant, second, last, stock):
    board = Game(number, variant=variant)._board
    piles = board.columns[1], board.columns[-1], board.stock[:3]
    assert [" ".join(card_names(pile)) for pile in piles] == [second, last, stock]


def test_numbers_serve_only_layouts_that_are_dealt():
    for variant, onto_gaps in [("spider-2-suits", True), ("spiderette", False)]:
        theirs = replace(find_variant(variant), variant="theirs", deal_onto_gaps=onto_gaps)
        assert Game("pysolfc:24", variant=theirs)._board == Game("pysolfc:24", variant=variant)._board
    for number, variant in [("kpat:1", "forty-thieves"), ("kpat:1", "canfield"), ("pysol-old:1", "spider")]:
        with pytest.raises(InputError, match=f"no deal of {variant}"):
            Game(number, variant=variant)


def test_a_run_shares_a_numbers_deck_where_its_program_does():
    (listed,) = read_values(["pysolfc:24"], choice=RuleChoice(SPIDERS)).decks
    (numbered,) = Numbered("pysolfc", 24, 1, find_variant(SPIDERS[0]))
    assert deck_text(listed) == deck_text(numbered.deck)
    for variant in SPIDERS:
        assert Game(deck_text(listed), variant=variant) == Game("pysolfc:24", variant=variant)
    for number, variants in [("kpat:1", SPIDERS), ("pysolfc:1", ["scorpion", "forty-thieves"])]:
        with pytest.raises(InputError, match="share no deck"):
            read_values([number], choice=RuleChoice(variants))


@pytest.mark.parametrize("variant", SPIDERS)
def test_kpats_save_of_spider(variant):
    game = Game("kpat:1", variant=variant)
    assert Game(spider_save(game)) == game
    assert Game(spider_save(game, drawn=True))._board == game.after("draw")._board


def test_kpats_spider_with_its_stacks_face_up():
    rules = replace(find_variant("spider"), variant="open-spider", deal="open")
    game = Game("kpat:1", variant=rules)
    assert Game(spider_save(game), variant=rules) == game
    with pytest.raises(InputError, match="no built-in game"):
        Game(spider_save(game))


def test_kpats_save_of_simple_simon():
    game = Game("kpat:1", variant="simple-simon")
    assert Game(save("", columns(game._board, "store"), family="simplesimon")) == game
    clubs, diamonds, hearts, spades = ([*enumerate(range(suit, 52, 4))][::-1] for suit in range(4))
    piles = {"target0": clubs, "store0": diamonds, "store1": hearts[:5], "store2": hearts[5:]}
    piles |= {"store3": spades[:1], "store9": spades[1:]}
    late = Game(save("", "".join(move(*pile) for pile in piles.items()), family="simplesimon"))._board
    assert (late.foundations, late.columns[0]) == ((13, 13, 0, 0), ())


def test_saves_that_are_not_read(tmp_path):
    text = spider_save(Game("kpat:1", variant="spider"))
    (pysolfcs := tmp_path / "game.pso").write_bytes(pickle.dumps("PySolFC") + pickle.dumps(0))
    for deal, variant, fault in [
        (text.replace('options="4"', 'options="3"'), None, "'3' suits"),
        (text.replace('options="4"', 'options="2"'), None, "not in this game"),
        (text.replace('"spider"', '"fortyeight"'), None, "no game of ours"),
        (text.replace('id="0000003"', ""), None, "no id"),
        (text, "forty-thieves", "is of spider"),
        (str(pysolfcs), None, "PySolFC's saves are not read"),
    ]:
        with pytest.raises(InputError, match=fault):
            Game(deal, variant=variant)
