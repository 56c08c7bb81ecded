"""The entries of a file that lists deals: one a line, or a column of a CSV or Parquet table."""

import re
import string
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import BinaryIO, TextIO

import pyarrow as pa

from solistats.engine.errors import InputError
from solistats.engine.files import NO_TEXT, text_stream
from solistats.engine.formats.programs.black_hole_solver import lines_of_deal
from solistats.engine.formats.programs.pysol import FOUNDATIONS, TALON
from solistats.engine.formats.tables.list_entries import (
    LARGEST_LIST_MB,
    LONGEST_ENTRY,
    SPREADSHEET_ERROR,
    Entries,
    check_length,
    find_column,
    is_deal,
    named_column,
)
from solistats.engine.formats.text import plain, without_comment
from solistats.engine.results.foreign.table_reader import (
    MOST_TITLES,
    PARQUET_MARK,
    CsvTable,
    ParquetTable,
    SkippedLines,
)

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BATCH = 64  # rows of Parquet; few, since a long cell that is stored once is unpacked for each
_MOST_LINES = 12_000_000  # a PySol deal takes up to ten
_LONGEST_LINE = 100_000  # characters
_ALREADY_PLAIN = f'{string.ascii_letters}{string.digits}\n\t ,;|.:_"#-'.encode()
_PADDING = ",;\t \"'"


class ListFile:
    """An open list of deals. `heading` and `skipped` describe the latest call of `entries`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, start = file, file.read(4)
        if start in _WORKBOOKS:
            raise InputError("it is a workbook or a zip archive; save the list as CSV")
        self.unit = "row" if start == PARQUET_MARK else "line"
        self.heading: str | None = None  # of the column that was read, if there are others
        self.skipped = SkippedLines()

    @cached_property
    def _text(self) -> TextIO:
        self._file.seek(0)
        return text_stream(self._file)

    def entries(self, column: str | None) -> Entries:
        """The values in a column, or the whole lines of a text without headings."""
        if self.unit == "row":
            return self._parquet_cells(column)
        self._text.seek(0)
        lines = _lines(self._text)
        table = CsvTable(
            (f"{line}\n" for line in lines), lambda names: find_column(names, column) is not None
        )
        self.heading, self.skipped = None, table.skipped
        if (place := find_column(table.names, column)) is not None:
            self.heading = table.names[place] if table.names[1:] else None
            return self._csv_cells(table, place)
        if column:
            raise InputError(f"no heading in its first {MOST_TITLES} lines is {column!r}")
        return self._whole_lines(chain(table.titles, lines))

    def _parquet_cells(self, column: str | None) -> Entries:
        try:
            table = ParquetTable(self._file)
            check_length(table.rows)
            names, unpacked = table.schema.names, 0
            field = table.schema.field(named_column(names, column))
            self.heading = field.name if names[1:] else None
            kind = getattr(field.type, "storage_type", field.type)
            if pa.types.is_nested(kind) or (
                pa.types.is_fixed_size_binary(kind) and kind.byte_width > LONGEST_ENTRY
            ):
                raise InputError(
                    f"the column {field.name[:40]!r} must hold one number or short text in each row"
                )
            # Asking pyarrow for one column's size aborts the process on some damaged footers: use the mean.
            groups = map(table.file.metadata.row_group, range(table.file.num_row_groups))
            _check_unpacked(sum(group.total_byte_size for group in groups) // len(table.file.schema))
            cells = (cell for rows in table.batches(_BATCH, [field.name]) for cell in rows[0].to_pylist())
            for number, cell in enumerate(cells, 1):
                entry = "" if cell is None else str(cell)
                _check_unpacked(unpacked := unpacked + len(entry))
                yield number, entry
        except InputError:
            raise
        except (OSError, ValueError, OverflowError, pa.ArrowException):
            raise InputError("it is a truncated or damaged Parquet file") from None

    def _csv_cells(self, table: CsvTable, place: int) -> Entries:
        for number, title in enumerate(table.titles, 1):
            if re.match(r"\W*[0-9]+\W*$|\w{100}", title) or is_deal(title):
                raise InputError(f"line {number} looks like a deal, but the column headings come after it")
            if title.strip(_PADDING + "\n"):
                self.skipped.add(number)
        blanks, width = 0, len(table.names)
        for number, padded in table.rows(place, is_deal, keep_empty=True):
            cells = [cell.strip() for cell in padded]
            if not cells:  # a blank line is an empty row, unless only blank lines follow it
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
                yield number, cells[place] if place < len(cells) else ""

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


def _check_unpacked(size: int) -> None:
    if size > LARGEST_LIST_MB * 10**6:
        raise InputError(f"a list of deals may unpack to at most {LARGEST_LIST_MB} MB")


def _lines(text: TextIO) -> Iterator[str]:
    """The lines, made `plain` a block at a time, which is far quicker than one by one."""
    rest, count = "", 0
    while block := rest + (more := text.read(_LONGEST_LINE)):
        end = max(block.rfind("\n"), block.rstrip("\r").rfind("\r")) + 1 if more else len(block)
        block, rest = block[:end], block[end:]
        if "\0" in block or "\0" in rest:
            raise InputError(NO_TEXT)
        if "//" in block:  # `plain` would empty such a line, which may be a row
            block = re.sub(r"(?<![^\r\n])//", "#//", block)
        lines = _plain(block).removesuffix("\n").split("\n") if block else []
        count += len(lines)
        if count > _MOST_LINES:
            raise InputError(f"a list may have at most {_MOST_LINES:,} lines")
        yield from lines
        if len(rest) > _LONGEST_LINE:
            raise InputError(f"line {count + 1} is over {_LONGEST_LINE:,} characters long")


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
