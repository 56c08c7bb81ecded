"""A log of people's games, in CSV, JSON Lines or Parquet. A row that cannot be read keeps its place."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from solistats.engine.errors import InputError, located, notes
from solistats.engine.files import open_file, text_stream
from solistats.engine.formats.tables.list_files import deal_rows
from solistats.engine.results.foreign.column_types import check_distinct
from solistats.engine.results.foreign.csv_rows import GUESSES, fits, our_name
from solistats.engine.results.parquet import checked_parquet, reading
from solistats.engine.results.reviews import DEAL_COLUMNS, FAULT, RULE_COLUMNS

_OURS = (*DEAL_COLUMNS, "moves", "line", "rules", *RULE_COLUMNS)
_LARGEST_MB, _MOST_COLUMNS, _LONGEST_CELL = 1000, 1000, 1_000_000
_MOST_TITLES = 20  # lines above the heading
_REMARK = re.compile(r"^(?:#|//|```).*", re.MULTILINE)  # in JSON Lines
_BLOCK = 1000  # rows

Entry = dict[str, Any]


class Log:
    """`schema` has all its columns. In a text file, one of numbers or truths alone gets that type."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._totals: set[int] = set()  # the lines that hold a spreadsheet's totals
        with located(str(path)), open_file(path, _LARGEST_MB, "a log") as file:
            if not path.is_file():
                raise InputError("a log is read more than once, so it must be a plain file")
            self._is_parquet = file.read(4) == b"PAR1"
        if self._is_parquet:
            with reading(path) as stream:
                table = checked_parquet(stream)
                self.rows, fields = table.metadata.num_rows, table.schema_arrow
            self.schema = pa.schema(each for each in fields if not each.name.startswith("__index_level_"))
            with located(str(path)):
                _check_columns(self.schema.names)
                if not self.rows:
                    raise InputError("it holds no games")
        else:
            self._survey()
        self._ours = self._our_columns()
        if self._totals:
            lines = ", ".join(map(str, sorted(self._totals)[:5])) + " and more" * (len(self._totals) > 5)
            notes.warning("Note: %s: skipped as a row of totals: line %s.", path, lines)

    def _our_columns(self) -> dict[str, str]:
        """Our name for each column that we read. In our own results, `moves` only counts those in `line`."""
        theirs = {our_name(name): name for name in self.schema.names}
        kind = self.schema.field(theirs["moves"]).type if "moves" in theirs else pa.int64()
        if pa.types.is_integer(kind) or pa.types.is_floating(kind):
            if "line" in theirs:
                theirs["moves"] = theirs["line"]
            elif "outcome" in theirs:
                raise InputError(f"{self.path} only counts each game's moves; `simulate --lines` stores them")
        return {name: our for our, name in theirs.items() if our in _OURS and our != "line"}

    def pieces(self, size: int) -> Iterator[tuple[pa.Table, list[Entry]]]:
        """Its rows, and for each the cells that say what was played, by our names."""
        ours = self._ours
        if self._is_parquet:
            with reading(self.path) as stream:
                for rows in checked_parquet(stream).iter_batches(
                    size, columns=self.schema.names, use_threads=False
                ):
                    entries = rows.select(list(ours)).rename_columns(list(ours.values())).to_pylist()
                    yield pa.Table.from_batches([rows]), entries
            return
        with self._text_rows() as rows:
            while block := list(islice(rows, size)):
                columns = [_cells(block, each.name).cast(each.type) for each in self.schema]
                entries = [
                    {our: row.get(name) for name, our in {**ours, FAULT: FAULT}.items()} for row in block
                ]
                yield pa.table(columns, self.schema), entries

    def _survey(self) -> None:
        guesses: dict[str, tuple[pa.DataType, ...]] = {}
        self.rows = 0
        with self._text_rows() as rows:
            while block := list(islice(rows, _BLOCK)):
                for name in dict.fromkeys(name for row in block for name in row if name != FAULT):
                    is_text = self._is_json and any(isinstance(row.get(name), str) for row in block)
                    cells = _cells(block, name)
                    guesses[name] = tuple(
                        each for each in guesses.get(name, GUESSES) if not is_text and fits(cells, each)
                    )
                _check_columns(list(guesses))
                self.rows += len(block)
            if not self.rows:
                raise InputError("it holds no games")
        self.schema = pa.schema((name, types[0] if types else pa.string()) for name, types in guesses.items())

    @contextmanager
    def _text_rows(self) -> Iterator[Iterator[Entry]]:
        with (
            located(str(self.path)),
            open_file(self.path, _LARGEST_MB, "a log") as file,
            text_stream(file) as text,
        ):
            start = _REMARK.sub("", text.read(1000).strip("\ufeff")).strip()
            if start.startswith("[") and start[1:].lstrip().startswith("{"):
                raise InputError("it is one JSON list; save it as JSON Lines, with an object on each line")
            self._is_json = start.startswith("{")
            text.seek(0)
            yield _json_rows(text) if self._is_json else _csv_rows(text, self._totals.add)


def _check_columns(names: list[str]) -> None:
    if len(names) > _MOST_COLUMNS:
        raise InputError(f"a log may have at most {_MOST_COLUMNS:,} columns")
    names = [our_name(name) if our_name(name) in _OURS else name for name in names]
    check_distinct(names)
    lacking = ["'deal' (or 'deck', or 'seed')"] * set(DEAL_COLUMNS).isdisjoint(names)
    if lacking := lacking + ["'moves'"] * {"moves", "line"}.isdisjoint(names):
        has = ", ".join(f"{name!r:.30}" for name in names[:12]) or "none"
        raise InputError(f"a log needs the column {' and the column '.join(lacking)}; it has {has}")


def _cells(rows: list[Entry], name: str) -> pa.Array:
    cells = (row.get(name) for row in rows)
    texts = (cell if cell is None or isinstance(cell, str) else json.dumps(cell) for cell in cells)
    return pa.array([text and text.encode(errors="replace") for text in texts], pa.string())


def _json_rows(text: TextIO) -> Iterator[Entry]:
    for line in text:
        if (line := line.strip("\ufeff \t\r\n\x1a,")) and not _REMARK.match(line):
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if isinstance(row, dict):
                yield {
                    name.encode(errors="replace").decode(): cell
                    for name, cell in row.items()
                    if name != FAULT
                }
            else:
                yield {FAULT: f"the line {line!r:.40} is not a JSON object"}


def _csv_rows(text: TextIO, skip: Callable[[int], None]) -> Iterator[Entry]:
    names, delimiter, above = _heading(text)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    ours = list(map(our_name, names))
    place = next(ours.index(name) for name in DEAL_COLUMNS if name in ours)
    width = len(names) - names.count("")
    for _, cells in deal_rows(text, delimiter, above, place, max(width, place + 1), skip):
        if not "".join(cells).strip("\ufeff \t\x1a"):
            continue
        row: Entry = {name: cell or None for name, cell in zip(names, cells, strict=False) if name}
        if len(cells) < width or any(cells[len(names) :]):
            row[FAULT] = f"the row has {len(cells)} cells, not {len(names)}; put moves in double quotes"
        yield row


def _heading(text: TextIO) -> tuple[list[str], str, int]:
    """The names, delimiter and number of the line that names our columns, among the first few."""
    best: tuple[int, list[str]] = (-1, [])
    for number in range(1, _MOST_TITLES + 1):
        line = text.readline(_LONGEST_CELL // 10).strip("\ufeff\r\n")
        for delimiter in ",;\t|":
            names = [
                name.strip()
                for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            ours = set(map(our_name, names)) & set(_OURS)
            if ours & {"moves", "line"} and ours & set(DEAL_COLUMNS):
                _check_columns(list(filter(None, names)))
                return names, delimiter, number
            best = max(best, (100 * len(ours) + len(names), names), key=lambda each: each[0])
    _check_columns(list(filter(None, best[1])))
    raise InputError("its heading cannot be read")
