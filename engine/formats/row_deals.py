"""A row of results as a deal."""

from typing import Any, TypeAlias

from solistats.engine.errors import InputError
from solistats.engine.formats.deck_strings import read_names
from solistats.engine.formats.parsed_deals import NumberedDeal, ParsedDeal, SeededDeal
from solistats.engine.formats.programs.numberings import NUMBERINGS
from solistats.engine.results.foreign.cells import plain_row
from solistats.engine.rules.rules import Rules

Row: TypeAlias = dict[str, Any]

_NEEDED = ("deck", "variant", "draw", "passes", "worry_back", "rules")


def as_row(deal: Any) -> Row | None:
    """A row of results as a dict, or None if `deal` is no row. One without a deck or rules is refused."""
    if not isinstance(row := plain_row(deal), dict):
        return None
    if missing := [name for name in _NEEDED if name not in row]:
        raise InputError(f"the row has no column {missing[0]!r}")
    return row


def deal_of_row(row: Row) -> ParsedDeal:
    seed, source, deck = row.get("seed"), row.get("source"), read_names(str(row["deck"]))
    if seed is not None:
        return SeededDeal(source or f"Seed {seed}", deck, seed=seed, number=source)
    if source and source.partition(":")[0] in NUMBERINGS:
        return NumberedDeal(source, deck, number=source, dealt_for=Rules.from_columns(row))
    return ParsedDeal(source or "Deck", deck, number=source)
