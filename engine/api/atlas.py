"""`describe_variants`: each game's family, its rules in a line, and how often it can be won.

The line is the first comment of the game's rule file. The counts are in rules/atlas.csv, which
benchmarks/atlas.py writes. A game needs neither.
"""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import ceil, floor

from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import VARIANTS, Variant, find_variant, list_variants, rule_file

# Each family is listed at its first game here. Its games that are not here follow by the alphabet.
_WELL_KNOWN = (
    *("klondike", "vegas", "whitehead", "spider", "spider-2-suits", "spider-1-suit", "spiderette"),
    *("scorpion", "freecell", "bakers-game", "eight-off", "seahaven", "pyramid", "tripeaks", "golf"),
    *("yukon", "russian", "forty-thieves", "canfield", "beleaguered-castle", "bakers-dozen", "king-albert"),
)


@dataclass(frozen=True)
class Description:
    rules: Rules
    family: str
    summary: str  # the rules in a line; empty unless they are a built-in game's
    counts: dict[str, float]  # its line of the atlas, by column; empty if these rules were not measured

    @property
    def winnable(self) -> str:
        """The share of deals that can be won, such as "82%" or "at least 67%"; empty if not measured."""
        counts = self.counts
        return share_in_words(counts["won"], counts["deals"], counts["unknown"]) if counts else ""


def describe_variants(variant: Variant | None = None) -> list[Description]:
    """Describe every built-in variant, by family and with the well-known games first; or the one given."""
    place = {name: place for place, name in enumerate(dict.fromkeys([*_WELL_KNOWN, *sorted(VARIANTS)]))}
    listed = sorted(list_variants(variant), key=lambda rules: place.get(rules.variant, 0))
    games = [Description(rules, _family(rules), _summary(rules), _counts(rules)) for rules in listed]
    families = [game.family for game in games]
    return sorted(games, key=lambda game: families.index(game.family))


def _family(rules: Rules) -> str:
    """The family as a player would name it. (families.py groups games by the code that serves them.)"""
    is_built_in_suit_or_not_at_all = rules.build in ("same-suit", "none")
    families = {
        "Pyramid, Golf and their kin": rules.clears,
        "Spider and its kin": rules.goal == "whole-suits",
        "Canfield and its kin": rules.heel,
        "Yukon and its kin": rules.unit == "group",
        "Forty Thieves and its kin": rules.has_waste and rules.passes and is_built_in_suit_or_not_at_all,
        "Klondike and its kin": rules.has_stock,
        "FreeCell and its kin": rules.cells,
        "King Albert and its kin": rules.rest == "reserve",
    }
    return next((family for family, fits in families.items() if fits), "Beleaguered Castle and its kin")


def _summary(rules: Rules) -> str:
    is_built_in = rules.variant in VARIANTS and rules == find_variant(rules.variant)
    first_line = rule_file(rules.variant).partition("\n")[0] if is_built_in else ""
    return first_line.removeprefix("# ") if first_line.startswith("# ") else ""


def _counts(rules: Rules) -> dict[str, float]:
    for name, line in _atlas().items():
        if parts_of_name(name)[0] == parts_of_name(rules.variant)[0] and find_variant(name) == rules:
            return {column: int(text) if text.isdecimal() else float(text) for column, text in line.items()}
    return {}


@cache
def _atlas() -> dict[str, dict[str, str]]:
    text = files("solistats.engine.rules").joinpath("atlas.csv").read_text(encoding="utf-8")
    return {line.pop("variant"): line for line in csv.DictReader(text.splitlines())}


def share_in_words(won: float, deals: float, unknown: float = 0) -> str:
    """A share in whole percent, which claims neither all deals nor none, and allows for unknown ones."""
    least, most = 100 * won / deals, 100 * (won + unknown) / deals
    if 100 * unknown >= deals:
        return f"at least {floor(least)}%" if most > 99 else f"{floor(least)}% to {ceil(most)}%"
    return "under 1%" if most < 1 else "over 99%" if least > 99 else f"{max(1, round(least))}%"
