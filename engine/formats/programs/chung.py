"""A pack as bare card names, on one line or in the rows of a pyramid or peaks, as Mitchell Chung lists it."""

import re
from itertools import dropwhile

from solistats.engine.formats.boards.completing import rows_of
from solistats.engine.formats.text import CARD_NAME
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_ONLY_NAMES = re.compile(rf"(?:{CARD_NAME.pattern}[\s,;]*+)++", re.IGNORECASE)
_NOT_IN_A_TITLE = re.compile(rf":|\b(?:{CARD_NAME.pattern})++\b", re.IGNORECASE)


def without_title(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return list(dropwhile(lambda each: not _NOT_IN_A_TITLE.search(each[1]), lines))


def is_one_line_pack(lines: list[tuple[int, str]]) -> bool:
    names = re.findall(r"[^\s,;]+", lines[0][1]) if len(lines) == 1 else []
    return len(names) == PACK and all(map(CARD_NAME.fullmatch, names))


def game_in_rows(lines: list[tuple[int, str]]) -> Rules | None:
    """The game whose rows are the first lines, if nothing but cards follows them."""
    if len(lines) < 2 or not all(_ONLY_NAMES.fullmatch(line) for _, line in lines):
        return None
    lengths = tuple(len(CARD_NAME.findall(line)) for _, line in lines)
    shaped = (rules for rules in list_variants() if rules.places)
    return next((rules for rules in shaped if lengths[: len(rows_of(rules))] == rows_of(rules)), None)


def could_be_columns(text: str, lines: list[tuple[int, str]], rules: Rules) -> bool:
    """A pyramid's rows are as long as Klondike's columns, so only their indents tell them apart."""
    rows, typed = rows_of(rules), text.split("\n")
    upper, lowest = (typed[lines[row][0] - 1].expandtabs() for row in (1, len(rows) - 1))
    is_centred = len(upper) - len(upper.lstrip()) > len(lowest) - len(lowest.lstrip())
    return rows == tuple(range(1, len(rows) + 1)) and not is_centred
