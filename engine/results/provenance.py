"""What a results file says about how it was made."""

import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, Self

from solistats.engine.errors import InputError
from solistats.engine.results.player_names import is_solver
from solistats.engine.rules.rules import Rules

FORMAT_VERSION = 1
_FINGERPRINT = re.compile(r"@[0-9a-f]{12}$")

# The data of each trained player in the results that this process has opened, by its hash. A row holds only
# the hash, in its player's version, so this is how a row of a DataFrame is played again without its .toml.
STRATEGIES_MET: dict[str, Any] = {}


def product_version() -> str:
    return version("solistats")


def without_fingerprint(version: str) -> str:
    """Strip the `@` and fingerprint that end a plug-in's version. Older rows never had them."""
    return _FINGERPRINT.sub("", version)


def strategy_hash(data: object) -> str:
    """The hash of a trained player's data, which ends its version."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class PlayerRecord:
    name: str  # as `--player` takes it, with any settings that are not the defaults
    version: str
    settings: dict[str, Any] = field(hash=False)
    sees_hidden: bool
    strategy: dict[str, Any] | None = field(default=None, compare=False)  # a trained player's data

    def __post_init__(self) -> None:
        self.note_strategy()

    def note_strategy(self) -> None:
        if self.strategy:
            STRATEGIES_MET[strategy_hash(self.strategy)] = self.strategy

    def as_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Combination:
    """One rule set with one player."""

    rules: Rules
    player: PlayerRecord

    @cached_property
    def columns(self) -> dict[str, Any]:
        """The columns that are the same in all its rows."""
        return {
            **self.rules.as_columns,
            "player": self.player.name,
            "sees_hidden": self.player.sees_hidden,
            "player_version": self.player.version,
        }

    def without_fingerprint(self) -> Self:
        return replace(self, player=replace(self.player, version=without_fingerprint(self.player.version)))

    def __str__(self) -> str:
        return f"{self.player.name} at {self.rules}"


@dataclass(frozen=True)
class Provenance:
    """How a run was made. Every combination plays the same `deals` deals, from number `first` of `source`."""

    combinations: tuple[Combination, ...]
    source: str
    first: int
    deals: int
    node_limit: int
    command: str
    product_version: str = field(default_factory=product_version)
    lines: bool = False  # whether the rows hold their moves

    @property
    def has_proofs(self) -> bool:
        """Whether any player optimises, so that the rows have `proved_best`."""
        return any(is_solver(each.player.name) and each.player.settings for each in self.combinations)

    def as_stored_in(self, stored: Self) -> Self:
        """This provenance, fit to compare with a file from before plug-ins had fingerprints.

        A plug-in loses its fingerprint if the file has that plug-in without one.
        """
        combinations = (
            bare if (bare := each.without_fingerprint()) in stored.combinations else each
            for each in self.combinations
        )
        return replace(self, combinations=tuple(combinations))

    def is_same_study(self, other: Self) -> bool:
        """Whether the two have the same combinations, source and first deal, and agree on `lines`."""
        names = ("combinations", "source", "first", "lines")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def to_json(self) -> str:
        combinations = [
            {"rules": each.rules.as_dict(), "player": each.player.as_dict()} for each in self.combinations
        ]
        return json.dumps({"format_version": FORMAT_VERSION, **vars(self), "combinations": combinations})

    @classmethod
    def from_json(cls, text: str | bytes, origin: object) -> Self:
        try:
            stored = json.loads(text)
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{origin} is in results format version {stored['format_version']}, and this solistats "
                    f"reads up to version {FORMAT_VERSION}; upgrade solistats"
                )
            return cls(
                combinations=tuple(
                    Combination(Rules(**each["rules"]), PlayerRecord(**each["player"]))
                    for each in stored["combinations"]
                ),
                source=stored["source"],
                first=int(stored["first"]),
                deals=int(stored["deals"]),
                node_limit=int(stored["node_limit"]),
                command=stored["command"],
                product_version=stored["product_version"],
                lines=bool(stored.get("lines")),
            )
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise InputError(f"{origin} has damaged solistats metadata ({error!r})") from None
