"""Restoring the cells of a results row after other tools have changed them. Workers use it: no pyarrow."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.options import from_pandas
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_KINDS: dict[str, type] = {
    **dict.fromkeys(
        ("draw", "passes", "seed", "score", "moves", "foundation_cards", "recycles", "nodes"), int
    ),
    **dict.fromkeys(("worry_back", "sees_hidden", "won", "looped", "proved_best"), bool),
    **dict.fromkeys(
        ("variant", "player", "deck", "outcome", "source", "rules", "player_version", "line"), str
    ),
    "seconds": float,
}
_KIND_WORDS = {int: "whole numbers", bool: "true or false", str: "text", float: "numbers"}
NOTHING = {"", "na", "<na>", "nan", "n/a", "#n/a", "null", "none", "\\n"}
_TRUTHS = {
    **dict.fromkeys(("true", "t", "1", "1.0", "yes", "wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("false", "f", "0", "0.0", "no", "falsch", "faux", "falso", "onwaar"), False),
}
# "1.000" and "1,000" may be a thousand.
_NUMBER = re.compile(r"[-+]?\d{1,19}(?![.,]000$)([.,]\d{1,20})?(e[-+]?\d{1,3})?")
_IN_THOUSANDS = re.compile(r"\d{1,3}(([.,]\d{3}){2,6}|([\s']\d{3}){1,6})")
_SHORTENED = 10**11  # from here a spreadsheet writes 1.23457E+11
LONG_SEED = 10**15  # and from here it keeps only 15 digits, about as many as a float

ROUNDED = -(2**63)  # stands for a seed that is known to have lost digits


def plain_cell(name: str, value: Any, kind: type | None = None) -> Any:
    """A cell of the named column as a plain Python value of the right type, or None if it is empty."""
    cell, kind = from_pandas(value), kind or _KINDS.get(name)
    if kind is None or cell is None:
        return cell
    if isinstance(cell, str | Real | Decimal):
        text = str(cell).strip()
        if text.lower() in NOTHING and not (text and name in ("variant", "player")):
            return None
        if kind is str:
            return re.sub(r"^(\d+)\.0$", r"\1", text) if name == "player_version" else text
        if name == "seed" and isinstance(value, float) and abs(value) >= 2**53:
            return ROUNDED
        with suppress(KeyError, ValueError):
            if kind is bool:
                return _TRUTHS[text.lower()]
            return _whole(name, text.lower()) if kind is int else float(text.replace(",", "."))
    raise InputError(f"the column {name!r} should hold {_KIND_WORDS[kind]}, not {cell!r:.40}")


def _whole(name: str, text: str) -> int | None:
    if name == "passes" and text in ("unlimited", "inf"):
        return None
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if not _NUMBER.fullmatch(text):
        raise ValueError
    number = Decimal(text.replace(",", "."))
    if name == "seed" and not text.isdigit() and number >= (_SHORTENED if "e" in text else 2**53):
        return ROUNDED
    if abs(number) >= 2**63 or number % 1:
        if name == "seed" and number == 2**63:
            return ROUNDED
        raise ValueError
    return int(number)


def is_rounded(seed: int, deck: object) -> bool:
    """Whether a seed has lost digits. If it looks as rounding would leave it, the row's deck decides."""
    if seed < LONG_SEED or not isinstance(deck, str):
        return seed == ROUNDED
    if float(seed) != seed and str(seed)[15:].strip("0"):
        return False
    from solistats.engine.rules.decks import deck_text, seeded_deck  # the analysis seldom needs them

    ranks = deck[::2]  # which are the same however many suits are played
    return deck_text(seeded_deck(seed, _rules_dealing(len(ranks))))[::2] != ranks


@cache
def _rules_dealing(cards: int) -> Rules | None:
    return next((rules for rules in list_variants() if rules.deck_size == cards), None)


def plain_row(deal: Any) -> Any:
    """A row from pandas or Arrow, a named tuple or a mapping, as a dict. Anything else is left as it is."""
    if hasattr(deal, "iterrows"):
        rows = deal.head(2).to_dict("records")
    elif isinstance(deal, Mapping) or hasattr(deal, "iloc"):
        rows = [deal]
    elif hasattr(deal, "_asdict"):
        rows = [deal._asdict()]
    elif hasattr(deal, "__arrow_c_stream__"):
        from solistats.engine.results.foreign.arrow_tables import arrow_table

        deal = arrow_table(deal)
        rows = deal.slice(0, 2).to_pylist()
    else:
        return deal
    if len(rows) != 1:
        raise InputError(f"a deal is one row of results, not {len(deal):,}")
    row = {name: plain_cell(name, value) for name, value in rows[0].items()}
    if row.get("seed") is not None and is_rounded(row["seed"], row.get("deck")):
        row["seed"] = None
    return row


def is_same_version(stored: str | None, version: str) -> bool:
    """Whether a stored `player_version` is this one, even if a tool took a hash of digits for a number.

    A stored version without a `+` is a hash of the code alone, so it is compared with the part before it.
    """
    if not stored or stored in (version, version.partition("+")[0]):
        return True
    with suppress(ValueError):
        return 0 < float(stored) == float(version) < math.inf
    return False
