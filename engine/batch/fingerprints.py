"""A plug-in's fingerprint, which tells a retrained player from the one before it, whose code is the same.

The fingerprint is a hash of the files that the plug-in reads, which shows the slightest retraining, and of
its first moves on a few fixed deals, which show weights that come from anywhere else. It is taken in a new
process, because one that has loaded the plug-in before would not see it read its files.
"""

from __future__ import annotations

import faulthandler
import os
import random
import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stderr, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from solistats.engine.batch.pool import LocalPool
from solistats.engine.errors import InputError, RunError, WorkerDied
from solistats.engine.notation.move_text import line_text
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.own_files import Fingerprint, current_hash, is_own_file, own_modules
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import VARIANTS, find_variant

if TYPE_CHECKING:
    from solistats.engine.players.plugins.plugin import PlugIn

_DEALS, _MOVES = 3, 20  # a change to these changes every fingerprint
_LONGEST_GAME = 120  # seconds, under rules that the user did not ask for, where the plug-in may never answer


def fingerprinted(player: Player, rule_sets: Sequence[Rules]) -> dict[Rules, Player]:
    """For each rule set, a built-in player as it is, or a plug-in with its fingerprint in its version."""
    if not player.is_plug_in:
        return dict.fromkeys(rule_sets, player)
    plug_in = cast("PlugIn", player)
    found = [Fingerprint()] * len(rule_sets)  # if it kills both processes, the run will name such a deal
    for tries_other_rules in (True, False):
        with closing(LocalPool()) as pool, suppress(WorkerDied):
            found = pool.collect(pool.submit(partial(_fingerprints, plug_in, rule_sets, tries_other_rules)))
            break
    return {rules: plug_in.with_fingerprint(each) for rules, each in zip(rule_sets, found, strict=True)}


def _fingerprints(player: PlugIn, rule_sets: Sequence[Rules], tries_other_rules: bool) -> list[Fingerprint]:
    """A fingerprint for each rule set. Moves are sampled at Klondike if possible, so that they agree."""
    watched, found = _Watched(player, rule_sets), []
    for rules in rule_sets:
        usual = [name for name in ("klondike", parts_of_name(rules.variant)[0]) if name in VARIANTS]
        trials = [*map(find_variant, usual if tries_other_rules else []), rules]
        lines, read, uses_chance = next(filter(None, map(watched.opening, trials)), ([], set(), False))
        read = read | watched.play(rules, 1, 1)[1]  # it may have weights for these rules alone
        read_again = watched.play(rules, 1, 1)[1]
        paths = (watched.read_on_loading | read | read_again) - watched.written
        files = {path: digest for path in paths if (digest := current_hash(path))}
        found.append(
            Fingerprint(
                files, read_again & files.keys(), lines, uses_chance or watched.uses_chance_on_loading
            )
        )
    return found


class _Watched:
    """Runs a plug-in with seeded random numbers, noting the files it opens. Use it in a new process."""

    def __init__(self, player: PlugIn, asked_for: Sequence[Rules]) -> None:
        from solistats.engine.compiled import disk

        self._player, self._asked_for, self._numba_cache = player, asked_for, str(disk.folder())
        self._silence = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 (until the process ends)
        self._opened: set[str] = set()
        self.written: set[str] = set()  # such as its own log
        self.opening = cache(self._opening)
        sys.addaudithook(self._note_file)
        _seed_new_generators_from_random()
        self._modules, state = set(sys.modules), _seed()
        with suppress(InputError), redirect_stderr(self._silence):  # the run itself will report any error
            player.source.load()
        self.read_on_loading, self.uses_chance_on_loading = self._files_read(), state != _random_state()

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            is_written = arguments[2] & (os.O_WRONLY | os.O_CREAT)
            (self.written if is_written else self._opened).add(os.fsdecode(arguments[0]))
        elif event == "os.rename":
            self.written.add(os.fsdecode(arguments[1]))

    def _files_read(self) -> set[str]:
        """The plug-in's own files that were read since the last call.

        Modules are found in `sys.modules`, since their source is not opened if their bytecode is cached.
        """
        origin, opened, self._opened = self._player.source.origin, self._opened, set()
        sources, self._modules = own_modules(origin, self._modules).values(), set(sys.modules)
        data = (
            path
            for path in opened
            if not (path.endswith((".py", ".pyc")) or path.startswith(self._numba_cache))
        )
        return {*sources, *(path for path in data if is_own_file(path, origin))}

    def _opening(self, rules: Rules) -> tuple[list[str], set[str], bool] | None:
        """What `play` gives on the fixed deals, without lines if a rerun differs. None if it fails."""
        lines, read, uses_chance = self.play(rules, _DEALS, _MOVES)
        if not any(lines):
            self.read_on_loading |= read
            return None
        is_repeated = lines == self.play(rules, _DEALS, _MOVES)[0]
        return lines if is_repeated else [], read, uses_chance or not is_repeated

    def play(self, rules: Rules, deals: int, moves: int) -> tuple[list[str], set[str], bool]:
        """The lines played (none if the plug-in fails), the files read, and whether chance was used."""
        games = [Moment.dealt(rules, seeded_deck(seed, rules)) for seed in range(deals)]
        games[0].after([]).as_seen().legal_moves()  # compile now, while the notice of it can still be seen
        lines, state = [], _seed()
        try:
            for game in games:
                if rules not in self._asked_for:
                    faulthandler.dump_traceback_later(_LONGEST_GAME, exit=True, file=self._silence)
                with redirect_stderr(self._silence):
                    lines.append(line_text(self._player.play_up_to(moves, game).line.tolist()))
        except (InputError, RunError):
            lines = []
        faulthandler.cancel_dump_traceback_later()
        return lines, self._files_read(), state != _random_state()


def _seed() -> object:
    random.seed(0)
    np.random.seed(0)
    return _random_state()


def _random_state() -> object:
    _, key, *rest = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), rest


def _seed_new_generators_from_random() -> None:
    """Make `random.Random()` and NumPy's `default_rng()` repeatable: they would be seeded by the system."""
    seed = random.Random.seed

    def seed_from_random(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, random.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_from_random  # type: ignore[method-assign,assignment]
    vars(np.random.bit_generator)["randbits"] = random.getrandbits
