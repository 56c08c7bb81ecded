"""A game drawn in the terminal."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from math import ceil

import click

from solistats.engine import Card, Game, View

_SUITS = {"C": "♣", "S": "♠", "D": "♦", "H": "♥"}
_NARROWEST_COLUMN, _WIDEST_COLUMN, _SCREEN = 6, 7, 80
_INDENT = len("Foundations  ")
_ROW = 12  # cards


def _styled(text: str, *, red: bool = False, dim: bool = False) -> str:
    """Colour or dim some text. Click removes the styling when the output is not a terminal."""
    if os.environ.get("NO_COLOR") or not (red or dim):
        return text
    return click.style(text, fg="red" if red else None, dim=dim or None)


def _card(card: Card | None, *, face_down: bool = False, width: int = 0) -> str:
    label = card.label if card else "??"
    text = f"[{label}]" if face_down else label
    return " " * (width - face_down - len(label)) + _styled(
        text, red=bool(card and card.colour == "red"), dim=face_down
    )


def _pile(name: str, cards: Sequence[Card | None], order: str) -> str:
    """A named pile as text: its cards in rows that fit 80 columns, or a count if all are unseen."""
    if not any(cards):
        return f"{name:<{_INDENT}}{f'{len(cards)} unseen' if cards else 'empty'}"
    rows = [" ".join(map(_card, cards[start : start + _ROW])) for start in range(0, len(cards), _ROW)]
    return name.ljust(_INDENT) + f"\n{'':{_INDENT}}".join(rows) + (f"  ({order})" if len(cards) > 1 else "")


def _showing_one(name: str, cards: Sequence[Card | None], order: str, top: int) -> str:
    """A pile as text: just its top card and a count if the rest are unseen, and otherwise all of it."""
    if len(cards) > 1 and cards[top] and sum(map(bool, cards)) == 1:
        return f"{name:<{_INDENT}}{_card(cards[top])}  (on {len(cards) - 1} unseen)"
    return _pile(name, cards, order)


def _goal(game: Game | View) -> Iterator[str]:
    rules = game.rules
    if rules.clears:
        yield f"{'Cleared':<{_INDENT}}{game.cards_home} of {rules.cards_to_win}"
        yield from (_pile("Chain", [card], "") for card in game.chain[-1:])
    elif rules.goal == "whole-suits":
        gone = [_styled(_SUITS[top.suit], red=top.colour == "red") for top in game.foundation_tops if top]
        yield f"{'Suits gone':<{_INDENT}}{len(gone)} of {len(game.foundation_tops)}  {' '.join(gone)}"
    else:
        yield f"{'Foundations':<{_INDENT}}{'  '.join(_foundations(game))}"


def _foundations(game: Game | View) -> Iterator[str]:
    """The top card of each foundation, sorted by suit, and then their starting rank if the deal set it."""
    suits, tops = list(game.foundations), game.foundation_tops
    for suit, top in sorted(zip(game.rules.foundation_suits, tops, strict=True), key=lambda each: each[0]):
        yield _card(top) if top else _styled(f"-{_SUITS[suits[suit]]}", dim=True)
    if game.rules.base == "dealt" and (top := next(filter(None, tops), None)):
        base = Card((top.rank - game.foundations[top.suit]) % 13 + 1, top.suit)
        yield f"(each starts from {base.label[:-1]})"


def _other_piles(game: Game | View) -> Iterator[str]:
    rules = game.rules
    if rules.goal == "pairs" and rules.has_stock:
        yield _showing_one("Stock", game.stock, "top card first", 0)
    elif rules.has_stock:
        yield _pile("Stock", game.stock, "next card first")
    if rules.has_waste:
        yield _pile("Waste", game.waste, "top card last")
    if rules.rest == "columns":
        yield f"{'Deals left':<{_INDENT}}{ceil(len(game.stock) / len(game.columns))}"
    if rules.rest == "reserve":
        yield _pile("Reserve", game.reserve, "any may be played")
    if rules.heel:
        yield _showing_one("Heel", game.heel, "top card last", -1)
    if game.cells:
        cells = (_card(card) if card else _styled("--", dim=True) for card in game.cells)
        yield "Cells".ljust(_INDENT) + "  ".join(cells)


def _column(game: Game | View, index: int, width: int) -> list[str]:
    down = game.face_down[index]
    return [
        _card(card, face_down=row < down, width=width - 1) + " " * (row >= down)
        for row, card in enumerate(game.columns[index])
    ]


def _columns(game: Game | View) -> Iterator[str]:
    """The columns side by side, in two bands if they are too many for the screen."""
    count = len(game.columns)
    across = ceil(count / ceil(count / (_SCREEN // _NARROWEST_COLUMN)))
    width = min(_WIDEST_COLUMN, _SCREEN // across)
    for first in range(0, count, across):
        indexes = range(first, min(first + across, count))
        yield ""
        yield "".join(f"{index + 1:>{width - 1}} " for index in indexes)
        columns = (_column(game, index, width) for index in indexes)
        yield from map("".join, zip_longest(*columns, fillvalue=" " * width))


def _shape(game: Game | View) -> Iterator[str]:
    """The lines of a pyramid or peaks, with each card above and between the two that overlap it."""
    yield ""
    for _, row in groupby(enumerate(game.rules.places), lambda each: each[1].row):
        line, filled = "", 0
        for index, place in row:
            for card in _column(game, index, _NARROWEST_COLUMN):
                left = place.across * _NARROWEST_COLUMN // 2
                line, filled = line + " " * (left - filled) + card, left + _NARROWEST_COLUMN
        if line:
            yield line


def board_text(game: Game | View) -> str:
    """The whole position as text, with face-down cards in brackets."""
    tableau = _shape(game) if game.rules.places else _columns(game)
    return "\n".join(line.rstrip() for line in [*_goal(game), *_other_piles(game), *tableau])
