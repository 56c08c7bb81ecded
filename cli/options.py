"""Options that several commands share, so that they are spelled and explained alike."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from solistats.engine import DEFAULT_NODE_LIMIT

Command = TypeVar("Command", bound=Callable[..., Any])

DEAL_HELP = (
    "DEAL is a seed, a deck, a file, - for standard input, a 156-digit string, or another program's number: "
    "greenfelt:N (or its URL), pysolfc:N, solvitaire:N, klondike-solver:N, kpat:N, microsoft:N "
    "or ms-freecell:N, which is FreeCell unless --variant says otherwise. "
    "A file may also hold a typed board, Solvitaire JSON, PySol or fc-solve text, a KPat save, "
    "or the board that Klondike-Solver, MinimalKlondike or Solvitaire prints."
)


class WholeNumber(click.ParamType):
    """Takes 100000, 100,000 or 100_000. The engine checks the range, and refuses any other word."""

    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | str:
        text = str(value).strip().lower()
        return (
            int(re.sub("[,_]", "", text))
            if re.fullmatch(r"-?\d{1,100}|\d{1,3}([,_]\d{3}){1,30}", text)
            else text
        )


class Percentage(click.ParamType):
    """The percent sign is required, since a bare 0.1 could mean either 10% or 0.1%."""

    name = "percent"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        found = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*%\s*", value)
        if not found:
            self.fail(f"{value} is not a percentage; write it like 0.1%", param, ctx)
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

    return {
        "multiple": True,
        "callback": (lambda ctx, param, values: values or None) if is_repeatable else only_one,
    }


def rule_options(*, repeatable: bool = False, choosing_rows: bool = False) -> Callable[[Command], Command]:
    def explained(what: str, default: str) -> dict[str, Any]:
        if choosing_rows:
            return _repeatable(True) | {"help": f"{what}: only such rows. Repeat it for more."}
        return _repeatable(repeatable) | {
            "help": f"{what}; {default} by default.{' Repeat it for a grid.' * repeatable}"
        }

    own = "the variant's own"
    return stacked(
        click.option(
            "--variant",
            metavar="NAME",
            **explained("A name from `solistats variants`, or a rule file", "klondike"),
        ),
        click.option("--draw", type=WholeNumber(), **explained("Cards turned a draw", own)),
        click.option(
            "--passes",
            type=WholeNumber(),
            metavar="N|unlimited",
            **explained("Passes through the stock (1 is no recycle)", own),
        ),
        click.option(
            "--set",
            metavar="KEY=VALUE",
            **_repeatable(True),
            help="Only rows whose rules have this."
            if choosing_rows
            else f"Change any key of the rules, such as cells=2.{' Repeat a key for a sweep.' * repeatable}",
        ),
        click.option(
            "--worry-back/--no-worry-back",
            default=None,
            help="Whether a card may go from its foundation back to a column.",
        ),
    )


paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")


def selection_options(command: Command) -> Command:
    """Stored results, and the options that choose rows of them."""
    player = click.option(
        "--player", metavar="PLAYER", help="Only this player. Repeat it for more.", **_repeatable(True)
    )
    return stacked(paths_argument, rule_options(choosing_rows=True), player)(command)


def player_option(*, repeatable: bool = False) -> Callable[[Command], Command]:
    again = " Repeat it for a grid." if repeatable else ""
    return click.option(
        "--player",
        metavar="PLAYER",
        help=f"A name from `solistats players`, or file.py:Class; heuristic by default.{again}",
        **_repeatable(repeatable),
    )


node_limit_option = click.option(
    "--node-limit",
    type=WholeNumber(),
    help=f"States that the solver may visit in one deal; {DEFAULT_NODE_LIMIT:,} by default.",
)


graded_by_option = click.option(
    "--graded-by",
    metavar="PLAYER",
    help="Who grades, such as 'amateur(skill=3)'; by default one that suits the rules.",
)


workers_option = click.option(
    "--workers", type=WholeNumber(), help="Processes; by default all cores that fit in memory."
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], show_default=True)


table_format_option = format_option("table", "csv", "json", "markdown", "latex")
