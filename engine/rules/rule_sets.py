"""The rule sets that a run of deals is played by."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.options import listed
from solistats.engine.rules.programs import Program, rules_for
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import OWN_COLUMNS, as_typed, parts_of_name
from solistats.engine.rules.sweeps import combinations_of
from solistats.engine.rules.variants import VARIANTS, Variant, choose_rules, name_or_rules


class RuleChoice:
    """Works out which rule sets a run plays.

    The user's options come first. What they leave open is taken from the deals: their game, their draw count,
    and the rules of the program that dealt them.
    """

    def __init__(
        self,
        variant: Any = None,
        draw: Any = None,
        passes: Any = None,
        worry_back: Any = None,
        settings: Any = None,
    ) -> None:
        variants = [each if each is None else name_or_rules(each) for each in listed("variant", variant)]
        self._grid = list(itertools.product(variants, listed("draw", draw), listed("passes", passes)))
        self._worry_back, self._sweep = worry_back, combinations_of(settings, len(self._grid))
        self._admitted: dict[tuple[Variant | None, int | None, Program | None], None] = {}
        self.program: Program | None = None  # the first program met whose rules are known
        self.is_open = None in variants  # the deals decide the game
        self.skipped: list[str] = []  # a sweep's invalid combinations, each with its error

    @cached_property
    def rule_sets(self) -> list[Rules]:
        return self._with(None, None, None)

    def follow(self, names: set[str]) -> None:
        """Take the variant from the `variant` column of a list of deals, unless the user gave one."""
        games = sorted({name.strip().lower() for name in names} - {""})
        if games[1:] or any(parts_of_name(game)[0] not in VARIANTS for game in games):
            raise InputError(
                f"its column 'variant' holds {', '.join(games[:4])!r:.100}, not one built-in game; "
                "list each game apart, or give --variant"
            )
        for game in games:
            self._grid = [(asked or name_or_rules(game), draw, passes) for asked, draw, passes in self._grid]
            self.is_open = False

    def admit(
        self, variant: Variant | None = None, draw: int | None = None, program: Program | None = None
    ) -> Sequence[Rules]:
        """Note one deal's own game, draw and program, and return the rule sets to play it by.

        The first deal settles the rules, and a later one that needs others is refused. A deal that names no
        program, such as a deck, is played by the rules of the program that another deal names.
        """
        program = program if program and program.games else self.program
        if program and not self.program:
            earlier, self._admitted, self.program = self._admitted, {}, program
            for each in earlier:
                self.admit(*each)
        if (variant, draw, program) not in self._admitted:
            rule_sets = self._with(variant, draw, program)
            for new, old in zip(rule_sets, self.rule_sets, strict=False) if self._admitted else ():
                if new != old:
                    raise InputError(
                        f"this deal is of {new}, but those before it are of {old}; "
                        f"list each game apart, or give {_option_between(new, old)}"
                    )
            self._admitted[variant, draw, program] = None
            self.rule_sets = rule_sets
        return self.rule_sets

    def _with(
        self, own_variant: Variant | None, own_draw: int | None, program: Program | None
    ) -> list[Rules]:
        found, faults = [], {}
        for (variant, draw, passes), settings in itertools.product(self._grid, self._sweep):
            draw = own_draw if draw is None and "draw" not in settings else draw
            try:
                found.append(
                    rules_for(program, variant or own_variant, draw, passes, self._worry_back, settings)
                )
            except InputError as fault:
                if not settings:
                    raise
                name = choose_rules(variant or own_variant, draw, passes, None).variant
                typed = ", ".join(f"{key}={as_typed(value):.60}" for key, value in settings.items())
                faults[f"{name}({typed})"] = fault
        if not found:
            raise next(iter(faults.values()))
        self.skipped = [f"{name}: {fault}" for name, fault in faults.items()]
        return found


def _option_between(one: Rules, other: Rules) -> str:
    """The command-line option, such as `--draw`, that would choose between two rule sets."""
    if one.variant != other.variant:
        return "--set" if parts_of_name(one.variant)[0] == parts_of_name(other.variant)[0] else "--variant"
    keys = (key for key in OWN_COLUMNS if getattr(one, key) != getattr(other, key))
    return f"--{next(keys, 'variant').replace('_', '-')}"
