"""`solistats check`."""

import json
from pathlib import Path
from typing import Any

import click

from solistats import engine
from solistats.cli.options import (
    DEAL_HELP,
    format_option,
    graded_by_option,
    node_limit_option,
    rule_options,
    workers_option,
)
from solistats.cli.output import overwrite_option

_FOR_LOGS = ("out", "grade", "graded_by", "workers", "scheduler", "overwrite")


@click.command(epilog=DEAL_HELP)
@click.argument("deal", required=False)
@click.argument("moves", nargs=-1)
@rule_options()
@node_limit_option
@click.option(
    "--notation",
    type=click.Choice(["cards", "standard"], case_sensitive=False),
    help="Whether 2h is a card, or column 2 to home; by default the whole text decides.",
)
@format_option("text", "json")
@click.option(
    "--from",
    "log",
    type=click.Path(path_type=Path),
    metavar="LOG",
    help="Judge every game of a CSV, JSON Lines or Parquet file, with the columns deal and moves.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.parquet",
    help="For a log's rows; by default under results/.",
)
@click.option("--grade", is_flag=True, help="Add the grade of each of a log's deals.")
@graded_by_option
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Judge a log on the workers of this Dask scheduler.")
@overwrite_option
def check(
    deal: str | None, moves: tuple[str, ...], output_format: str, log: Path | None, **options: Any
) -> int:
    """Judge your own line, or a log of games: is it legal, and which move lost it?

    MOVES is the moves, a file of them, or - for standard input. The exit status is 1 if one is illegal.
    FreeCell's standard notation and all that fc-solve prints are read too.

    \b
    Examples:
      solistats check 3 "AD-F, AH-F, draw x2"
      solistats check greenfelt:283409412 my-moves.txt --draw 1
      solistats check 5 "2h 2h 7a 7h" --variant freecell
      solistats check --from games.csv --grade --out checked.parquet
    """
    if log:
        if deal:
            raise engine.InputError("give a DEAL and its MOVES, or --from, not both")
        _sum_up(engine.check_log(log, **options), output_format)
        return 0
    if misplaced := [name for name in _FOR_LOGS if options.pop(name)]:
        raise engine.InputError(f"--{misplaced[0].replace('_', '-')} goes with --from")
    if deal is None or not moves:
        raise click.UsageError(f"Missing argument '{'MOVES...' if deal else 'DEAL'}'.")
    judgement = engine.check(deal, " ".join(moves), **options)
    if output_format == "text" and judgement.start.whose_rules:
        from solistats.cli.terminal.replays import heading

        click.echo(heading(judgement.start, judgement.start.rules))
    click.echo(json.dumps(judgement.as_dict()) if output_format == "json" else judgement)
    return 0 if judgement.legal else 1


def _sum_up(out: Path, output_format: str) -> None:
    from solistats import analysis
    from solistats.cli.terminal.tables import print_table

    review = analysis.review(out)
    if output_format == "json":
        return print_table(review, "json")
    if len(summary := analysis.summarize(out)):
        print_table(summary)
    click.echo()
    print_table(review)
    click.echo(f"\nResults: {out}")
