"""Options that several commands share, so that they are spelled and explained alike."""

import re
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click

from solistats.engine import DEFAULT_NODE_LIMIT

Decorator = Callable[[Any], Any]

DEAL_HELP = (
    "DEAL is a seed, a deck, a file, - for standard input, a 156-digit string, or another program's number: "
    "greenfelt:N (or its URL), pysolfc:N, solvitaire:N, klondike-solver:N, kpat:N, microsoft:N "
    "or ms-freecell:N, which is FreeCell unless --variant says otherwise. "
    "A file may also hold a typed board, Solvitaire JSON, PySol or fc-solve text, a KPat save, "
    "or the board that Klondike-Solver, MinimalKlondike or Solvitaire prints."
)


def whole_number(typed: object) -> int | str:
    """Read 100000, 100,000 or 100_000. The engine checks the range, and refuses any other word."""
    text = str(typed).strip().lower()
    is_number = re.fullmatch(r"-?\d{1,100}|\d{1,3}([,_]\d{3}){1,30}", text)
    return int(re.sub("[,_]", "", text)) if is_number else text


def percent(text: str) -> float:
    """Read a percentage. Its sign is required, since a bare 0.1 could mean either 10% or 0.1%."""
    if not (found := re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*%\s*", text)):
        raise click.BadParameter(f"{text} is not a percentage; write it like 0.1%")
    return float(found[1]) / 100


PATH = click.Path(path_type=Path)

# The three usual kinds of option.
flag = partial(click.option, is_flag=True)
number = partial(click.option, type=whole_number, metavar="N")
file = partial(click.option, type=PATH, metavar="FILE")


def _stacked(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def _repeatable(is_repeatable: bool = True) -> dict[str, Any]:
    """Settings that allow or refuse repeating an option. Left alone, Click would keep the last value."""

    def given(ctx: click.Context, param: click.Parameter, values: tuple[object, ...]) -> object:
        if len(set(values)) > 1 and not is_repeatable:
            raise click.BadParameter("this command takes only one")
        return (values if is_repeatable else values[0]) if values else None

    return {"multiple": True, "callback": given}


def rule_options(*, repeatable: bool = False, choosing_rows: bool = False) -> Decorator:
    """The options that give the rules to play by, or with `choosing_rows`, that filter stored rows."""

    def option(name: str, what: str, default: str = "the variant's own", **settings: Any) -> Any:
        explained = f"{what}; {default} by default.{' Repeat it for a grid.' * repeatable}"
        if choosing_rows:
            explained = f"{what}: only such rows. Repeat it for more."
        return click.option(name, help=explained, **_repeatable(repeatable or choosing_rows), **settings)

    set_help = f"Change any key of the rules, such as cells=2.{' Repeat a key for a sweep.' * repeatable}"
    if choosing_rows:
        set_help = "Only rows whose rules have this."
    worry_back_help = "Whether a card may go from its foundation back to a column."
    return _stacked(
        option("--variant", "A name from `solistats variants`, or a rule file", "klondike", metavar="NAME"),
        option("--draw", "Cards turned a draw", type=whole_number, metavar="N"),
        option(
            "--passes", "Passes through the stock (1 is no recycle)", type=whole_number, metavar="N|unlimited"
        ),
        click.option("--set", metavar="KEY=VALUE", help=set_help, **_repeatable()),
        click.option("--worry-back/--no-worry-back", default=None, help=worry_back_help),
    )


def player_option(*, repeatable: bool = False) -> Decorator:
    explained = (
        "A name from `solistats players`, a trained FILE.toml, or file.py:Class; heuristic by default."
    )
    explained += " Repeat it for a grid." * repeatable
    return click.option("--player", metavar="PLAYER", help=explained, **_repeatable(repeatable))


def format_option(*formats: str) -> Decorator:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output_format", type=choice, default=formats[0], show_default=True)


paths_argument = click.argument(
    "paths",
    nargs=-1,
    type=PATH,
    metavar="[PATH]...",
    callback=lambda _, __, paths: [*paths] or [Path("results")],
)
player_filter_option = click.option(
    "--player", metavar="PLAYER", help="Only this player. Repeat it for more.", **_repeatable()
)
selection_options = _stacked(paths_argument, rule_options(choosing_rows=True), player_filter_option)
table_format_option = format_option("table", "csv", "json", "markdown", "latex")
node_limit_option = number(
    "--node-limit", help=f"States that the solver may visit in one deal; {DEFAULT_NODE_LIMIT:,} by default."
)
graded_by_option = click.option(
    "--graded-by",
    metavar="PLAYER",
    help="The player that grades, such as 'amateur(skill=3)'; by default one that suits the rules.",
)
workers_option = number("--workers", help="Processes; by default all cores that fit in memory.")
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler."
)
boards_option = flag("--boards", help="Show the board after every move.")
