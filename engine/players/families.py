"""Which planner plays a game that is not of Klondike's kin."""

from solistats.engine.errors import InputError
from solistats.engine.game.rules import Rules
from solistats.engine.players.clearing import ClearingPlanner
from solistats.engine.players.family_planner import FamilyPlanner
from solistats.engine.players.player import Player

PLANNERS: tuple[type[FamilyPlanner], ...] = (ClearingPlanner,)


def need_planner(what: str, rules: Rules, way_forward: str) -> None:
    if not (rules.is_small or any(each.serves(rules) for each in PLANNERS)):
        raise InputError(f"{what} does not serve {rules.variant} yet; {way_forward}")


def planner_of(player: Player, rules: Rules) -> FamilyPlanner:
    """The player keeps only the last, as its search memory."""
    kept = vars(player).get("memory")
    if kept is None or kept.rules != rules:
        player.check_rules(rules)
        kept = vars(player)["memory"] = next(each for each in PLANNERS if each.serves(rules))(rules)
    return kept
