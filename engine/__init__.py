"""The game, its players, the solver and the batch runner. The names below are the public ones.

They are imported on first use, so that `--help` and the analysis do not wait for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solistats.engine.errors import InputError, RunError
from solistats.engine.limits import DEFAULT_NODE_LIMIT

if TYPE_CHECKING:
    from solistats.engine.api.answers import Advice, Replay
    from solistats.engine.api.listings import list_players
    from solistats.engine.api.one_deal import deal, hint, replay, solve
    from solistats.engine.api.simulating import simulate
    from solistats.engine.judging.checking import Judgement, check
    from solistats.engine.judging.choices import Choice
    from solistats.engine.judging.stored.log_checking import check_log
    from solistats.engine.judging.stored.training_positions import positions_along
    from solistats.engine.judging.stored.verifying import Verification, verify
    from solistats.engine.positions.game import Game, View
    from solistats.engine.positions.pieces import Card, Move
    from solistats.engine.rules.rules import Rules
    from solistats.engine.rules.variants import list_variants, rule_file
    from solistats.engine.table.play_along import PlayAlong
    from solistats.engine.table.table import Table

__all__ = [
    "DEFAULT_NODE_LIMIT", "Advice", "Card", "Choice", "Game", "InputError", "Judgement", "Move", "PlayAlong",
    "Replay", "Rules", "RunError", "Table", "Verification", "View", "check", "check_log", "deal", "hint",
    "list_players", "list_variants", "positions_along", "replay", "rule_file", "simulate", "solve", "verify",
]  # fmt: skip

_HOMES = {
    "api.answers": ("Advice", "Replay"),
    "judging.checking": ("Judgement", "check"),
    "judging.choices": ("Choice",),
    "api.listings": ("list_players",),
    "judging.stored.log_checking": ("check_log",),
    "api.one_deal": ("deal", "hint", "replay", "solve"),
    "table.play_along": ("PlayAlong",),
    "api.simulating": ("simulate",),
    "judging.stored.training_positions": ("positions_along",),
    "table.table": ("Table",),
    "judging.stored.verifying": ("Verification", "verify"),
    "rules.rules": ("Rules",),
    "rules.variants": ("list_variants", "rule_file"),
    "positions.game": ("Game", "View"),
    "positions.pieces": ("Card", "Move"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
