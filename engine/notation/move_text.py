"""Moves as text: `draw`, `recycle`, `7H-3`, `7H-F`, `7H-C`, the pair `7H+6S`, and `7S/5-3`.

The last is for games with copies of a card: it moves the 7S that is in column 5 to column 3.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from solistats.engine.errors import InputError
from solistats.engine.limits import MOST_COLUMNS
from solistats.engine.referee.moves import (
    ANYWHERE,
    DRAW,
    PAIR,
    RECYCLE,
    Move,
    move_to,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import CELL, HOME, TALON
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES, NO_CARD, Card, partner_of, rank_of, suit_of

SUIT_SYMBOLS = "♣♠♦♥"

_STOCK_MOVES = {"draw": DRAW, "recycle": RECYCLE}
TARGET_NAMED = {str(column + 1): column for column in range(MOST_COLUMNS)} | {"F": HOME, "C": CELL}
SOURCE_NAMED = TARGET_NAMED | {"W": TALON}
_PILE_NAMES = {pile: name for name, pile in SOURCE_NAMED.items()}
_MOVE = re.compile(r"(?P<card>..)(?:\+(?P<partner>..)|(?:/(?P<source>\w\w?))?-(?P<target>\w\w?))")


def named_cards(move: Move) -> list[Card]:
    """The card that moves, and after it its partner if the move removes a pair."""
    card, target = moved_card(move), target_pile(move)
    return [card, partner_of(card, target - PAIR)] if target >= PAIR else [card]


@cache
def move_text(move: Move) -> str:
    if move >= DRAW:
        return "draw" if move == DRAW else "recycle"
    card, source, target = moved_card(move), named_source(move), target_pile(move)
    if target >= PAIR:
        return "+".join(CARD_NAMES[each] for each in named_cards(move))
    copy = "" if source == ANYWHERE else f"/{_PILE_NAMES[source]}"
    return f"{CARD_NAMES[card]}{copy}-{_PILE_NAMES[target]}"


def line_text(line: Iterable[Move]) -> str:
    """A line of moves as the `line` column of the results holds it."""
    return " ".join(map(move_text, line))


def pair_of(card: Card, other: Card) -> Move | None:
    """The move that removes both, if they add to 13."""
    higher, lower = max(card, other), min(card, other)
    return move_to(higher, PAIR + suit_of(lower)) if partner_of(higher, suit_of(lower)) == lower else None


@lru_cache(2**15)
def move_named(text: str) -> Move | None:
    """The inverse of `move_text`, though a pair may be in either order."""
    found = _MOVE.fullmatch(text)
    if not found:
        return _STOCK_MOVES.get(text)
    try:
        card = CARD_NAMED[found["card"]]
        if found["partner"]:
            return pair_of(card, CARD_NAMED[found["partner"]])
        source = SOURCE_NAMED[found["source"]] if found["source"] else ANYWHERE
        return move_to(card, TARGET_NAMED[found["target"]], source)
    except KeyError:
        return None


def parse_move(text: str) -> Move:
    if (move := move_named(text)) is None:
        raise InputError(f"{text[:30]!r} is not a move; moves look like draw, recycle, 7H-3 or 7H-F")
    return move


def card_label(card: Card) -> str:
    """A card as it is printed on its corner: 10♥."""
    if card == NO_CARD:
        return "??"
    rank = rank_of(card)
    return f"{'10' if rank == 9 else CARD_NAMES[card][0]}{SUIT_SYMBOLS[suit_of(card)]}"
