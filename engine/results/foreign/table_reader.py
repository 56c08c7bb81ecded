"""The one reader of other people's tables, in CSV, JSON Lines or Parquet: lists, packs, logs and results.

In CSV it finds the headings under any titles, leaves out a spreadsheet's rows of totals, and refuses an
unpaired quotation mark, which would swallow the rows after it.
"""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.errors import InputError, notes
from solistats.engine.results.parquet import checked_parquet
from solistats.engine.results.reviews import FAULT

PARQUET_MARK = b"PAR1"  # a Parquet file's first bytes
MOST_TITLES = 20  # the headings must be within so many lines

_LONGEST_HEADING, _LONGEST_CELL = 100_000, 1_000_000  # characters
_LINES_NAMED = 5
_REMARK = re.compile(r"^(?:#|//|```).*", re.MULTILINE)  # in JSON Lines
_TOTAL = re.compile(
    r"(?:.* )?(?:(?:sub-?)?total[es]?|totaal|sum[am]?|summ[ae]|somm[ae]|som|gesamt\w*"
    r"|ergebnis|average|mean|count)(?: g[eé]n[eé]ral)? ?:?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[\W\d]*(?:[eE][-+]?\d+)?|#\S+")  # a number, a time, a spreadsheet's error, or nothing
_FEWEST_ADDED = 3  # with fewer, a sum is too often chance, as in the deals 1, 2 and 3

Record = tuple[int, list[str]]  # the line that a row starts on, and its fields


def our_name(heading: str) -> str:
    """A heading as we would spell it: `Worry back` is `worry_back`."""
    return "_".join(heading.lower().replace("-", " ").split())


def is_named(heading: str) -> bool:
    """Whether a column has a name of its own, as the index that pandas saves in CSV has not."""
    return bool(heading) and not heading.startswith("Unnamed: ")


class ParquetTable:
    def __init__(self, stream: BinaryIO) -> None:
        self.file = checked_parquet(stream)
        self.rows, stored = self.file.metadata.num_rows, self.file.schema_arrow
        columns = (each for each in stored if not each.name.startswith("__index_level_"))  # pandas adds those
        self.schema, self.metadata = pa.schema(columns), stored.metadata or {}

    def batches(self, size: int, columns: list[str]) -> Iterator[pa.RecordBatch]:
        left = self.rows
        for rows in self.file.iter_batches(size, columns=columns, use_threads=False):
            rows.validate(full=True)
            left -= len(rows)
            yield rows
        if left:
            raise ValueError("the footer and the pages disagree")  # as pyarrow reports other damage


class SkippedLines:
    """The lines of a file that were passed over, to be named in one note."""

    def __init__(self) -> None:
        self._count = 0
        self._first: list[int] = []

    def add(self, number: int) -> None:
        self._count += 1
        self._first += [number] * (self._count <= _LINES_NAMED)

    def report(self, path: object, kind: str) -> None:
        lines = f"line{'s' * (self._count > 1)} {', '.join(map(str, self._first))}"
        more = f" and {self._count - _LINES_NAMED:,} more" * (self._count > _LINES_NAMED)
        if self._count:
            notes.warning("Note: %s: skipped as %s: %s%s.", path, kind, lines, more)


class CsvTable:
    """A table read from lines of CSV. The headings are the first line whose fields satisfy `is_heading`.

    The lines must keep their endings. If none is a heading, `names` is empty and `titles` holds all that were
    tried.
    """

    def __init__(self, lines: Iterable[str], is_heading: Callable[[list[str]], object]) -> None:
        self._lines, self.skipped = iter(lines), SkippedLines()
        self.names: list[str] = []
        self.titles: list[str] = []
        for line in islice(self._lines, MOST_TITLES):
            for delimiter, names in ways_to_split(line):
                if is_heading(names):
                    self.names, self._delimiter = names, delimiter
                    return
            self.titles.append(line)

    def rows(
        self,
        deal_column: int | None = None,
        is_deal: Callable[[str], bool] = bool,
        *,
        keep_empty: bool = False,
    ) -> Iterator[Record]:
        """The rows under the headings. Rows of totals are added to `skipped` instead.

        Such a row has a label like Total. Or it has the sum of the numbers above it in `deal_column`, and
        leaves empty a field that the row before it fills.
        """
        width = max(len(self.names) - self.names.count(""), (deal_column or 0) + 1)

        def is_row(cells: list[str]) -> bool:
            return len(cells) >= width and (deal_column is None or is_deal(cells[deal_column].strip()))

        total = added = 0
        before: list[str] = []
        for line, cells in self._records(is_row):
            cell = cells[deal_column] if deal_column is not None and deal_column < len(cells) else ""
            number = int(cell) if len(cell) < 30 and cell.isdecimal() else 0
            is_sum = number == total and added >= _FEWEST_ADDED
            if _is_labelled_total(cells) or (
                is_sum and any(old and not new for old, new in zip(before, cells, strict=False))
            ):
                self.skipped.add(line)
            elif keep_empty or "".join(cells).strip("\ufeff ,;\t\x1a"):
                yield line, cells
                if number:
                    total, added, before = total + number, added + 1, cells

    def _records(self, is_row: Callable[[list[str]], bool]) -> Iterator[Record]:
        """Parse the rows. A quoted field may span lines, but not if it is unclosed or they look like rows."""
        above, delimiter = len(self.titles) + 1, self._delimiter
        taken: list[str] = []  # the lines of the record that is being read

        def taking() -> Iterator[str]:
            # An empty line is added, so that a mark left open on the last line spans two as well.
            for line in chain(self._lines, [""]):
                taken.append(line)
                yield line

        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        try:
            for cells in csv.reader(taking(), delimiter=delimiter, skipinitialspace=True):
                if len(taken) > 1:
                    next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
                    first, *later = (is_row(line.replace('"', "").split(delimiter)) for line in taken)
                    if first and any(later):
                        raise csv.Error
                if taken[0]:
                    yield above + 1, cells
                above += len(taken)
                taken.clear()
        except csv.Error:
            cause = (
                "an unpaired quotation mark; close it or delete it" if '"' in taken[0] else "too long a cell"
            )
            raise InputError(f"line {above + 1} has {cause}") from None


def ways_to_split(line: str) -> Iterator[tuple[str, list[str]]]:
    """Each delimiter, with the headings that the line would have by it. A line of JSON has none."""
    line = line[:_LONGEST_HEADING].strip("\ufeff\r\n")
    for delimiter in "" if line.lstrip().startswith(("{", "[")) else ",;\t|":
        names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        yield delimiter, [name.strip() for name in names]


def _is_labelled_total(cells: list[str]) -> bool:
    """Whether a row holds a word such as Total, and otherwise only figures."""
    words = (cell for cell in map(str.strip, cells) if not (cell.isdigit() or _FIGURE.fullmatch(cell)))
    label = next(words, "")
    return 0 < len(label) < 60 and bool(_TOTAL.fullmatch(label)) and not any(words)


def csv_column(cells: Sequence[str]) -> pa.Array:
    """Make empty fields null, and drop the apostrophe that `export` puts before text like a formula."""
    column = pa.array(cells, pa.string())
    if pc.any(pc.starts_with(column, "'")).as_py():
        column = pc.replace_substring_regex(column, r"^'([=+\-@\t\r])", r"\1")
    return pc.if_else(pc.equal(column, ""), None, column)


def is_json_lines(text: TextIO) -> bool:
    """Whether a text starts with a JSON object. A JSON list of objects is refused."""
    text.seek(0)
    start = _REMARK.sub("", text.read(1000).strip("\ufeff")).strip()
    text.seek(0)
    if start.startswith("[") and start[1:].lstrip().startswith("{"):
        raise InputError("it is one JSON list; save it as JSON Lines, with an object on each line")
    return start.startswith("{")


def json_rows(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. For a line that holds no object, the key `FAULT` says so."""
    for number, line in enumerate(lines, 1):
        if (line := line.strip("\ufeff \t\r\n\x1a,")) and not _REMARK.match(line):
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if isinstance(row, dict):
                row.pop(FAULT, None)
                yield number, {name.encode(errors="replace").decode(): cell for name, cell in row.items()}
            else:
                yield number, {FAULT: f"the line {line!r:.40} is not a JSON object"}


def text_column(rows: list[dict[str, Any]], name: str) -> pa.Array:
    """One key's values as text. Those that are not text already are written as JSON."""
    cells = (row.get(name) for row in rows)
    texts = (cell if cell is None or isinstance(cell, str) else json.dumps(cell) for cell in cells)
    return pa.array([text and text.encode(errors="replace") for text in texts], pa.string())
