"""A pack as bare card names, on one line or in the rows of a pyramid or peaks, as Mitchell Chung lists it."""

import re
from contextlib import suppress
from itertools import dropwhile

from solistats.engine.errors import InputError
from solistats.engine.formats.boards import open_board
from solistats.engine.formats.deck_strings import SeparateNames, read_pack
from solistats.engine.formats.layouts import rows_of
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.text import CARD_NAME, DealText
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_ONLY_NAMES = re.compile(rf"(?:{CARD_NAME.pattern}[\s,;]*+)++", re.IGNORECASE)
_NOT_IN_A_TITLE = re.compile(rf":|\b(?:{CARD_NAME.pattern})++\b", re.IGNORECASE)


def matches(text: DealText) -> bool:
    """Whether the text is such a pack. One line of names with no title is left to `deck_strings.py`."""
    lines = _without_title(text) if text.lines[1:] else []
    names = re.findall(r"[^\s,;]+", lines[0][1]) if len(lines) == 1 else []
    return (len(names) == PACK and all(map(CARD_NAME.fullmatch, names))) or bool(_game_in_rows(lines))


def read(text: DealText) -> ParsedDeal:
    lines = _without_title(text)
    names = " ".join(line for _, line in lines)
    if not (rules := _game_in_rows(lines)):
        return SeparateNames("", names=read_pack(names))
    with suppress(InputError):  # some of FreeCell's kin have columns as long as these rows
        if (board := open_board.read_board(text)).fits_a_built_in_game:
            return board
    games = None if _could_be_columns(text.whole, lines, rules) else (rules.variant,)
    return SeparateNames("", names=read_pack(names), games=games, shape=rules.shape)


def _without_title(text: DealText) -> list[tuple[int, str]]:
    return list(dropwhile(lambda each: not _NOT_IN_A_TITLE.search(each[1]), text.lines))


def _game_in_rows(lines: list[tuple[int, str]]) -> Rules | None:
    """The game whose rows are as long as the first lines, if the text holds nothing but cards."""
    if len(lines) < 2 or not all(_ONLY_NAMES.fullmatch(line) for _, line in lines):
        return None
    lengths = tuple(len(CARD_NAME.findall(line)) for _, line in lines)
    shaped = (rules for rules in list_variants() if rules.places)
    return next((rules for rules in shaped if lengths[: len(rows_of(rules))] == rows_of(rules)), None)


def _could_be_columns(text: str, lines: list[tuple[int, str]], rules: Rules) -> bool:
    """Whether a pyramid's rows could be Klondike's columns, which are as long. Centred lines could not."""
    rows, typed = rows_of(rules), text.split("\n")
    upper, lowest = (typed[lines[row][0] - 1].expandtabs() for row in (1, len(rows) - 1))
    is_centred = len(upper) - len(upper.lstrip()) > len(lowest) - len(lowest.lstrip())
    return rows == tuple(range(1, len(rows) + 1)) and not is_centred
