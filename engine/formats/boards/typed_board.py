"""The layout for a board typed by hand. docs/deals.md describes it."""

import re
from itertools import islice, takewhile

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.completing import rows_of, with_cards_beneath
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.formats.text import NO_CARD_HERE, scan_cards
from solistats.engine.limits import MOST_CELLS, MOST_COLUMNS, MOST_PILES
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import CARD_NAMES, RANKS, SUITS, Card, card_names
from solistats.engine.rules.rules import Rules

_COLUMN_WORD = re.compile(r"^(?:column|col|pile) ?")
_COLUMNS = [str(number) for number in range(1, MOST_COLUMNS + 1)]
_ROWS = [f"row {number}" for number in _COLUMNS]
_PILES = ["stock", "waste", "foundations", "cells", "reserve", "heel", "chain", "removed"]
_LABELS = [*_COLUMNS, *_ROWS, *_PILES, "base", "passes used", "score"]
_OTHER_SPELLINGS = {"foundation": "foundations", "recycles": "passes used"} | dict.fromkeys(
    ("cell", "free cells", "freecells"), "cells"
)
_NOTHING = re.compile(r"(?i)(?<![^\s,])(?:-|empty|none)(?![^\s,])")
_PILE_LIKE = re.compile(
    r"(?i):(?![ #]*+[0-9]++$)|(?:used|recycles|^base|^score) ?:|\b(?:10|[2-9TJQK])[CDHS]\b"
)
_ALL_TURNED = re.compile(r"\[\s*+\]\s*+\w")


def _label(line: str) -> str | None:
    start, colon, _ = line.partition(":")
    label = _COLUMN_WORD.sub("", " ".join(start.lower().replace("row", "row ").split()))
    label = _OTHER_SPELLINGS.get(label, label)
    return label if colon and label in _LABELS else None


def is_typed(lines: list[tuple[int, str]]) -> bool:
    return any(_label(line) in (*_COLUMNS, *_ROWS) for _, line in lines)


def split_title(lines: list[tuple[int, str]]) -> tuple[str, list[tuple[int, str]]]:
    """The lines above the first pile that have no label and no card, and the rest."""
    title = [line for _, line in takewhile(lambda each: not _PILE_LIKE.search(each[1]), lines)]
    return " ".join(title), lines[len(title) :]


def read_typed(lines: list[tuple[int, str]]) -> Piles:
    piles: dict[str, Pile] = {}
    places: dict[str, list[Pile]] = {}
    recycles, all_turned, base, score = 0, False, None, None
    free_cells: tuple[int, ...] = ()
    for number, line in lines:
        with located(f"line {number}"):
            label = _label(line)
            if label is None:
                raise InputError(
                    f"{line[:30]!r} should start with a column's number, such as 1:, or with "
                    f"row 1:, {':, '.join(_PILES)}:, base:, score: or passes used:"
                )
            if label in piles:
                raise InputError(f"{label}: is already on {piles[label].where}")
            listed = line.partition(":")[2]
            rest = _NOTHING.sub("", listed).strip(" \t,;")
            if label == "passes used":
                if not re.fullmatch(r"[0-9]{0,6}", rest):
                    raise InputError(f"passes used must be a whole number, not {rest[:20]!r}")
                recycles, rest = int(rest or 0), ""
            elif label == "score":
                score, rest = _read_score(rest), ""
            elif label == "base":
                base, rest = _read_base(rest), ""
            elif label in _ROWS:
                places[label], rest = _read_places(f"line {number}", listed), ""
            piles[label] = Pile.of(f"line {number}", scan_cards(rest))
            if label == "cells":
                words = listed.replace(",", " ").split()[: 2 * MOST_CELLS]
                free_cells = tuple(place for place, word in enumerate(words) if _NOTHING.fullmatch(word))
            all_turned |= label in _COLUMNS and bool(_ALL_TURNED.match(rest))
    numbers, rows = _numbered(piles, _COLUMNS), _numbered(piles, _ROWS)
    if numbers and rows:
        raise InputError("a board has columns or rows, not both")
    stock, waste, tops, cells, reserve, heel, chain, removed = (
        piles.get(label, Pile(f"the {label}")) for label in _PILES
    )
    return Piles(
        [piles[label] for label in numbers] or [place for row in rows for place in places[row]],
        stock,
        waste,
        with_cards_beneath(tops),
        recycles,
        cells,
        reserve,
        free_cells,
        all_turned,
        heel,
        chain,
        removed,
        rows=tuple(len(places[row]) for row in rows),
        base=base,
        score=score,
        tops=tops,
    )


def _numbered(piles: dict[str, Pile], labels: list[str]) -> list[str]:
    """The labels of the columns or the rows, up to the last that has a line."""
    used = labels[: max((place for place, label in enumerate(labels, 1) if label in piles), default=0)]
    for label in used:
        if label in _COLUMNS and label not in piles:
            raise InputError(f"there is no line for column {label}; write an empty one as '{label}:'")
        if label not in piles:
            raise InputError(f"there is no line for {label}; write -- for each card that is gone")
    return used


def _read_places(where: str, listed: str) -> list[Pile]:
    """Brackets are not needed, as the rules say which cards of a shape are face down."""
    places: list[Pile] = []
    for part in NO_CARD_HERE.split(re.sub(r"[][<>()]", " ", listed), maxsplit=MOST_PILES):
        places += [*(Pile(where, (card,), (False,)) for card, _ in scan_cards(part)), Pile(where)]
    return places[:-1]


def _read_base(text: str) -> int:
    if not (found := re.fullmatch(rf"([{RANKS}])[{SUITS}]?", text.upper().replace("10", "T"))):
        raise InputError(f"the base is a rank, such as 7 or Q, not {text[:20]!r}")
    return RANKS.index(found[1])


def _read_score(text: str) -> int:
    if not re.fullmatch(r"[-+]?(?:[0-9]{1,9}|[0-9]{1,3}(?:,[0-9]{3}){1,2})", text):
        raise InputError(f"the score is a whole number, such as 125 or -37, not {text[:20]!r}")
    return int(text.replace(",", ""))


def cells_text(board: Board) -> str:
    return " ".join("-" if card is None else CARD_NAMES[card] for card in board.cells)


def write_typed(board: Board, rules: Rules = KLONDIKE, score: int | None = None) -> str:
    """Where the board could pass for an opening one without its brackets, `[]` shows the turned columns."""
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
