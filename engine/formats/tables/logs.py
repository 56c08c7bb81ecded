"""A log of people's games, in CSV, JSON Lines or Parquet. A row that cannot be read is kept, with why."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from solistats.engine.errors import InputError, located
from solistats.engine.files import open_file, text_stream
from solistats.engine.formats.tables.list_entries import MOST_COLUMNS, is_deal
from solistats.engine.results.foreign.arrow_tables import check_distinct
from solistats.engine.results.foreign.column_types import TEXT_TYPES, types_fitting
from solistats.engine.results.foreign.table_reader import (
    PARQUET_MARK,
    CsvTable,
    ParquetTable,
    SkippedLines,
    is_json_lines,
    json_rows,
    our_name,
    text_column,
    ways_to_split,
)
from solistats.engine.results.parquet import reading
from solistats.engine.results.reviews import DEAL_COLUMNS, FAULT, RULE_COLUMNS

_OURS = (*DEAL_COLUMNS, "moves", "line", "rules", *RULE_COLUMNS)
_LARGEST_MB = 1000
_BLOCK = 1000  # rows

Entry = dict[str, Any]


class Log:
    """A log's `schema` and number of `rows` are found on opening it, and `pieces` then reads it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._totals = SkippedLines()
        with located(str(path)), open_file(path, _LARGEST_MB, "a log") as file:
            if not path.is_file():
                raise InputError("a log is read more than once, so it must be a plain file")
            self._is_parquet = file.read(4) == PARQUET_MARK
        if self._is_parquet:
            with reading(path) as stream:
                table = ParquetTable(stream)
            self.rows, self.schema = table.rows, table.schema
        else:
            self.rows, self.schema = self._survey()
        with located(str(path)):
            if not self.rows:
                raise InputError("it holds no games")
            _check_columns(self.schema.names)
        self._ours = self._our_columns()
        self._totals.report(path, "a row of totals")

    def _our_columns(self) -> dict[str, str]:
        """Map each column that we read to our name for it. If `moves` is only a count, `line` is read."""
        theirs = {our_name(name): name for name in self.schema.names}
        kind = self.schema.field(theirs["moves"]).type if "moves" in theirs else pa.int64()
        if pa.types.is_integer(kind) or pa.types.is_floating(kind):
            if "line" in theirs:
                theirs["moves"] = theirs["line"]
            elif "outcome" in theirs:
                raise InputError(f"{self.path} only counts each game's moves; `simulate --lines` stores them")
        return {name: our for our, name in theirs.items() if our in _OURS and our != "line"}

    def pieces(self, size: int) -> Iterator[tuple[pa.Table, list[Entry]]]:
        """Yield `size` rows at a time, as a table and as dicts of deal, rules and moves by our names."""
        ours = self._ours
        if self._is_parquet:
            with reading(self.path) as stream:
                for rows in ParquetTable(stream).batches(size, self.schema.names):
                    entries = rows.select(list(ours)).rename_columns(list(ours.values())).to_pylist()
                    yield pa.Table.from_batches([rows]), entries
            return
        with self._text_rows() as rows:
            while block := list(islice(rows, size)):
                columns = [text_column(block, each.name).cast(each.type) for each in self.schema]
                entries = [
                    {our: row.get(name) for name, our in {**ours, FAULT: FAULT}.items()} for row in block
                ]
                yield pa.table(columns, self.schema), entries

    def _survey(self) -> tuple[int, pa.Schema]:
        """Count a text file's rows, and give a type to each column that holds only numbers or booleans."""
        guesses: dict[str, tuple[pa.DataType, ...]] = {}
        count = 0
        with self._text_rows() as rows:
            while block := list(islice(rows, _BLOCK)):
                for name in dict.fromkeys(name for row in block for name in row if name != FAULT):
                    is_text = self._is_json and any(isinstance(row.get(name), str) for row in block)
                    types = () if is_text else guesses.get(name, TEXT_TYPES)
                    guesses[name] = types_fitting(text_column(block, name), types)
                _check_columns(list(guesses))
                count += len(block)
        return count, pa.schema((name, types[0] if types else pa.string()) for name, types in guesses.items())

    @contextmanager
    def _text_rows(self) -> Iterator[Iterator[Entry]]:
        with (
            located(str(self.path)),
            open_file(self.path, _LARGEST_MB, "a log") as file,
            text_stream(file) as text,
        ):
            self._is_json = is_json_lines(text)
            yield (row for _, row in json_rows(text)) if self._is_json else self._csv_rows(text)

    def _csv_rows(self, text: TextIO) -> Iterator[Entry]:
        table = CsvTable(text, _is_heading)
        names, self._totals = table.names, table.skipped
        tried = (cells for line in table.titles for _, cells in ways_to_split(line))
        nearest = max(tried, key=lambda cells: (len(_ours_among(cells)), len(cells)), default=[])
        _check_columns(list(filter(None, names or nearest)))  # without headings, it says what they lack
        ours, width = list(map(our_name, names)), len(names) - names.count("")
        for _, cells in table.rows(next(ours.index(name) for name in DEAL_COLUMNS if name in ours), is_deal):
            row: Entry = {name: cell or None for name, cell in zip(names, cells, strict=False) if name}
            if len(cells) < width or any(cells[len(names) :]):
                row[FAULT] = f"the row has {len(cells)} cells, not {len(names)}; put moves in double quotes"
            yield row


def _ours_among(names: list[str]) -> set[str]:
    return set(map(our_name, names)).intersection(_OURS)


def _is_heading(names: list[str]) -> bool:
    return bool((ours := _ours_among(names)) & {"moves", "line"} and ours & set(DEAL_COLUMNS))


def _check_columns(names: list[str]) -> None:
    if len(names) > MOST_COLUMNS:
        raise InputError(f"a log may have at most {MOST_COLUMNS:,} columns")
    names = [our_name(name) if our_name(name) in _OURS else name for name in names]
    check_distinct(names)
    lacking = ["'deal' (or 'deck', or 'seed')"] * set(DEAL_COLUMNS).isdisjoint(names)
    if lacking := lacking + ["'moves'"] * {"moves", "line"}.isdisjoint(names):
        has = ", ".join(f"{name!r:.30}" for name in names[:12]) or "none"
        raise InputError(f"a log needs the column {' and the column '.join(lacking)}; it has {has}")
