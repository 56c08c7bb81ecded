"""Bare card names, on one line or in the rows of a pyramid or peaks, as Mitchell Chung lists them.

Rows are given the labels that they lack, and are then read as a typed board. A pyramid's rows are as long as
Klondike's columns, so unless they are centred, the game decides which they are.
"""

import re
from contextlib import suppress
from functools import partial
from itertools import dropwhile

from solistats.engine.errors import InputError
from solistats.engine.formats.boards import open_board
from solistats.engine.formats.boards.board_checks import board_of
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.boards.typed_board import label_of, read_piles
from solistats.engine.formats.deck_strings import SeparateNames, read_pack
from solistats.engine.formats.layouts import KLONDIKE, rows_of
from solistats.engine.formats.parsed_deals import OwnGame, ParsedDeal
from solistats.engine.formats.text import CARD_NAME, DealText
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant, list_variants

_PLACE = re.compile(rf"{CARD_NAME.pattern}|\b(?:10|[2-9ATJQK])\b|\?\??|--?", re.IGNORECASE)
_ONLY_PLACES = re.compile(rf"(?:(?:{_PLACE.pattern})[\s,;]*+)++", re.IGNORECASE)
_NOT_IN_A_TITLE = re.compile(
    rf":|\b(?:{CARD_NAME.pattern})++\b|^{_ONLY_PLACES.pattern}(?<![-]{{3}})$", re.IGNORECASE
)

Lines = list[tuple[int, str]]


def matches(text: DealText) -> bool:
    """Whether the text is such a list. One line of names with no title is left to `deck_strings.py`."""
    lines = _without_title(text) if text.lines[1:] else []
    names = re.findall(r"[^\s,;]+", lines[0][1]) if len(lines) == 1 else []
    return (len(names) == PACK and all(map(CARD_NAME.fullmatch, names))) or bool(_game_in_rows(lines))


def read(text: DealText) -> ParsedDeal:
    lines = _without_title(text)
    if not (rules := _game_in_rows(lines)):
        return SeparateNames("Deck", names=read_pack(lines[0][1]))
    with suppress(InputError):  # some of FreeCell's kin have columns as long as these rows
        if (board := open_board.read_board(text)).fits_a_common_game:
            return board
    if _could_be_columns(text.whole, lines, rules):
        return _RowsOrColumns("", piles=Piles([]), piles_for=partial(_piles, lines))
    return BoardDeal.of(_piles(lines, rules), named=rules.variant)


class _RowsOrColumns(BoardDeal):
    """Lines of 1 to 7 cards, which are a pyramid's rows or Klondike's columns."""

    def own_game(self, usual: Rules | None = None) -> OwnGame:
        assert self.piles_for
        fitting = []
        for rules in (KLONDIKE, find_variant("pyramid")):
            with suppress(InputError):
                board_of(self.piles_for(rules), rules)
                fitting.append(rules.variant)
        if len(fitting) != 1:
            raise InputError(
                "the lines could be Klondike's columns or a pyramid's rows; "
                "give --variant klondike or --variant pyramid"
            )
        return fitting[0], None


def _without_title(text: DealText) -> Lines:
    return list(dropwhile(lambda each: not _NOT_IN_A_TITLE.search(each[1]), text.lines))


def _game_in_rows(lines: Lines) -> Rules | None:
    """The game whose rows are as long as the first lines, unless the rest have other programs' labels."""
    lengths = tuple(len(_PLACE.findall(line)) * bool(_ONLY_PLACES.fullmatch(line)) for _, line in lines)
    labels = {label_of(line) for _, line in lines if ":" in line}
    if labels and labels.isdisjoint(["stock", "waste", "chain"]):
        return None
    shaped = (rules for rules in list_variants() if rules.places)
    return next((rules for rules in shaped if lengths[: len(rows_of(rules))] == rows_of(rules)), None)


def _piles(lines: Lines, rules: Rules) -> Piles:
    count, kind = len(rows_of(rules) or rules.columns), "row" if rules.places else "column"
    tableau = [(at, f"{kind} {place}: {line}") for place, (at, line) in enumerate(lines[:count], 1)]
    rest = lines[count:]
    return read_piles(tableau + (rest if any(":" in line for _, line in rest) else _labelled(rest, rules)))


def _labelled(rest: Lines, rules: Rules) -> Lines:
    """Label the bare cards under the rows: any first card of the chain, and then the stock from its top."""
    for at, line in rest:
        if not _ONLY_PLACES.fullmatch(line):
            Pile.read(at, line).refuse("write each card of the stock by itself, without brackets")
    groups = [_PLACE.findall(group) for _, line in rest for group in re.split(r" {3,}", line)]
    names, starts_chain = [name for group in groups for name in group], int(rules.goal == "chain")
    lone = "chain" if starts_chain else "waste"
    remedy = f"put 'stock:' before the stock, next card first, and '{lone}:' before any card that is turned"
    if len(names) != (wanted := rules.cards_left_over + starts_chain):
        raise InputError(f"a new deal of {rules.variant} has {wanted} more cards, not {len(names)}; {remedy}")
    first, last = [len(group) == 1 for group in groups[:1] + groups[-1:]] or [False, False]
    if first != last and (last or not starts_chain):
        raise InputError(
            f"the lone {names[-last]} could be part of the stock, or be on the {lone} "
            f"with the stock read from either end; {remedy}"
        )
    piles = {"chain": names[:starts_chain], "stock" if rules.has_stock else "reserve": names[starts_chain:]}
    return [(rest[0][0], f"{label}: {' '.join(cards)}") for label, cards in piles.items() if cards]


def _could_be_columns(text: str, lines: Lines, rules: Rules) -> bool:
    """Whether a pyramid's rows could be Klondike's columns, which are as long. Centred lines could not."""
    rows, typed = rows_of(rules), text.split("\n")
    upper, lowest = (typed[lines[row][0] - 1].expandtabs() for row in (1, len(rows) - 1))
    is_centred = len(upper) - len(upper.lstrip()) > len(lowest) - len(lowest.lstrip())
    return rows == tuple(range(1, len(rows) + 1)) and not is_centred
