"""What every reader of CSV guards against: an unpaired quotation mark, and a spreadsheet's row of totals."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from solistats.engine.errors import InputError

_TOTAL = re.compile(
    r"(?:.* )?(?:(?:sub-?)?total[es]?|totaal|sum[am]?|summ[ae]|somm[ae]|som|gesamt\w*"
    r"|ergebnis|average|mean|count)(?: g[eé]n[eé]ral)? ?:?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[\W\d]*(?:[eE][-+]?\d+)?|#\S+")  # a number, a time, a spreadsheet's error, or nothing
_FEWEST_ADDED = 3  # with fewer, a sum is too often chance, as in the deals 1, 2 and 3

Record = tuple[int, list[str]]  # the line that it starts on, and its cells


def records(
    lines: Iterable[str], delimiter: str, above: int, is_row: Callable[[list[str]], bool]
) -> Iterator[Record]:
    """The records of lines that keep their endings, and that have `above` other lines before them.

    A quoted cell may span lines, but not if its closing mark is missing, or if `is_row` is true both of
    the first line and of a later one. Either would lose rows, and is refused.
    """
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in chain(lines, [""]):  # so that a mark left open on the last line spans two as well
            taken.append(line)
            yield line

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
        cause = "an unpaired quotation mark; close it or delete it" if '"' in taken[0] else "too long a cell"
        raise InputError(f"line {above + 1} has {cause}") from None


def is_labelled_total(cells: list[str]) -> bool:
    """Whether a row holds a word such as Total, and otherwise only figures."""
    words = (cell for cell in map(str.strip, cells) if not (cell.isdigit() or _FIGURE.fullmatch(cell)))
    label = next(words, "")
    return 0 < len(label) < 60 and bool(_TOTAL.fullmatch(label)) and not any(words)


def without_totals(rows: Iterable[Record], place: int, skip: Callable[[int], None]) -> Iterator[Record]:
    """`skip` is given the line of each row of totals.

    One without a label that we know has the sum of the deal numbers above it at `place`, and leaves empty
    a cell that the row before it fills.
    """
    total = added = 0
    before: list[str] = []
    for line, cells in rows:
        cell = cells[place] if place < len(cells) else ""
        number = int(cell) if len(cell) < 30 and cell.isdecimal() else 0
        is_sum = number == total and added >= _FEWEST_ADDED
        if is_labelled_total(cells) or (
            is_sum and any(old and not new for old, new in zip(before, cells, strict=False))
        ):
            skip(line)
            continue
        if number:
            total, added, before = total + number, added + 1, cells
        yield line, cells
