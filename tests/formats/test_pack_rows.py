"""Lists that state their rules or have columns of their own, and packs."""

import json

import pandas as pd
import pytest

from solistats.engine import Game, InputError, read_pack
from solistats.engine.formats.tables.lists import read_list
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
