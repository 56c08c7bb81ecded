"""Variants are rule files: the built-in ones, or a user's own. A file's name is the variant's."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from importlib.resources import files
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeAlias

from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.files import decode, read_file
from solistats.engine.game.choices import SETTLED_BY_GOAL
from solistats.engine.game.rules import Rules
from solistats.engine.limits import MAX_DRAW, MAX_PASSES
from solistats.engine.options import FilePath, from_pandas, whole

Variant: TypeAlias = FilePath | Mapping[str, Any] | Rules
Passes: TypeAlias = int | Literal["unlimited"]

_FOLDER = files(__package__).joinpath("variant_files")
_FIRST_LISTED = (
    *("klondike", "whitehead", "vegas", "saratoga", "trigon", "thumb-and-pouch", "smokey"),
    *("yukon", "russian", "australian", "westcliff", "thirty-six", "northwest-territory", "king-albert"),
    *("raglan", "somerset", "beleaguered-castle", "freecell", "bakers-game", "eight-off", "seahaven"),
    *("pyramid", "tripeaks", "golf", "black-hole", "spider", "spider-2-suits", "spider-1-suit", "spiderette"),
    *("simple-simon", "scorpion", "easthaven", "forty-thieves", "canfield"),
)
_FILED = {file.name.removesuffix(".toml") for file in _FOLDER.iterdir() if file.name.endswith(".toml")}
VARIANTS = (*_FIRST_LISTED, *sorted(_FILED.difference(_FIRST_LISTED)))

_KEYS = ("name", *(each.name for each in fields(Rules) if each.name != "variant"))
_LARGEST_FILE_MB = 1
_MOST_MARKS = 10_000
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")
_LONG_NUMBER = re.compile(r"\b0[xob]\w{100}")  # too long to print in a message; tomllib refuses decimal ones


def rule_file(name: str) -> str:
    """The text of a built-in variant's rule file."""
    if not isinstance(name, str):
        raise InputError(f"rule_file takes a built-in variant's name, such as 'klondike', not {name!r:.80}")
    if name.lower() not in VARIANTS:
        raise unknown_name("variant", name, [*VARIANTS, "or a .toml file"])
    return _FOLDER.joinpath(f"{name.lower()}.toml").read_text(encoding="utf-8")


def is_rule_file(variant: object) -> bool:
    return isinstance(variant, str | os.PathLike) and os.fspath(variant).lower().endswith(".toml")


def list_variants(variant: Variant | None = None) -> list[Rules]:
    """The rules of every built-in variant, or of just the one given."""
    return [find_variant(each) for each in (VARIANTS if variant is None else [variant])]


def choose_rules(variant: Variant | None, draw: Any, passes: Any, worry_back: Any) -> Rules:
    """The rules that the options ask for. None is Klondike, or the variant's own setting."""
    rules = find_variant("klondike" if variant is None else variant)
    return rules.adjusted(chosen_draw(draw), chosen_passes(passes), from_pandas(worry_back))


def chosen_draw(draw: object) -> int | None:
    return None if draw is None else whole("--draw", draw, 1, MAX_DRAW)


def chosen_passes(passes: object) -> Passes | None:
    """A results row holds unlimited passes as a null, such as NaN."""
    if passes is None:
        return None
    if (passes := from_pandas(passes)) is None or str(passes) == "unlimited":
        return "unlimited"
    return whole("--passes, unless 'unlimited',", passes, 1, MAX_PASSES)


def find_variant(variant: Variant) -> Rules:
    if isinstance(variant, Rules):
        return variant
    if isinstance(variant, Mapping):
        return _from_mapping(variant)
    if not isinstance(variant, str | os.PathLike):
        raise InputError(
            f"a variant is a name, a rule file's path or a mapping of rules, not {variant!r:.80}"
        )
    name = os.fspath(variant)
    if not is_rule_file(name):
        return _built_in(name.lower())
    path = Path(name).expanduser()
    with located(name):
        settings = _settings(_parse(decode(read_file(path, _LARGEST_FILE_MB, "a rule file"))))
        if not settings:
            raise InputError("it sets no rules; `solistats variants klondike` prints a file to start from")
        return _unlike_klondike({"variant": path.stem, **settings}).adjusted()


def _from_mapping(typed: Mapping[str, Any]) -> Rules:
    """Without a name, it is called after what sets it apart from Klondike."""
    klondike, settings = _built_in("klondike"), _settings(typed)
    rules = _unlike_klondike(settings).adjusted()
    usual = klondike.described.split("/")
    changes = [
        re.sub(r"\W+", "-", part).strip("-") for part in rules.described.split("/") if part not in usual
    ]
    return rules if "variant" in settings else replace(rules, variant="-".join(["custom", *changes])[:60])


@cache
def _built_in(name: str) -> Rules:
    settings = {"variant": name, **_settings(_parse(rule_file(name)))}
    return Rules(**settings) if name == "klondike" else _unlike_klondike(settings)


def _unlike_klondike(settings: dict[str, Any]) -> Rules:
    """A key that is left out is as in Klondike, unless the goal leaves it no choice."""
    return replace(_built_in("klondike"), **SETTLED_BY_GOAL.get(str(settings.get("goal")), {}) | settings)


def _parse(text: str) -> dict[str, Any]:
    """tomllib's time grows with the square of a key's parts, so the text is sized up first."""
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    if sum(map(text.count, ".,=[\\\n")) > _MOST_MARKS:
        raise InputError(f"it is too long for a rule file: over {_MOST_MARKS:,} lines, keys and values")
    if _LONG_KEY.search(text):
        raise InputError("a key may have at most 16 dotted parts")
    if _LONG_NUMBER.search(text):
        raise InputError("a number in it is far too long")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f'not valid TOML, where words go in straight "quotes": {str(error)[:100]}') from None


def _settings(typed: Mapping[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for typed_key, value in typed.items():
        key = str(typed_key).lower().replace("-", "_")
        if key not in _KEYS:
            raise unknown_name("key", str(typed_key)[:40], _KEYS)
        if key in settings:
            raise InputError(f"{key} is set twice")
        if isinstance(value, str) and key != "name":
            value = re.sub(r"[\s_]+", "-", value.strip().lower()).replace("color", "colour")
            value = "AS" if value == "as" else value
        elif isinstance(value, Integral) and not isinstance(value, bool):  # NumPy's, in a mapping
            value = int(value)
        settings[key] = None if key == "passes" and value == "unlimited" else value
    if "name" in settings:
        settings["variant"] = settings.pop("name")
    return settings
