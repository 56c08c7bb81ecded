"""`list_players` and `can_play`."""

from solistats.engine.errors import InputError
from solistats.engine.game.variants import Variant, choose_rules
from solistats.engine.players.plugin_source import installed_players
from solistats.engine.players.registry import BUILT_IN, AnyPlayer, find_player
from solistats.engine.results.player_names import spec_text


def list_players() -> dict[str, str]:
    """Each player, with its default settings, and how it plays."""
    built_in = {spec_text(name, player.defaults()): player.description for name, player in BUILT_IN.items()}
    return built_in | {
        name: f"An installed plug-in: {source.origin}:{source.class_name}"
        for name, source in installed_players().items()
    }


def can_play(player: AnyPlayer, variant: Variant) -> bool:
    """Whether a player, with its settings, takes a game's rules."""
    found, rules = find_player(player), choose_rules(variant, None, None, None)
    try:
        found.check_rules(rules)
    except InputError:
        return False
    return True
