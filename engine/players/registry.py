"""Finding a player by name."""

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.limits import DEFAULT_NODE_LIMIT, MAX_NODE_LIMIT
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.heuristic import Heuristic
from solistats.engine.players.player import Player

BUILT_IN: dict[str, type[Player]] = {player.name: player for player in (Heuristic, Exhaustive)}


def find_player(name: str, node_limit: int = DEFAULT_NODE_LIMIT) -> Player:
    if not 1 <= node_limit <= MAX_NODE_LIMIT:
        raise InputError(f"the node limit must be from 1 to {MAX_NODE_LIMIT:,}, not {node_limit:,}")
    if name not in BUILT_IN:
        raise unknown_name("player", name, BUILT_IN)
    return BUILT_IN[name](node_limit=node_limit)
