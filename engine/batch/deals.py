"""The deals of a study, numbered from 0 in the order they are played."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from solistats.engine.errors import InputError
from solistats.engine.formats.numberings import NUMBERINGS, find_numbering
from solistats.engine.game.decks import Deck, check_seed, seeded_deck
from solistats.engine.limits import MAX_SEED

_OPEN_ENDED = 10**12


class Deal(NamedTuple):
    deck: Deck
    seed: int | None
    source: str | None  # where a deal without a seed came from

    def __str__(self) -> str:
        return self.source or f"seed {self.seed}"


class Deals(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def first(self) -> int: ...
    @property
    def count(self) -> int: ...

    def part(self, start: int, count: int) -> "Deals":
        """Some of these deals, small enough to send to a worker."""

    def __iter__(self) -> Iterator[Deal]: ...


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
    source: str  # the numbering's name
    first: int
    count: int

    def __post_init__(self) -> None:
        for number in (self.first, self.first + self.count - 1):
            NUMBERINGS[self.source].check(number)

    def part(self, start: int, count: int) -> "Numbered":
        return Numbered(self.source, self.first + start, count)

    def __iter__(self) -> Iterator[Deal]:
        for number in range(self.first, self.first + self.count):
            yield Deal(NUMBERINGS[self.source].deck(number), None, f"{self.source}:{number}")


@dataclass(frozen=True)
class Listed:
    deals: Sequence[Deal]  # the first `count` are played
    source: str
    count: int
    first = 0

    @classmethod
    def of(cls, deals: Sequence[Deal]) -> "Listed":
        """A list is known by a hash of its decks, so a run can tell if it has been edited."""
        digest = hashlib.sha256(b"".join(deal.deck.tobytes() for deal in deals))
        return cls(deals, f"list {digest.hexdigest()[:12]}", len(deals))

    def part(self, start: int, count: int) -> "Listed":
        return Listed(self.deals[start : start + count], self.source, count)

    def __iter__(self) -> Iterator[Deal]:
        return iter(self.deals[: self.count])


def choose_deals(
    first: int | None, count: int | None, numbering: str | None, file: Path | None, column: str | None
) -> Deals:
    """Without a count: all of a list, or as many as a run could ever play."""
    numbers = find_numbering(numbering) if numbering else None
    if file:
        from solistats.engine.formats.lists import read_list  # it imports pyarrow, which workers do without

        if first is not None:
            raise InputError("a list has no first seed; give --from or --seed, not both")
        listed = read_list(file, column, numbering)
        if count and count > len(listed):
            raise InputError(f"{file} lists {len(listed):,} deals, not {count:,}")
        whole = Listed.of([Deal(each.whole_deck(), each.seed, each.number or each.title) for each in listed])
        return replace(whole, count=count or whole.count)
    if column:
        raise InputError("--column goes with --from")
    if numbers:
        first = max(0, numbers.least) if first is None else first
        return Numbered(numbers.name, first, count or min(_OPEN_ENDED, numbers.most - first + 1))
    return Seeds(first or 0, count or min(_OPEN_ENDED, MAX_SEED - (first or 0) + 1))
