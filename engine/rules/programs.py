"""Another program's rules, for a deal that came from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import (
    OWN_COLUMNS,
    AnySettings,
    Settings,
    parts_of_name,
    plain_key,
    typed_setting,
)
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import VARIANTS, Variant, choose_rules


@dataclass(frozen=True, eq=False)
class Program:
    """A program that deals games. One with no `games` is a source of deals whose rules we cannot tell."""

    name: str
    games: Mapping[str, Settings] = field(default_factory=dict)  # for each, how its defaults differ from ours
    above_draw_1: Mapping[str, Settings] = field(default_factory=dict)  # what else differs at a larger draw

    def whose(self, rules: Rules) -> str:
        """Says whose rules these are, for the first line of an answer."""
        game = parts_of_name(rules.variant)[0]
        if game not in VARIANTS:
            return "your own rules"
        if game not in self.games:
            return f"solistats' rules, not {self.name}'s" if self.games else "solistats' rules"
        draws = (None, rules.draw) if game in self.above_draw_1 else (None,)
        is_unchanged = any(rules == rules_for(self, game, draw, None, None) for draw in draws)
        return f"{self.name}'s rules" + ("" if is_unchanged else ", changed by the options")


def rules_for(
    program: Program | None,
    variant: Variant | None,
    draw: Any,
    passes: Any,
    worry_back: Any,
    settings: AnySettings | None = None,
) -> Rules:
    """As `choose_rules`, but a built-in variant's name stands for the program's game of that name.

    The user's options override the program's defaults. A rule file or a `Rules` is not changed to match the
    program.
    """
    name = "klondike" if variant is None else variant
    game, typed = parts_of_name(name) if isinstance(name, str) else ("", [])
    if program is None or (game := game.lower()) not in program.games:
        return choose_rules(variant, draw, passes, worry_back, settings)
    changes = one_combination(settings)
    options = zip(OWN_COLUMNS, (draw, passes, worry_back), strict=True)
    given = {key for key, option in options if option is not None}
    given |= {plain_key(typed_setting(each)[0]) for each in typed}

    def with_defaults(defaults: Settings) -> Rules:
        unsaid = {key: value for key, value in defaults.items() if key not in given}
        return choose_rules(variant, draw, passes, worry_back, {**unsaid, **changes})

    rules = with_defaults(program.games[game])
    if rules.draw > 1 and game in program.above_draw_1:
        return with_defaults({**program.games[game], **program.above_draw_1[game]})
    return rules
