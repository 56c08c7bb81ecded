"""What the runner asks of a player."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from solistats.engine.compiled import first_use
from solistats.engine.game.decks import seeded_deck
from solistats.engine.game.game import Game
from solistats.engine.game.variants import find_variant
from solistats.engine.limits import DEFAULT_NODE_LIMIT
from solistats.engine.results.provenance import PlayerRecord


class Attempt(NamedTuple):
    line: np.ndarray
    ending: str = "lost"  # the outcome, unless the line wins
    nodes: int = 0
    looped: bool = False  # the player was stopped for going round in circles


@dataclass
class Player:
    """A player's fields are its settings. Its version goes up whenever its lines change."""

    name: ClassVar[str]
    description: ClassVar[str]
    version: ClassVar[str] = "1"
    sees_hidden: ClassVar[bool] = False

    node_limit: int = field(default=DEFAULT_NODE_LIMIT, kw_only=True)

    def __getstate__(self) -> dict[str, Any]:
        """Workers are sent the settings, not the search memory."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def play(self, game: Game) -> Attempt:
        raise NotImplementedError

    @property
    def record(self) -> PlayerRecord:
        return PlayerRecord(self.name, self.version, {}, self.sees_hidden)

    def warm_up(self) -> None:
        """Compile or load this player's kernels, so that the first deal's time is its own."""
        with first_use(f"the {self.name} player"):
            game = Game.dealt(find_variant("klondike"), np.arange(52, dtype=np.int8))
            game.after(replace(self, node_limit=1).play(game).line).as_seen().legal_moves()
            seeded_deck(0)

    def nodes_so_far(self) -> int:
        """How far the deal in hand has been searched. Another thread may ask."""
        return 0

    def memory_needed(self) -> int:
        """The most bytes that one deal can take."""
        return 0
