"""Which planner plays a game that is not of Klondike's kin."""

from solistats.engine.players.planners.planner import FamilyPlanner
from solistats.engine.players.player import Player
from solistats.engine.rules.rules import Rules


def planner_of(player: Player, rules: Rules) -> FamilyPlanner:
    """The player keeps only the last, as its search memory."""
    kept = vars(player).get("memory")
    if kept is None or kept.rules != rules:
        from solistats.engine.players.planners.clearing.planner import (
            ClearingPlanner,  # the main job's workers do without
        )
        from solistats.engine.players.planners.columns.planner import ColumnPlanner

        kept = vars(player)["memory"] = ClearingPlanner(rules) if rules.clears else ColumnPlanner(rules)
    return kept
