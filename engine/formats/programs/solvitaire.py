"""Solvitaire's and lonelybot's JSON. A lower-case suit is face down; the stock is listed backwards."""

import json
import re
from itertools import accumulate
from typing import Any

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD, PACK, RANKS, Card, card_names

DEEPEST = 8
_LONGEST_LIST = 2 * PACK
_KEYS = ["tableau piles", "stock", "waste", "foundations", "foundation"]
_RANK_NAMED = {str(number): rank for number, rank in enumerate(RANKS, 1)}


def read_solvitaire(text: str) -> Piles:
    brackets = re.findall(r"[][{}]", re.sub(r'(?s)"(?:[^"\\]|\\.)*+"?', "", text))
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > DEEPEST:
        raise InputError(f"the JSON is nested more than {DEEPEST} deep")
    try:
        stored = json.loads(text, object_pairs_hook=_without_repeats, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from None
    if not isinstance(stored, dict) or "tableau piles" not in stored:
        raise InputError('Solvitaire JSON is an object with the key "tableau piles"')
    for key in stored:
        if key not in _KEYS:
            raise unknown_name("key", key[:40], _KEYS)
    columns = _list(stored["tableau piles"], '"tableau piles"')
    home = [
        card
        for key in ("foundations", "foundation")
        for entry in _list(stored.get(key, []), f'"{key}"')
        for card in (_list(entry, f'"{key}"') if isinstance(entry, list) or not entry else [entry])
    ]
    return Piles(
        columns=[_pile(f"pile {number}", cards) for number, cards in enumerate(columns, 1)],
        stock=_pile('"stock"', _list(stored.get("stock", []), '"stock"')[::-1]),
        waste=_pile('"waste"', stored.get("waste", [])),
        home=_pile('"foundations"', home),
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise InputError("a key is repeated in the JSON")
    return dict(pairs)


def _list(value: object, where: str) -> list[Any]:
    if value == "":  # how Solvitaire prints an empty pile
        return []
    if not isinstance(value, list):
        raise InputError(f"{where} must be a list")
    if len(value) > _LONGEST_LIST:
        raise InputError(f"{where} has far more than {PACK} entries")
    return value


def _pile(where: str, names: object) -> Pile:
    return Pile.of(where, [_card(where, name) for name in _list(names, where)])


def _card(where: str, name: object) -> tuple[Card, bool]:
    text = name.strip() if isinstance(name, str) else ""
    if text in ("??", "?", "##"):
        return NO_CARD, True
    rank, suit = text[:-1].upper(), text[-1:]
    card = CARD_NAMED.get(_RANK_NAMED.get(rank, rank) + suit.upper())
    if card is None:
        raise InputError(f"{where}: {json.dumps(name)[:20]} is not a card")
    return card, suit.islower()


def write_solvitaire(board: Board) -> str:
    def spelled(cards: tuple[Card, ...] | list[Card], down: int = 0) -> str:
        names = [
            name[0] + name[1].lower() if row < down else name for row, name in enumerate(card_names(cards))
        ]
        return json.dumps([name.replace("T", "10") for name in names])

    columns = ",\n  ".join(map(spelled, board.columns, board.face_down))
    parts = [f'"tableau piles": [\n  {columns}\n]', f'"stock": {spelled(board.stock[::-1])}']
    parts += [
        f'"{key}": {spelled(cards)}'
        for key, cards in (("waste", board.waste), ("foundations", board.home))
        if cards
    ]
    return "{" + ",\n".join(parts) + "}"
