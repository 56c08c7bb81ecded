"""What every kind of list of deals shares: its limits, its choice of column, and how an entry is read."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.reading import parse_deal

LARGEST_LIST_MB = 200
MOST_LISTED = 1_000_000
MOST_COLUMNS = 1000  # in a log too
LONGEST_ENTRY = 10_000  # characters

Entries: TypeAlias = Iterator[tuple[int, str]]  # each entry, after the number of its line or row

SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NV|NA|#{2,}|[^\W\d][\w/]*[!?]|[¡¿][\w/]+[!?])")
_BARE_NUMBER = re.compile(r"#?(?:-|ms)?[0-9]{1,100}|[0-9]{1,3}(?:,[0-9]{3}){1,30}", re.IGNORECASE)
_USUAL_COLUMNS = ["deck", "deal", "seed", "decks", "deals", "seeds"]


def parse_entry(entry: str, numbering: str | None) -> ParsedDeal:
    """Read one listed deal. With a numbering, a bare number is one of that program's deals."""
    if len(entry) > LONGEST_ENTRY:
        raise InputError(f"a listed deal may be at most {LONGEST_ENTRY:,} characters long")
    if SPREADSHEET_ERROR.fullmatch(entry):
        raise InputError(f"{entry[:30]} is a spreadsheet's error, not a deal; mend or delete the row")
    if re.fullmatch(r"[0-9]++[.,]?[0-9]*+e\+?[0-9]+", entry, re.IGNORECASE):
        raise InputError(f"{entry[:30]} has lost its digits, as in a spreadsheet; store the column as text")
    entry = re.sub(r"^([0-9]{1,15})\.0$", r"\1", entry)
    if game := re.fullmatch(r"game\s*:(.*)", entry, re.IGNORECASE):  # in Klondike-Solver's batch files
        entry = f"klondike-solver:{game[1]}"
    elif numbering and _BARE_NUMBER.fullmatch(entry):
        entry = f"{numbering}:{entry}"
    return parse_deal(entry)


def is_deal(entry: str) -> bool:
    try:
        parse_entry(entry, None)
    except InputError:
        return False
    return True


def check_length(entries: int) -> None:
    if entries > MOST_LISTED:
        raise InputError(f"a list may hold at most {MOST_LISTED:,} deals")


def find_column(headings: list[str], column: str | None) -> int | None:
    """The index of the column that is asked for, or else of one with a usual name for deals."""
    names = [heading.strip().lower() for heading in headings]
    for name in [column.strip().lower()] if column else _USUAL_COLUMNS:
        if names.count(name) > 1:
            raise InputError(f"two columns are named {name!r}")
        if name in names:
            return names.index(name)
    return None


def named_column(names: list[str], column: str | None) -> int:
    index = 0 if len(names) == 1 and not column else find_column(names, column)
    if index is None:
        raise unknown_name("--column", column or "deck", [" ".join(name.split())[:40] for name in names[:50]])
    return index
