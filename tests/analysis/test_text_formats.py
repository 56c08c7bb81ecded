import csv
import io
import json

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from solistats import analysis
from solistats.analysis.text.data_files import csv_text, records


def exported(frame, format):
    file = io.BytesIO()
    analysis.export_to(file, frame, format)
    return file.getvalue()


def test_text_stays_text_in_a_csv():
    frame = pd.DataFrame({"player": ["=1+1", None], "score": [-52, 0], "won": [True, False]})
    assert (
        csv_text(frame) == exported(frame, "csv").decode() == "player,score,won\n'=1+1,-52,True\n,0,False\n"
    )


@given(st.lists(st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4), min_size=1, max_size=4))
def test_any_text_comes_back_from_an_export(texts):
    frame = pd.DataFrame({"player": "a", 'some,"text': texts, "seconds": 1.5e-7, "seed": 2**63 - 1})
    assert [json.loads(line) for line in exported(frame, "jsonl").splitlines()] == records(frame)
    heading, *rows = csv.reader(io.StringIO(exported(frame, "csv").decode(), newline=""))
    assert heading == list(frame) and {(float(row[2]), int(row[3])) for row in rows} == {(1.5e-7, 2**63 - 1)}
    assert [row[1] for row in rows] == ["'" * text.startswith(tuple("=+-@\t\r")) + text for text in texts]


def test_an_export_of_no_rows_has_its_columns(cli, stored):
    assert cli("export --player heuristic --outcome unknown --column seed", stored).stdout == "seed\n"
    assert cli("export --winnable --outcome lost --column grade", stored).stdout == "grade\n"


def test_latex_keeps_text_as_text(cli, stored, rows):
    assert cli("rank --format latex", stored).stdout.startswith("\\begin{tabular}{lrrl")
    text = analysis.table_text(analysis.summarize(rows.assign(variant="[a]_&\\input{b}%^\n")), "latex")
    assert r"{[}a{]}\_\&\textbackslash{}input\{b\}\%\textasciicircum{}  &" in text
    assert {line.replace(r"\&", "").count("&") for line in text.splitlines()} == {0, 8}


def test_a_wide_table_is_split_by_rule_set(stored):
    text = analysis.table_text(analysis.summarize(stored), width=80)
    assert max(map(len, text.splitlines())) <= 80 and "\n\nklondike, draw 3\nplayer" in text
