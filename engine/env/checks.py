"""Checks on what an agent hands to either form of the environment."""

from typing import Any

import numpy as np

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.limits import MAX_SEED
from solistats.engine.options import whole

RENDER_MODES = ["ansi"]


def chosen_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDER_MODES):
        raise unknown_name("render_mode", render_mode, RENDER_MODES)
    return render_mode


def chosen_seed(seed: object) -> int | None:
    return None if seed is None else _one_number("seed", seed, MAX_SEED)


def refuse_options(options: dict[str, Any] | None) -> None:
    if options:
        raise InputError(f"reset takes a seed and no options, not {options!r:.80}")


def chosen_action(action: Any, action_count: int) -> int:
    return _one_number("an action", action, action_count - 1)


def chosen_actions(actions: Any, games: int, action_count: int) -> np.ndarray:
    try:
        numbers = np.asarray(actions)
    except ValueError:
        raise InputError(f"actions must be {games:,} whole numbers, not lists of uneven length") from None
    if numbers.shape != (games,) or numbers.dtype.kind not in "iu":
        raise InputError(
            f"actions must be {games:,} whole numbers, not {numbers.dtype} of shape {numbers.shape}"
        )
    for extreme in (numbers.min(), numbers.max()):
        chosen_action(extreme, action_count)
    return numbers.astype(np.int64)


def _one_number(name: str, number: Any, most: int) -> int:
    """Check one whole number. An array with no dimensions is accepted, as policies often return one."""
    if shape := getattr(number, "shape", None):
        raise InputError(f"{name} must be one whole number, not an array of shape {tuple(shape)}")
    return whole(name, number if shape is None else number.item(), 0, most)
