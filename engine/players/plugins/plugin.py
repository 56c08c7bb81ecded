"""Someone else's player: a class whose `choose(view)` gives one move at a time."""

import copy
import inspect
import sys
import traceback
from collections import Counter
from collections.abc import Collection
from contextlib import redirect_stdout
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from solistats.engine.errors import InputError, RunError
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.from_class import Pickled
from solistats.engine.players.plugins.from_source import Source, forget_files
from solistats.engine.players.plugins.own_files import Fingerprint, current_hash
from solistats.engine.positions.base import play_one
from solistats.engine.positions.game import View
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import MOVE
from solistats.engine.results.player_names import spec_text
from solistats.engine.results.provenance import PlayerRecord, without_fingerprint
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules

MOST_VISITS = 10  # to one position; beyond this, or MOST_MOVES, a game is stopped as a loop
MOST_MOVES = 5000


class PlugIn(Player):
    is_plug_in = True
    fingerprint = Fingerprint()

    def __init__(
        self, name: str, source: Source | Pickled, settings: dict[str, Any], node_limit: int
    ) -> None:
        super().__init__(node_limit=node_limit)
        strategy = source.load()
        self._class: type | None = strategy
        try:
            inspect.signature(strategy).bind(**settings)
        except TypeError as error:
            raise InputError(f"cannot make {name} with those settings: {error}") from None
        self.source = source
        sees_hidden = bool(getattr(strategy, "sees_hidden", False))
        self.record = PlayerRecord(spec_text(name, settings), "", settings, sees_hidden)
        self.record = replace(self.record, version=self._version())

    def with_fingerprint(self, fingerprint: Fingerprint) -> "PlugIn":
        player = copy.copy(self)
        player.fingerprint = fingerprint
        player.record = replace(self.record, version=f"{self.record.version}@{fingerprint}")
        return player

    def _loaded(self) -> type:
        """The user's class. One from a file is loaded only once, as a later load may find other weights."""
        if self._class is None or isinstance(self.source, Pickled):
            self._class = self.source.load()
        return self._class

    def _version(self) -> str:
        """The code's hash, and after a `+` any `version` that the class declares."""
        strategy = self._loaded()
        declared = getattr(strategy, "version", None)
        if hasattr(declared, "__get__") or inspect.ismethod(declared):  # it may depend on the settings
            try:
                with redirect_stdout(sys.stderr):
                    declared = strategy(**self.record.settings).version
                    declared = declared() if callable(declared) else declared
            except (Exception, SystemExit) as error:
                raise InputError(f"cannot get the version of {self.record.name}: {error!r}") from None
        if declared is None:
            return self.source.code_hash()
        text = declared.hex() if isinstance(declared, bytes) else str(declared).strip()
        if not (isinstance(declared, str | bytes | Real | tuple) and text.isprintable() and len(text) <= 200):
            raise InputError(
                f"the version of {self.record.name} must be a number or a short text, not {text!r:.80}"
            )
        return f"{self.source.code_hash()}+{text}"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"ready": set(), "_class": None}

    def warm_up(self, rules: Rules) -> None:
        if self._class is None:
            forget_files()  # a cluster's worker outlives a run, and may hold an earlier run's weights
        try:
            version = self._version()
        except InputError as error:
            raise RunError(f"in a worker: {error}") from None
        if version != without_fingerprint(self.record.version):
            raise RunError(f"a worker has version {version} of {self.record.name}, not {self.record.version}")
        self._check_files(self.fingerprint.files)
        Moment.dealt(rules, seeded_deck(0, rules)).after([]).as_seen().legal_moves()

    def _check_files(self, paths: Collection[str]) -> None:
        """Stop if a file has changed. A missing one is no fault: another machine may keep it elsewhere."""
        for path in paths:
            if current_hash(path) not in (None, self.fingerprint.files[path]):
                raise RunError(f"{self.record.name} reads {path}, which differs from when the run began")

    def play(self, game: Moment) -> Attempt:
        attempt = self.play_up_to(MOST_MOVES, game)
        self._check_files(self.fingerprint.read_each_game)
        return attempt

    def play_up_to(self, most_moves: int, game: Moment) -> Attempt:
        line: list[int] = []
        visits: Counter[Board] = Counter()
        rng = View(game.as_seen()).rng
        strategy = self._call(self._loaded(), 1, **self.record.settings)
        while not game.won:
            view = View(game if self.record.sees_hidden else game.as_seen(), rng)
            place = view._board.as_key(game.rules)
            visits[place] += 1
            if visits[place] > MOST_VISITS or len(line) == most_moves:
                return Attempt(np.array(line, MOVE), looped=True)
            legal = view.legal_moves
            move = self._call(strategy.choose, len(line) + 1, view) if legal else None
            if move is None:
                break
            try:
                code, game = play_one(game, move)
            except InputError as refusal:
                raise RunError(
                    f"{self.record.name} chose {move!r} at move {len(line) + 1}, which is not one of "
                    f"view.legal_moves: {legal}; {refusal}"
                ) from None
            line.append(code)
        return Attempt(np.array(line, MOVE))

    def _call(self, function: Any, number: int, /, *args: object, **kwargs: object) -> Any:
        """Call the user's code for move `number`. An error is reported with their frames only."""
        try:
            with redirect_stdout(sys.stderr):  # standard output is for data
                return function(*args, **kwargs)
        except MemoryError:
            raise  # reported as for any other player
        except (Exception, SystemExit) as error:
            frames = error.__traceback__.tb_next if error.__traceback__ else None
            own = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
            raise RunError(f"{self.record.name} failed at move {number}:\n{own}") from None
