"""Reads weights.toml, which holds the numbers that order the searches."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def read_weights(search: str) -> dict[str, dict[str, int]]:
    """One search's weights, by the style of game that they were tuned for."""
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[search]
