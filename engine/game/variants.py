"""Variants are rule files: the built-in ones, or a user's own. A file's name is the variant's."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.files import decode, read_file
from solistats.engine.game.rules import Rules

VARIANTS = ("klondike", "whitehead", "vegas", "saratoga", "trigon", "thumb-and-pouch", "smokey")

_KEYS = (
    "name",
    "build",
    "unit",
    "gap",
    "deal",
    "draw",
    "passes",
    "passes_at_draw_1",
    "worry_back",
    "scoring",
)
_LARGEST_FILE_MB = 1


def rule_file(name: str) -> str:
    if name.lower() not in VARIANTS:
        raise unknown_name("variant", name, [*VARIANTS, "or a .toml file"])
    return files(__package__).joinpath("variant_files", f"{name.lower()}.toml").read_text(encoding="utf-8")


def is_rule_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def find_variant(name: str) -> Rules:
    """A key that a user's file leaves out is as in Klondike."""
    if not is_rule_file(name):
        return _built_in(name.lower())
    path = Path(name).expanduser()
    with located(name):
        settings = _settings(decode(read_file(path, _LARGEST_FILE_MB, "a rule file")))
        if not settings:
            raise InputError("it sets no rules; `solistats variants klondike` prints a file to start from")
        return replace(_built_in("klondike"), **{"variant": path.stem, **settings}).adjusted()


@cache
def _built_in(name: str) -> Rules:
    return Rules(variant=name, **_settings(rule_file(name)))


def _settings(text: str) -> dict[str, Any]:
    try:
        stored = tomllib.loads(re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " "))
    except (ValueError, RecursionError) as error:
        raise InputError(f'not valid TOML, where words go in straight "quotes": {str(error)[:100]}') from None
    settings: dict[str, Any] = {}
    for typed_key, value in stored.items():
        key = typed_key.lower().replace("-", "_")
        if key not in _KEYS:
            raise unknown_name("key", typed_key[:40], _KEYS)
        if key in settings:
            raise InputError(f"{key} is set twice")
        if isinstance(value, str) and key != "name":
            value = re.sub(r"[\s_]+", "-", value.strip().lower()).replace("color", "colour")
        settings[key] = None if key == "passes" and value == "unlimited" else value
    if "name" in settings:
        settings["variant"] = settings.pop("name")
    return settings
