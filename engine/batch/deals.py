"""The deals of a study, numbered from 0 in the order they are played."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from solistats.engine.game.decks import Deck, check_seed, seeded_deck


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
