"""`list_players`."""

from solistats.engine.players.plugins.from_source import installed_players
from solistats.engine.players.registry import BUILT_IN
from solistats.engine.results.player_names import spec_text


def list_players() -> dict[str, str]:
    """Each player, with its default settings, and how it plays."""
    built_in = {spec_text(name, player.defaults()): player.description for name, player in BUILT_IN.items()}
    return built_in | {
        name: f"An installed plug-in: {source.origin}:{source.class_name}"
        for name, source in installed_players().items()
    }
