"""What the runner asks of a player."""

import time
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.referee.attempts import Attempt, note_attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.results.player_names import spec_text
from solistats.engine.results.provenance import PlayerRecord
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.common.memory import enough_memory


@dataclass
class Player:
    """A player's fields are its settings. Its version goes up whenever its lines change."""

    name: ClassVar[str]
    description: ClassVar[str]
    version: ClassVar[str] = "1"
    sees_hidden: ClassVar[bool] = False
    is_plug_in: ClassVar[bool] = False

    node_limit: int = field(default=DEFAULT_NODE_LIMIT, kw_only=True)

    def __getstate__(self) -> dict[str, Any]:
        """Workers are sent the settings, not the search memory."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def play(self, game: Moment) -> Attempt:
        raise NotImplementedError

    def play_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        """As `attempt_each`, which a player whose game is one compiled call uses in place of this loop."""
        now = first = time.perf_counter_ns()
        for index in range(len(games)):
            attempt, started = self.play(Moment(rules, games[index : index + 1].copy())), now
            now = time.perf_counter_ns()
            note_attempt(attempts, index, attempt, now - started)
            if now - first > patience:
                return

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {each.name: each.default for each in fields(cls) if each.name != "node_limit"}

    @cached_property
    def record(self) -> PlayerRecord:
        settings = {name: getattr(self, name) for name in self.defaults()}
        chosen = {name: value for name, value in settings.items() if value != self.defaults()[name]}
        return PlayerRecord(spec_text(self.name, chosen), self.version, settings, self.sees_hidden)

    def check_rules(self, rules: Rules) -> None:
        """Refuse rules that this player cannot play by."""

    def kernels_of(self, rules: Rules) -> Rules:
        """Rules that it plays by the same compiled code."""
        return find_variant("klondike") if rules.is_small else rules

    def is_ready(self, rules: Rules) -> bool:
        return self.kernels_of(rules) in vars(self).get("ready", ())

    def get_ready(self, rules: Rules) -> None:
        if not self.is_ready(rules):
            with enough_memory():
                self.warm_up(self.kernels_of(rules))
            vars(self).setdefault("ready", set()).add(self.kernels_of(rules))

    def warm_up(self, rules: Rules) -> None:
        """Compile or load this player's kernels for these rules, so that the first deal's time is its own."""
        game = Moment.dealt(rules, seeded_deck(2, rules))  # at Klondike, a deal that is lost at once
        self.play(game)

    def nodes_so_far(self) -> int:
        """How far the deal in hand has been searched. Another thread may ask."""
        return 0

    def drop_memory(self) -> None:
        """Hand any search memory back to the system. The next deal gets its own."""
        vars(self).pop("memory", None)

    def memory_needed(self, rules: Rules) -> int:
        """The most bytes that one deal can take."""
        return 0
