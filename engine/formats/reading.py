"""Reading whatever was given as DEAL. Text that could mean two different deals is refused, never guessed.

To add a format, write a test that recognises its text and a reader, and give them a line in `FORMATS`.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from solistats.engine.errors import InputError, located
from solistats.engine.files import decode, exists, read_file, read_limited
from solistats.engine.formats import deck_strings as strings
from solistats.engine.formats.boards import open_board, typed_board
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.programs import (
    black_hole_solver,
    chung,
    klondike_solver,
    kpat,
    minimal_klondike,
    pysol,
    solvitaire,
    solvitaire_printout,
)
from solistats.engine.formats.text import DealText

LARGEST_BOARD_MB = 1

_PYSOLFC_SAVE = re.compile(rb"\x80.{,15}PySolFC", re.DOTALL)  # a pickle, which could run any code
_OUR_LAYOUT = (
    "type a line for each pile, as in '1: 8S', '2: [JH] TC', '3: ?? ?? 8C', ... 'stock: QH TS ...'; "
    "`solistats deal 0 > my-board.txt` gives a template"
)


class Format(NamedTuple):
    name: str  # the deal's title, unless the reader gives it one
    matches: Callable[[DealText], object]
    read: Callable[[DealText], ParsedDeal]


def _labelled(label: str) -> Callable[[DealText], bool]:
    return lambda text: text.label == label


# The first format that matches reads the text, or says what is wrong with it.
FORMATS = (
    Format(
        "Deal number", lambda text: strings.SIGNED_NUMBER.fullmatch(text.whole), strings.read_signed_number
    ),
    Format("KPat save", lambda text: text.whole.lstrip().startswith(("<?xml", "<kpat", "<!")), kpat.read),
    Format("Solvitaire's printout", solvitaire_printout.matches, solvitaire_printout.read),
    Format("MinimalKlondike's board", minimal_klondike.matches, minimal_klondike.read),
    Format("Solvitaire JSON", solvitaire.matches, solvitaire.read),
    Format("black-hole-solver's board", black_hole_solver.matches, black_hole_solver.read),
    Format("Deck", _labelled("deck"), strings.read_labelled_deck),
    Format("MinimalKlondike's deck", _labelled("minimal-klondike"), minimal_klondike.read_deck),
    Format("Board", chung.matches, chung.read),
    Format("Board", open_board.matches, open_board.read),
    Format("PySol text", pysol.matches, pysol.read),
    Format("Green Felt's address", strings.is_address, strings.read_address),
    Format("Digit string", strings.is_digit_string, strings.read_digit_string),
    Format("Deal number", strings.is_deal_number, strings.read_deal_number),
    Format("Seed", lambda text: strings.SEED.fullmatch(text.joined), strings.read_seed),
    Format("Deck", strings.is_card_names, strings.read_card_names),
    Format("Klondike-Solver's board", klondike_solver.matches, klondike_solver.read),
    Format("Typed board", typed_board.matches, typed_board.read),
)


def read_deal(argument: str) -> ParsedDeal:
    """Read a command's DEAL: a seed, `-` for standard input, a file's name, or the text itself."""
    if argument == "-":
        return _parse_file(read_limited(sys.stdin.buffer, LARGEST_BOARD_MB, "a board"))
    if argument.isdigit() or not exists(Path(argument)):
        return parse_deal(argument)
    with located(argument):
        parsed = _parse_file(read_file(Path(argument), LARGEST_BOARD_MB, "a board"))
    return replace(parsed, title=f"{parsed.title} in {Path(argument).name}")


def _parse_file(content: bytes) -> ParsedDeal:
    if _PYSOLFC_SAVE.match(content):
        raise InputError(
            "PySolFC's saves are not read; give the game's number, as in pysolfc:24, with --variant"
        )
    return parse_deal(decode(content))


def parse_deal(typed: str) -> ParsedDeal:
    """Read a deal from text, which is never taken for a file's name."""
    text = DealText(typed)
    for name, matches, read in FORMATS:
        if matches(text):
            parsed = read(text)
            return parsed if parsed.title else replace(parsed, title=name)
    if text.lines[1:]:
        number, line = text.lines[0]
        raise InputError(f"line {number}: {line[:30]!r} starts no known layout; {_OUR_LAYOUT}")
    raise InputError(
        f"{text.joined[:60]!r} is not a file, a seed, a deck or a deal number such as greenfelt:4"
        + (f"; {_OUR_LAYOUT}" if strings.SOME_CARDS.search(text.joined) else "")
    )
