"""Variants are rule files: the built-in ones, or a user's own. A file's name is the variant's."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, TypeAlias

from solistats.engine.errors import InputError, located
from solistats.engine.files import decode, read_file
from solistats.engine.limits import MAX_DRAW, MAX_PASSES
from solistats.engine.options import FilePath, from_pandas, whole
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import (
    OWN_COLUMNS,
    AnySettings,
    Settings,
    named_after,
    parts_of_name,
    plain_settings,
    rule_lines,
    typed_setting,
    with_settings,
)
from solistats.engine.rules.sweeps import one_combination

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
# A deal that could be of one of these is never taken for another game, so a new rule file changes no reading.
GUESSED_FIRST = _FIRST_LISTED
GUESSED_LAST = VARIANTS[len(GUESSED_FIRST) :]

_LARGEST_FILE_MB = 1
_MOST_MARKS = 10_000
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")
_LONG_NUMBER = re.compile(r"\b0[xob]\w{100}")  # too long to print in a message; tomllib refuses decimal ones


def rule_file(name: str, *, set: AnySettings | None = None) -> str:
    """The text of a built-in variant's rule file; or of any variant's, with some keys changed."""
    if set or (isinstance(name, str) and parts_of_name(name)[1]):
        rules = choose_rules(name, None, None, None, set)
        named = [f"name = {json.dumps(rules.variant, ensure_ascii=False)}"] * ("name" in one_combination(set))
        return "".join(f"{line}\n" for line in [*named, *rule_lines(rules)])
    if not isinstance(name, str):
        raise InputError(f"rule_file takes a built-in variant's name, such as 'klondike', not {name!r:.80}")
    if name.lower() not in VARIANTS:
        raise _unknown("variant", name, "give a name from `solistats variants`, or a .toml file")
    return _FOLDER.joinpath(f"{name.lower()}.toml").read_text(encoding="utf-8")


def _unknown(kind: str, typed: object, advice: str) -> InputError:
    """The error for a name that is no variant's. It suggests the nearest, or else gives the advice."""
    names = {name.replace("-", ""): name for name in VARIANTS}
    letters = re.sub(r"solitaire|[\W_]", "", str(typed)[:80].lower())
    completed = [name for name in names if name.startswith(letters)]
    nearest = [letters] if letters in names else completed[:2] or difflib.get_close_matches(letters, names, 1)
    if nearest:
        advice = f"did you mean {' or '.join(names[name] for name in nearest)}?"
    return InputError(f"unknown {kind} {typed!r:.80}; {advice}")


def is_rule_file(variant: object) -> bool:
    return isinstance(variant, str | os.PathLike) and os.fspath(variant).lower().endswith(".toml")


def list_variants(variant: Variant | None = None) -> list[Rules]:
    """The rules of every built-in variant, or of just the one given."""
    return [find_variant(each) for each in (VARIANTS if variant is None else [variant])]


def choose_rules(
    variant: Variant | None, draw: Any, passes: Any, worry_back: Any, settings: AnySettings | None = None
) -> Rules:
    """The rules that the options ask for.

    A variant of None is Klondike. Any other option of None keeps the variant's own value.
    """
    rules = find_variant("klondike" if variant is None else variant)
    if changes := one_combination(settings):
        options = zip(OWN_COLUMNS, (draw, passes, worry_back), strict=True)
        if twice := [key for key, option in options if option is not None and key in changes]:
            raise InputError(f"give --{twice[0].replace('_', '-')} or --set {twice[0]}, not both")
        rules = _changed(rules, plain_settings(changes))
    return rules.adjusted(chosen_draw(draw), chosen_passes(passes), from_pandas(worry_back))


def _changed(rules: Rules, settings: Settings) -> Rules:
    """The rules with these settings. Unless one gives a name, they are named after their changes."""
    changed, origin = with_settings(rules, settings).adjusted(), parts_of_name(rules.variant)[0]
    if "variant" in settings:
        return changed
    return named_after(
        _built_in(origin) if origin in VARIANTS and origin != rules.variant else rules, changed
    )


def chosen_draw(draw: object) -> int | None:
    return None if draw is None else whole("--draw", draw, 1, MAX_DRAW)


def chosen_passes(passes: object) -> Passes | None:
    """Check `--passes`. A null such as NaN means unlimited, as it does in a results row."""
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
        origin, typed = parts_of_name(name)
        rules = _built_in(origin.lower())
        return _changed(rules, plain_settings(dict(map(typed_setting, typed)))) if typed else rules
    path = Path(name).expanduser()
    with located(name):
        settings = plain_settings(
            parse_toml(decode(read_file(path, _LARGEST_FILE_MB, "a rule file"))), ["like"]
        )
        if not settings:
            raise InputError("it sets no rules; `solistats variants klondike` prints a file to start from")
        return _changed(_model_for(settings), {"variant": path.stem, **settings})


def name_or_rules(variant: Variant) -> str | Rules:
    """Check a variant, and read it if it is a file.

    A built-in name is returned as it is, because another program may have its own rules for that name.
    """
    rules = find_variant(variant)
    return variant if isinstance(variant, str) and not is_rule_file(variant) else rules


def _from_mapping(typed: Mapping[str, Any]) -> Rules:
    """Rules from a mapping of keys. Without `name` or `like`, the name lists their changes to Klondike."""
    klondike, settings = _built_in("klondike"), plain_settings(typed, ["like"])
    if "like" in settings:
        return _changed(_model_for(settings), settings)
    rules = with_settings(klondike, settings).adjusted()
    usual = klondike.described.split("/")
    changes = [
        re.sub(r"\W+", "-", part).strip("-") for part in rules.described.split("/") if part not in usual
    ]
    return rules if "variant" in settings else replace(rules, variant="-".join(["custom", *changes])[:60])


@cache
def _built_in(name: str) -> Rules:
    settings = {"variant": name, **plain_settings(parse_toml(rule_file(name)))}
    return Rules(**settings) if name == "klondike" else with_settings(_built_in("klondike"), settings)


def _model_for(settings: dict[str, Any]) -> Rules:
    """The variant that supplies the keys that a rule file leaves out. Removes `like` from `settings`."""
    if (like := settings.pop("like", "klondike")) not in VARIANTS:
        raise _unknown("variant to be like", like, "give a name from `solistats variants`")
    return _built_in(like)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Its size is checked first, as tomllib's time grows with the square of a key's parts."""
    text = re.sub(r"\r+\n?", "\n", text).replace("\u00a0", " ")
    if sum(map(text.count, ".,=[\\\n")) > _MOST_MARKS:
        raise InputError(
            f"it is too long for a rule file or a player's: over {_MOST_MARKS:,} lines, keys and values"
        )
    if _LONG_KEY.search(text):
        raise InputError("a key may have at most 16 dotted parts")
    if _LONG_NUMBER.search(text):
        raise InputError("a number in it is far too long")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f'not valid TOML, where words go in straight "quotes": {str(error)[:100]}') from None
