"""A study: a grid of rule sets and players, all on the same deals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from solistats.engine.batch.deals import Deals
from solistats.engine.errors import InputError
from solistats.engine.game.rules import Rules
from solistats.engine.game.settings import as_typed, parts_of_name, settings_of
from solistats.engine.players.player import Player
from solistats.engine.results.provenance import Combination, Provenance

_LONGEST_NAME = 150


@dataclass(frozen=True)
class Study:
    rule_sets: Sequence[Rules]
    players: Sequence[Player]
    deals: Deals
    command: str
    lines: bool = False

    def __post_init__(self) -> None:
        named: dict[str, str] = {}
        for rules in self.rule_sets:
            if named.setdefault(rules.variant, rules.described) != rules.described:
                raise InputError(f"two different rule sets are both named {rules.variant!r}; rename one")
            for player in self.players:
                player.check_rules(rules)

    def provenance(self) -> Provenance:
        grid = (Combination(rules, player.record) for rules in self.rule_sets for player in self.players)
        return Provenance(
            combinations=tuple(dict.fromkeys(grid)),
            source=self.deals.source,
            first=self.deals.first,
            deals=self.deals.count,
            node_limit=self.players[0].node_limit,
            command=self.command,
            lines=self.lines,
        )

    def memory_needed(self) -> int:
        return max(player.memory_needed(rules) for player in self.players for rules in self.rule_sets)

    def default_path(self) -> Path:
        """Named after all that a later run must repeat to extend it, so not after its size."""
        rules = self.rule_sets
        drawn = [each for each in rules if each.has_waste]
        draws = _each(each.draw for each in drawn if not each.clears)
        parts = [
            _each(parts_of_name(each.variant)[0] for each in rules),
            *(key + _each(map(as_typed, values)) for key, values in _swept(rules).items()),
            "draw" + draws if draws else "",
            "passes" + _each(each.passes or "any" for each in drawn)
            if any(each.passes for each in drawn)
            else "",
            "" if all(each.worry_back for each in rules if each.goal == "foundations") else "no-worry-back",
            _each(player.record.name for player in self.players),
            "" if self.deals.source == "seeds" else self.deals.source,
            f"from{self.deals.first}" if self.deals.first else "",
            "lines" if self.lines else "",
        ]
        name = re.sub(r"[^\w+-]+", "_", "-".join(filter(None, parts))).strip("_")
        return Path("results", f"{name[:_LONGEST_NAME]}.parquet")


def _swept(rule_sets: Sequence[Rules]) -> dict[str, list[object]]:
    keys = dict.fromkeys(
        each.partition("=")[0] for rules in rule_sets for each in parts_of_name(rules.variant)[1]
    )
    settings = list(map(settings_of, rule_sets))
    return {key: [each.get(key, "") for each in settings] for key in keys}


def _each(values: Iterable[object]) -> str:
    return "+".join(dict.fromkeys(map(str, values)))
