"""Any text gives a result or one line of refusal, and soon. FUZZ_EXAMPLES=5000 runs for longer."""

import os
import time
from functools import cache
from itertools import islice

import printouts
import pytest
from examples import BOARD, KLONDIKE, WHITEHEAD, dealt
from hypothesis import given, settings
from hypothesis import strategies as st

from solistats.engine import deal
from solistats.engine.errors import InputError
from solistats.engine.formats.moves.typed_lines import typed_lines
from solistats.engine.formats.moves.typed_moves import read_move, split_moves
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.writing import FORMATS
from solistats.engine.rules.variants import find_variant

FUZZ = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "150")), derandomize=True, deadline=None)
MOVES = [
    "Game #5\n1. 2h 2. 7a 45v2 (so)",
    "Move 2 cards from stack 1 to stack 0\nMove a card from freecell 1 to the foundations",
    f" KC H-K C-Q D-K S-K\n --  --\n QC  JC\n{'=' * 20}\nH-K C-K D-K S-K\n --  --\n QC",
    "1. AD-F, 7h to column 3; draw x3 # so\n8♥ on 9s d",
    '{"line": ["draw", "8C-2"]}',
    "  1  draw  0  Draw",
]
PIECES = [
    *'0123456789AKTCDHS?*[]<>{}":,#+-x \t\n\0²٣\ud800',
    "??",
    "##",
    "10",
    "AS",
    "==>",
    "null",
    "[]",
    "&a;",
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=3).map("".join) | st.text(max_size=3)
EDITS = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 8), NOISE), min_size=1, max_size=3)


@cache
def boards():
    board = parse_deal(BOARD).game(KLONDIKE).board
    return [
        *(BOARD, "kpat:12", "pysolfc:#ms24", "greenfelt.net/klondike?game=4"),
        *(deal("0", format=name) for name in FORMATS if name != "fc-solve"),
        *(deal("ms-freecell:1", format=name) for name in ("text", "fc-solve")),
        deal("0", variant="raglan"),
        *(printed(board) for printed in (*printouts.SHOWING_EVERY_CARD, printouts.solvitaire)),
        printouts.ksolve(dealt(KLONDIKE, 0).board),
    ]


def edited(text, edits):
    for place, cut, noise in edits:
        start = place % (len(text) + 1)
        text = text[:start] + noise + text[start + cut :]
    return text


def read_board(text, rules=KLONDIKE):
    assert len(parse_deal(text).game(rules).board.cards) == 52


def read_moves(text):
    attempt(typed_lines, text, find_variant("freecell"))
    game = dealt(KLONDIKE, 0)
    for move in islice(split_moves(text, KLONDIKE), 20):
        attempt(read_move, move, game)


def attempt(read, *arguments):
    try:
        read(*arguments)
    except InputError as error:
        assert "\n" not in str(error) and len(str(error)) < 1000


@FUZZ
@given(
    st.integers(0, 999),
    EDITS,
    st.sampled_from([KLONDIKE, WHITEHEAD, *map(find_variant, ["freecell", "raglan"])]),
)
def test_damaged_boards(pick, edits, rules):
    attempt(read_board, edited(boards()[pick % len(boards())], edits), rules)


@FUZZ
@given(st.sampled_from([*MOVES, "8c to 2", "draw"]), EDITS)
def test_damaged_moves(text, edits):
    attempt(read_moves, edited(text, edits))
    attempt(read_move, edited(text, edits), dealt(KLONDIKE, 0))


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        ("1: 8S\ncol", " "),
        ("Talon:", " "),
        ("greenfelt.net/klondike?", "&game="),
        ("a", "\u0315\u0300"),
        ("", "\ufdfa"),
        ("{", '\\"'),
        ("--- Tableau Piles -\n--- ", " "),
        ("  F  G  H  I  J  K  L\n\n", " "),
        ("7h", " "),
    ],
    ids=ascii,
)
def test_long_text_takes_linear_time(start, filler):
    text = start + filler * (900_000 // len(filler.encode())) + " !"
    dealt(KLONDIKE, 0)
    for read in (read_board, lambda text: typed_lines(text, KLONDIKE, "cards")):
        began = time.process_time()
        attempt(read, text)
        assert time.process_time() - began < 2
