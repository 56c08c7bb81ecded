"""Rows that went through CSV, JSON, a spreadsheet or another library's table."""

import csv
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from solistats import analysis, engine
from solistats.analysis import plots
from solistats.engine import InputError, replay, simulate
from solistats.engine.results.foreign import csv_rows
from solistats.engine.results.foreign.cells import is_same_version

LONG = 2**62 + 1


class Stream:
    """Nothing but Arrow's stream interface, and it can be read only once."""

    def __init__(self, table):
        self.reader = table.to_reader(500)

    def __arrow_c_stream__(self, requested_schema=None):
        return self.reader.__arrow_c_stream__(requested_schema)


def exported(results):
    analysis.export_to(file := io.BytesIO(), results)
    return file.getvalue()


def by_arrow(rows):
    pyarrow.csv.write_csv(pa.Table.from_pandas(rows), file := io.BytesIO())
    return file.getvalue()


def by_spreadsheet(rows, delimiter=";", encoding="utf-8-sig"):
    text = rows.rename(columns=str.title).to_csv(
        sep=delimiter, decimal=",", index=False, lineterminator="\r\n"
    )
    return (text.replace("True", "TRUE").replace("False", "FALSE") + delimiter * 19 + "\r\n").encode(encoding)


SAVERS = {
    "ours": exported,
    "pandas": lambda rows: pd.read_csv(io.BytesIO(exported(rows))).to_csv().encode(),
    "floats": lambda rows: rows.astype({"seed": float, "player_version": float}).to_csv(na_rep="NA").encode(),
    "arrow": by_arrow,
    "spreadsheet": by_spreadsheet,
    "unicode text": lambda rows: by_spreadsheet(rows, "\t", "utf-16"),
}


@pytest.fixture(scope="module")
def long_seeds(tmp_path_factory):
    out = tmp_path_factory.mktemp("long") / "long.parquet"
    return analysis.load(simulate(deals=3, seed=LONG, passes=[2, "unlimited"], workers=1, out=out))


@pytest.mark.parametrize("saver", SAVERS)
def test_a_csv_file_gives_what_its_original_does(stored, rows, tmp_path, saver, monkeypatch):
    monkeypatch.setattr(csv_rows, "_BLOCK", 100_000)
    (path := tmp_path / "rows.csv").write_bytes(SAVERS[saver](rows))
    pd.testing.assert_frame_equal(analysis.load(path), rows, check_dtype=False)
    pd.testing.assert_frame_equal(analysis.summarize([path, stored]), analysis.summarize(stored))
    assert replay(5, file=path, draw=1, player="heuristic").matches_stored


def test_the_commands_take_csv(cli, stored):
    cli("export --out rows.csv", stored)
    for words in ("summarize", "compare --draw 1"):
        assert cli(words, "rows.csv").stdout == cli(words, stored).stdout
    assert "check one row with `replay`" in cli.refusal("verify rows.csv")


def test_columns_of_ones_own_keep_their_values(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(csv_rows, "_BLOCK", 100)
    own = {"note": ["=1+1", 'a,\n"b"', "NA"], "code": ["1", "007", "2"], "big": pd.array([LONG, None, 1])}
    (path := tmp_path / "own.csv").write_bytes(exported(rows[:3].assign(**own)))
    assert analysis.load(path, list(own)).to_dict("list") == pd.DataFrame(own).to_dict("list")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-60], "does not have the heading's 20 cells"),
        (lambda text: text.replace("moves", "score"), "two columns are named 'score'"),
        (lambda text: text.partition("\n")[2], "nor CSV under headings"),
        (lambda text: text.replace("klondike,1,", "klondike,,", 1), "'draw' is empty"),
        (lambda text: text.replace(",True,", ",perhaps,", 1), "true or false, not 'perhaps'"),
    ],
)
def test_a_broken_csv_file_is_refused_with_its_cause(rows, tmp_path, change, cause):
    (path := tmp_path / "rows.csv").write_text(change(exported(rows[:3]).decode()))
    with pytest.raises(InputError, match=cause):
        analysis.summarize(path)


def test_long_seeds_and_empty_cells_come_through(long_seeds, tmp_path):
    rows = long_seeds.assign(seed=long_seeds.seed.mask(long_seeds.index == 1))
    (path := tmp_path / "rows.csv").write_bytes(exported(rows))
    for source in (path, Stream(pa.Table.from_pandas(rows).replace_schema_metadata())):
        pd.testing.assert_frame_equal(analysis.load(source, ["seed", "passes"]), rows[["seed", "passes"]])


@pytest.mark.parametrize(
    "spoil", [float, "{:.5E}".format, lambda seed: round(seed, -4), lambda seed: seed - seed % 1024]
)
def test_a_seed_that_lost_digits_is_emptied_with_a_warning(long_seeds, tmp_path, spoil):
    rows = long_seeds.assign(seed=list(map(spoil, long_seeds.seed.tolist())))
    rows.to_csv(path := tmp_path / "rows.csv")
    for source in (path, rows):
        with pytest.warns(UserWarning, match="lost digits"):
            found = analysis.load(source)
        assert len(found) == 6 and found.seed.isna().all()
    again = replay(rows.iloc[0])
    assert again.matches_stored and again.start.title == "Deck"


def test_a_row_matches_in_any_shape(long_seeds):
    text = exported(long_seeds).decode()
    for row in (
        pd.read_csv(io.StringIO(text)).iloc[4],
        pd.read_csv(io.StringIO(text), dtype={"player_version": float})[4:5],
        list(csv.DictReader(io.StringIO(text)))[4],
        json.loads(pd.read_csv(io.StringIO(text)).to_json(orient="records"))[4],
        Stream(pyarrow.csv.read_csv(io.BytesIO(text.encode())).slice(4, 1)),
    ):
        again = replay(row)
        assert again.matches_stored and again.start.title == f"Seed {LONG + 1}"
    assert "(stored: 99)" in replay(dict(long_seeds.iloc[0]) | {"player_version": 99}).differences[0]
    assert is_same_version("12345678901", "012345678901") and not is_same_version("a+1", "a+2")


@pytest.mark.parametrize(
    "function",
    [analysis.summarize, analysis.rank, analysis.export, analysis.deal_features, analysis.winnable_deals],
)
def test_a_stream_gives_what_a_dataframe_does(stored, rows, function):
    table = pq.read_table(stored)
    table = table.set_column(4, "player", table["player"].cast(pa.large_string()))
    pd.testing.assert_frame_equal(function(Stream(table)), function(rows), check_dtype=False)


def test_rows_from_csv_and_from_parquet_are_one_group(rows):
    both = pd.concat([rows[:100], pd.read_csv(io.BytesIO(exported(rows[100:400])))])
    assert analysis.summarize(both).deals.tolist() == [400]


def test_the_score_may_be_left_out(rows, tmp_path):
    bare = rows[rows.draw == 1].drop(columns="score")
    bare.to_csv(path := tmp_path / "bare.csv")
    summary = analysis.summarize(bare)
    assert summary.wins.tolist() == analysis.summarize(rows).wins[:2].tolist()
    assert summary.filter(like="score").isna().all(axis=None) and "score" not in analysis.table_text(summary)
    assert len(analysis.win_rate_by_feature(path)) and plots.win_rates(path).axes
    rows[rows.draw == 3].to_csv(scored := tmp_path / "scored.csv")
    assert analysis.summarize([path, scored]).score_median.isna().tolist() == [True, True, False, False]
    bare[:20].to_csv(path)
    assert "#scores" not in analysis.report(path)


@pytest.mark.parametrize("wrong", [{"gap": "any"}, 1.5, [None], object(), b"x", pa.chunked_array([[1]])])
def test_a_wrong_type_is_an_input_error(stored, rows, wrong):
    others = ("PartialRunWarning", "UnfilledOrder", "grade", "graded_seeds", "pack")
    takers = [getattr(analysis, name) for name in analysis.__all__ if name not in others]
    for take in (
        *takers,
        *(getattr(plots, name) for name in plots.__all__),
        engine.rule_file,
        engine.verify,
        engine.replay,
        lambda wrong: analysis.grade(rows, wrong),
        lambda wrong: analysis.pack(deals=wrong),
        lambda wrong: analysis.pack(deals=1, where=wrong),
        lambda wrong: next(analysis.graded_seeds(seed=wrong)),
        lambda wrong: analysis.summarize(rows, wrong),
        lambda wrong: analysis.load(stored, worry_back=wrong),
        lambda wrong: analysis.load(stored, colour=wrong),
        lambda wrong: analysis.export(rows, outcome=wrong),
        lambda wrong: analysis.compare(rows, examples=wrong),
        lambda wrong: simulate(deals=1, numbering=wrong),
        lambda wrong: simulate(deals=1, overwrite=wrong),
    ):
        with pytest.raises(InputError):
            take(wrong)
