"""Adding the cards that a board need not list, and checking that it then has just the game's cards."""

from collections import Counter
from dataclasses import replace
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.layouts import KLONDIKE, rows_of
from solistats.engine.rules.cards import CARD_NAMES, NO_CARD, PACK, RANKS, card_names, rank_of, suit_of
from solistats.engine.rules.decks import pack_of
from solistats.engine.rules.rules import Rules

_MISTAKEN_FOR = {"stock": ["reserve"], "waste": ["reserve", "chain"], "reserve": ["heel"]}


def completed(piles: Piles, rules: Rules) -> Piles:
    """The board with every card that can be worked out. It is refused if it has other piles or cards."""
    if fault := _layout_fault(piles, rules):
        raise InputError(fault)
    piles = with_cards_gone(piles, rules)
    if rules.base == "dealt" and piles.base is None:
        raise InputError(
            "the cards do not tell which rank starts the foundations; add a line such as base: 7"
        )
    _check_pack(piles, rules)
    return _by_elimination(piles, rules)


def check_one_pack(piles: Piles) -> None:
    """Refuse a board that is not one ordinary pack, before its game is known. Some formats hold no other."""
    _check_pack(with_cards_gone(piles, KLONDIKE), KLONDIKE)


def has_room(rules: Rules, piles: Piles) -> bool:
    """Whether the game has the board's columns or rows, each other pile in use, and enough cells."""
    return not _layout_fault(piles, rules) and len(piles.cells.cards) + len(piles.free_cells) <= rules.cells


def capacities(rules: Rules) -> dict[str, int]:
    """The most cards that each of `Piles.side_piles` can hold; 0 if the game has no such pile."""
    return {
        "stock": rules.cards_left_over * rules.has_stock,
        "waste": rules.cards_left_over * rules.has_waste,
        "foundations": rules.deck_size * (not rules.clears),
        "cells": rules.cells,
        "reserve": rules.cards_left_over * (rules.rest == "reserve"),
        "heel": rules.heel,
        "chain": rules.deck_size * (rules.goal == "chain"),
        "removed": rules.deck_size * (rules.goal == "pairs"),
    }


def _layout_fault(piles: Piles, rules: Rules) -> str | None:
    game, rows = rules.variant, rows_of(rules)
    if piles.rows != rows and not rows:
        return f"{game} has columns, not rows; give --variant"
    if piles.rows != rows:
        return (
            f"{game} has rows of {', '.join(map(str, rows))} cards; give each a line such as 'row 2: 7H --', "
            "with -- for a card that is gone"
        )
    if len(piles.columns) != len(rules.columns):
        counts = f"{len(rules.columns)} columns, not {len(piles.columns)}"
        return f"{game} has {counts}; list the empty ones too, or give --variant"
    for name, most in capacities(rules).items():
        if (pile := getattr(piles, name)).cards and not most:
            ours = next((each for each in _MISTAKEN_FOR.get(name, ()) if capacities(rules)[each]), None)
            remedy = f"list those cards after {ours}:" if ours else "check the piles, or give --variant"
            return f"{pile.where}: {game} has no {name}{' cards' * (name == 'removed')}; {remedy}"
    if not (piles.has_suits or rules.clears):
        return f"suits matter in {game}; write each card with its suit, as in 7H, or give --variant"
    if piles.base and rules.base != "dealt":
        return f"{game} has no dealt base; leave that line out, or give --variant"
    if rules.goal == "chain" and not piles.chain.cards:
        return f"{game} needs a line for the chain's top card, such as chain: 7H"
    return None


def with_cards_gone(piles: Piles, rules: Rules) -> Piles:
    """Add the cards that have left play: those under the foundations' tops, or any that were cleared."""
    if rules.clears:
        return _with_cards_cleared(piles, rules)
    if rules.goal == "whole-suits":
        piles = _without_whole_suits(piles)
    if rules.base != "dealt" or piles.base is not None:
        return _with_cards_beneath(piles, rules)
    ways = [_with_cards_beneath(replace(piles, base=base), rules) for base in range(len(RANKS))]
    best, second, *_ = sorted(ways, key=lambda way: way.cards_amiss(rules))
    return best if best.cards_amiss(rules) < second.cards_amiss(rules) else replace(best, base=None)


def _with_cards_cleared(piles: Piles, rules: Rules) -> Piles:
    """Add the cards that are not listed to those cleared. On a board with ??, only their number is known."""
    name = "chain" if rules.goal == "chain" else "removed"
    (where, listed, _), gone, notes = getattr(piles, name), piles.missing(rules), piles.notes
    if unknown := piles.cards.count(NO_CARD):
        gone = [NO_CARD] * (len(gone) - unknown)
    if NO_CARD in gone:
        advice = f"name them after {name}: for a better guess at the ??"
        notes += (f"the cards that have left are taken to be {len(gone)} more than are listed; {advice}",)
    cleared: dict[str, Any] = {name: Pile(where, (*gone, *listed))}
    return replace(piles, **cleared, notes=notes)


def _without_whole_suits(piles: Piles) -> Piles:
    """Send home each whole suit that tops a column. Ours leave at once, but some programs let them stay."""
    for index, (where, cards, face_down) in enumerate(piles.columns):
        under = len(cards) - len(RANKS)
        is_whole = under >= 0 and cards[under:][::-1] == tuple(range(suit_of(cards[-1]), PACK, 4))
        if is_whole and not any(face_down[under:]):
            left = Pile(where, cards[:under], (*face_down[: under - 1], False)[:under])
            columns = [*piles.columns[:index], left, *piles.columns[index + 1 :]]
            home = piles.foundations._replace(cards=(*piles.foundations.cards, cards[under]))
            notes = (*piles.notes, f"the whole suit in column {index + 1} leaves at once")
            return _without_whole_suits(replace(piles, columns=columns, foundations=home, notes=notes))
    return piles


def _with_cards_beneath(piles: Piles, rules: Rules) -> Piles:
    """Add the cards under each foundation's top card.

    In a game without copies, a suit that has several cards listed is taken as listed in full.
    """
    (where, listed, _), base = piles.foundations, piles.base or 0
    in_suit = Counter(map(suit_of, listed))
    tops = [card for card in listed if card != NO_CARD and (rules.has_copies or in_suit[suit_of(card)] == 1)]
    beneath = [
        (4 * (base + step) + suit_of(card)) % PACK
        for card in tops
        for step in range((rank_of(card) - base) % len(RANKS))
    ]
    return replace(piles, foundations=Pile(where, (*listed, *beneath)))


def _check_pack(piles: Piles, rules: Rules) -> None:
    if not piles.cards_amiss(rules):
        return
    cards, pack, missing = Counter(piles.cards), Counter(pack_of(rules)), piles.missing(rules)
    unknown, faults = cards.pop(NO_CARD, 0), []
    for card in list(cards - pack)[:8]:
        where = [pile.where for pile in piles.every_pile for each in pile.cards if each == card]
        fault = {0: "is not in this game", 1: "is repeated"}.get(pack[card], "has too many copies")
        faults.append(f"{CARD_NAMES[card]} {fault} ({' and '.join(where[:4])})")
    if unknown and unknown != len(missing):
        faults.append(f"{unknown} cards are ??, but {len(missing)} are not named")
    if missing and unknown != len(missing):
        faults.append(f"missing: {' '.join(card_names(missing))}")
    raise InputError("; ".join(faults))


def _by_elimination(piles: Piles, rules: Rules) -> Piles:
    """Replace a lone ?? with the one card that the board does not name, if its pile can hide a card."""
    hiding = [*piles.columns, piles.stock, piles.waste, piles.heel, piles.chain]
    if piles.cards.count(NO_CARD) != 1 or not any(NO_CARD in pile.cards for pile in hiding):
        return piles
    (card,) = piles.missing(rules)
    *columns, stock, waste, heel, chain = (
        pile._replace(cards=tuple(card if each == NO_CARD else each for each in pile.cards))
        for pile in hiding
    )
    notes = (*piles.notes, f"the one unknown card can only be {CARD_NAMES[card]}")
    return replace(piles, columns=columns, stock=stock, waste=waste, heel=heel, chain=chain, notes=notes)
