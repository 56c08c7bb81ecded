"""Rows that went through pandas, and lost our metadata."""

import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from solistats import analysis
from solistats.engine import InputError, replay, simulate

FEW = ["variant", "draw", "passes", "worry_back", "player", "seed", "outcome", "score"]


def saved(rows, folder, name="mine.parquet"):
    rows.to_parquet(folder / name)
    return folder / name


def test_filtered_shuffled_and_retyped_rows_summarise_as_they_do_in_memory(stored, tmp_path):
    rows = pd.read_parquet(stored).query("seed % 3 > 0").sample(frac=1, random_state=1)
    retyped = rows.astype({"player": "category", "outcome": "category", "seed": float, "draw": "int8"})
    path = saved(retyped.assign(odd=rows.seed % 2), tmp_path)
    expected = analysis.summarize(analysis.load(stored).query("seed % 3 > 0"))
    pd.testing.assert_frame_equal(analysis.summarize(path), expected)
    assert analysis.summarize(path, by="odd", draw=1, player="heuristic").deals.tolist() == [133, 133]
    assert len(analysis.load(path)) == len(rows) and "odd" in analysis.load(path)


def test_rows_filtered_with_the_metadata_kept_are_read_by_their_columns(stored, tmp_path):
    pq.write_table(pq.read_table(stored).slice(100, 500), tmp_path / "cut.parquet")
    assert sorted(analysis.summarize(tmp_path / "cut.parquet").deals) == [200, 300]


def test_a_few_columns_are_enough(cli, stored, rows):
    path = saved(rows[FEW].replace({"player": {"heuristic": "My best!"}}), cli.folder)
    found = json.loads(cli("summarize --format json", path, "--player", "My best!").stdout)
    assert [each["wins"] for each in found] == rows[rows.player == "heuristic"].groupby(
        "draw"
    ).won.sum().tolist()
    assert found[0]["mean_moves"] is None and "nan" not in cli("summarize", path).stdout
    again = replay(3, file=path, draw=1, player="exhaustive")
    assert again.matches_stored and again.start == replay(3, draw=1).start


@pytest.mark.parametrize("column", ["draw", "outcome"])
def test_a_missing_column_is_named(cli, rows, column):
    assert f"has no column '{column}'" in cli.refusal(
        "summarize", saved(rows.drop(columns=column), cli.folder)
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"outcome": "Won"}, "'Won' is not one of"),
        ({"score": None}, "'score' is empty"),
        ({"score": 0.5}, "'score' should hold"),
        ({"draw": 0}, "draw must be"),
    ],
)
def test_a_value_that_makes_no_sense_is_named(rows, tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        analysis.summarize(saved(rows.assign(**change), tmp_path))


def test_a_copy_or_a_join_counts_no_deal_twice(stored, rows, tmp_path):
    expected = analysis.summarize(stored)
    pd.testing.assert_frame_equal(analysis.summarize([saved(rows[rows.won], tmp_path), stored]), expected)
    with pytest.warns(UserWarning, match="400 rows of .* repeat a deal"):
        doubled = analysis.summarize(saved(pd.concat([rows, rows]).drop(columns="seed"), tmp_path))
    pd.testing.assert_frame_equal(doubled, expected)


def test_replay_checks_a_row_of_such_a_file(cli, rows):
    path = saved(rows[(rows.player == "heuristic") & (rows.draw == 1) & (rows.seed > 4)], cli.folder)
    assert "matches the stored row" in cli("replay --seed 5", path).stderr
    assert "has no row for 4" in cli.refusal("replay --seed 4", path)
    assert "not one of solistats results" in cli.refusal("verify", path)


def test_files_that_may_overlap_must_share_a_key(rows, tmp_path):
    paths = [saved(rows.drop(columns=key), tmp_path, f"no-{key}.parquet") for key in ("deck", "seed")]
    with pytest.raises(InputError, match=r"no-deck\.parquet has no column 'deck'"):
        analysis.summarize(paths)


def test_what_a_copy_loses_beside_its_original_is_noted(stored, rows, tmp_path):
    with pytest.warns(UserWarning, match="name it alone to use its own columns"):
        analysis.summarize([stored, saved(rows.assign(tag=1), tmp_path)])
    others = rows.assign(seed=rows.seed + 400).drop(columns="deck")
    with pytest.warns(UserWarning, match="'tag' is empty"):
        analysis.summarize([stored, saved(others.assign(tag=1), tmp_path)], by="tag")
    with pytest.warns(UserWarning, match="no player_version"):
        assert len(analysis.summarize([stored, saved(others.drop(columns="player_version"), tmp_path)])) == 8


def test_a_deal_listed_twice_counts_twice_whatever_lies_beside_it(tmp_path):
    simulate(deals=[3, 5, 5], workers=1, out=tmp_path / "a.parquet")
    simulate(deals=2, seed=5, workers=1, out=tmp_path / "b.parquet")
    assert analysis.load(tmp_path).seed.tolist() == [3, 5, 5, 6]


def test_columns_of_any_name_and_type(cli, rows):
    path = saved(rows.assign(rank=1, day=pd.Timestamp(2026, 1, 1), ratio=rows.score / rows.nodes), cli.folder)
    assert "win rate" in cli("summarize --by rank", path).stdout
    assert "2026-01-01" in cli("summarize --by day --format json", path).stdout
    assert json.loads(cli("export --player heuristic --limit 1 --format jsonl", path).stdout)["ratio"] is None


def test_a_dataframe_is_checked_too(rows):
    with pytest.raises(InputError, match="'score' is empty"):
        analysis.summarize(rows.assign(score=rows.score.where(rows.seed > 50)))
    assert (
        len(
            analysis.rank(rows[rows.draw == 3][["player", "outcome", "deck"]].set_index("player", drop=False))
        )
        == 2
    )
