"""Plug-in players, through the installed command."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def _plugins_at_hand(cli):
    shutil.copy((Path(__file__).parents[1] / "plugins.py"), cli.folder / "mine.py")


def test_a_file_a_module_and_an_entry_point_play_alike(cli, monkeypatch):
    package = cli.folder / "site" / "dice-1.0.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: dice\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[solistats.players]\ndice = mine:Dice\n")
    monkeypatch.syspath_prepend(package.parent)  # a forked command inherits the path
    cli(
        "simulate --deals 3 --workers 1 --player mine.py:Dice --player mine:Dice --player dice --out run.parquet"
    )
    rows = pd.read_parquet(cli.folder / "run.parquet")
    assert rows.player.nunique() == 3 and (rows.groupby("seed").score.nunique() == 1).all()
    assert "dice" in cli("players").stdout
    assert "matches" in cli("replay run.parquet --seed 2 --player mine.py:Dice").stderr


def test_an_edited_player_is_another_version(cli):
    job = "simulate --workers 1 --player mine.py:Dice(moves=5) --out run.parquet --deals"
    cli(f"{job} 3")
    with (cli.folder / "mine.py").open("a") as file:
        file.write("# edited\n")
    assert "version" in cli.refusal(f"{job} 3")
    assert "player version" in cli.refusal("replay run.parquet --seed 1")


def test_loops_are_ended_and_counted_and_peeking_is_declared(cli):
    done = cli(
        "simulate --deals 5 --workers 1 --player mine.py:First --player mine.py:Peeker --out run.parquet"
    )
    assert "looped" in done.stdout and "chatter" not in done.stdout
    first, peeker = json.loads(cli("summarize run.parquet --by sees_hidden --format json").stdout)
    assert (first["looped"], first["sees_hidden"], peeker["looped"], peeker["sees_hidden"]) == (
        5,
        False,
        0,
        True,
    )
    assert set(pd.read_parquet(cli.folder / "run.parquet").outcome) == {"lost"}


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("raises", ["at move 1", 'mine.py", line', "1 / 0", "ZeroDivisionError"]),
        ("cheats", ["'7H-3' at move 1", "legal_moves"]),
        ("dies", ["keeps killing workers"]),
    ],
)
def test_trouble_stops_the_run_names_the_seed_and_keeps_the_rest(cli, how, words):
    stderr = cli(
        f"simulate --deals 60 --workers 1 --player mine.py:Troubled(how='{how}') --out run.parquet", status=1
    ).stderr
    assert all(word in stderr for word in ["seed 30", *words]) and "solistats/engine" not in stderr
    assert json.loads(cli("summarize run.parquet --format json").stdout)[0]["deals"] == 30


def test_the_manuals_player_beats_greedy(cli):
    page = (Path(__file__).parents[2] / "docs" / "writing-a-player.md").read_text(encoding="utf-8")
    (cli.folder / "mine.py").write_text("\n\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert (
        "looped"
        in cli("simulate --draw 1 --deals 2 --workers 1 --player mine.py:Eager --out eager.parquet").stdout
    )
    cli("simulate --draw 1 --deals 160 --player greedy --player mine.py:Cautious")
    wins = {group["player"]: group["wins"] for group in json.loads(cli("summarize --format json").stdout)}
    assert wins["mine.py:Cautious"] > wins["greedy"] + 8
    assert json.loads(cli("replay --seed 3 --draw 1 --player mine.py:LookAhead --format json").stdout)["won"]
