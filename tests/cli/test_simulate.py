"""The main job, through the installed command."""

import json
import os
import pty
import subprocess
import sys

import model
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import COMMAND, CommandLine
from examples import KLONDIKE, replay_in_model

GRID = (
    "simulate --variant klondike --variant whitehead --draw 1 --draw 3 --player heuristic --player exhaustive "
    "--node-limit 3000 --seed 5 --deals 60"
)


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    cli = CommandLine(tmp_path_factory.mktemp("grid"))
    done = cli(f"{GRID} --workers 2 --out grid.parquet")
    assert "95% interval" in done.stdout and "grid.parquet" in done.stdout
    assert [path.name for path in cli.folder.iterdir()] == ["grid.parquet"]
    return cli.folder / "grid.parquet"


def test_a_grid_plays_the_same_deals_in_seed_order(grid):
    rows = pd.read_parquet(grid)
    groups = rows.groupby(["variant", "draw", "player"])
    assert len(groups) == 8
    for _, group in groups:
        assert list(group.seed) == list(range(5, 65))
        assert list(group.deck) == ["".join(model.seeded_deck(seed)) for seed in range(5, 65)]
    assert rows.passes.isna().all() and rows.seed.dtype == "int64"
    assert (rows.won == (rows.outcome == "won")).all() and (rows.won == (rows.foundation_cards == 52)).all()
    assert set(rows[rows.sees_hidden].outcome) == {"won", "unwinnable", "unknown"}
    assert set(rows[~rows.sees_hidden].outcome) == {"won", "lost"}


def test_the_file_carries_its_provenance(grid):
    stored = json.loads(pq.read_schema(grid).metadata[b"solistats"])
    assert (stored["format_version"], stored["first"], stored["deals"]) == (1, 5, 60)
    assert stored["command"].startswith(f"solistats {GRID}")
    assert stored["combinations"][0]["rules"] == KLONDIKE.adjusted(draw=1).as_dict()


def test_rows_do_not_depend_on_the_number_of_workers(cli, grid):
    assert cli(f"{GRID} --workers 1 --out one.parquet").stderr == ""
    one, two = (pd.read_parquet(path).drop(columns="seconds") for path in (cli.folder / "one.parquet", grid))
    pd.testing.assert_frame_equal(one, two)


def test_the_default_file_is_where_summarize_looks(cli):
    assert (
        "results/whitehead-draw1-heuristic.parquet" in cli("simulate --variant whitehead --deals 20").stdout
    )
    (summary,) = json.loads(cli("summarize --format json").stdout)
    assert (summary["variant"], summary["deals"], summary["passes"]) == ("whitehead", 20, None)
    assert cli("summarize --format csv").stdout.startswith("variant,draw,passes")
    assert cli("summarize --format markdown").stdout.startswith("| variant ")


def test_replay_repeats_a_stored_row(cli, grid):
    done = cli("replay --seed 9 --variant klondike --draw 3 --player exhaustive --format json", grid)
    shown = json.loads(done.stdout)
    end = replay_in_model(KLONDIKE, model.deal(KLONDIKE, model.seeded_deck(9)), shown["line"])
    assert (end.score, len(end.home)) == (shown["score"], shown["foundation_cards"])
    assert shown["matches_stored"] and "matches" in done.stderr
    assert "several rows" in cli.refusal("replay --seed 9", grid)
    assert "seeds 5 to 64" in cli.refusal(
        "replay --seed 4 --variant klondike --draw 3 --player heuristic", grid
    )


def test_replay_says_when_it_differs(cli, grid):
    table = pq.read_table(grid)
    column = table.schema.get_field_index("score")
    pq.write_table(
        table.set_column(column, table.field(column), pa.array([-1] * len(table), "int32")),
        cli.folder / "odd.parquet",
    )
    done = cli("replay odd.parquet --seed 9 --variant klondike --draw 3 --player heuristic")
    assert "differs" in done.stderr and "(stored: -1)" in done.stderr


def on_a_terminal(words, folder, **environment):
    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | environment
    with subprocess.Popen(
        [COMMAND, *words.split()], stdout=theirs, stderr=theirs, cwd=folder, env=environment
    ):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError):
            while True:
                shown += os.read(ours, 65536)
    os.close(ours)
    return shown.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="reads a terminal until Linux reports it closed")
def test_colour_and_progress_are_for_terminals(cli):
    assert "\x1b[31m" in on_a_terminal("replay --seed 3", cli.folder)
    assert "\x1b[" not in on_a_terminal("replay --seed 3", cli.folder, NO_COLOR="1")
    plain = cli("replay --seed 3 --boards").stdout
    assert "\x1b[" not in plain and plain.count("Foundations") > 10


def test_listings_and_version(cli):
    assert "one rank higher, of the same colour" in cli("variants whitehead --words").stdout
    assert "exhaustive" in cli("players").stdout
    assert cli("--version").stdout.startswith("solistats 1.")
    assert "Examples:" in cli("simulate --help").stdout


def test_help_and_workers_stay_light():
    def imported(module):
        code = f"import sys, {module}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    heavy = {"numba", "numpy", "pandas", "pyarrow", "matplotlib", "gymnasium"}
    assert not imported("solistats.cli.main") & heavy
    assert not imported("solistats.engine.batch.worker") & {"pandas", "pyarrow", "gymnasium"}
    assert not imported("solistats.analysis") & {"numba", "matplotlib", "solistats.cli"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simulate --deals 5 --variant osmosis", "'osmosis'; give a name from `solistats variants`"),
        ("simulate --deals 5 --player oracle", "heuristic, "),
        ("simulate --deals 0", "--deals"),
        ("simulate --deals 5 --draw 14", "1 to 13"),
        ("simulate --deals 5 --passes 0", "'unlimited'"),
        ("simulate --deals 5 --seed -1", "--seed"),
        ("simulate --deals 2 --seed 9223372036854775807", "out of range"),
        ("simulate --deals 5 --out notes.txt/a.parquet", "cannot write"),
        ("simulate --deals 5 --out .", "it is a folder"),
        ("simulate --deals 5 --out notes.txt", "--overwrite"),
        ("summarize", "results"),
        ("summarize missing.parquet", "No such file"),
        ("summarize notes.txt", "not a Parquet file"),
        ("summarize truncated.parquet", "truncated"),
        ("summarize foreign.parquet", "has no column 'variant'"),
        ("replay truncated.parquet --seed 5", "truncated"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(cli, grid, words, cause):
    (cli.folder / "notes.txt").write_text("mine")
    (cli.folder / "truncated.parquet").write_bytes(grid.read_bytes()[:-100])
    pd.DataFrame({"a": [1]}).to_parquet(cli.folder / "foreign.parquet")
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    assert cause in cli.refusal(words)
    assert {path: path.read_bytes() for path in cli.folder.iterdir()} == before


@pytest.mark.parametrize(
    "options", ["--variant whitehead", "--variant vegas --draw 1 --draw 3 --player greedy"]
)
def test_a_run_explains_itself_in_80_columns(cli, options):
    text = cli(f"simulate {options} --deals 30 --workers 1").stdout
    assert max(map(len, text.splitlines())) <= 80 and "a fair player's rate" in text
    solve, replay = (line for line in text.replace("\\\n", "").splitlines() if line.startswith("  solistats"))
    assert text.replace("\\\n", "").endswith(f"{replay}\n")
    assert json.loads(cli(f"{replay[12:]} --format json").stdout)["outcome"] == "lost"
    solved = cli(f"{solve[12:]} --node-limit 2000 --workers 1").stdout
    assert "exhaustive" in solved and "fair" not in solved and max(map(len, solved.splitlines())) <= 80
