"""A plug-in's fingerprint, which tells a retrained player from the one before it, whose code is the same.

It is a hash of the files that the plug-in reads, which shows the slightest retraining, and of its first moves
on a few fixed deals, which show weights that come from anywhere else. It is taken in a new process, because
one that has loaded the plug-in before would not see it read its files.
"""

from __future__ import annotations

import copy
import faulthandler
import os
import random
import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stderr, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from solistats.engine.batch.pool import LocalPool
from solistats.engine.batch.worker import Errand
from solistats.engine.errors import InputError, RunError, WorkerDied
from solistats.engine.notation.move_text import line_text
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.from_source import digest_of, file_digest, is_own_file, own_modules
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import VARIANTS, find_variant

if TYPE_CHECKING:
    from solistats.engine.players.plugins.plugin import PlugIn

# A change to these two changes every fingerprint.
_DEALS, _MOVES = 3, 20
_LONGEST_GAME = 120  # seconds, under rules that the user did not ask for


class _Found(NamedTuple):
    files: dict[str, str]  # the hash of each
    read_again: set[str]
    lines: list[str]  # none if they are not the same twice running
    uses_chance: bool


def fingerprinted(player: Player, rule_sets: Sequence[Rules]) -> dict[Rules, Player]:
    """For each rule set, a built-in player as it is, or a plug-in with its fingerprint in its version."""
    if not player.is_plug_in:
        return dict.fromkeys(rule_sets, player)
    players: dict[Rules, Player] = {}
    for rules, found in zip(rule_sets, _examine_apart(cast("PlugIn", player), rule_sets), strict=True):
        players[rules] = known = cast("PlugIn", copy.copy(player))
        fingerprint = digest_of(repr((sorted(set(found.files.values())), found.lines)))
        known.record = replace(player.record, version=f"{player.record.version}@{fingerprint}")
        known.files, known.files_read_again, _, known.uses_chance = found
    return players


def _examine_apart(player: PlugIn, rule_sets: Sequence[Rules]) -> list[_Found]:
    for tries_other_rules in (True, False):
        with closing(LocalPool(1)) as pool, suppress(WorkerDied):
            future = pool.submit(Errand(partial(_examine, player, tries_other_rules), [rule_sets]))
            return pool.collect(future).columns["answer"][0]
    return [_Found({}, set(), [], False)] * len(rule_sets)  # the run will name the deal that kills it


def _examine(player: PlugIn, tries_other_rules: bool, rule_sets: Sequence[Rules]) -> list[_Found]:
    """Its moves are taken at Klondike if it can play that, so that it has one version under all rules."""
    watched = _Watched(player)
    found = []
    for rules in rule_sets:
        usual = [name for name in ("klondike", parts_of_name(rules.variant)[0]) if name in VARIANTS]
        for trial in [*map(find_variant, usual * tries_other_rules), rules]:
            if (opening := watched.opening(trial, trial in rule_sets)) is not None:
                break
        lines, read, uses_chance = opening or ([], set(), False)
        read = read | watched.play(rules, 1, 1, True)[1]  # it may have weights for these rules alone
        again = watched.play(rules, 1, 1, True)[1]
        paths = (watched.read_on_loading | read | again) - watched.written
        files = {path: digest for path in paths if (digest := file_digest(path))}
        found.append(_Found(files, again & files.keys(), lines, uses_chance or watched.seeds_on_loading))
    return found


class _Watched:
    """A plug-in in a process that is spent on it: the files that it opens are noted, and chance is seeded."""

    def __init__(self, player: PlugIn) -> None:
        from solistats.engine.compiled import disk

        self._player, self._origin, self._cache = player, getattr(player.source, "origin", ""), disk.folder()
        self._silence = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 (until the process ends)
        self._opened: set[str] = set()
        self.written: set[str] = set()  # such as its own log
        self.opening = cache(self._opening)
        sys.addaudithook(self._hear)
        _seed_new_generators_from_random()
        self._modules, state = set(sys.modules), _seed()
        with suppress(InputError), redirect_stderr(self._silence):  # the run will tell of it
            player.source.load()
        self.read_on_loading, self.seeds_on_loading = self._files_read(), state != _chance_state()

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            is_written = arguments[2] & (os.O_WRONLY | os.O_CREAT)
            (self.written if is_written else self._opened).add(os.fsdecode(arguments[0]))
        elif event == "os.rename":
            self.written.add(os.fsdecode(arguments[1]))

    def _files_read(self) -> set[str]:
        """Since this was last asked. A module's source is not opened if its bytecode is cached."""
        opened, self._opened = self._opened, set()
        sources = own_modules(self._origin, self._modules).values()
        self._modules = set(sys.modules)
        return {*sources} | {
            path
            for path in opened
            if not (path.endswith((".py", ".pyc")) or path.startswith(str(self._cache)))
            and is_own_file(path, self._origin)
        }

    def _opening(self, rules: Rules, is_asked_for: bool) -> tuple[list[str], set[str], bool] | None:
        """Its first moves, the files that it read, and whether it uses chance. None if it cannot play so."""
        lines, read, used_chance = self.play(rules, _DEALS, _MOVES, is_asked_for)
        if not any(lines):
            self.read_on_loading |= read
            return None
        is_repeated = lines == self.play(rules, _DEALS, _MOVES, is_asked_for)[0]
        return lines if is_repeated else [], read, used_chance or not is_repeated

    def play(
        self, rules: Rules, deals: int, moves: int, is_asked_for: bool
    ) -> tuple[list[str], set[str], bool]:
        """Its lines, or none if it fails; the files that it read; and whether it drew a random number."""
        games = [Moment.dealt(rules, seeded_deck(seed, rules)) for seed in range(deals)]
        games[0].after([]).as_seen().legal_moves()  # any compiling is done while it can still give notice
        lines, state = [], _seed()
        try:
            for game in games:
                if not is_asked_for:  # it may never answer
                    faulthandler.dump_traceback_later(_LONGEST_GAME, exit=True, file=self._silence)
                with redirect_stderr(self._silence):
                    lines.append(line_text(self._player.play_up_to(moves, game).line.tolist()))
        except (InputError, RunError):
            lines = []
        faulthandler.cancel_dump_traceback_later()
        return lines, self._files_read(), state != _chance_state()


def _seed() -> object:
    random.seed(0)
    np.random.seed(0)
    return _chance_state()


def _chance_state() -> object:
    _, key, *rest = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), rest


def _seed_new_generators_from_random() -> None:
    """`random.Random()` and NumPy's `default_rng()` would take their seeds from the system."""
    seed = random.Random.seed

    def seed_from_random(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, random.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_from_random  # type: ignore[method-assign,assignment]
    vars(np.random.bit_generator)["randbits"] = random.getrandbits
