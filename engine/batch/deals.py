"""The deals of a study, numbered from 0 in the order they are played."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from solistats.engine.errors import InputError, notes
from solistats.engine.formats.programs.numberings import NUMBERINGS, find_numbering
from solistats.engine.formats.tables.packed import Deal, Packed
from solistats.engine.limits import LARGEST_DEAL_NUMBER, MAX_SEED
from solistats.engine.options import whole
from solistats.engine.rules.decks import check_seed, seeded_deck, seeded_decks
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.rules import Rules

_OPEN_ENDED = 10**12


def columns_of(deals: "Deals", rules: Rules) -> tuple[np.ndarray, dict[str, Any]]:
    """An array with a deck in each row, and the columns `seed` and `source` for the deals' results."""
    if isinstance(deals, Seeds):
        return seeded_decks(deals.first, deals.count, rules), {"seed": deals.first + np.arange(deals.count)}
    each = list(deals)
    origins = {"seed": [deal.seed for deal in each], "source": [deal.source for deal in each]}
    return np.array([deal.deck_for(rules) for deal in each]), origins


@dataclass(frozen=True)
class Seeds:
    first: int
    count: int
    source = "seeds"

    def __post_init__(self) -> None:
        check_seed(self.first)
        check_seed(self.first + self.count - 1)

    def part(self, start: int, count: int) -> "Seeds":
        return Seeds(self.first + start, count)

    def __iter__(self) -> Iterator[Deal]:
        return (Deal(seeded_deck(seed), seed, None) for seed in range(self.first, self.first + self.count))


@dataclass(frozen=True)
class Numbered:
    """Consecutive deals in another program's numbering."""

    source: str  # the numbering's name
    first: int
    count: int
    rules: Rules | None = None  # the game to deal; by default the numbering's own

    def __post_init__(self) -> None:
        for number in (self.first, self.first + self.count - 1):
            NUMBERINGS[self.source].check(number)

    def part(self, start: int, count: int) -> "Numbered":
        return replace(self, first=self.first + start, count=count)

    def __iter__(self) -> Iterator[Deal]:
        for number in range(self.first, self.first + self.count):
            yield Deal(NUMBERINGS[self.source].deck(number, self.rules), None, f"{self.source}:{number}")


@dataclass(frozen=True)
class Listed:
    deals: Packed  # the first `count` are played
    source: str
    count: int
    first = 0

    @classmethod
    def of(cls, deals: Packed, count: int | None) -> "Listed":
        """Name the list by a hash of its decks, so that a later run can tell if it has been edited."""
        return cls(deals, f"list {hashlib.sha256(deals.decks.data).hexdigest()[:12]}", count or len(deals))

    def part(self, start: int, count: int) -> "Listed":
        return Listed(self.deals[start : start + count], self.source, count)

    def __iter__(self) -> Iterator[Deal]:
        return iter(self.deals[: self.count])


# Each kind has a `source`, a `first` and a `count`, and can give a `part` small enough to send to a worker.
Deals: TypeAlias = Seeds | Numbered | Listed


def choose_deals(
    first: Any,
    deals: Any,
    numbering: str | None,
    file: Path | None,
    column: str | None,
    progress: bool = False,
    choice: RuleChoice | None = None,
) -> Deals:
    """The deals that the options of `simulate` ask for.

    `deals` is a count, or the deals themselves. None means all of `file`, or without one, no limit.
    """
    numbers = find_numbering(numbering) if numbering else None
    numbering, choice = numbers.name if numbers else None, choice or RuleChoice()
    is_list = isinstance(deals, Iterable) and not isinstance(deals, str)
    count = None if is_list or deals is None else whole("--deals", deals, 1, MAX_SEED)
    if file or is_list:
        from solistats.engine.formats.tables.lists import read_list, read_values  # workers do without it

        if first is not None:
            raise InputError("a list has no first seed; give --from or --seed, not both")
        if file and is_list:
            raise InputError("give a list of deals or a file of them, not both")
        listed = (
            read_list(file, column, numbering, progress, choice)
            if file
            else read_values(deals, column, numbering, progress, choice)
        )
        if count and count > len(listed):
            raise InputError(f"{file} lists {len(listed):,} deals, not {count:,}")
        return Listed.of(listed, count)
    if column:
        raise InputError("--column goes with --from")
    first = None if first is None else whole("--seed", first, 0, LARGEST_DEAL_NUMBER if numbers else MAX_SEED)
    if numbers:
        rule_sets = choice.admit(numbers.variant, None, numbers.program)
        numbers.check_one_deck(rule_sets)
        for note in filter(None, dict.fromkeys(map(numbers.note, rule_sets))):
            notes.warning("Note: %s.", note)
        first = max(0, numbers.least) if first is None else first
        return Numbered(
            numbers.name, first, count or min(_OPEN_ENDED, numbers.most - first + 1), rule_sets[0]
        )
    return Seeds(first or 0, count or min(_OPEN_ENDED, MAX_SEED - (first or 0) + 1))
