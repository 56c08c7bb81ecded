"""The commands that print tables of stored results: `summarize`, `compare`, `rank` and `hardness`."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from solistats import analysis
from solistats.cli import options as shared


def print_table(table: Any, output_format: str = "table", *, scores: bool = False) -> None:
    """Print a table. In a terminal it is fitted to the width; in a pipe each row is one line."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    click.echo(analysis.table_text(table, output_format, scores=scores, width=width))


@click.command()
@shared.selection_options
@click.option("--by", multiple=True, metavar="COLUMN", help="Split further by a column. Repeat it for more.")
@shared.flag("--wide", help="One row for each rule set, which says how much skill matters.")
@shared.flag("--effects", help="What each rule that varies does to the win rate, on the same deals.")
@shared.table_format_option
def summarize(
    paths: list[Path], by: tuple[str, ...], wide: bool, effects: bool, output_format: str, **choices: Any
) -> None:
    """Win rates by variant, draw count and player.

    Takes results files and folders; results/ by default. Different rules or players are never pooled.

    \b
    Examples:
      solistats summarize
      solistats summarize results/klondike-draw3-heuristic.parquet --by outcome --format csv
      solistats summarize --variant freecell --wide
    """
    summary = analysis.summarize(paths, by, wide=wide, effects=effects, **choices)
    print_table(summary, output_format)
    if output_format == "table" and not (wide or effects):
        if len(scored := summary.dropna(subset="mean_score")):
            click.echo()
            print_table(scored, scores=True)
        if summary.attrs.get("has_log"):
            click.echo()
            print_table(analysis.review(paths, **choices))


@click.command()
@shared.selection_options
@shared.table_format_option
def compare(paths: list[Path], output_format: str, **choices: Any) -> None:
    """Compare two players, or two rule sets, on their common deals.

    The files and options must select exactly two. The difference is the first minus the second.

    \b
    Examples:
      solistats compare --variant klondike --draw 3 --player heuristic --player exhaustive
      solistats compare results/draw1.parquet results/draw3.parquet
    """
    print_table(analysis.compare(paths, **choices), output_format)


@click.command()
@shared.selection_options
@click.option("--by", type=click.Choice(["win-rate", "score"]), default="win-rate", show_default=True)
@shared.table_format_option
def rank(paths: list[Path], by: str, output_format: str, **choices: Any) -> None:
    """Rank the players under each rule set, on their common deals.

    It says whether each player beats the next by more than chance, allowing for the number of players.

    \b
    Examples:
      solistats rank
      solistats rank --variant vegas --by score
    """
    print_table(analysis.rank(paths, by, **choices), output_format)


@click.command()
@shared.selection_options
@shared.flag("--predictors", help="Only the features chosen, and how well they predict.")
@shared.table_format_option
def hardness(paths: list[Path], predictors: bool, output_format: str, **choices: Any) -> None:
    """Win rates by the features of the opening deal that best predict a loss.

    \b
    Example:
      solistats hardness --variant klondike --player exhaustive
    """
    if not predictors:
        print_table(analysis.win_rate_by_feature(paths, **choices), output_format)
    if not predictors and output_format == "table":
        click.echo("\nThe best predictors of a loss, tested on other deals (an AUC of 0.5 is a guess):\n")
    if predictors or output_format == "table":
        print_table(analysis.loss_predictors(paths, **choices), output_format)
