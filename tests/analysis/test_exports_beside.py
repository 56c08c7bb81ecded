"""Our own exports never add to a count, and a stopped command leaves no file behind."""

import shutil
import subprocess
import sys

import pandas as pd
import pyarrow.parquet as pq
import pytest

from solistats import analysis, engine

GROUP = ["variant", "draw", "passes", "worry_back", "player"]
pytestmark = pytest.mark.filterwarnings("ignore:.*(passed over|name it alone|repeat a deal|is empty for)")


def exported(results, path, *, is_marked=True, **options):
    with path.open("wb") as file:
        analysis.export_to(file, results, path.suffix[1:], **options)
    if not is_marked:  # as the first release wrote it
        pq.write_table(pq.read_table(path).replace_schema_metadata(), path)
    return path


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    engine.simulate(deals=[3, 4, 5, 6], draw=1, workers=1, out=folder / "list.parquet")
    engine.simulate(deals=6, set={"cells": 1}, player="greedy", workers=1, out=folder / "set.parquet")
    (folder / "log.csv").write_text("deal,moves\n3,AD-F\n3,AD-F AH-F\n3,AD-F\n")
    engine.check_log(folder / "log.csv", out=folder / "log.parquet", workers=1, progress=False)
    (folder / "log.csv").unlink()
    return folder


@pytest.mark.parametrize("is_marked", [True, False])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"outcome": "won", "column": [*GROUP, "seed", "outcome"]},
        {"outcome": "lost", "column": [*GROUP, "rules", "deck", "outcome", "score"]},
        {"column": [*GROUP, "player_version", "seed", "outcome"]},
        {"column": [*GROUP, "outcome"]},
        {"positions": True, "player": "people", "workers": 1},
    ],
)
def test_an_export_in_the_folder_adds_nothing(originals, tmp_path, options, is_marked):
    folder = shutil.copytree(originals, tmp_path / "results")
    exported(originals, folder / "export.parquet", is_marked=is_marked, **options)
    pd.testing.assert_frame_equal(analysis.summarize(folder), analysis.summarize(originals))


@pytest.mark.parametrize("name", ["export.csv", "export.parquet"])
@pytest.mark.parametrize("player", ["people", "heuristic"])
def test_an_export_adds_nothing_beside_its_source_and_is_read_alone(originals, tmp_path, name, player):
    path = exported(originals, tmp_path / name, player=player, column=[*GROUP, "seed", "outcome"])
    pd.testing.assert_frame_equal(analysis.summarize([originals, path]), analysis.summarize(originals))
    assert (
        analysis.summarize(path).deals.tolist() == analysis.summarize(originals, player=player).deals.tolist()
    )


def test_an_export_whose_source_is_gone_is_no_result(cli, stored):
    (cli.folder / "results").mkdir()
    path = exported(
        stored, cli.folder / "results" / "won.parquet", outcome="won", column=[*GROUP, "seed", "outcome"]
    )
    assert "there are no results" in cli.refusal("summarize")
    assert "100.00%" in cli("summarize", path).stdout
    assert "taken for a Parquet file" in cli.refusal("export --format csv --out results/x.parquet", stored)


def test_other_games_on_the_same_deals_are_no_copy(originals, tmp_path):
    analysis.load(originals, player="people").assign(line="draw").to_parquet(tmp_path / "more.parquet")
    assert analysis.summarize([originals, tmp_path], player="people").deals.tolist() == [6]


def test_a_killed_command_leaves_no_file(tmp_path):
    (tmp_path / ".out.csv.writing").touch()  # of a command that was killed earlier
    program = (
        "import os, pathlib; from solistats.cli.output import writing\n"
        "with writing(pathlib.Path('out.csv'), False) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 9
    assert not list(tmp_path.iterdir())
