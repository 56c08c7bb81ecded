"""The command that finds deals to order: `pack`."""

from pathlib import Path
from typing import Any

import click

from solistats import analysis
from solistats.cli import options as shared
from solistats.cli.output import overwrite_option


@click.command()
@shared.number("--deals", required=True, help="How many deals the pack is to hold.")
@click.option(
    "--grade",
    multiple=True,
    metavar="GRADE",
    help="easy, medium, hard, 'very hard' or expert; any by default. Repeat it for a cycle.",
)
@click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=LOW..HIGH",
    help="A range for par_moves, par_score, fair_win_rate or a feature of the opening deal. "
    "Either end may be left out. Repeat it for more.",
)
@click.option("--start", metavar="YYYY-MM-DD", help="Give each deal a date, from this one on.")
@shared.number("--seed", metavar="FIRST", help="The first seed; 0 by default.")
@click.option("--numbering", metavar="NAME", help="Take seeds as another program's deal numbers.")
@shared.file("--from", "from_", help="Choose among your own deals, and keep their other columns.")
@click.option("--column", metavar="NAME", help="The column for --from; by default deck, deal or seed.")
@shared.file(
    "--except", "except_", multiple=True, help="Leave out an earlier pack's deals. Repeat it for more."
)
@shared.rule_options()
@shared.graded_by_option
@shared.number("--node-limit", help="States that the solver may visit before a deal is passed over.")
@shared.number("--effort", help="Positions to search for each par; 400,000 by default.")
@shared.workers_option
@shared.scheduler_option
@shared.file("--out", default="pack.jsonl", show_default=True, help="A .jsonl, .csv or .parquet.")
@overwrite_option
def pack(out: Path, **options: Any) -> None:
    """Find winnable deals to order, with grades, pars and winning lines.

    The same command always gives the same pack, and resumes if it was stopped. If too few deals meet the
    order, those that do are written, and the exit status is 1.

    \b
    Examples:
      solistats pack --variant freecell --deals 50 --grade hard --out hard.csv
      solistats pack --deals 365 --grade easy --grade medium --where par_moves=..105 --start 2027-01-01
    """
    found = analysis.pack(out=out, **options)
    click.echo(f"Wrote {len(found):,} {'deal' if len(found) == 1 else 'deals'} to {out}", err=True)
