"""Lists that state their rules or have columns of their own, and packs."""

import json

import pandas as pd
import pytest

from solistats.analysis import load
from solistats.engine import Game, InputError, read_pack, simulate, solve, verify
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.judging.grading import grade_of
from solistats.engine.rules.decks import deck_text, seeded_deck
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.variants import choose_rules

RULES = choose_rules("klondike", 1, None, False)
ROWS = [
    RULES.as_columns
    | {"seed": seed, "source": None, "deck": deck_text(seeded_deck(seed)), "id": name, "date": day}
    for seed, name, day in [(4, "007", "2027-01-12"), (5, "“é” ♥", "2027-01-13")]
]


def save(rows, path):
    if path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    else:
        getattr(pd.DataFrame(rows), f"to_{path.suffix[1:]}")(path)
    return path


@pytest.mark.parametrize("name", ["pack.jsonl", "pack.csv", "pack.parquet"])
def test_a_pack_is_read_in_each_format(tmp_path, name):
    path = save(ROWS, tmp_path / name)
    assert read_pack(path) == ROWS
    assert Game(read_pack(path)[1]) == Game(5, variant=RULES)
    deals = read_list(path, choice=(choice := RuleChoice()))
    assert choice.rule_sets == [RULES]
    assert deals.others.select(["id", "seed"]).to_pydict() == {"id": ["007", "“é” ♥"], "seed": [4, 5]}
    assert deals[:1].others is None


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("seed,draw\n1,1\n", {}, [("klondike", 1, None, True)]),
        (
            "seed,Draw,Worry back\n1,1.0,FALSE\n",
            {"draw": [2, 3]},
            [("klondike", n, None, False) for n in (2, 3)],
        ),
        ("seed,draw\n1,1\n2,3\n", {"draw": 2}, [("klondike", 2, None, True)]),
        ("seed,draw\n1,1\n", {"settings": {"draw": 2}}, [("klondike", 2, None, True)]),
        ("seed,variant,passes\n1,vegas,unlimited\n", {}, [("vegas", 3, None, True)]),
        ("seed,variant,draw\n1,klondike,1\n", {"variant": "Klondike"}, [("klondike", 1, None, True)]),
        ("seed,variant,draw\n1,klondike,1\n", {"variant": "vegas"}, [("vegas", 3, 3, True)]),
        ('{"seed":1}\n{"seed":2,"passes":2}\n', {}, [("klondike", 3, 2, True)]),
    ],
)
def test_a_lists_rules_are_defaults(tmp_path, text, options, expected):
    (tmp_path / "list").write_text(text)
    read_list(tmp_path / "list", choice=(choice := RuleChoice(**options)))
    assert [(each.variant, each.draw, each.passes, each.worry_back) for each in choice.rule_sets] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [("seed,draw\n1,1\n2,3\n", "give --draw"), ('{"seed":1}\n{"seed":', "line 2: .* not a JSON object")],
)
def test_rows_that_disagree_or_are_cut_off_are_refused(tmp_path, text, cause):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_list(tmp_path / "list")


def test_a_spreadsheets_dates(tmp_path):
    def dates(*days):
        rows = [row | {"date": day} for row, day in zip(ROWS, days, strict=True)]
        return [row["date"] for row in read_pack(save(rows, tmp_path / "pack.csv"))]

    for days in [
        ("1/12/2027", "1/13/2027"),
        ("12.01.2027", "13.01.2027"),
        ("2027-01-12 00:00:00", "2027/1/13"),
    ]:
        assert dates(*days) == ["2027-01-12", "2027-01-13"]
    assert dates(None, None) == [None, None]
    with pytest.raises(InputError, match="more than one way"):
        dates("1/2/2027", "1/3/2027")
    with pytest.raises(InputError, match="not all dates"):
        dates("soon", "2027-01-13")


def test_results_keep_a_lists_own_columns(tmp_path):
    path, out = tmp_path / "list.csv", tmp_path / "out.parquet"
    path.write_text("id,seed,Score,draw\n007,5,1,1\n008,6,,1\n009,7,3,1\n")
    options = {"player": ["random", "heuristic"], "workers": 1}
    for deals in (2, 3):  # the second run extends the file
        rows = load(simulate(from_=path, deals=deals, out=out, **options))
        assert (
            list(zip(rows.seed, rows.id, rows.draw, strict=True))
            == [(5, "007", 1), (6, "008", 1), (7, "009", 1)][:deals] * 2
        )
    assert rows.listed_Score.fillna(0).tolist() == [1, 0, 3] * 2
    assert verify(out, workers=1).ok
    assert read_list(out).others.column_names == ["seed", "id", "listed_Score"]

    frame = pd.DataFrame({"seed": [8, 9], "id": [1, 2], "mixed": [1, "a"], "draw": 1})
    simulate(deals=frame, out=tmp_path / "frame.parquet", **options)
    assert load(tmp_path / "frame.parquet").mixed.tolist() == ["1", "a"] * 2
    assert set(load(tmp_path, ["id"]).id) == {"007", "008", "009", 1, 2}


def test_verify_finds_each_fault_of_a_pack(tmp_path):
    won = solve(4, variant=RULES)
    line = " ".join(map(str, won.line))
    good = ROWS[0] | grade_of(Game(ROWS[0])._moment, "amateur(skill=4)")
    good |= {
        "par_moves": len(won.line),
        "par_moves_line": line,
        "par_score": won.score,
        "par_score_line": line,
    }
    edits = {
        "its deck is not its seed's": {"seed": 5},
        "par_moves_line does not win": {"par_moves_line": line.rpartition(" ")[0]},
        "move 1 of par_score_line is illegal": {"par_score_line": f"KS-F {line}"},
        f"par_moves {len(won.line)} (stored: 1)": {"par_moves": 1},
        f"par_score {won.score} (stored: 1)": {"par_score": 1},
        f"grade {good['grade']} (stored: odd)": {"grade": "odd"},
        f"fair_win_rate {good['fair_win_rate']} (stored: 0.01)": {"fair_win_rate": 0.01},
    }
    unnamed_plug_in = good | {"graded_by": "absent.py:Player"}
    rows = [good, unnamed_plug_in, *(good | edit for edit in edits.values())]
    found = verify(save(rows, tmp_path / "pack.csv"), workers=1)
    assert [each["differences"] for each in found.differences] == [[fault] for fault in edits]
    found = verify(save([good] * 3, tmp_path / "pack.parquet"), sample=2, workers=1)
    assert str(found) == "Checked 2 of 3 rows: all match."
