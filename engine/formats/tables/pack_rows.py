"""Reading a pack of deals, as `pack` wrote it or as a spreadsheet or pandas saved it again."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from solistats.engine.errors import InputError, located
from solistats.engine.files import open_file
from solistats.engine.formats.row_deals import Row, as_row
from solistats.engine.formats.tables.list_entries import LARGEST_LIST_MB
from solistats.engine.formats.tables.list_files import ListFile
from solistats.engine.options import FilePath, file_path
from solistats.engine.results.foreign.arrow_tables import check_distinct
from solistats.engine.results.foreign.cells import plain_cell
from solistats.engine.results.foreign.table_reader import is_named, our_name
from solistats.engine.results.reviews import RULE_COLUMNS

_KINDS: dict[str, type] = {
    **dict.fromkeys(("grade", "graded_by", "par_moves_line", "par_score_line"), str),
    **{"fair_win_rate": float, "par_moves": int, "par_score": int},
}
_DEAL = (*RULE_COLUMNS, "rules", "seed", "source", "deck")
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")
_DATE_FORMATS = (
    "%Y %m %d",
    "%d %m %Y",
    "%m %d %Y",
    "%y %m %d",
    "%d %m %y",
    "%m %d %y",
    "%d %b %Y",
    "%d %b %y",
)


def read_pack(path: FilePath) -> list[Row]:
    """A pack's rows, as dicts that `Game` takes. Each has a `date`, which is ISO text or None."""
    file = file_path("the pack", path)
    with located(str(file)), open_file(file, LARGEST_LIST_MB, "a pack") as stream:
        listed = ListFile(stream, "deck")
        places = [place for place, name in enumerate(listed.names) if is_named(name)]
        table = listed.columns(places)
        ours = {*_DEAL, *_KINDS, "date"}
        names = [our_name(name) if our_name(name) in ours else name for name in table.column_names]
        check_distinct(names)
        rows = table.rename_columns(names).to_pylist()
        for (number, _), row, day in zip(listed, rows, _iso_dates(rows), strict=True):
            with located(f"{listed.unit} {number}"):
                deal = {"passes": None, "seed": None, "source": None} | {n: row[n] for n in _DEAL if n in row}
                row |= as_row(deal) or {}
                row |= {name: plain_cell(name, row[name], _KINDS[name]) for name in _KINDS if name in row}
                row["date"] = day
    listed.skipped.report(file, "a title, comment, total or empty row")
    return rows


def _iso_dates(rows: list[dict[str, Any]]) -> list[str | None]:
    """The rows' dates. A spreadsheet may put the day or the month first, so the whole column decides."""
    cells = [plain_cell("date", None if row.get("date") is None else str(row["date"]), str) for row in rows]
    texts = [cell and re.sub(r"[-/. ]+", " ", _TIME.sub("", cell)) for cell in cells]
    readings = set()
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            readings.add(tuple(text and datetime.strptime(text, form).date().isoformat() for text in texts))
    if len(readings) != 1:
        fault = "can be read in more than one way" if readings else "are not all dates of one form"
        first = next(filter(None, cells))
        raise InputError(f"its dates, from {first!r:.40} on, {fault}; write them as 2027-01-31")
    return list(readings.pop())
