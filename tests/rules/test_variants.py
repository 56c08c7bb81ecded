import json
import re
from contextlib import suppress
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from examples import KLONDIKE, dealt
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from solistats.engine import simulate
from solistats.engine.errors import InputError
from solistats.engine.notation.move_text import parse_move
from solistats.engine.rules.variants import VARIANTS, find_variant, parse_toml, rule_file


def from_text(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    return find_variant(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    ("name", "rules", "draw", "passes"),
    [
        ("klondike", "opposite-colour/run/king/face-down/standard", 3, None),
        ("whitehead", "same-colour/same-suit/any/open/standard", 1, None),
        ("vegas", "opposite-colour/run/king/face-down/vegas", 3, 3),
        ("saratoga", "opposite-colour/run/king/open/standard", 3, None),
        ("trigon", "same-suit/run/king/face-down/standard", 1, None),
        ("thumb-and-pouch", "other-suit/run/any/face-down/standard", 1, 1),
        ("smokey", "same-colour/same-suit/king/face-down/standard", 1, 3),
    ],
)
def test_the_built_in_variants_are_rule_files(tmp_path, name, rules, draw, passes):
    variant = find_variant(name)
    assert (variant.described, variant.draw, variant.passes, variant.worry_back) == (
        rules,
        draw,
        passes,
        True,
    )
    assert from_text(tmp_path, rule_file(name)) == replace(variant, variant="mine")


@pytest.mark.parametrize(
    ("name", "columns", "face_down", "rules", "others", "worry_back"),
    [
        ("yukon", "16789AB", "0123456", "opposite-colour/group/king", "", False),
        ("russian", "16789AB", "0123456", "same-suit/group/king", "", False),
        ("australian", "4" * 7, "", "same-suit/group/king", "stock", True),
        ("westcliff", "3" * 10, "2" * 10, "opposite-colour/run/any", "stock", False),
        ("thirty-six", "6" * 6, "", "any-suit/run/any", "stock", False),
        ("northwest-territory", "12345678", "01234567", "opposite-colour/run/king", "reserve", True),
        ("king-albert", "123456789", "", "opposite-colour/single/any", "reserve", True),
        ("raglan", "123456777", "", "opposite-colour/single/any", "aces reserve", True),
        ("somerset", "1234567888", "", "opposite-colour/single/any", "", True),
        ("beleaguered-castle", "6" * 8, "", "any-suit/single/any", "aces", False),
        ("freecell", "77776666", "", "opposite-colour/single/any", "0/4", False),
        ("bakers-game", "77776666", "", "same-suit/single/any", "0/4", False),
        ("eight-off", "6" * 8, "", "same-suit/single/king", "4/8", False),
        ("seahaven", "5" * 10, "", "same-suit/single/king", "2/4", False),
    ],
)
def test_the_built_in_layouts(name, columns, face_down, rules, others, worry_back):
    """Each column is a hexadecimal digit, and cells are written as dealt/all."""
    variant = find_variant(name)
    board = dealt(variant, 0).board
    assert [len(column) for column in board.columns] == [int(digit, 16) for digit in columns]
    assert "".join(map(str, board.face_down)) == face_down.zfill(len(columns))
    assert variant.described.startswith(rules + "/") and variant.worry_back == worry_back
    parts = {"aces": board.home, "stock": board.stock, "reserve": board.reserve}
    parts[f"{len(board.in_cells)}/{len(board.cells)}"] = board.cells
    assert [part for part in parts if parts[part]] == others.split()
    assert not board.stock or (variant.draw, variant.passes) == (1, 1)


def test_vegas():
    vegas = find_variant("vegas")
    assert [vegas.adjusted(draw=1).passes, vegas.adjusted(draw=1, passes=2).passes] == [1, 2]
    assert vegas.adjusted(draw=1, passes="unlimited").passes is None
    assert [dealt(vegas, 0).after([parse_move(move)]).score for move in ("3H-5", "AD-F")] == [-52, -47]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_file_as_people_type_it(tmp_path, encoding):
    text = 'name = "Mine"\r\n\r\nBuild = "Same Color"\r\nworry-back = false  # strict\r\n'
    assert from_text(tmp_path, text, encoding) == replace(
        KLONDIKE, variant="Mine", build="same-colour", worry_back=False
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('bild = "any-suit"', "unknown key 'bild'; choose from name, build"),
        ('gap = "queen"', "unknown gap 'queen'; choose from king, any, nothing"),
        ("gap = [1]", "unknown gap"),
        ("gap = any", "not valid TOML"),
        ("draw = true", "from 1 to 13"),
        ("passes = 0", "'unlimited' or from 1"),
        ('worry_back = "no"', "true or false"),
        ("name = 3", "printable characters"),
        ("", "sets no rules"),
        ("columns = [1, 2]", "must list 3 to 18"),
        (f"columns = {[1] * 19}", "must list 3 to 18"),
        ("columns = [1, 2, 3, -1]", "must list 3 to 18"),
        ("columns = 7", "must list 3 to 18"),
        ("columns = [13, 13, 13, 14]", "take 53 cards"),
        ("aces_home = true\ncolumns = [12, 12, 12, 13]", "48 besides the aces"),
        ("cells = 1\ncells_dealt = 1\ncolumns = [13, 13, 13, 13]", "take 53 cards"),
        ("cells = 9", "from 0 to 8"),
        ("cells_dealt = 1", "to the 0 cells"),
        ("face_down = [0, 1]", "a number for each column"),
        ("face_down = [0, 3, 0, 0, 0, 0, 0]", "column 2"),
        ('rest = "table"', "choose from stock, reserve"),
        ("aces_home = 1", "true or false"),
        ("gap = " + "[" * 100_000, "too long for a rule file"),
        ("#" * 1_000_001, "at most 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_rule_file_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        from_text(tmp_path, text)


def test_results_carry_their_rules_and_namesakes_never_pool(cli):
    (cli.folder / "klondike.toml").write_text(cli("variants klondike").stdout.replace('"king"', '"any"'))
    assert "both named" in cli.refusal("simulate --deals 5 --variant klondike --variant klondike.toml")
    cli("simulate --deals 30 --variant klondike.toml --out results/mine.parquet")
    cli("simulate --deals 30")
    (chosen,) = json.loads(cli("summarize --variant klondike.toml --format json").stdout)
    assert "/any/" in chosen["rules"]
    (cli.folder / "klondike.toml").unlink()
    assert "matches" in cli("replay results/mine.parquet --seed 3").stderr
    assert [group["deals"] for group in json.loads(cli("summarize --format json").stdout)] == [30, 30]
    assert all(f"draw 3, {gap}, heuristic" in cli("compare").stdout for gap in ("king", "any"))


def test_every_variant_goes_through_a_run_and_a_report(cli):
    variants = " ".join(f"--variant {name}" for name in VARIANTS)
    summary = cli(
        f"simulate {variants} --player greedy --player exhaustive --node-limit 500 --deals 10"
    ).stdout
    assert "expected return" in summary
    cli("report")
    assert all(name in (cli.folder / "report.html").read_text(encoding="utf-8") for name in VARIANTS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a." * 30_000 + "a = 1", "too long"),
        ("[" + "a . " * 5000 + "a]", "16 dotted parts"),
        ("x = {" + "\"a\".'b'." * 2000 + "a = 1}", "16 dotted parts"),
        ("draw = [" + "1," * 400_000 + "]", "too long"),
        ("draw = " + "[" * 5000, "not valid TOML"),
        ("draw = 0x" + "f" * 9000, "far too long"),
    ],
    ids=lambda value: value[:12],
)
def test_a_costly_rule_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        from_text(tmp_path, text)


def test_tables_and_arrays_of_numbers_parse():
    assert parse_toml(f"[points]\nhome.ace = {[1.5] * 52}") == {"points": {"home": {"ace": [1.5] * 52}}}


KEYS = st.sampled_from(re.findall(r"(?m)^\w+", rule_file("vegas")) + ["name", "a.b", '"\\n"'])  # noqa: RUF005
VALUES = st.sampled_from(["1", "-1", "1.5", "nan", "true", '"any"', "[1]", "[[]]", "{a=1}", "2020-01-01"])


@settings(derandomize=True, deadline=None)
@for_all(st.dictionaries(KEYS, VALUES | st.text("019ax_.,=[]{}\"'\\#\n é", max_size=8), max_size=3))
def test_any_rule_file_is_read_or_refused(tmp_path_factory, lines):
    with suppress(InputError):
        from_text(tmp_path_factory.getbasetemp(), "\n".join(map(" = ".join, lines.items())))


def test_a_grid_ignores_the_options_that_a_goal_leaves_no_choice_in(tmp_path):
    games = ["klondike", "pyramid", "golf"]
    options = {"draw": [1, 3], "passes": 2, "worry_back": True, "deals": 1, "player": "random", "workers": 1}
    rows = pq.read_table(simulate(variant=games, out=tmp_path / "run.parquet", **options)).to_pylist()
    assert [(row["variant"], row["draw"], row["passes"], row["worry_back"]) for row in rows] == [
        ("klondike", 1, 2, True),
        ("klondike", 3, 2, True),
        ("pyramid", 1, 2, False),
        ("golf", 1, 1, False),
    ]
