"""Boards, moves and deal numbers in layouts other than Klondike's."""

import random
import re

import pytest
from examples import random_layout

from solistats.engine import Game, InputError, deal, list_variants, simulate

MS_1 = """\
JD KD 2S 4C 3S 6D 6S
2D KC KS 5C TD 8S 9C
9H 9S 9D TS 4S 8D 2H
JC 5S QD QH TH QS 6H
5D AD JS 4H 8H 6C
7H QC AS AC 2C 3D
7C KH AH 4D JH 8C
5H 3H 3C 7S 7D TC
"""
FREECELL = str(Game("ms-freecell:1"))


def test_every_position_that_play_reaches_reads_back():
    rng = random.Random(0)
    for seed, rules in enumerate([*list_variants(), *(random_layout(rng) for _ in range(50))]):
        game = Game(seed, variant=rules)
        assert Game(deal(str(game), variant=rules, format="deck"), variant=rules) == game
        for step in range(40):
            if step % 8 == 0:
                assert Game(str(game), variant=rules) == game, repr(game)
                seen = str(game.view())
                assert deal(seen, variant=rules) == (str(game) if seen.count("??") == 1 else seen)
            if game.legal_moves:
                game = game.after(rng.choice(game.legal_moves))


def test_a_turned_board_is_not_taken_for_an_opening_one():
    rules = {"columns": [2, 1, 1, 1], "face_down": [1, 0, 0, 0], "build": "any-suit"}
    rest = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]
    stock = " ".join(card for card in rest if card not in ("9C", "8D", "2C", "2D", "2H"))
    text = f"1: [] 9C 8D\n2: 2C\n3: 2D\n4: 2H\nstock: {stock}"
    assert str(Game(text, variant=rules)) == text
    assert Game(text.replace("[] ", ""), variant=rules).face_down == (1, 0, 0, 0)


def test_cards_dealt_to_cells_keep_their_points():
    games = (Game(seed, variant="eight-off") for seed in range(50))
    game, move = next(
        (game, move)
        for game in games
        for move in game.legal_moves
        if (move.source, move.target) == ("cell", "column")
    )
    assert Game(str(game), variant="eight-off").after(move).score == 5


def test_microsofts_numbers_and_fc_solves_text():
    game = Game("ms-freecell:1")
    assert game.rules.variant == "freecell" and Game(MS_1) == game
    assert Game("ms-freecell:1", variant="bakers-game").columns == game.columns
    assert deal("ms-freecell:11982", format="deck").startswith("AHAS4HAC2D6STSJS")
    columns = re.sub(r"(?m)^(?=.)", ": ", MS_1.replace(" 8H 6C", ""))
    later = game.after("6C-C", "8h cell")
    for start in ("-=-=-=-=-=-=\n\nFoundations: H-0 C-0 D-0 S-0 \nFreecells:  6C  8H  ", "FC: - 6C - 8H"):
        assert Game(f"{start}\n{columns}") == later
    assert Game(deal(later, format="fc-solve")) == later
    castle = Game(3, variant="beleaguered-castle")
    assert Game(deal(castle, format="fc-solve"), variant=castle.rules) == castle


@pytest.mark.parametrize("variant", ["yukon", "westcliff", "somerset", "beleaguered-castle"])
def test_solvitaires_json_reads_back(variant):
    assert Game(deal(3, variant=variant, format="solvitaire"), variant=variant) == Game(3, variant=variant)


@pytest.mark.parametrize("typed", ["6S-C", "6s c", "6♠ to a free cell", "6s freecell", "6s"])
def test_a_move_to_a_cell(typed):
    assert Game("ms-freecell:1").after(typed).line == ["6S-C"]


@pytest.mark.parametrize(
    ("text", "variant", "cause"),
    [
        (FREECELL, "klondike", "klondike has 7 columns, not 8"),
        (FREECELL.replace(" 6S", "") + "\nstock: 6S", "freecell", "freecell has no stock"),
        (FREECELL.replace(" 6S", "") + "\nreserve: 6S", "freecell", "freecell has no reserve"),
        (FREECELL.replace(" 6S", "").replace("cells: -", "cells: ??"), "freecell", "cannot be ??"),
        (
            FREECELL.replace(" 2S 4C 3S 6D 6S", "").replace("- - - -", "2S 4C 3S 6D 6S"),
            "freecell",
            "hold 4, not 5",
        ),
        (FREECELL.replace(" 6S", "").replace("9C", "9C 6S"), "freecell", "6S cannot lie on 9C"),
        (FREECELL, "beleaguered-castle", "the aces start on the foundations"),
        (
            re.sub(r"[][]", "", deal(1, variant="yukon"))
            .replace("1:", "8:")
            .replace("2:", "1:")
            .replace("8:", "2:"),
            "yukon",
            "are the face-down cards marked?",
        ),
        ("solvitaire:24", "freecell", "solvitaire numbers give no deal of freecell"),
        (deal(0, format="pysol"), "yukon", "yukon has no stock"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals_name_the_cause(text, variant, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        Game(text, variant=variant)


def test_what_cannot_hold_a_layout_says_so(tmp_path):
    for name in ("pysol", "minimal-klondike", "solvitaire", "fc-solve"):
        with pytest.raises(InputError, match=name):
            deal(0, variant="king-albert", format=name)
    for deals in ({"deals": 1, "numbering": "solvitaire"}, {"deals": ["greenfelt:1"]}, {"deals": [deal(0)]}):
        with pytest.raises(InputError, match=r"deal of yukon|yukon has no stock"):
            simulate(**deals, variant="yukon", out=tmp_path / "none.parquet")
