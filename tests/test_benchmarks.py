"""Every benchmark runs, at a tiny size. Nothing here is timed."""

import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
TINY = [
    "amateur.py --deals 2 golf",
    "atlas.py golf --most-deals 4 --out counts.csv",
    "atlas_page.py --into .",
    "best_lines.py --deals 4 --effort 100 score-3",
    "compile_time.py --keep-cache",
    "environment.py --games 4 --steps 5",
    "explaining.py --deals 12 klondike-draw3 golf",
    "grades.py --deals 3 tripeaks",
    "judging.py --deals 4 --games 3",
    "layouts.py --deals 2 --microsoft 3 seahaven",
    "long_list.py --deals 5 --forms decks",
    "long_runs.py --deals 10",
    "main_job.py --deals 10 --rounds 1",
    "many_rows.py --deals 10",
    "montecarlo.py golf --deals 4 --samples 1 --samples 2",
    "packs.py --deals 2 --effort 1000 golf",
    "solver.py --deals 3 klondike-draw1",
    "stepping.py",
    "table.py --games 2 --graded 1 --wins 1 --moves 5 --variant klondike --deals 1 --pause 0",
    "tune_search.py quick --rounds 1 --deals 1",
]


def test_no_benchmark_is_left_out():
    assert {words.split()[0] for words in TINY} == {path.name for path in FOLDER.glob("*.py")} - {"timing.py"}


@pytest.mark.manual
@pytest.mark.parametrize("words", TINY, ids=lambda words: words.split()[0])
def test_a_benchmark_runs(words, tmp_path):
    script, *options = words.split()
    done = subprocess.run(
        [sys.executable, "-B", FOLDER / script, *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stdout, done.stderr
