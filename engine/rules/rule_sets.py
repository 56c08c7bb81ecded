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
        options = variants, listed("draw", draw), listed("passes", passes), [worry_back]
        self._grid: list[tuple[Any, ...]] = list(itertools.product(*options))
        self._sweep = combinations_of(settings, len(self._grid))
        self._admitted: dict[tuple[Variant | None, int | None, Program | None], None] = {}
        self.program: Program | None = None  # the first program met whose rules are known
        self.is_open = None in variants  # the deals decide the game
        self.skipped: list[str] = []  # a sweep's invalid combinations, each with its error

    @cached_property
    def rule_sets(self) -> list[Rules]:
        return self._with(None, None, None)

    def follow(self, rows: list[dict[str, Any]]) -> None:
        """Fill in what the options leave open from the rule columns of a list, whose rows must agree.

        Each of `rows` has any of `variant`, `draw`, `passes` and `worry_back`, or else `variant` and a whole
        `Rules` as `rules`. A row of another game than the user asked for is ignored.
        """
        rows = [row for row in rows if row]
        games = sorted({row["variant"].lower() for row in rows if "variant" in row})
        unknown = (row["variant"].lower() for row in rows if "variant" in row and "rules" not in row)
        if self.is_open and (games[1:] or any(parts_of_name(game)[0] not in VARIANTS for game in unknown)):
            raise InputError(
                f"its column 'variant' holds {', '.join(games[:4])!r:.100}, not one built-in game; "
                "list each game apart, or give --variant"
            )
        for place, asked in enumerate(self._grid):
            variant = asked[0] or (games[0] if games else None)
            name = variant.lower() if isinstance(variant, str) else variant
            # A rule file, or a name with changes, states its own rules.
            is_plain = asked[0] is None or (isinstance(name, str) and name in VARIANTS)
            fitting = [
                row for row in rows if is_plain and row.get("variant", name or "").lower() == (name or "")
            ]
            filled = [self._filled(variant, asked[1:], row) for row in fitting]
            rule_sets = (choose_rules(*each, self._sweep[0]) for each in filled)
            for one, other in itertools.pairwise(rule_sets) if filled[1:] else ():
                if one != other:
                    raise InputError(
                        f"some of its rows are of {one}, and others of {other}; "
                        f"list each game apart, or give {_option_between(one, other)}"
                    )
            self._grid[place] = filled[0] if filled else asked
        self.is_open = self.is_open and not games

    def _filled(self, variant: str | None, options: Sequence[Any], row: dict[str, Any]) -> tuple[Any, ...]:
        """An entry of the grid, with a row's value for each rule that neither an option nor `--set` gives."""
        own = (
            row.get(key) if option is None and key not in self._sweep[0] else option
            for key, option in zip(OWN_COLUMNS, options, strict=True)
        )
        return row.get("rules", variant), *own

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
        for (variant, draw, passes, worry_back), settings in itertools.product(self._grid, self._sweep):
            draw = own_draw if draw is None and "draw" not in settings else draw
            try:
                found.append(rules_for(program, variant or own_variant, draw, passes, worry_back, settings))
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
