"""Finding a player from what `--player` was given."""

from typing import Any

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.limits import DEFAULT_NODE_LIMIT, MAX_NODE_LIMIT, MAX_SEED
from solistats.engine.players.baselines import Greedy, Random
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.heuristic import Casual, Heuristic
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.player import Player
from solistats.engine.players.plugin import PlugIn
from solistats.engine.players.plugin_source import find_source, installed_players
from solistats.engine.players.spec import parse_spec, spec_text

BUILT_IN: dict[str, type[Player]] = {
    player.name: player for player in (Random, Greedy, Casual, Heuristic, MonteCarlo, Exhaustive)
}

_RANGES = {"seed": (0, MAX_SEED), "samples": (1, 100_000)}


def find_player(spec: str, node_limit: int = DEFAULT_NODE_LIMIT) -> Player:
    if not 1 <= node_limit <= MAX_NODE_LIMIT:
        raise InputError(f"the node limit must be from 1 to {MAX_NODE_LIMIT:,}, not {node_limit:,}")
    name, settings = parse_spec(spec)
    if name in BUILT_IN:
        _check_settings(BUILT_IN[name], settings)
        return BUILT_IN[name](**settings, node_limit=node_limit)
    if ":" in name:
        return PlugIn(name, find_source(name), settings, node_limit)
    installed = installed_players()
    if name not in installed:
        raise unknown_name("player", name, [*BUILT_IN, *installed, "file.py:Class", "package.module:Class"])
    return PlugIn(name, installed[name], settings, node_limit)


def _check_settings(player: type[Player], settings: dict[str, Any]) -> None:
    if settings and not player.defaults():
        raise InputError(f"{player.name} has no settings")
    for key, value in settings.items():
        if key not in player.defaults():
            raise unknown_name(f"{player.name} setting", key, player.defaults())
        least, most = _RANGES[key]
        if type(value) is not int or not least <= value <= most:
            raise InputError(
                f"{player.name}'s {key} must be a whole number from {least} to {most}, not {value!r}"
            )


def stored_name(spec: str) -> str:
    """What rows call a player, found without loading any plug-in."""
    name, settings = parse_spec(spec)
    return find_player(spec).record.name if name in BUILT_IN else spec_text(name, settings)
