"""The entries of a list in text: one a line, or a column of a table."""

import copy
import csv
import re
import string
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, TextIO

from solistats.engine.errors import InputError
from solistats.engine.files import NO_TEXT, text_stream
from solistats.engine.formats.programs.black_hole_solver import lines_of_deal
from solistats.engine.formats.programs.pysol import FOUNDATIONS, TALON
from solistats.engine.formats.tables.list_entries import SPREADSHEET_ERROR, Entries, find_column, parse_entry
from solistats.engine.formats.text import content_lines, plain
from solistats.engine.results.foreign.tables import Record, records, without_totals

_HEADER_WITHIN = 20  # lines
_MOST_LINES = 12_000_000  # a PySol deal takes up to ten
_LONGEST_LINE = 100_000  # characters
_ALREADY_PLAIN = f'{string.ascii_letters}{string.digits}\n\t ,;|.:_"#-'.encode()
_PADDING = ",;\t \"'"


class TextList:
    unit = "line"

    def __init__(self, file: BinaryIO, column: str | None) -> None:
        self.heading: str | None = None  # of the column that is read, if there are others
        self.skipped = 0
        self.first_skipped: list[int] = []
        self._text, self._column = text_stream(file), column

    def beside(self, column: str) -> "TextList":
        """Another column of the same text."""
        other = copy.copy(self)
        other._column, other.first_skipped = column, []
        return other

    def entries(self) -> Entries:
        self._text.seek(0)
        lines = _lines(self._text)
        top = list(islice(lines, _HEADER_WITHIN))
        for index, line in enumerate(top):
            for delimiter in ",;\t|":
                headings = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
                if (place := find_column(headings, self._column)) is not None:
                    self.heading = headings[place].strip() if len(headings) > 1 else None
                    self._skip_titles(top[:index])
                    below = (f"{line}\n" for line in chain(top[index + 1 :], lines))
                    rows = deal_rows(below, delimiter, index + 1, place, len(headings), self._skip)
                    return self._cells(rows, place, len(headings))
        if self._column:
            raise InputError(f"no heading in its first {_HEADER_WITHIN} lines is {self._column!r}")
        return self._whole_lines(chain(top, lines))

    def _skip(self, number: int) -> None:
        self.skipped += 1
        if len(self.first_skipped) < 5:
            self.first_skipped.append(number)

    def _skip_titles(self, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            if re.match(r"\W*[0-9]+\W*$|\w{100}", line) or _is_deal(line):
                raise InputError(f"line {number} looks like a deal, but the column headings come after it")
            if line.strip(_PADDING):
                self._skip(number)

    def _cells(self, rows: Iterator[Record], place: int, width: int) -> Entries:
        blanks = 0
        for number, padded in rows:
            cells = [cell.strip() for cell in padded]
            if not cells:  # an empty cell of a lone column, unless it ends the file
                blanks += 1
                continue
            for blank in range(number - blanks, number):
                self._skip(blank)
            blanks = 0
            if not any(cells) or (cells[0].startswith("#") and _is_comment(cells, place, width)):
                self._skip(number)
            elif any(cells[width:]):
                raise InputError(f"line {number} has more cells than there are headings")
            else:
                yield number, cells[place] if place < len(cells) else ""

    def _whole_lines(self, lines: Iterator[str]) -> Entries:
        filled = self._filled(lines)
        for number, line in filled:
            if not line.isalnum() and (TALON.match(line) or FOUNDATIONS.match(line)):  # a board
                rest = (more for _, more in filled)
                board = [line, *islice(rest, 1)]
                length = lines_of_deal(board) or (8 if TALON.match(line) else 9)
                line = "\n".join([*board, *islice(rest, length - 2)])
            if line:
                yield number, line
            else:
                self._skip(number)

    def _filled(self, lines: Iterator[str]) -> Entries:
        for number, line in enumerate(lines, 1):
            if "#" not in line:
                if line := line.strip():
                    yield number, line.strip(_PADDING)
            elif cell := _error_cell(line):
                yield number, cell
            elif content := next(content_lines(line), None):
                yield number, content[1].strip(_PADDING)
            else:
                self._skip(number)


def _lines(text: TextIO) -> Iterator[str]:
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
    """`plain` takes longer than all else, and most lists give it nothing to do."""
    block = block.replace("\r\n", "\n") if "\r\r" not in block else block
    return plain(block) if block.encode().translate(None, _ALREADY_PLAIN) else block


def deal_rows(
    lines: Iterable[str], delimiter: str, above: int, place: int, width: int, skip: Callable[[int], None]
) -> Iterator[Record]:
    """The rows under a heading of `width` cells, whose deals are at `place`. `skip` is told of any totals."""

    def is_row(cells: list[str]) -> bool:
        return len(cells) >= width and _is_deal(cells[place].strip())

    return without_totals(records(lines, delimiter, above, is_row), place, skip)


def _error_cell(line: str) -> str | None:
    cell = re.split('[,;\t|"]', line.strip(_PADDING), maxsplit=1)[0]
    return cell if cell.strip("#") and SPREADSHEET_ERROR.fullmatch(cell) else None


def _is_comment(cells: list[str], place: int, width: int) -> bool:
    """For a row that starts with #, which may also be an id such as #1, or a spreadsheet's error."""
    if place >= len(cells) or (len(cells) == 1 and not cells[0].strip("#")):
        return True
    if SPREADSHEET_ERROR.fullmatch(cells[place]):
        return False
    has_id = len(cells) == width and re.fullmatch(r"#\S+", cells[0])
    return place == 0 or not (has_id or _is_deal(cells[place]))


def _is_deal(entry: str) -> bool:
    try:
        parse_entry(entry, None)
    except InputError:
        return False
    return True
