"""What every solver must do. `engine/families.py` says which solver serves which rules."""

from abc import ABC, abstractmethod
from collections.abc import Container
from dataclasses import fields
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from solistats.engine.errors import InputError
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.common.memory import ArraySizes, allocate

# For each key of the rules, the values that a solver's pruning has been argued for, in docs/solvers/.
# They are spelled out, so that a key or a value that is added to the rules is refused until it is argued.
Coverage: TypeAlias = dict[str, Container[Any] | None]
ANY = None  # the arguments do not depend on the key's value
EITHER = (False, True)
COVERED_BY_ALL: Coverage = {
    **dict.fromkeys(["variant", "scoring", "points", "face_down", "cells_dealt"], ANY),
    **dict.fromkeys(["passes", "passes_at_draw_1"], ANY),
    "kings_sink": EITHER,  # it changes only the deal, and a solver starts from any position
    **dict.fromkeys(["worry_back", "aces_home", "wrap", "clear_stock"], (False,)),
    "deal": ["face-down", "open"],
    "shape": ["columns"],
    "rest": ["stock"],
    "base": ["ace"],
    "chain_start": ["next"],
    "deal_onto_gaps": [True],
    "draw": [1],
    "decks": [1],
    "suits": [4],
    "cells": [0],
    "heel": [0],
}
COVERED_IN_CLEARING_GAMES: Coverage = COVERED_BY_ALL | {
    "shape": ["columns", "pyramid", "peaks"],
    "columns": ANY,
    "build": ["none"],
    "unit": ["single"],
    "gap": ["nothing"],
}


class Found(NamedTuple):
    line: np.ndarray  # a win, or else the line that got furthest; the referee replays it
    is_unwinnable: bool  # proved by a complete search
    nodes: int


class Improved(NamedTuple):
    line: np.ndarray
    is_proved: bool  # no line is better
    nodes: int


class Solver(ABC):
    """An exact search for one family of games. It sets its memory aside once, and reuses it for each deal."""

    covers: ClassVar[Coverage]  # for `columns`, the values are numbers of columns

    def __init__(self, node_limit: int) -> None:
        self.node_limit = self._room = node_limit
        self.memory = allocate(self.array_sizes(node_limit))

    @classmethod
    def check_rules(cls, rules: Rules) -> None:
        """Refuse rules for which the solver's pruning is not proved right, since a verdict could be false."""
        for key in (field.name for field in fields(rules)):
            value = len(rules.columns) if key == "columns" else getattr(rules, key)
            covered = cls.covers.get(key, ())
            if covered is not ANY and value not in covered:
                raise InputError(f"no solver has been proved right for {rules.variant} with {key} = {value}")

    @classmethod
    def check_aim(cls, rules: Rules, aim: str) -> None:
        """Refuse the aim "score" under a table of points that `improve` cannot handle."""
        for case, applies in cls.unsupported_points(rules).items():
            if applies and aim == "score":
                raise InputError(f"the score is not optimised where {case}; try --optimize moves")

    @staticmethod
    def unsupported_points(rules: Rules) -> dict[str, bool]:
        """Each kind of scoring that `improve` cannot handle, in words, and whether these rules have it."""
        return {}

    @staticmethod
    def array_sizes(nodes: int) -> ArraySizes:
        """The arrays that `self.memory` must hold for a search of so many nodes."""
        return []

    @classmethod
    def memory_needed(cls, node_limit: int) -> int:
        """The most bytes that solving one deal can take."""
        return sum(length * np.dtype(dtype).itemsize for length, dtype in cls.array_sizes(node_limit))

    @classmethod
    def memory_to_improve(cls, effort: int) -> int:
        return cls.memory_needed(effort)

    def make_room(self, nodes: int) -> None:
        if nodes > self._room:
            self.memory, self._room = allocate(self.array_sizes(nodes)), nodes

    @abstractmethod
    def solve(self, game: Moment) -> Found:
        """Search for a win from any position whose cards are all known."""

    @abstractmethod
    def nodes_so_far(self) -> int:
        """How far the running search has got. Another thread may call this."""

    @abstractmethod
    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        """Look for a line with fewer "moves" or a higher "score". The line returned is never worse.

        The line given must win, unless the aim is "score" and the game is proved unwinnable.
        """
