"""Our own layout for a board, with a labelled line for each pile. docs/deals.md describes it."""

import re
from collections import Counter
from itertools import dropwhile, islice, takewhile
from typing import Any

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.own_game import named_in
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE, rows_of
from solistats.engine.formats.text import CARD_NAME, NO_CARD_HERE, DealText, scan_cards
from solistats.engine.limits import MOST_CELLS, MOST_COLUMNS, MOST_PILES
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import CARD_NAMES, RANKS, SUITS, Card, card_names
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_COLUMN_WORD = re.compile(r"^(?:column|col|pile) ?")
_COLUMNS = [str(number) for number in range(1, MOST_COLUMNS + 1)]
_ROWS = [f"row {number}" for number in _COLUMNS]
_PILES = ["stock", "waste", "foundations", "cells", "reserve", "heel", "chain", "removed"]
_TABLEAU = {*_COLUMNS, *_ROWS}
_LABELS = [*_TABLEAU, *_PILES, "base", "passes used", "score"]
_OTHER_SPELLINGS = {"foundation": "foundations", "recycles": "passes used"} | dict.fromkeys(
    ("cell", "free cells", "freecells"), "cells"
)
_NOTHING = re.compile(r"(?i)(?<![^\s,])(?:-|empty|none)(?![^\s,])")
_PILE_LIKE = re.compile(
    r"(?i):(?![ #]*+[0-9]++$)|(?:used|recycles|^base|^score) ?:|\b(?:10|[2-9TJQK])[CDHS]\b"
)
_RANK = re.compile(r"\?\s*+\*\s*+[0-9]++|\b(10|[2-9ATJQK])\b", re.IGNORECASE)  # the 5 in ??*5 is no rank
_ALL_TURNED = re.compile(r"\[\s*+\]\s*+\w")


def label_of(line: str) -> str | None:
    start, colon, _ = line.partition(":")
    label = _COLUMN_WORD.sub("", " ".join(start.lower().replace("row", "row ").split()))
    label = _OTHER_SPELLINGS.get(label, label)
    return label if colon and label in _LABELS else None


def matches(text: DealText) -> bool:
    return len(text.lines) > 1 and any(label_of(line) in _TABLEAU for _, line in text.lines)


def read(text: DealText) -> BoardDeal:
    """Any lines above the first that has a label or a card are the board's title."""
    is_pile = _PILE_LIKE.search if CARD_NAME.search(text.joined) else label_of  # `chain: 5` may be a pile
    lines = list(dropwhile(lambda each: not is_pile(each[1]), text.lines))
    title = " ".join(line for _, line in text.lines[: len(text.lines) - len(lines)])
    piles = read_piles(lines)
    return BoardDeal.of(piles, named=named_in(title, piles))


def read_piles(lines: list[tuple[int, str]]) -> Piles:
    seen: dict[str, int] = {}  # the line that each label is on
    tableau: dict[str, list[Pile]] = {}  # a column's one pile, or a row's pile for each place
    fields: dict[str, Any] = {}
    if not any(CARD_NAME.search(line.partition(":")[2]) for _, line in lines) and _with_suits(lines) != lines:
        lines = _with_suits(lines)
        fields = {"has_suits": False, "notes": ("the suits are made up, as only ranks matter in this game",)}
    for number, line in lines:
        with located(f"line {number}"):
            label, listed = label_of(line), line.partition(":")[2]
            if label is None:
                raise InputError(
                    f"{line[:30]!r} should start with a column's number, such as 1:, or with "
                    f"row 1:, {':, '.join(_PILES)}:, base:, score: or passes used:"
                )
            if seen.setdefault(label, number) != number:
                raise InputError(f"{label}: is already on line {seen[label]}")
            rest = _NOTHING.sub("", listed).strip(" \t,;")
            if label in _ROWS:
                tableau[label] = _read_places(f"line {number}", listed)
            elif label in _COLUMNS:
                tableau[label] = [Pile.of(f"line {number}", scan_cards(rest))]
                fields |= {"all_turned": True} if _ALL_TURNED.match(rest) else {}
            elif label in _PILES:
                fields[label] = Pile.of(f"line {number}", scan_cards(rest))
            else:
                fields |= _read_number(label, rest)
            if label == "cells":
                words = listed.replace(",", " ").split()[: 2 * MOST_CELLS]
                fields["free_cells"] = tuple(at for at, word in enumerate(words) if _NOTHING.fullmatch(word))
    columns, rows = _numbered(tableau, _COLUMNS), _numbered(tableau, _ROWS)
    if columns and rows:
        raise InputError("a board has columns or rows, not both")
    rows = _with_rows_gone(rows)
    return Piles([pile for each in columns or rows for pile in each], rows=tuple(map(len, rows)), **fields)


def _with_suits(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines with a suit after each bare rank. The chain gets spades, as Black Hole starts with AS."""
    used: Counter[str] = Counter()

    def named(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        used[rank := found[1].upper().replace("10", "T")] += 1
        if used[rank] > len(SUITS):
            raise InputError(f"there are more than four cards of rank {rank}")
        return rank + "SHDC"[used[rank] - 1]

    suited = list(lines)
    for at, (number, line) in sorted(enumerate(lines), key=lambda each: label_of(each[1][1]) != "chain"):
        if label_of(line) in (*_TABLEAU, *_PILES):
            label, _, listed = line.partition(":")
            suited[at] = number, f"{label}:{_RANK.sub(named, listed)}"
    return suited


def _with_rows_gone(rows: list[list[Pile]]) -> list[list[Pile]]:
    """Add the lowest rows of a pyramid or peaks, which need not be typed once all their cards have gone."""
    typed = list(takewhile(len, rows))
    for lengths in map(rows_of, list_variants()) if typed and not any(rows[len(typed) :]) else ():
        if lengths[: len(typed)] == tuple(map(len, typed)):
            return typed + [[Pile("a row that is not typed")] * length for length in lengths[len(typed) :]]
    return rows


def _numbered(tableau: dict[str, list[Pile]], labels: list[str]) -> list[list[Pile]]:
    """The columns, or the rows, in order. Each one up to the last must have a line."""
    used = labels[: max((place for place, label in enumerate(labels, 1) if label in tableau), default=0)]
    for label in used:
        if label in _COLUMNS and label not in tableau:
            raise InputError(f"there is no line for column {label}; write an empty one as '{label}:'")
        if label not in tableau:
            raise InputError(f"there is no line for {label}; write -- for each card that is gone")
    return [tableau[label] for label in used]


def _read_places(where: str, listed: str) -> list[Pile]:
    """Read a row of a pyramid or peaks. Brackets are ignored, as the rules say which cards are face down."""
    places: list[Pile] = []
    for part in NO_CARD_HERE.split(re.sub(r"[][<>()]", " ", listed), maxsplit=MOST_PILES):
        places += [*(Pile(where, (card,), (False,)) for card, _ in scan_cards(part)), Pile(where)]
    return places[:-1]


def _read_number(label: str, text: str) -> dict[str, int]:
    """Read a line that holds a number or a rank, as a field of `Piles`."""
    if label == "base":
        if found := re.fullmatch(rf"([{RANKS}])[{SUITS}]?", text.upper().replace("10", "T")):
            return {"base": RANKS.index(found[1])}
        raise InputError(f"the base is a rank, such as 7 or Q, not {text[:20]!r}")
    if label == "score":
        if re.fullmatch(r"[-+]?(?:[0-9]{1,9}|[0-9]{1,3}(?:,[0-9]{3}){1,2})", text):
            return {"score": int(text.replace(",", ""))}
        raise InputError(f"the score is a whole number, such as 125 or -37, not {text[:20]!r}")
    if re.fullmatch(r"[0-9]{0,6}", text):
        return {"recycles": int(text or 0)}
    raise InputError(f"passes used must be a whole number, not {text[:20]!r}")


def cells_text(board: Board) -> str:
    return " ".join("-" if card is None else CARD_NAMES[card] for card in board.cells)


def write_typed(board: Board, rules: Rules = KLONDIKE, score: int | None = None) -> str:
    """Write a board. If it could be mistaken for an opening, `[]` shows that no card is face down."""
    lines = _row_lines(board, rules) if rules.places else _column_lines(board, rules)
    if board.heel:
        lines.append(_pile_line("heel:", board.heel, len(board.heel) - 1))
    if rules.has_stock:
        lines.append(" ".join(["stock:", *card_names(board.stock)]))
    if board.cells:
        lines.append(f"cells: {cells_text(board)}")
    for label, cards in (
        ("waste:", board.waste),
        ("reserve:", board.reserve),
        ("foundations:", board.foundation_tops),
        ("chain:" if rules.goal == "chain" else "removed:", board.cleared),
    ):
        if cards:
            lines.append(" ".join([label, *card_names(cards)]))
    if rules.base == "dealt":
        lines.append(f"base: {RANKS[board.base]}")
    if board.recycles:
        lines.append(f"passes used: {board.recycles}")
    if score not in (None, board.score_for_cards_home(rules)):
        lines.append(f"score: {score}")
    return "\n".join(lines)


def _column_lines(board: Board, rules: Rules) -> list[str]:
    looks_dealt = tuple(map(len, board.columns)) == rules.columns and not any(board.face_down)
    return [
        _pile_line(f"{index + 1}:", column, down, looks_dealt and rules.dealt_face_down[index] > 0)
        for index, (column, down) in enumerate(zip(board.columns, board.face_down, strict=True))
    ]


def _pile_line(label: str, cards: tuple[Card, ...], down: int, is_marked: bool = False) -> str:
    hidden = [f"[{' '.join(card_names(cards[:down]))}]"] * (is_marked or down > 0)
    return " ".join([label, *hidden, *card_names(cards[down:])])


def _row_lines(board: Board, rules: Rules) -> list[str]:
    names = ("".join(card_names(place)) or "--" for place in board.columns)
    places = (f"[{name}]" if down else name for name, down in zip(names, board.face_down, strict=True))
    return [
        " ".join([f"row {row}:", *islice(places, length)]) for row, length in enumerate(rows_of(rules), 1)
    ]
