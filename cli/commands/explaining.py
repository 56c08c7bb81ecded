"""`explain`: why a deal is lost, or the unwinnable deals of a results file."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from solistats import analysis, engine
from solistats.cli import options as shared
from solistats.cli.commands.result_tables import print_table
from solistats.cli.output import overwrite_option
from solistats.engine import InputError

_FOR_FILES = {"out": None, "workers": None, "overwrite": False}  # and their values when not given


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal", metavar="DEAL|FILE")
@shared.number("--seed", help="Explain only this deal of FILE, in words.")
@shared.rule_options(choosing_rows=True)
@shared.node_limit_option
@shared.format_option("text", "table", "csv", "json", "markdown", "latex")
@shared.file("--out", help="A .parquet, .csv or .jsonl, for a row on each of FILE's lost deals.")
@shared.workers_option
@overwrite_option
def explain(deal: str, seed: int | str | None, output_format: str, **options: Any) -> None:
    """Why can this deal not be won? Or why not the unwinnable deals of a results file?

    It looks for a knot (a few cards that lose the game wherever the others lie), and for the changes of one
    rule, and the swaps of two neighbouring cards, that give a win. All that it says is proved.

    For a DEAL, the rule options give the rules to play by; klondike by default. For a FILE of results, in
    Parquet or CSV, they choose rows, and it prints the share of the losses that have each cause.

    \b
    Examples:
      solistats explain 39
      solistats explain 4 --variant whitehead --format json
      solistats explain results/klondike-draw3-exhaustive.parquet --out losses.csv
    """
    if (is_results := _is_results(Path(deal))) and seed is None:
        shares = analysis.explain_losses(deal, **options)
        return print_table(shares, "table" if output_format == "text" else output_format)
    if seed is not None and not is_results:
        raise InputError("--seed goes with a results file; a DEAL needs none")
    if isinstance(seed, str):
        raise InputError(f"--seed takes a whole number, not {seed!r}")
    misplaced = [name for name, unset in _FOR_FILES.items() if options.pop(name) is not unset]
    if misplaced := misplaced + [f"format {output_format}"] * (output_format not in ("text", "json")):
        raise InputError(f"--{misplaced[0]} goes with a whole results file, not with one deal")
    for name in ("variant", "draw", "passes"):
        options[name], *others = set(options[name] or [None])
        if others:
            raise InputError(f"one deal takes only one --{name}")

    from solistats.cli.terminal.replays import heading

    found = engine.explain(deal, **options) if seed is None else engine.explain(seed, file=deal, **options)
    if output_format == "json":
        return click.echo(json.dumps(found.as_dict()))
    click.echo(f"{heading(found.start, found.start.rules)}\n\n{found}")


def _is_results(path: Path) -> bool:
    """Whether this names results, by its ending or by the first bytes of Parquet. Any other is a DEAL."""
    if path.suffix.lower() in (".parquet", ".partial", ".csv"):
        return True
    with suppress(OSError):  # a deck may be too long for a file's name
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) == b"PAR1"
    return False
