"""The game, its players, the solver and the batch runner. The names below are the public ones.

They are imported on first use, so that `--help` and the analysis do not wait for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from solistats.engine.errors import InputError, RunError

if TYPE_CHECKING:
    from solistats.engine.api import Replay, replay, simulate
    from solistats.engine.players.view import Card, Move, View

__all__ = ["Card", "InputError", "Move", "Replay", "RunError", "View", "replay", "simulate"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(f"{__name__}.{'players.view' if name in ('Card', 'Move', 'View') else 'api'}"), name
    )
