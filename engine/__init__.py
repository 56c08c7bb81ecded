"""The game, its players, the solver and the batch runner. The names below are the public ones.

They are imported on first use, so that `--help` and the analysis do not wait for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solistats.engine.errors import InputError, RunError
from solistats.engine.limits import DEFAULT_NODE_LIMIT

if TYPE_CHECKING:
    from solistats.engine.front.answers import Advice, Replay
    from solistats.engine.front.checking import Judgement, check
    from solistats.engine.front.choosing import Choice
    from solistats.engine.front.listings import list_players
    from solistats.engine.front.log_checking import check_log
    from solistats.engine.front.one_deal import deal, hint, replay, solve
    from solistats.engine.front.play_along import PlayAlong
    from solistats.engine.front.simulating import simulate
    from solistats.engine.front.studying import positions_along
    from solistats.engine.front.table import Table
    from solistats.engine.front.verifying import Verification, verify
    from solistats.engine.game.rules import Rules
    from solistats.engine.game.variants import list_variants, rule_file
    from solistats.engine.positions.game import Game, View
    from solistats.engine.positions.pieces import Card, Move

__all__ = [
    "DEFAULT_NODE_LIMIT", "Advice", "Card", "Choice", "Game", "InputError", "Judgement", "Move", "PlayAlong",
    "Replay", "Rules", "RunError", "Table", "Verification", "View", "check", "check_log", "deal", "hint",
    "list_players", "list_variants", "positions_along", "replay", "rule_file", "simulate", "solve", "verify",
]  # fmt: skip

_HOMES = {
    "front.answers": ("Advice", "Replay"),
    "front.checking": ("Judgement", "check"),
    "front.choosing": ("Choice",),
    "front.listings": ("list_players",),
    "front.log_checking": ("check_log",),
    "front.one_deal": ("deal", "hint", "replay", "solve"),
    "front.play_along": ("PlayAlong",),
    "front.simulating": ("simulate",),
    "front.studying": ("positions_along",),
    "front.table": ("Table",),
    "front.verifying": ("Verification", "verify"),
    "game.rules": ("Rules",),
    "game.variants": ("list_variants", "rule_file"),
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
