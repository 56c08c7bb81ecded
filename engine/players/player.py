"""The base class of players: the methods that each must or may provide."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from solistats.engine.errors import located
from solistats.engine.families import planner_class
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.players.planners.planner import Planner, play_each
from solistats.engine.players.planners.strategy import Strategy
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.results.player_names import spec_text
from solistats.engine.results.provenance import PlayerRecord
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import enough_memory


@dataclass
class Player:
    """A player's fields are its settings. Its version goes up whenever the moves that it plays change."""

    name: ClassVar[str]
    description: ClassVar[str]
    version: ClassVar[str] = "1"
    sees_hidden: ClassVar[bool] = False
    is_plug_in: ClassVar[bool] = False
    takes_strategy: ClassVar[bool] = False

    node_limit: int = field(default=DEFAULT_NODE_LIMIT, kw_only=True)
    strategy: Strategy | None = field(default=None, kw_only=True)  # in place of the built-in one
    strategy_file: str = field(default="", kw_only=True)  # its name; the file itself is read only once

    def __getstate__(self) -> dict[str, Any]:
        """Workers are sent the settings, not the search memory."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def play(self, game: Moment) -> Attempt:
        """Play one game to its end. The referee replays the line before it is believed."""
        raise NotImplementedError

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        """Play `games` in order, filling in `attempts`, and stop early after `patience` nanoseconds.

        A player overrides this if it can play them all in one compiled call.
        """
        play_each(self.play, rules, games, attempts, patience)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {each.name: each.default for each in fields(cls) if not each.kw_only}

    @cached_property
    def record(self) -> PlayerRecord:
        settings = {name: getattr(self, name) for name in self.defaults()}
        chosen = {name: value for name, value in settings.items() if value != self.defaults()[name]}
        if not self.strategy:
            return PlayerRecord(spec_text(self.name, chosen), self.version, settings, self.sees_hidden)
        file, version = {"strategy": self.strategy_file}, f"{self.version}+{self.strategy.version}"
        return PlayerRecord(
            spec_text(self.name, chosen | file), version, settings | file, False, self.strategy.data
        )

    def check_rules(self, rules: Rules) -> None:
        """Raise an InputError for rules that this player cannot play by."""
        if self.strategy:
            with located(self.strategy_file):
                self.strategy.check_rules(rules)

    def planner(self, rules: Rules, noise_seed: int | None = None) -> Planner:
        """The planner for these rules. Only the last is kept, since it holds the search's memory."""
        kept = vars(self).get("memory")
        if kept is None or (kept.rules is not rules and kept.rules != rules):
            self.check_rules(rules)
            kept = vars(self)["memory"] = planner_class(rules)(rules, noise_seed, self.strategy)
        return kept

    def is_ready(self, rules: Rules) -> bool:
        return rules in vars(self).get("ready", ())

    def get_ready(self, rules: Rules) -> None:
        if not self.is_ready(rules):
            with enough_memory():
                self.warm_up(rules)
            vars(self).setdefault("ready", set()).add(rules)

    def warm_up(self, rules: Rules) -> None:
        """Compile or load this player's kernels for these rules, so that no deal's time includes that."""
        self.play(Moment.dealt(rules, seeded_deck(2, rules)))  # at Klondike, a deal that is lost at once

    def nodes_so_far(self) -> int:
        """How many states have been searched for the current deal. Another thread may call this."""
        return 0

    def drop_memory(self) -> None:
        """Hand any search memory back to the system. The next deal gets its own."""
        vars(self).pop("memory", None)

    def memory_needed(self, rules: Rules) -> int:
        """The most bytes that one deal can take."""
        return 0
