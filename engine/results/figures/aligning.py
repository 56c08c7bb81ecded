"""Columns of text, set side by side."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

_SPARE = ["wins", "looped", "deals", "10%", "90%", "a game"]  # left out in turn, while a table is too wide

Columns: TypeAlias = Mapping[Any, Iterable[str]]  # or a DataFrame


def aligned(table: Columns) -> str:
    """The table as text, with numbers aligned to the right."""
    return "\n".join("  ".join(row).rstrip() for row in padded(table))


def fitted(table: Columns, width: int) -> str:
    """The table as text, without its least useful columns if it would be wider than `width`."""
    kept = dict(table.items())
    for heading in _SPARE:
        if width_of(aligned(kept)) > width:
            kept.pop(heading, None)
    return aligned(kept)


def width_of(text: str) -> int:
    return max(map(len, text.splitlines()))


def are_numbers(table: Columns) -> list[bool]:
    return [all(re.match(r"(\* )?[-+]?\d|-?$", cell) for cell in values) for _, values in table.items()]


def padded(table: Columns, escape: Callable[[str], str] = str) -> list[tuple[str, ...]]:
    """The heading and the rows, with each value on one line and padded to its column's width."""
    columns = []
    for (heading, values), is_right in zip(table.items(), are_numbers(table), strict=True):
        cells = [escape(re.sub(r"[\x00-\x1f\x7f]", " ", cell)) for cell in (str(heading), *values)]
        width = max(3, *map(len, cells))
        columns.append([cell.rjust(width) if is_right else cell.ljust(width) for cell in cells])
    return list(zip(*columns, strict=True))
