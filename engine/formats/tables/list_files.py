"""The entries of a file that lists deals: one a line, or a column of a CSV, JSON Lines or Parquet table."""

import re
import string
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

import pyarrow as pa

from solistats.engine.errors import InputError
from solistats.engine.files import NO_TEXT, text_stream
from solistats.engine.formats.programs.black_hole_solver import lines_of_deal
from solistats.engine.formats.programs.pysol import FOUNDATIONS, TALON
from solistats.engine.formats.tables.list_entries import (
    LARGEST_LIST_MB,
    LONGEST_ENTRY,
    MOST_COLUMNS,
    SPREADSHEET_ERROR,
    Entries,
    check_length,
    find_column,
    is_deal,
    named_column,
)
from solistats.engine.formats.text import plain, without_comment
from solistats.engine.results.foreign.arrow_tables import check_distinct
from solistats.engine.results.foreign.column_types import TEXT_TYPES, types_fitting
from solistats.engine.results.foreign.table_reader import (
    MOST_TITLES,
    PARQUET_MARK,
    CsvTable,
    ParquetTable,
    SkippedLines,
    csv_column,
    is_json_lines,
    json_rows,
    text_column,
)
from solistats.engine.results.reviews import FAULT

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BATCH = 64  # rows of Parquet; few, since a long cell that is stored once is unpacked for each
_BLOCK = 1000  # rows that are turned into Arrow's columns at once
_MOST_LINES = 12_000_000  # a PySol deal takes up to ten
_LONGEST_LINE = 100_000  # characters
_ALREADY_PLAIN = f'{string.ascii_letters}{string.digits}\n\t ,;|.:_"#-'.encode()
_PADDING = ",;\t \"'"


class ListFile:
    """An open list of deals. Iterate over it once, for the entries in `column`, or else its whole lines."""

    def __init__(self, file: BinaryIO, column: str | None) -> None:
        if (start := file.read(4)) in _WORKBOOKS:
            raise InputError("it is a workbook or a zip archive; save the list as CSV")
        file.seek(0)
        self.unit = "row" if start == PARQUET_MARK else "line"
        self.names: list[str] = []  # of its columns, if it is a table
        self.place = 0  # of the column of deals among them
        self.skipped = SkippedLines()
        self._worded: set[str] = set()  # the keys that have a string in JSON, and so stay text
        if self.unit == "row":
            with _reading_parquet():
                self._open_parquet(file, column)
        else:
            self._open_text(text_stream(file), column)

    def __iter__(self) -> Entries:
        return self._entries

    def columns(self, places: list[int]) -> pa.Table:
        """Some of the table's columns. Text becomes numbers or booleans where that loses nothing."""
        names = [self.names[place] for place in places]
        if self.unit == "line":
            return pa.table([self._typed(place) for place in places], names)
        check_distinct(self.names)
        pieces, unpacked = [], 0
        with _reading_parquet():
            for rows in self._parquet.batches(_BLOCK, names):
                _check_unpacked(unpacked := unpacked + rows.nbytes // len(names))
                pieces.append(rows)
            return pa.Table.from_batches(pieces).replace_schema_metadata()

    def _typed(self, place: int) -> pa.ChunkedArray:
        cells = self._cells[place]
        types = () if self.names[place] in self._worded else types_fitting(cells, TEXT_TYPES)
        return cells.cast(types[0]) if types and cells.null_count < len(cells) else cells

    def _open_parquet(self, file: BinaryIO, column: str | None) -> None:
        self._parquet = table = ParquetTable(file)
        check_length(table.rows)
        self.names = table.schema.names
        self.place = named_column(self.names, column)
        field = table.schema.field(self.place)
        kind = getattr(field.type, "storage_type", field.type)
        if pa.types.is_nested(kind) or (
            pa.types.is_fixed_size_binary(kind) and kind.byte_width > LONGEST_ENTRY
        ):
            raise InputError(f"the column {field.name[:40]!r} must hold one number or short text in each row")
        # Asking pyarrow for one column's size aborts the process on some damaged footers: use the mean.
        groups = map(table.file.metadata.row_group, range(table.file.num_row_groups))
        _check_unpacked(sum(group.total_byte_size for group in groups) // len(table.file.schema))
        if not table.rows:
            raise InputError("it lists no deals")
        self._entries = self._parquet_cells(field.name)

    def _parquet_cells(self, name: str) -> Entries:
        unpacked = 0
        with _reading_parquet():
            cells = (cell for rows in self._parquet.batches(_BATCH, [name]) for cell in rows[0].to_pylist())
            for number, cell in enumerate(cells, 1):
                entry = "" if cell is None else str(cell)
                _check_unpacked(unpacked := unpacked + len(entry))
                yield number, entry

    def _open_text(self, text: TextIO, column: str | None) -> None:
        self._text = text  # if it were freed, it would close the file

        def place_in(names: list[str]) -> int | None:
            return find_column([plain(name) for name in names], column)

        def lines(tidy: Callable[[str], str] = _with_newlines) -> Iterator[str]:
            text.seek(0)
            return _lines(text, tidy)

        # Some programs write a deal as a JSON object, but with no key that is a column of deals.
        if is_json_lines(text) and (place := place_in(list(next(json_rows(lines()))[1]))) is not None:
            self._hold(self._json_blocks(lines()), place)
            return
        table = CsvTable((f"{line}\n" for line in lines()), lambda names: place_in(names) is not None)
        if (place := place_in(table.names)) is not None:
            self.names, self.skipped = table.names, table.skipped
            self._hold(self._csv_blocks(table, place), place)
        elif column:
            raise InputError(f"no heading in its first {MOST_TITLES} lines is {column!r}")
        else:
            self._entries = self._whole_lines(lines(_plain))

    def _hold(self, blocks: Iterator[tuple[tuple[int, ...], list[pa.Array]]], place: int) -> None:
        """Keep a text table as columns of text. Each block is some line numbers, and those rows' columns."""
        numbers, pieces = array("q"), list[list[pa.Array]]()
        for more, columns in blocks:
            # In JSON Lines, a key may first appear in a later row.
            pieces += [[pa.nulls(len(numbers), pa.string())] for _ in columns[len(pieces) :]]
            for piece, cells in zip(pieces, columns, strict=True):
                piece.append(cells)
            numbers.extend(more)
            check_length(len(numbers))
        if not numbers:
            raise InputError("it lists no deals")
        self.place, self._cells = place, [pa.chunked_array(each) for each in pieces]
        entries = (cell or "" for chunk in pieces[place] for cell in chunk.to_pylist())
        tidied = (entry if entry.isascii() and entry.isalnum() else plain(entry).strip() for entry in entries)
        self._entries = zip(numbers, tidied, strict=True)

    def _json_blocks(self, lines: Iterator[str]) -> Iterator[tuple[tuple[int, ...], list[pa.Array]]]:
        for numbers, rows in _in_blocks(json_rows(lines)):
            for number, row in zip(numbers, rows, strict=True):
                if FAULT in row:
                    raise InputError(f"line {number}: {row[FAULT]}")
                self._worded.update(name for name, cell in row.items() if isinstance(cell, str))
            self.names = list(dict.fromkeys(chain(self.names, *rows)))
            if len(self.names) > MOST_COLUMNS:
                raise InputError(f"a list may have at most {MOST_COLUMNS:,} columns")
            yield numbers, [text_column(rows, name) for name in self.names]

    def _csv_blocks(self, table: CsvTable, place: int) -> Iterator[tuple[tuple[int, ...], list[pa.Array]]]:
        for numbers, rows in _in_blocks(self._csv_rows(table, place)):
            yield numbers, [csv_column(cells) for cells in zip(*rows, strict=True)]

    def _csv_rows(self, table: CsvTable, place: int) -> Iterator[tuple[int, list[str]]]:
        for number, title in enumerate(table.titles, 1):
            if re.match(r"\W*[0-9]+\W*$|\w{100}", title) or is_deal(title):
                raise InputError(f"line {number} looks like a deal, but the column headings come after it")
            if title.strip(_PADDING + "\n"):
                self.skipped.add(number)
        blanks, width = 0, len(table.names)
        for number, padded in table.rows(place, is_deal, keep_empty=True):
            cells = [cell.strip() for cell in padded]
            # A blank line is an empty row, unless only blank lines follow it.
            if not cells or cells == ["\x1a"]:
                blanks += 1
                continue
            for blank in range(number - blanks, number):
                self.skipped.add(blank)
            blanks = 0
            if not any(cells) or (cells[0].startswith("#") and _is_comment(cells, place, width)):
                self.skipped.add(number)
            elif any(cells[width:]):
                raise InputError(f"line {number} has more cells than there are headings")
            else:
                yield number, cells[:width] + [""] * (width - len(cells))

    def _whole_lines(self, lines: Iterator[str]) -> Entries:
        """Each line is a deal, but a board of PySol's or black-hole-solver's takes several."""
        filled = self._without_comments(lines)
        for number, line in filled:
            if not line.isalnum() and (TALON.match(line) or FOUNDATIONS.match(line)):
                rest = (more for _, more in filled)
                board = [line, *islice(rest, 1)]
                length = lines_of_deal(board) or (8 if TALON.match(line) else 9)
                line = "\n".join([*board, *islice(rest, length - 2)])
            if line:
                yield number, line
            else:
                self.skipped.add(number)

    def _without_comments(self, lines: Iterator[str]) -> Entries:
        for number, line in enumerate(lines, 1):
            if "#" in line and (cell := _error_cell(line)):
                yield number, cell
            elif content := without_comment(line).strip():
                yield number, content.strip(_PADDING)
            elif "#" in line:
                self.skipped.add(number)


@contextmanager
def _reading_parquet() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, OverflowError, pa.ArrowException):
        raise InputError("it is a truncated or damaged Parquet file") from None


def _in_blocks(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[tuple[int, ...], list[Any]]]:
    while block := list(islice(rows, _BLOCK)):
        yield tuple(number for number, _ in block), [row for _, row in block]


def _check_unpacked(size: int) -> None:
    if size > LARGEST_LIST_MB * 10**6:
        raise InputError(f"a list of deals may unpack to at most {LARGEST_LIST_MB} MB")


def _lines(text: TextIO, tidy: Callable[[str], str]) -> Iterator[str]:
    """The lines, tidied a block at a time, which is far quicker than one by one."""
    rest, count = "", 0
    while block := rest + (more := text.read(_LONGEST_LINE)):
        end = max(block.rfind("\n"), block.rstrip("\r").rfind("\r")) + 1 if more else len(block)
        block, rest = block[:end], block[end:]
        if "\0" in block or "\0" in rest:
            raise InputError(NO_TEXT)
        if "//" in block:  # `plain` would empty such a line, which may be a row
            block = re.sub(r"(?<![^\r\n])//", "#//", block)
        lines = tidy(block).removesuffix("\n").split("\n") if block else []
        count += len(lines)
        if count > _MOST_LINES:
            raise InputError(f"a list may have at most {_MOST_LINES:,} lines")
        yield from lines
        if len(rest) > _LONGEST_LINE:
            raise InputError(f"line {count + 1} is over {_LONGEST_LINE:,} characters long")


def _with_newlines(block: str) -> str:
    """Tidy only line endings and code fences, so that the text in a table's other columns stays as it is."""
    block = re.sub(r"(?<!\r)\r++\n", "\n", block).replace("\r", "\n") if "\r" in block else block
    return re.sub(r"(?m)^```\w*$", "", block) if "```" in block else block


def _plain(block: str) -> str:
    """Skip `plain` where it would change nothing, as it is the slowest part of reading a list."""
    block = block.replace("\r\n", "\n") if "\r\r" not in block else block
    return plain(block) if block.encode().translate(None, _ALREADY_PLAIN) else block


def _error_cell(line: str) -> str | None:
    """The line's first field, if it is a spreadsheet's error such as #N/A, which looks like a comment."""
    cell = re.split('[,;\t|"]', line.strip(_PADDING), maxsplit=1)[0]
    return cell if cell.strip("#") and SPREADSHEET_ERROR.fullmatch(cell) else None


def _is_comment(cells: list[str], place: int, width: int) -> bool:
    """Whether a row that starts with # is a comment, and not an id such as #1 or a spreadsheet's error."""
    if place >= len(cells) or (len(cells) == 1 and not cells[0].strip("#")):
        return True
    if SPREADSHEET_ERROR.fullmatch(cells[place]):
        return False
    has_id = len(cells) == width and re.fullmatch(r"#\S+", cells[0])
    return place == 0 or not (has_id or is_deal(cells[place]))
