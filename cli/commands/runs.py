"""The commands that play many deals: `simulate`, `train`, and `verify`, which plays stored rows again."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from solistats import engine
from solistats.cli import options as shared
from solistats.cli.output import overwrite_option
from solistats.cli.terminal.streams import confirm


@click.command()
@shared.number("--deals", help="How many deals to play.")
@click.option(
    "--precision",
    type=shared.percent,
    help="Stop once every win rate is known to plus or minus this, such as 0.1%.",
)
@shared.number("--seed", metavar="FIRST", help="The first seed; 0 by default.")
@click.option(
    "--numbering",
    metavar="NAME",
    help="Take seeds as another program's deal numbers, such as pysolfc or ms-freecell.",
)
@shared.file(
    "--from",
    "from_",
    help="Play your own deals: one a line, or a column of a CSV, JSON Lines or Parquet file.",
)
@click.option("--column", metavar="NAME", help="The column for --from; by default deck, deal or seed.")
@shared.rule_options(repeatable=True)
@shared.player_option(repeatable=True)
@shared.node_limit_option
@shared.flag("--lines", help="Store each deal's moves too, in the column `line`.")
@shared.workers_option
@shared.scheduler_option
@shared.file(
    "--out", metavar="FILE.parquet", help="By default a file under results/, named after the settings."
)
@shared.flag("--overwrite", help="Replace the file instead of extending it.")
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

    from solistats.cli.terminal.run_summary import run_summary  # slow, so only after the run

    click.echo(run_summary(out, options))


@click.command()
@shared.rule_options()
@click.option("--minutes", type=float, metavar="N", help="How long the whole command may take; 5 by default.")
@shared.number("--games", help="Train on this many games instead, which repeats exactly.")
@click.option("--for", "for_", metavar="wins|score", default="wins", help="What to raise; wins by default.")
@click.option("--player", metavar="FILE.toml", help="Train on from this file; by default from heuristic.")
@shared.workers_option
@shared.scheduler_option
@shared.file("--out", metavar="FILE.toml", required=True, help="Where to write the player.")
@overwrite_option
def train(**options: Any) -> None:
    """Train a fair player for one rule set, and compare it with heuristic.

    Ctrl-C keeps the best player so far, and the same command goes on from it.

    \b
    Examples:
      solistats train --variant australian --minutes 5 --out my-player.toml
      solistats simulate --variant australian --player my-player.toml --player heuristic --deals 1000
    """
    click.echo(engine.train(**options))


@click.command()
@click.argument("file", type=shared.PATH, metavar="FILE")
@shared.number("--sample", help="Only this many rows, spread over the file.")
@shared.player_filter_option
@shared.workers_option
@shared.format_option("text", "json")
def verify(file: Path, output_format: str, **options: Any) -> int:
    """Play stored rows again, and check that they come out the same.

    FILE is a results file or a pack. The exit status is 1 if any differs.

    \b
    Example:
      solistats verify results/whitehead-draw1-heuristic.parquet --sample 1000
    """
    verification = engine.verify(file, confirm=confirm, **options)
    click.echo(json.dumps(verification.as_dict()) if output_format == "json" else verification)
    return 0 if verification.ok else 1
