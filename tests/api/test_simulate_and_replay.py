"""`simulate` and `replay`, as scripts and notebooks call them."""

import json
import sys
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from solistats import analysis
from solistats.engine import Game, InputError, deal, replay, simulate, solve, verify
from solistats.engine.players.registry import find_player


@pytest.mark.parametrize("read", [analysis.load, pd.read_parquet])
def test_a_row_replays_from_its_own_columns(read, tmp_path):
    study = {"deals": 3, "variant": "vegas", "worry_back": False, "workers": 1}
    files = [
        simulate(passes=passes, out=tmp_path / f"{passes}.parquet", **study) for passes in (2, "unlimited")
    ]
    rows = pd.concat(map(read, files), ignore_index=True)
    for index in rows.index:
        settings = {name: rows[name][index] for name in ("variant", "draw", "passes", "worry_back", "player")}
        again = replay(rows.seed[index], **settings)
        assert (again.outcome, again.score, len(again.line)) == tuple(
            rows.loc[index, ["outcome", "score", "moves"]]
        )


def test_a_rule_file_may_be_a_path(tmp_path):
    (rule_file := tmp_path / "mine.toml").write_text("draw = 1")
    assert replay(3, variant=rule_file).line == replay(3, draw=1).line


@pytest.mark.parametrize(
    "wrong",
    [{"variant": 7}, {"player": dict}, {"passes": 1.5}, {"draw": "3"}, {"worry_back": "no"}],
    ids=str,
)
def test_a_wrong_argument_is_named(wrong, tmp_path):
    (name,) = wrong
    with pytest.raises(InputError, match=name):
        replay(3, **wrong)
    with pytest.raises(InputError, match=name):
        simulate(deals=1, out=tmp_path / "a.parquet", **wrong)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"deals": 0}, "--deals 0"),
        ({"deals": 5, "draw": 14}, "--deals 5 --draw 14"),
        ({"deals": 5, "passes": 0}, "--deals 5 --passes 0"),
        ({"deals": 5, "seed": -1}, "--deals 5 --seed -1"),
        ({"deals": 5, "node_limit": 0}, "--deals 5 --node-limit 0"),
        ({}, ""),
    ],
    ids=str,
)
def test_python_is_refused_in_the_commands_words(cli, options, words):
    with pytest.raises(InputError) as refusal:
        simulate(**options)
    assert cli.refusal(f"simulate {words}") == f"Error: {refusal.value}"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    """Rules as a mapping, a list of passes, a list of deals, and lines."""
    return simulate(
        deals=[5, "greenfelt:4", deal(8, format="deck")],
        variant=["vegas", {"build": "any suit", "draw": 2}],
        passes=[1, "unlimited"],
        player=["heuristic", "exhaustive"],
        node_limit=300,
        lines=True,
        workers=1,
        out=tmp_path_factory.mktemp("grid") / "grid.parquet",
    )


@pytest.mark.parametrize("read", [analysis.load, pd.read_parquet])
def test_a_row_replays_in_every_shape_that_pandas_gives(grid, read):
    rows = read(grid)
    assert set(rows.variant) == {"vegas", "custom-any-suit"} and {"won", "lost", "unknown"} <= set(
        rows.outcome
    )
    for index, (stored, named) in enumerate(zip(rows.to_dict("records"), rows.itertuples(), strict=True)):
        for row in (rows.iloc[index], rows[index : index + 1], named, stored | {"line": None}):
            again = replay(row)
            assert again.matches_stored and again.line == stored["line"].split()
        assert Game(named).after(*again.line).score == named.score
    assert replay(rows.iloc[0], player="greedy").matches_stored is None
    assert solve(rows.iloc[0]).start.rules.passes == 1


def test_a_column_of_deals_and_files_with_and_without_lines(grid, tmp_path):
    stored = analysis.load(grid, variant="vegas", passes=1, player="heuristic")
    again = simulate(deals=stored.deck, variant="vegas", passes=1, out=tmp_path / "again.parquet")
    assert "line" not in pd.read_parquet(again) and list(pd.read_parquet(again).score) == list(stored.score)
    other = simulate(deals=pd.DataFrame({"seed": [1, 2]}), out=tmp_path / "other.parquet")
    assert list(analysis.load([grid, other]).line.isna()) == [False] * 24 + [True] * 2
    with pytest.raises(InputError, match="has no lines"):
        simulate(deals=[1, 2], out=other, lines=True)
    with pytest.raises(InputError, match="deal 2: 'oops'"):
        simulate(deals=[1, "oops"], out=other)


def test_precision_is_a_fraction(tmp_path):
    assert (
        len(pd.read_parquet(simulate(precision=0.02, variant="whitehead", out=tmp_path / "a.parquet")))
        == 1000
    )


CELL = """
PATIENCE = {patience}
def last(moves):
    return moves[-1]
class Mine:
    def __init__(self, stop=False):
        self.moves = 0 if stop else PATIENCE
    def choose(self, view):
        self.moves -= 1
        return last(view.legal_moves) if self.moves >= 0 else None
"""


def from_a_cell(patience, padding=""):
    cell = {"__name__": "__main__"}
    exec(padding + CELL.format(patience=patience), cell)
    return cell["Mine"]


def test_a_class_from_a_cell_is_known_by_its_code(tmp_path):
    def run(deals, player):
        return simulate(
            deals=deals, player=[player, partial(player, stop=True)], workers=1, out=tmp_path / "a.parquet"
        )

    run(2, from_a_cell(5))
    rows = analysis.load(run(3, from_a_cell(5, padding="\n\n")))
    assert list(zip(rows.player, rows.moves, strict=True)) == [("Mine", 5)] * 3 + [("Mine(stop=True)", 0)] * 3
    assert replay(rows.iloc[0], player=from_a_cell(5)).matches_stored
    with pytest.raises(InputError, match=r"Mine version .* never mixed; choose another --out"):
        run(3, from_a_cell(6))


def test_a_class_keeps_its_version_when_one_of_our_modules_moves(monkeypatch):
    def version():
        cell = {"__name__": "__main__", "quick": partial(solve, node_limit=5), "solve": solve}
        exec("class Mine:\n def choose(self, view): return quick, solve", cell)
        return find_player(cell["Mine"]).record.version

    before = version()
    monkeypatch.setitem(sys.modules, "solistats.moved", sys.modules[solve.__module__])
    monkeypatch.setattr(solve, "__module__", "solistats.moved")
    assert version() == before


def test_verify_finds_an_edited_row(cli, grid):
    assert verify(grid).as_dict() == {
        "ok": True,
        "rows": 24,
        "checked": 24,
        "differing": 0,
        "skipped": 0,
        "differences": [],
    }
    table = pq.read_table(grid)
    scores, column = table["score"].to_pylist(), table.schema.get_field_index("score")
    scores[4] += 5
    pq.write_table(
        table.set_column(column, table.field(column), pa.array(scores, "int32")), cli.folder / "odd.parquet"
    )
    (found,) = json.loads(cli("verify odd.parquet --format json", status=1).stdout)["differences"]
    assert (found["source"], found["differences"]) == (
        "greenfelt:4",
        [f"score {scores[4] - 5} (stored: {scores[4]})"],
    )
    assert cli("verify --sample 5", grid).stdout == "Checked 5 of 24 rows: all match.\n"
