"""The layout for a board typed by hand. docs/deals.md describes it."""

import re
from itertools import takewhile

from solistats.engine.errors import InputError, located
from solistats.engine.formats.klondike_layout import KLONDIKE
from solistats.engine.formats.piles import Pile, Piles
from solistats.engine.formats.text import scan_cards
from solistats.engine.game.board import Board
from solistats.engine.game.cards import CARD_NAMES, NO_CARD, card_names, suit_of
from solistats.engine.game.rules import Rules
from solistats.engine.limits import MOST_CELLS, MOST_COLUMNS

_COLUMN_WORD = re.compile(r"^(?:column|col|pile) ?")
_COLUMNS = [str(number) for number in range(1, MOST_COLUMNS + 1)]
_LABELS = [*_COLUMNS, "stock", "waste", "cells", "reserve", "foundations", "passes used"]
_OTHER_SPELLINGS = {"foundation": "foundations", "recycles": "passes used"} | dict.fromkeys(
    ("cell", "free cells", "freecells"), "cells"
)
_NOTHING = re.compile(r"(?i)(?<![^\s,])(?:-|empty|none)(?![^\s,])")
_PILE_LIKE = re.compile(r"(?i):(?![ #]*+[0-9]++$)|(?:used|recycles) ?:|\b(?:10|[2-9TJQK])[CDHS]\b")
_ALL_TURNED = re.compile(r"\[\s*+\]\s*+\w")


def _label(line: str) -> str | None:
    start, colon, _ = line.partition(":")
    label = _COLUMN_WORD.sub("", " ".join(start.lower().split()))
    label = _OTHER_SPELLINGS.get(label, label)
    return label if colon and label in _LABELS else None


def is_typed(lines: list[tuple[int, str]]) -> bool:
    return any(_label(line) in _COLUMNS for _, line in lines)


def split_title(lines: list[tuple[int, str]]) -> tuple[str, list[tuple[int, str]]]:
    """The lines above the first pile that have no label and no card, and the rest."""
    title = [line for _, line in takewhile(lambda each: not _PILE_LIKE.search(each[1]), lines)]
    return " ".join(title), lines[len(title) :]


def read_typed(lines: list[tuple[int, str]]) -> Piles:
    piles: dict[str, Pile] = {}
    recycles, all_turned = 0, False
    free_cells: tuple[int, ...] = ()
    for number, line in lines:
        with located(f"line {number}"):
            label = _label(line)
            if label is None:
                raise InputError(
                    f"{line[:30]!r} should start with a column's number, such as 1:, or with "
                    "stock:, waste:, cells:, reserve:, foundations: or passes used:"
                )
            if label in piles:
                raise InputError(f"{label}: is already on {piles[label].where}")
            listed = line.partition(":")[2]
            rest = _NOTHING.sub("", listed).strip(" \t,;")
            if label == "passes used":
                if not re.fullmatch(r"[0-9]{0,6}", rest):
                    raise InputError(f"passes used must be a whole number, not {rest[:20]!r}")
                recycles, rest = int(rest or 0), ""
            piles[label] = Pile.of(f"line {number}", scan_cards(rest))
            if label == "cells":
                places = listed.replace(",", " ").split()[: 2 * MOST_CELLS]
                free_cells = tuple(place for place, word in enumerate(places) if _NOTHING.fullmatch(word))
            all_turned |= label in _COLUMNS and bool(_ALL_TURNED.match(rest))
    numbers = _COLUMNS[: max(int(label) for label in piles if label in _COLUMNS)]
    if absent := [label for label in numbers if label not in piles]:
        raise InputError(f"there is no line for column {absent[0]}; write an empty one as '{absent[0]}:'")
    stock, waste, tops, cells, reserve = (
        piles.get(label, Pile(f"the {label}"))
        for label in ("stock", "waste", "foundations", "cells", "reserve")
    )
    columns, home = [piles[label] for label in numbers], with_cards_beneath(tops)
    return Piles(columns, stock, waste, home, recycles, cells, reserve, free_cells, all_turned)


def with_cards_beneath(tops: Pile) -> Pile:
    """Every card on the foundations, from the top card of each. A suit that is listed whole stays so."""
    suits = [suit_of(card) for card in tops.cards]
    alone = [card for card in tops.cards if card != NO_CARD and suits.count(suit_of(card)) == 1]
    beneath = [lower for card in alone for lower in range(suit_of(card), card, 4)]
    return Pile(tops.where, (*tops.cards, *beneath))


def cells_text(board: Board) -> str:
    return " ".join("-" if card is None else CARD_NAMES[card] for card in board.cells)


def write_typed(board: Board, rules: Rules = KLONDIKE) -> str:
    """Where the board could pass for an opening one without its brackets, `[]` shows the turned columns."""
    looks_dealt = tuple(map(len, board.columns)) == rules.columns and not any(board.face_down)
    lines = []
    for index, (column, down) in enumerate(zip(board.columns, board.face_down, strict=True)):
        is_marked = down or (looks_dealt and rules.dealt_face_down[index])
        hidden = [f"[{' '.join(card_names(column[:down]))}]"] * bool(is_marked)
        lines.append(" ".join([f"{index + 1}:", *hidden, *card_names(column[down:])]))
    if rules.has_stock:
        lines.append(" ".join(["stock:", *card_names(board.stock)]))
    if board.cells:
        lines.append(f"cells: {cells_text(board)}")
    for label, cards in (
        ("waste:", board.waste),
        ("reserve:", board.reserve),
        ("foundations:", board.foundation_tops),
    ):
        if cards:
            lines.append(" ".join([label, *card_names(cards)]))
    if board.recycles:
        lines.append(f"passes used: {board.recycles}")
    return "\n".join(lines)
