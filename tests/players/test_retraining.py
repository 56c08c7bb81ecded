"""A retrained plug-in is another player, though it declares no version."""

import sys

import pytest

from solistats import analysis
from solistats.engine import InputError, RunError, list_variants, replay, simulate, verify
from solistats.engine.batch.fingerprints import fingerprinted
from solistats.engine.players.registry import find_player

PLAYERS = """
import os, random
from pathlib import Path
import numpy as np
WEIGHTS = Path(__file__).with_name("weights")
class Net:
    def __init__(self):
        self.left = float(WEIGHTS.read_text())
    def choose(self, view):
        with WEIGHTS.with_name("log").open("a") as log:
            print(view.score, file=log)
        return "draw" if len(view.stock) > self.left else None
class Explorer(Net):
    def choose(self, view):
        chance = np.random.default_rng().random() * random.Random().random() * random.random()
        return None if chance < 0.02 else super().choose(view)
class Unread:
    def choose(self, view):
        assert view.rules.cells
        return view.legal_moves[int(os.environ["WEIGHT"])]
class Meddler(Net):
    def choose(self, view):
        if view.rules.draw == 1 and view.stock and len(view.waste) > 3:
            WEIGHTS.write_text("7.5")
        return super().choose(view)
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text(PLAYERS)

    def play(name, weights, **options):
        (tmp_path / "weights").write_text(weights)
        return simulate(**{"player": f"net.py:{name}", "deals": 2, "workers": 1} | options)

    return play


def test_the_slightest_retraining_gets_a_file_and_rows_of_its_own(play):
    before = (first := play("Net", "0.1", draw=[1, 3])).read_bytes()
    second = play("Net", "0.2", draw=[1, 3])
    assert first != second and first.read_bytes() == before
    summary = analysis.summarize("results")
    assert list(summary.deals) == [2] * 4 and summary.player_version.nunique() == 2
    assert verify(second, workers=1).checked == 4
    (difference,) = replay(1, file=first, draw=1).differences
    assert "player version" in difference
    with pytest.raises(InputError, match="has changed, from version"):
        verify(first)


def test_a_player_that_uses_chance_stays_one_player(play):
    path = play("Explorer", "0", deals=9)
    assert play("Explorer", "0", deals=12) == path and len(analysis.load(path)) == 12


def test_weights_from_no_file_show_in_play_under_the_only_rules_that_work(play, monkeypatch):
    (freecell,) = (each for each in list_variants() if each.variant == "freecell")
    versions = set()
    for weight in ("0", "-1"):
        monkeypatch.setenv("WEIGHT", weight)
        versions.add(fingerprinted(find_player("net.py:Unread"), [freecell])[freecell].record.version)
    assert len(versions) == 2


def test_weights_that_change_during_a_run_stop_it(play):
    with pytest.raises(RunError, match="weights, which differs from when the run began"):
        play("Meddler", "0", draw=1)


def test_a_class_from_a_cell_follows_its_global_model(play, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", cell := type(sys)("__main__"))
    exec("class Net:\n def choose(self, view): return 'draw' if len(view.stock) > LEFT else None", vars(cell))
    for cell.LEFT in (0, 12):
        simulate(player=cell.Net, deals=1, workers=1)
    assert sorted(analysis.load("results").moves) == [4, 8]
