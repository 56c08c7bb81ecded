"""A results row as a deal, in any of the shapes that pandas gives it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from solistats.engine.errors import InputError
from solistats.engine.formats.packs import any_deck
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.options import from_pandas
from solistats.engine.rules.cards import CARD_NAMED
from solistats.engine.rules.decks import Deck, parse_deck
from solistats.engine.rules.rules import Rules

Row: TypeAlias = dict[str, Any]

_NEEDED = ("deck", "variant", "draw", "passes", "worry_back", "rules")


def as_row(deal: Any) -> Row | None:
    """Plain values from a Series, a one-row DataFrame, a named tuple or a mapping. None for anything else."""
    if hasattr(deal, "iterrows"):
        if len(deal) != 1:
            raise InputError(f"a deal is one row of results, not {len(deal):,}")
        (deal,) = deal.to_dict("records")
    elif hasattr(deal, "_asdict"):
        deal = deal._asdict()
    elif not isinstance(deal, Mapping) and not hasattr(deal, "iloc"):
        return None
    row = {name: from_pandas(value) for name, value in deal.items()}
    if missing := [name for name in _NEEDED if name not in row]:
        raise InputError(f"the row has no column {missing[0]!r}")
    return row


def deal_of_row(row: Row) -> ParsedDeal:
    seed, source = row.get("seed"), row.get("source")
    seed = seed if isinstance(seed, int) else None  # a float has lost digits
    title = source or ("Deck" if seed is None else f"Seed {seed}")
    dealt_for = Rules.from_columns(row) if source else None
    return ParsedDeal(title, _deck_of(str(row["deck"])), seed=seed, number=source, dealt_for=dealt_for)


def _deck_of(text: str) -> Deck:
    names = [text[start : start + 2] for start in range(0, len(text), 2)]
    return (
        any_deck([CARD_NAMED[name] for name in names]) if {*names} <= CARD_NAMED.keys() else parse_deck(text)
    )
