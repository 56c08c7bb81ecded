"""Solvitaire's and lonelybot's JSON. A lower-case suit is face down; the stock is listed backwards."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.formats.text import DealText
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD, PACK, RANKS, SUITS, Card, card_names
from solistats.engine.rules.rules import Rules

_DEEPEST = 8
_LONGEST_LIST = 2 * PACK
_KEYS = ["tableau piles", "stock", "waste", "foundations", "foundation", "cells", "reserve", "hole"]
_RANK_NAMED = {str(number): rank for number, rank in enumerate(RANKS, 1)}
_MIRRORED = "the piles come longest first, as Solvitaire prints them, so its last pile is column 1 here"
_UNMARKED = (
    "no card is marked face down (a lower-case suit), so Solvitaire would deal them all face up; "
    "here the variant decides"
)


def matches(text: DealText) -> bool:
    return text.lines[0][1].startswith(("{", '["', "[[", "[{")) or text.lines[0][1] == "["


def read(text: DealText) -> BoardDeal:
    comments = text.lines[0][0] - 1  # blanked and not dropped, so that a fault's line number is right
    piles = _read_json("\n" * comments + text.whole.split("\n", comments)[-1])
    if piles.is_unmarked and _oriented(piles, KLONDIKE).is_opening(KLONDIKE):
        piles = replace(piles, notes=(_UNMARKED,))
    return either_way_round(piles)


def either_way_round(piles: Piles) -> BoardDeal:
    """A deal whose columns may be listed from right to left, as Solvitaire prints its longest pile first."""
    return BoardDeal.of(_oriented(piles, KLONDIKE), piles_for=partial(_oriented, piles))


def _oriented(piles: Piles, rules: Rules) -> Piles:
    """The piles for this game, with the columns reversed if they make sense only from right to left."""
    if rules.heel:  # Solvitaire calls it the reserve
        piles = replace(piles, heel=piles.reserve, reserve=Pile("the reserve"))
    if rules.rest == "columns" or len(piles.columns) != len(rules.columns):
        return piles  # where the stock deals onto the columns, their order is part of the deal
    most_down = rules.face_down or rules.all_but_tops

    def makes_sense(way: Piles) -> bool:
        if way.is_unmarked:
            return way.is_opening(rules)
        return all(sum(column.face_down) <= most for column, most in zip(way.columns, most_down, strict=True))

    mirrored = replace(piles, columns=piles.columns[::-1], notes=(_MIRRORED, *piles.notes))
    return mirrored if makes_sense(mirrored) and not makes_sense(piles) else piles


def _read_json(text: str) -> Piles:
    brackets = re.findall(r"[][{}]", re.sub(r'(?s)"(?:[^"\\]|\\.)*+"?', "", text))
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > _DEEPEST:
        raise InputError(f"the JSON is nested more than {_DEEPEST} deep")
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
    cells = [name for name in _list(stored.get("cells", []), '"cells"') if name != ""]
    piles = Piles(
        columns=[_pile(f"pile {number}", cards) for number, cards in enumerate(columns, 1)],
        stock=_pile('"stock"', _list(stored.get("stock", []), '"stock"')[::-1]),
        waste=_pile('"waste"', stored.get("waste", [])),
        foundations=_pile('"foundations"', home),
        cells=_pile('"cells"', cells),
        reserve=_pile('"reserve"', stored.get("reserve", [])),
        chain=_pile('"hole"', [stored["hole"]] if "hole" in stored else []),
    )
    named = [card for card in piles.cards if card != NO_CARD]
    return _with_tops_only(piles) if len(set(named)) < len(named) else piles


def _with_tops_only(piles: Piles) -> Piles:
    """Keep only each foundation's top card, which is how `Piles` lists a game with copies of a card."""
    where, home, _ = piles.foundations
    tops = Counter(home) - Counter(card - len(SUITS) for card in home)
    return replace(piles, foundations=Pile(where, tuple(tops.elements())))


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


def write_solvitaire(board: Board, rules: Rules) -> str:
    if rules.cells or rules.rest == "reserve":
        raise InputError("--format solvitaire writes no cells or reserve; --format text does")
    if board.recycles and rules.passes:
        raise InputError("Solvitaire JSON cannot hold the passes used; only --format text can")
    if board.has_unknown_cards:
        raise InputError(
            "Solvitaire needs every card, and this board has ??; only --format text can hold that"
        )
    return solvitaire_json(board)


def solvitaire_json(board: Board) -> str:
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
