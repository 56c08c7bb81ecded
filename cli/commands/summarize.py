"""`solistats summarize`."""

from pathlib import Path
from typing import Any

import click

from solistats.cli.options import selection_options, table_format_option


@click.command()
@selection_options
@click.option("--by", multiple=True, metavar="COLUMN", help="Split further by a column. Repeat it for more.")
@click.option("--wide", is_flag=True, help="One row for each rule set, which says how much skill matters.")
@table_format_option
def summarize(
    paths: tuple[Path, ...], by: tuple[str, ...], wide: bool, output_format: str, **choices: Any
) -> None:
    """Win rates by variant, draw count and player.

    Takes results files and folders; results/ by default. Different rules or players are never pooled.

    \b
    Examples:
      solistats summarize
      solistats summarize results/klondike-draw3-heuristic.parquet --by outcome --format csv
      solistats summarize --variant freecell --wide
    """
    from solistats import analysis
    from solistats.cli.terminal.tables import print_table

    summary = analysis.summarize(paths or "results", by, wide=wide, **choices)
    print_table(summary, output_format)
    if output_format == "table" and not wide:
        if len(scored := summary.dropna(subset="mean_score")):
            click.echo()
            print_table(scored, scores=True)
        if summary.attrs.get("has_log"):
            click.echo()
            print_table(analysis.review(paths or "results", **choices))
