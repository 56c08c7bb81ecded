"""Which planner plays a game that is not of Klondike's kin."""

from solistats.engine.game.rules import Rules
from solistats.engine.players.family_planner import FamilyPlanner
from solistats.engine.players.player import Player


def planner_of(player: Player, rules: Rules) -> FamilyPlanner:
    """The player keeps only the last, as its search memory."""
    kept = vars(player).get("memory")
    if kept is None or kept.rules != rules:
        from solistats.engine.players.clearing import ClearingPlanner  # the main job's workers do without
        from solistats.engine.players.columns import ColumnPlanner

        kept = vars(player)["memory"] = ClearingPlanner(rules) if rules.clears else ColumnPlanner(rules)
    return kept
