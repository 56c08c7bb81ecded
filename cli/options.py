"""Options that several commands share, so that they are spelled and explained alike."""

import re
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

import click

from solistats.engine.game.rules import Rules
from solistats.engine.game.variants import VARIANTS, find_variant, is_rule_file
from solistats.engine.limits import DEFAULT_NODE_LIMIT, MAX_DRAW, MAX_NODE_LIMIT, MAX_PASSES, MAX_SEED

Command = TypeVar("Command", bound=Callable[..., Any])
Passes: TypeAlias = int | Literal["unlimited"] | None

DEFAULT_VARIANT = "klondike"
DEFAULT_PLAYER = "heuristic"


class WholeNumber(click.ParamType):
    """Takes 100000, 100,000 or 100_000."""

    name = "n"

    def __init__(self, least: int, most: int = MAX_SEED, word: str | None = None) -> None:
        self.least, self.most, self.word = least, most, word

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | str:
        text = str(value).strip().lower()
        if text == self.word:
            return text
        if re.fullmatch(r"\d{1,100}|\d{1,3}([,_]\d{3}){1,30}", text):
            number = int(re.sub("[,_]", "", text))
            if self.least <= number <= self.most:
                return number
        alternative = f" or {self.word!r}" if self.word else ""
        self.fail(f"{value} is not a whole number from {self.least} to {self.most}{alternative}", param, ctx)


class Percentage(click.ParamType):
    """The percent sign is required, since a bare 0.1 could mean either 10% or 0.1%."""

    name = "percent"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        found = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*%\s*", value)
        if not found or not 0 < float(found[1]) < 50:
            self.fail(f"{value} is not a percentage above 0% and below 50%; write it like 0.1%", param, ctx)
        return float(found[1]) / 100


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _repeatable(is_repeatable: bool) -> dict[str, Any]:
    """Click would keep the last of several values in silence, where other commands make a grid of them."""

    def only_one(ctx: click.Context, param: click.Parameter, values: tuple[object, ...]) -> object:
        if len(set(values)) > 1:
            raise click.BadParameter("this command takes only one")
        return values[0] if values else None

    return {"multiple": True, "callback": None if is_repeatable else only_one}


def rule_options(*, repeatable: bool = False, choosing_rows: bool = False) -> Callable[[Command], Command]:
    def explained(what: str, default: str, *, grid: bool = repeatable) -> dict[str, Any]:
        if choosing_rows:
            return {"multiple": True, "help": f"{what}: only such rows. Repeat it for more."}
        return _repeatable(grid) | {"help": f"{what}; {default} by default.{' Repeat it for a grid.' * grid}"}

    own = "the variant's own"
    return stacked(
        click.option(
            "--variant",
            metavar="NAME",
            **explained("A name from `solistats variants`, or a rule file", DEFAULT_VARIANT),
        ),
        click.option("--draw", type=WholeNumber(1, MAX_DRAW), **explained("Cards turned a draw", own)),
        click.option(
            "--passes",
            type=WholeNumber(1, MAX_PASSES, "unlimited"),
            metavar="N|unlimited",
            **explained("Passes through the stock (1 is no recycle)", own, grid=False),
        ),
        click.option(
            "--worry-back/--no-worry-back",
            default=None,
            help="Whether a card may go from its foundation back to a column.",
        ),
    )


def chosen_rules(variant: str | None, draw: int | None, passes: Passes, worry_back: bool | None) -> Rules:
    return find_variant(DEFAULT_VARIANT if variant is None else variant).adjusted(draw, passes, worry_back)


def variant_columns(variant: str) -> dict[str, str]:
    """The columns that mark the rows of a variant. A rule file means its rules, not only its name."""
    if is_rule_file(variant):
        rules = find_variant(variant)
        return {"variant": rules.variant, "rules": rules.described}
    return {"variant": variant.lower() if variant.lower() in VARIANTS else variant}


def player_option(*, repeatable: bool = False) -> Callable[[Command], Command]:
    again = " Repeat it for a grid." if repeatable else ""
    return click.option(
        "--player",
        metavar="PLAYER",
        help=f"A name from `solistats players`, or file.py:Class; {DEFAULT_PLAYER} by default.{again}",
        **_repeatable(repeatable),
    )


node_limit_option = click.option(
    "--node-limit",
    type=WholeNumber(1, MAX_NODE_LIMIT),
    help=f"States that the solver may visit in one deal; {DEFAULT_NODE_LIMIT:,} by default.",
)


workers_option = click.option(
    "--workers", type=WholeNumber(1, 4096), help="Processes; by default all cores that fit in memory."
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], show_default=True)
