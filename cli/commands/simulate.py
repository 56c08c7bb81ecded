"""`solistats simulate`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from solistats import engine
from solistats.cli.options import (
    Percentage,
    WholeNumber,
    node_limit_option,
    player_option,
    rule_options,
    workers_option,
)


@click.command()
@click.option("--deals", type=WholeNumber(), help="How many deals to play.")
@click.option(
    "--precision",
    type=Percentage(),
    help="Stop once every win rate is known to plus or minus this, such as 0.1%.",
)
@click.option("--seed", type=WholeNumber(), metavar="FIRST", help="The first seed; 0 by default.")
@click.option(
    "--numbering",
    metavar="NAME",
    help="Take seeds as another program's deal numbers, such as pysolfc or ms-freecell.",
)
@click.option(
    "--from",
    "from_",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Play your own deals: one a line, or a column of a CSV or Parquet file.",
)
@click.option("--column", metavar="NAME", help="The column for --from; by default deck, deal or seed.")
@rule_options(repeatable=True)
@player_option(repeatable=True)
@node_limit_option
@click.option("--lines", is_flag=True, help="Store each deal's moves too, in the column `line`.")
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.parquet",
    help="By default a file under results/, named after the settings.",
)
@click.option("--overwrite", is_flag=True, help="Replace the file instead of extending it.")
def simulate(**options: Any) -> None:
    """Play many deals and store a row for each.

    Running the same command again resumes it. With a larger --deals it plays only the new seeds, and with a
    larger --node-limit it retries only the unknown deals.

    \b
    Examples:
      solistats simulate --variant whitehead --deals 100000
      solistats simulate --draw 1 --draw 3 --player heuristic --player exhaustive --deals 1000
      solistats simulate --player exhaustive --precision 0.5%
      solistats simulate --player exhaustive --from my-deals.csv
      solistats simulate --variant freecell --set cells=2 --set cells=3 --player amateur --deals 300
    """
    out = engine.simulate(**options, command=shlex.join(["solistats", *sys.argv[1:]]))

    from solistats.cli.terminal.run_summary import run_summary  # late: the workers need not wait for pyarrow

    click.echo(run_summary(out, options))
