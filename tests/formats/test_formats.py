import json
import random
import re

import pytest
from examples import BOARD, KLONDIKE, WHITEHEAD, dealt, random_rules
from hypothesis import given as for_all
from hypothesis import strategies as st

from solistats.engine import deal
from solistats.engine.errors import InputError
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.deck_strings import write_digits
from solistats.engine.formats.programs.solvitaire import solvitaire_json
from solistats.engine.formats.reading import parse_deal, read_deal
from solistats.engine.limits import MAX_SEED
from solistats.engine.rules.cards import card_names
from solistats.engine.rules.decks import deck_text, seeded_deck

FORMATS = ["text", "deck", "digits", "solvitaire", "pysol", "minimal-klondike"]
DECK = deck_text(seeded_deck(0))


def board_of(text, rules=KLONDIKE):
    return parse_deal(text).game(rules).board


# The first cards that each program deals. tests/solvers/test_reference.py checks whole deals against published ones.
@pytest.mark.parametrize(
    ("number", "start"),
    [
        ("greenfelt:1", "6S9H6D2D7S7H5S5CJD8C"),
        ("https://greenfelt.net/klondike3?game=283409412", "KDQH9H6SQS2H4C4HTCJD"),
        ("pysolfc:24", "5C7H2D5DQC5H4C9H9SQH"),
        ("pysolfc: #32,000", "QS3H6D8DJS4D7S5H2C3C"),
        ("pysolfc:ms3000000000", "4H9C6H9D9H4D8D4CKHQS"),
        ("pysol-old:32001", "6HKD9DAS3S2HAD5CJD9S"),
        ("Solvitaire:1", "9D4CQD9S6S3D2HASTDJS"),
        ("kpat:1", "JD2D9HJC5D7H7C5H"),
        ("klondike-solver:0", "3DADQSJH9C6D2H8H9D2C"),
        (
            "microsoft:37529377358585594134454298882350599254635682470701937210952436445911",
            "6CQH4H9H9SAS5CACKS5H",
        ),
    ],
)
def test_other_programs_numbers(number, start):
    assert deck_text(parse_deal(number).deck).startswith(start)


@for_all(st.integers(0, MAX_SEED), st.sampled_from(FORMATS), st.sampled_from([KLONDIKE, WHITEHEAD]))
def test_every_format_reads_back(seed, text_format, rules):
    assert list(parse_deal(deal(str(seed), variant=rules, format=text_format)).deck) == list(
        seeded_deck(seed)
    )


@for_all(st.integers(0, 10**6))
def test_every_position_that_play_reaches_reads_back(seed):
    rng = random.Random(seed)
    game = dealt(random_rules(rng), seed)
    for _ in range(rng.randrange(150)):
        game = game.after(rng.sample(game.legal_moves(), 1) if game.legal_moves() else [])
    for board in (game.board, game.as_seen().board):
        assert board_of(write_typed(board), game.rules) == board
        assert board.recycles or board_of(solvitaire_json(board), game.rules) == board


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda text: f"```text\n\x1b[32m{text}\x1b[0m\n```",
        lambda text: re.sub(r"T(?=[CDHS])", "10", text),
        lambda text: text.translate(str.maketrans({"C": "♣\ufe0f", "D": "♢", "H": "♥", "S": "♠"})),
        lambda text: re.sub(r"(?<=[CDHS\]]) ", ", ", text),
        lambda text: "# my game\n\n" + text.replace("\n", "\u00a0 # note\r\n\r\n"),
        lambda text: "\r".join(reversed(re.sub(r"(?m)^(\d)", r"Column \1", text).split("\n"))),
        lambda text: text.replace("[9C 3D]", "<9C> (3D)") + "\nPasses used: 0",
    ],
)
def test_a_board_as_people_type_it(tmp_path, retype, encoding):
    (tmp_path / "board.txt").write_bytes(retype(BOARD).encode(encoding))
    assert read_deal(str(tmp_path / "board.txt")).game(KLONDIKE).board == board_of(BOARD)


def test_pasted_strings_and_dialects():
    digits = write_digits(seeded_deck(0))
    pysol = deal("0", variant=KLONDIKE, format="pysol")
    talon, *piles = pysol.split("\n")
    printed = "\n".join(
        ["Foundations: H-0 C-0 D-0 S-0", f"Talon: ==> {talon[7:]} <==", *(f": {pile}" for pile in piles)]
    )
    lonelybot = json.loads(deal("0", variant=KLONDIKE, format="solvitaire")) | {
        "foundation": [[], [], [], []]
    }
    spaced = "deck: " + " ".join(card_names(seeded_deck(0).tolist()))
    for text in (
        f'"{digits[:80]}\n{digits[80:]}"',
        f"{DECK[:51]}\n{DECK[51:]}".lower(),
        printed,
        json.dumps(lonelybot),
        spaced,
    ):
        assert deck_text(parse_deal(text).deck) == DECK
    assert lonelybot["stock"][-1] == "QH" and lonelybot["tableau piles"][1] == ["Jh", "10C"]
    assert "face up" in parse_deal(deal("0", variant=WHITEHEAD, format="solvitaire")).note
    assert parse_deal("greenfelt.net/klondike?game=4").draw == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOARD.replace("8S", "8C"), "8C is repeated (line 1 and line 3); missing: 8S"),
        (BOARD.replace(" TH", ""), "missing: TH"),
        (BOARD.replace("QS", "QX"), "line 4: 'QX' is not a card"),
        (BOARD.replace("[9C 3D]", "9C 3D"), "line 3: 3D cannot lie on 9C"),
        (BOARD.replace("[JH] TC", "JH [TC]"), "line 2: a face-down card lies on a face-up one"),
        (BOARD.replace("[JH] TC", "[JH TC]"), "line 2: the last card of column 2 must be face up"),
        (
            BOARD.replace("1: 8S", "1: [TH] 8S").replace("KC TH", "KC"),
            "line 1: column 1 is dealt 0 face-down",
        ),
        (BOARD.replace("[JH]", "[JH"), "line 2: a bracket is not closed"),
        (BOARD.replace("1: 8S\n", ""), "no line for column 1"),
        (BOARD.replace("2:", "1:"), "line 2: 1: is already on line 1"),
        (BOARD.replace("waste", "pile"), "line 9: 'pile: QH TS QC' should start with"),
        (BOARD.replace("TS QC", "?? ??"), "line 9: the top card of the waste"),
        (BOARD.replace("[JH]", "?? ??"), "2 cards are ??, but 1 are not named"),
        (BOARD.replace("AD", "AD 3C").replace("9D 3C", "9D"), "AC is repeated"),
        (DECK[:-2] + "AS", "repeated: AS; missing: TH"),
        (" ".join(re.findall("..", DECK)), "'deck:' or 'minimal-klondike:'"),
        (write_digits(seeded_deck(0))[:-1], "156 digits, not 155"),
        ("145" + write_digits(seeded_deck(0))[3:], "group 1 of the digit string, 145"),
        ("1\n2\n3", "line 1"),
        (str(MAX_SEED + 1), "out of range"),
        ("greenfelt:0", "from 1 to 2147483646"),
        ("greenfelt.net/freecell?game=4", "not Klondike"),
        ("klondike-solver:-1", "random deal"),
        ("spider:4", "choose from greenfelt"),
        ("missing.txt", "is not a file"),
        ("", "empty"),
        ("1234567" * 9, "write microsoft:1234567"),
        ("Deal: 4", "156 digits, not 1"),
        ("kpat:0", "from 1 to 2147483647"),
        ("8S,??,??\n,TC,??\n,,8C", "`solistats deal 0 > my-board.txt`"),
        ("8S TC 8C QS / stock QH", "'2: [JH] TC'"),
        (
            "\n".join(DECK[n * (n + 1) : (n + 1) * (n + 2)] for n in range(6, -1, -1)) + "\n" + DECK[56:],
            "no known layout",
        ),
        ('{"a": "' + "]" * 9999 + '", "b": ' + "[" * 9999, "nested more than"),
        ('{"tableau piles": ' + "[" * 100_000, "nested more than"),
        ('{"tableau piles": [[]], "tableau piles": []}', "key is repeated"),
        ('{"tableau piles": [[],[],[],[],[],[],[7]]}', "pile 7"),
        ('{"tableau piles": [[],[],[],[],[],[],[]], "stocks": []}', "unknown key 'stocks'"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        board_of(text)


def test_a_board_over_a_megabyte_is_refused(tmp_path):
    (tmp_path / "big.txt").write_text(BOARD + "\n" * 10**6)
    with pytest.raises(InputError, match="at most 1 MB"):
        read_deal(str(tmp_path / "big.txt"))
