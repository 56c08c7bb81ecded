"""Rows in a CSV file, as any program saves them. Every cell is read as text, so that none is changed."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from solistats.engine.errors import InputError, located, notes
from solistats.engine.files import text_stream
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.column_types import check_distinct
from solistats.engine.results.foreign.tables import is_labelled_total, records

_BLOCK = 2**23  # characters
_LONGEST_HEADING = 100_000
_MOST_TITLES = 20  # lines above the heading
GUESSES = (pa.int64(), pa.float64(), pa.bool_())


def is_csv(path: Path) -> bool:
    """Whether it is a file that is not Parquet, by its name or by its first bytes."""
    with suppress(OSError):
        if path.suffix.lower() not in (".parquet", ".partial") and path.is_file():
            with path.open("rb") as file:
                return file.read(4) != b"PAR1"
    return False


def copy_as_parquet(path: Path, copy: Path) -> dict[str, pa.DataType]:
    """Returns the type of each column that is not ours, if all its cells are numbers or truths."""
    try:
        with located(str(path)), path.open("rb") as file, text_stream(file) as text:
            names, delimiter, above = _heading(text)
            kept = [name for name in names if not name.startswith("Unnamed: ")]  # an index
            guesses = {name: GUESSES for name in kept if name not in ALL_COLUMNS.names}
            with pq.ParquetWriter(copy, pa.schema((name, pa.string()) for name in kept)) as writer:
                for lines in _blocks(text):
                    block = _checked(lines, delimiter, above, len(names), path)
                    above += len(lines)
                    if not block:
                        continue
                    rows = _parsed(f"{block}\n".encode(), names, kept, delimiter)
                    for name, types in guesses.items():
                        guesses[name] = tuple(each for each in types if fits(rows[name], each))
                    writer.write_table(rows)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    return {name: types[0] for name, types in guesses.items() if types}


def _heading(text: TextIO) -> tuple[list[str], str, int]:
    """The names, delimiter and number of the first line that names several of our columns."""
    for number in range(1, _MOST_TITLES + 1):
        line = text.readline(_LONGEST_HEADING).strip("\ufeff\r\n")
        for delimiter in "" if line.lstrip().startswith(("{", "[")) else ",;\t|":
            headings = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [_name(*each) for each in enumerate(headings)]
            if len(set(names) & set(ALL_COLUMNS.names)) > 1:
                check_distinct(names)
                return names, delimiter, number
    raise InputError(
        "it is not a Parquet file, nor CSV under headings such as 'player' and 'outcome'; "
        "save the rows as one of those"
    )


def our_name(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())


def _name(place: int, heading: str) -> str:
    ours = our_name(heading)
    return ours if ours in ALL_COLUMNS.names else heading.strip() or f"Unnamed: at {place}"


def _blocks(text: TextIO) -> Iterator[list[str]]:
    """Whole rows: a quoted cell may hold a line's end."""
    while lines := text.readlines(_BLOCK):
        quotes = sum(line.count('"') for line in lines)
        while quotes % 2 and (line := text.readline()):
            lines.append(line)
            quotes += line.count('"')
        yield lines


def _checked(lines: list[str], delimiter: str, above: int, width: int, path: Path) -> str:
    """The lines without empty rows and totals. Arrow would read on past an unpaired quotation mark."""
    for number, cells in records(lines, delimiter, above, lambda cells: len(cells) >= width):
        if is_labelled_total(cells):
            notes.warning("Note: %s: skipped as a row of totals: line %s.", path, number)
            lines[number - above - 1] = ""
    return "".join(line for line in lines if line.strip(",;\t \r\n\x1a"))


def _parsed(block: bytes, names: list[str], kept: list[str], delimiter: str) -> pa.Table:
    try:
        rows = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=kept,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except (pa.ArrowException, OverflowError) as error:
        row = str(error).partition("columns, got ")[2].partition(": ")[2]
        raise InputError(
            f"the row {row!r:.60} does not have the heading's {len(names)} cells; mend or delete that row"
        ) from None
    # `export` puts an apostrophe before text that looks like a formula.
    return pa.table([pc.replace_substring_regex(each, r"^'([=+\-@\t\r])", r"\1") for each in rows], kept)


def fits(cells: pa.Array | pa.ChunkedArray, kind: pa.DataType) -> bool:
    """Not if digits would be lost."""
    lossy = r"^[-+]?0[\dxX]" + r"|^[-+]?\d{16,}$" * (kind == pa.float64())
    with suppress(pa.ArrowException):
        cells.cast(kind)
        return not pc.any(pc.match_substring_regex(cells, lossy)).as_py()
    return False
