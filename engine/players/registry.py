"""Finding a player from what `--player` was given."""

import threading
from collections.abc import Callable
from typing import Any, TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.limits import DEFAULT_NODE_LIMIT, MAX_NODE_LIMIT, MAX_SEED
from solistats.engine.options import FilePath, as_text, whole
from solistats.engine.players.amateur import Amateur
from solistats.engine.players.baselines import Greedy, Random
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.heuristic import Casual, Heuristic
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.optimizing import AIMS, Optimizing
from solistats.engine.players.planners.strategy import find_strategy
from solistats.engine.players.player import Player
from solistats.engine.players.plugins.from_class import source_of_class
from solistats.engine.players.plugins.from_source import find_source, installed_players
from solistats.engine.results.player_names import parse_spec
from solistats.engine.results.reviews import SKILLS

BUILT_IN: dict[str, type[Player]] = {
    player.name: player for player in (Random, Greedy, Amateur, Casual, Heuristic, MonteCarlo, Exhaustive)
}

_RANGES = {
    "seed": (0, MAX_SEED),
    "skill": (SKILLS[0], SKILLS[-1]),
    "samples": (1, 100_000),
    "effort": (1, 10**12),
}


AnyPlayer: TypeAlias = (
    FilePath | Callable[..., Any]
)  # a name, a file, a plug-in's class, or a functools.partial of one

_thread = threading.local()  # a solver owns its search memory, so threads must not share one


def chosen_node_limit(node_limit: object) -> int:
    return DEFAULT_NODE_LIMIT if node_limit is None else whole("--node-limit", node_limit, 1, MAX_NODE_LIMIT)


def find_player(
    player: AnyPlayer | None, node_limit: int | None = None, stored_version: str | None = None
) -> Player:
    """The player that a user names. Given a row's `stored_version`, it plays by the row's strategy."""
    limit = chosen_node_limit(node_limit)
    name, settings = ("", {}) if callable(player) else parse_spec("heuristic" if player is None else player)
    if name == Exhaustive.name and settings:
        return solver_for(settings, limit)
    if name in BUILT_IN:
        trained = {}
        if BUILT_IN[name].takes_strategy and (file := settings.pop("strategy", None)) is not None:
            version = str(stored_version).partition("+")[2]
            trained = {"strategy": find_strategy(as_text("strategy", file), version), "strategy_file": file}
        _check_settings(BUILT_IN[name], settings)
        return BUILT_IN[name](**settings | trained, node_limit=limit)

    from solistats.engine.players.plugins.plugin import PlugIn  # slow to import

    if callable(player):
        name, source, settings = source_of_class(player)
        if name in BUILT_IN:
            raise InputError(f"{name} is a built-in player's name; call the class something else")
        return PlugIn(name, source, settings, limit)
    if ":" in name:
        return PlugIn(name, find_source(name), settings, limit)
    installed = installed_players()
    if name not in installed:
        raise unknown_name(
            "player", name, [*BUILT_IN, *installed, "file.toml", "file.py:Class", "package.module:Class"]
        )
    return PlugIn(name, installed[name], settings, limit)


def solver_for(settings: dict[str, Any], node_limit: int) -> Exhaustive:
    optimize = settings.pop("optimize", None)
    _check_settings(Optimizing, settings)
    if optimize is None and settings:
        raise InputError("an effort goes with optimize")
    if optimize is not None and str(optimize) not in AIMS:
        raise unknown_name("aim to optimize", optimize, AIMS)
    return (
        Optimizing(optimize, **settings, node_limit=node_limit)
        if optimize
        else Exhaustive(node_limit=node_limit)
    )


def solver(node_limit: int | None, **settings: Any) -> Exhaustive:
    """The exhaustive player with these settings. The last is reused, as a plug-in may solve every move."""
    wanted = solver_for(settings, chosen_node_limit(node_limit))
    if getattr(_thread, "solver", None) != wanted:
        _thread.solver = wanted
    return _thread.solver


def _check_settings(player: type[Player], settings: dict[str, Any]) -> None:
    for key, value in settings.items():
        if key not in player.defaults():
            raise unknown_name(
                f"{player.name} setting", key, [*player.defaults(), *["strategy"] * player.takes_strategy]
            )
        least, most = _RANGES[key]
        if type(value) is not int or not least <= value <= most:
            raise InputError(
                f"{player.name}'s {key} must be a whole number from {least} to {most}, not {value!r}"
            )
