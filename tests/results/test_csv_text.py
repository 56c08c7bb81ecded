"""No reader of CSV loses rows to a quotation mark, or takes a spreadsheet's totals for a deal."""

import pytest

from solistats import analysis
from solistats.engine import InputError
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.formats.tables.logs import Log

HEADING = "user,seed,moves,variant,draw,passes,worry_back,player,note\n"
READERS = {
    "log": lambda path: [int(each["seed"]) for _, entries in Log(path).pieces(9) for each in entries],
    "list": lambda path: list(read_list(path).seeds),
    "results": lambda path: list(analysis.load(path).seed),
}


def saved(folder, notes, last=""):
    rows = (f"ann,{seed},12,klondike,3,,true,me,{note}\n" for seed, note in enumerate(notes, 3))
    (folder / "rows.csv").write_text(HEADING + "".join(rows) + last)
    return folder / "rows.csv"


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    "notes", [["", '"close', ""], ["", '"close'], ["", '"close', '"a, b"'], ["", '"close', "", 'one"']]
)
def test_an_unpaired_quotation_mark_is_named(reader, notes, tmp_path):
    with pytest.raises(InputError, match="line 3 has an unpaired quotation mark"):
        READERS[reader](saved(tmp_path, notes))


@pytest.mark.parametrize("reader", READERS)
def test_quotation_marks_that_lose_nothing_are_read(reader, tmp_path):
    path = saved(tmp_path, ['"two,\nlines"', '5" tall', '"a ""b"""'], '"ann\nlee",6,12,klondike,3,,true,me,')
    assert READERS[reader](path) == [3, 4, 5, 6]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    "last", ["Total,12,36,,9,,,,", "Grand Total:,12", "Average,4,12.0,,,,,,", "Summe,,36"]
)
def test_a_row_of_totals_is_skipped_with_a_note(reader, last, tmp_path, caplog):
    assert READERS[reader](saved(tmp_path, [""] * 3, last)) == [3, 4, 5]
    assert "line 5" in caplog.text


@pytest.mark.parametrize("reader", ["log", "list"])
def test_a_sum_needs_no_label_and_a_game_is_no_sum(reader, tmp_path):
    assert READERS[reader](saved(tmp_path, [""] * 3, ",12,,,,,,,")) == [3, 4, 5]
    assert READERS[reader](saved(tmp_path, [""] * 3, "Total,12,draw,klondike,3,,true,me,")) == [3, 4, 5, 12]
