"""`simulate` and `replay`, as scripts and notebooks call them."""

import pandas as pd
import pytest

from solistats import analysis
from solistats.engine import InputError, compiled, replay, simulate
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
    [{"variant": None}, {"player": dict}, {"passes": 1.5}, {"draw": "3"}, {"worry_back": "no"}],
    ids=str,
)
def test_a_wrong_argument_is_named(wrong, tmp_path):
    (name,) = wrong
    with pytest.raises(InputError, match=name):
        replay(3, **wrong)
    with pytest.raises(InputError, match=name):
        simulate(deals=1, out=tmp_path / "a.parquet", **wrong)
    assert not list(tmp_path.iterdir())


def test_compiling_is_announced_once_for_players_that_share_a_kernel(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(compiled, "_cache_folder", lambda: tmp_path)
    for name in ("random", "greedy", "random"):
        find_player(name).warm_up()
    (notice,) = capsys.readouterr().err.splitlines()
    assert notice.startswith("Compiling the baseline players")
