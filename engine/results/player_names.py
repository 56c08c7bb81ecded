"""A player with its settings, as text: `montecarlo(samples=200)`. It is parsed, never evaluated."""

import ast
import math
import os
import re
from typing import Any

from solistats.engine.errors import InputError

BUILT_IN_NAMES = ("random", "greedy", "amateur", "casual", "heuristic", "montecarlo", "exhaustive")

# In a table of players, the solver's score is starred: it is of its first win, not of its best.
MARK = "* "
FOOTNOTE = f"{MARK}The solver's score is that of the first line it found, not of its best line."

_LONGEST = 2000
_SPEC = re.compile(r"(?P<name>(?:.*?:)??[\w.-]+)\s*(?P<settings>\(.*\))?", re.DOTALL)


def spec_text(name: str, settings: dict[str, Any]) -> str:
    listed = ", ".join(f"{key}={value!r}" for key, value in sorted(settings.items()))
    return f"{name}({listed})" if settings else name


def parse_spec(text: object) -> tuple[str, dict[str, Any]]:
    """A player's name and settings. The path of a .toml file stands for `heuristic` with that strategy."""
    if isinstance(text, str | os.PathLike) and str(text).lower().endswith(".toml"):
        return "heuristic", {"strategy": str(text)}
    if not isinstance(text, str):
        raise InputError(f"a player is a name, or a class with a choose(self, view) method, not {text!r:.80}")
    if len(text) > _LONGEST:
        raise InputError(f"a player and its settings may take at most {_LONGEST:,} characters")
    found = _SPEC.fullmatch(text.strip())
    if not found:
        raise InputError(f"cannot read the player {text!r}; write name, name(setting=value) or file.py:Class")
    try:
        return found["name"], _settings(found["settings"] or "()")
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f"cannot read the settings in {text!r}; write each once as name=value, with a number, "
            "quoted text, True, False or None"
        ) from None


def _settings(text: str) -> dict[str, Any]:
    call = ast.parse(f"player{text}", mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
        raise ValueError(text)
    settings = {each.arg: ast.literal_eval(each.value) for each in call.keywords if each.arg}
    if len(settings) < len(call.keywords) or not all(map(_is_plain, settings.values())):
        raise ValueError(text)
    return settings


def _is_plain(value: object) -> bool:
    return math.isfinite(value) if isinstance(value, float) else value is None or isinstance(value, int | str)


def is_solver(name: str) -> bool:
    """Whether a player is the exact solver. Its settings do not matter, as they change no verdict."""
    return name.partition("(")[0] == "exhaustive"


def scores_first_line(player: object) -> bool:
    return isinstance(player, str) and is_solver(player) and not re.search(r"optimize=['\"]", player)


def is_program(name: str, version: str) -> bool:
    """Whether a player is a program, which unlike a person plays a deal the same way each time."""
    return bool(version) or ":" in name or name.partition("(")[0] in BUILT_IN_NAMES
