"""Files as released formats wrote them. They are never written again: a new format adds its own."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from solistats import analysis
from solistats.engine.rules.decks import deck_text, seeded_deck


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "released", tmp_path / "released")


def test_format_1_opens_whole(released):
    rows, stored = (
        analysis.load(released / "format-1.parquet"),
        pd.read_parquet(released / "format-1.parquet"),
    )
    pd.testing.assert_frame_equal(rows[stored.columns], stored.astype({"seed": "Int64", "passes": "Int64"}))
    assert list(rows.deck) == 4 * [deck_text(seeded_deck(seed)) for seed in range(5)]
    summary = analysis.summarize(released / "format-1.parquet")
    assert summary[["variant", "player", "wins", "unknown", "mean_score"]].to_numpy().tolist() == [
        ["klondike", "exhaustive", 0, 4, 197],
        ["klondike", "heuristic", 1, 0, 211],
        ["vegas", "exhaustive", 0, 4, -19],
        ["vegas", "heuristic", 0, 0, -19],
    ]


def test_an_unfinished_run_of_format_1_opens(released):
    with pytest.warns(analysis.PartialRunWarning):
        rows = analysis.load(released / "unfinished-1.parquet")
    assert list(zip(rows.seed, rows.outcome, strict=True)) == [(0, "lost"), (1, "lost"), (2, "lost")]
