"""A study: a grid of rule sets and players, all on the same deals."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from solistats.engine.batch.deals import Deals
from solistats.engine.batch.fingerprints import fingerprinted
from solistats.engine.errors import InputError
from solistats.engine.players.player import Player
from solistats.engine.results.journal import reading_journal
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.results.provenance import Combination, Provenance
from solistats.engine.results.store import has_journal
from solistats.engine.results.whole_files import journal_path
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import as_typed, parts_of_name, settings_of

_LONGEST_NAME = 150


@dataclass(frozen=True)
class Study:
    rule_sets: Sequence[Rules]
    players: Sequence[Player]
    deals: Deals
    command: str
    lines: bool = False
    # With --precision: whether a combination may stop, given its deals, wins and unknown verdicts so far.
    is_enough: Callable[[int, int, int], bool] | None = None

    def __post_init__(self) -> None:
        named: dict[str, str] = {}
        for rules in self.rule_sets:
            if named.setdefault(rules.variant, rules.described) != rules.described:
                raise InputError(f"two different rule sets are both named {rules.variant!r}; rename one")
            for player in self.players:
                player.check_rules(rules)

    @cached_property
    def _grid(self) -> dict[Combination, Player]:
        by_rules = [fingerprinted(player, self.rule_sets) for player in self.players]
        return {
            Combination(rules, each[rules].record): each[rules]
            for rules in self.rule_sets
            for each in by_rules
        }

    def player_of(self, stored: Combination) -> Player:
        """The player for a stored combination, which may be from before plug-ins had fingerprints."""
        return self._grid.get(stored) or next(
            player for each, player in self._grid.items() if each.without_fingerprint() == stored
        )

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(
            combinations=tuple(self._grid),
            source=self.deals.source,
            first=self.deals.first,
            deals=self.deals.count,
            node_limit=self.players[0].node_limit,
            command=self.command,
            lines=self.lines,
        )

    def memory_needed(self) -> int:
        return max(player.memory_needed(rules) for player in self.players for rules in self.rule_sets)

    def default_path(self, overwrite: bool = False) -> Path:
        """The file to use without --out. Its name gets a hash if the usual file has other player versions."""
        usual = Path("results", f"{self._name()}.parquet")
        versions = " ".join(sorted({each.player.version for each in self._grid}))
        own = usual.with_stem(f"{usual.stem}-{hashlib.sha256(versions.encode()).hexdigest()[:8]}")
        if own.exists() or journal_path(own).exists():
            return own
        return own if not overwrite and self._has_other_versions(usual) else usual

    def _has_other_versions(self, path: Path) -> bool:
        with suppress(InputError):  # it is not there, or the run will say what is wrong with it
            if has_journal(path):
                with reading_journal(journal_path(path)) as journal:
                    stored = journal.run.provenance
            else:
                stored = ResultsFile(path).provenance
            then, now = (
                {(each.player.name, each.player.version) for each in provenance.combinations}
                for provenance in (stored, self.provenance.as_stored_in(stored))
            )
            return then != now and dict(then).keys() == dict(now).keys()
        return False

    def _name(self) -> str:
        """A file name from the rules, players and deals, but not their count, so a run can extend it."""
        rules = self.rule_sets
        drawn = [each for each in rules if each.has_waste]
        draws = _joined(each.draw for each in drawn if not each.clears)
        parts = [
            _joined(parts_of_name(each.variant)[0] for each in rules),
            *(key + _joined(map(as_typed, values)) for key, values in _swept(rules).items()),
            "draw" + draws if draws else "",
            "passes" + _joined(each.passes or "any" for each in drawn)
            if any(each.passes for each in drawn)
            else "",
            "" if all(each.worry_back for each in rules if each.goal == "foundations") else "no-worry-back",
            _joined(player.record.name for player in self.players),
            "" if self.deals.source == "seeds" else self.deals.source,
            f"from{self.deals.first}" if self.deals.first else "",
            "lines" if self.lines else "",
        ]
        name = re.sub(r"[^\w+-]+", "_", "-".join(filter(None, parts))).strip("_")
        return name[:_LONGEST_NAME]


def _swept(rule_sets: Sequence[Rules]) -> dict[str, list[object]]:
    """Each key that `--set` changed, with its value in each rule set."""
    keys = dict.fromkeys(
        each.partition("=")[0] for rules in rule_sets for each in parts_of_name(rules.variant)[1]
    )
    settings = list(map(settings_of, rule_sets))
    return {key: [each.get(key, "") for each in settings] for key in keys}


def _joined(values: Iterable[object]) -> str:
    return "+".join(dict.fromkeys(map(str, values)))
