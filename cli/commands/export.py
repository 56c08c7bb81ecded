"""`solistats export`."""

from pathlib import Path
from typing import Any

import click

from solistats.cli.options import (
    WholeNumber,
    graded_by_option,
    node_limit_option,
    selection_options,
    workers_option,
)
from solistats.cli.output import overwrite_option, writing
from solistats.engine import InputError

_FORMATS = ("csv", "jsonl", "parquet")


@click.command()
@selection_options
@click.option("--outcome", type=click.Choice(["won", "lost", "unwinnable", "unknown"]), multiple=True)
@click.option("--limit", type=WholeNumber(), help="At most this many rows.")
@click.option("--column", multiple=True, metavar="COLUMN", help="Only this one. Repeat it for more.")
@click.option(
    "--winnable", is_flag=True, help="One row for each deal proved winnable, with a difficulty grade."
)
@click.option("--lines", is_flag=True, help="With --winnable, add a short winning line.")
@click.option(
    "--per-grade", type=WholeNumber(), help="So many winnable deals of each grade, with lines and pars."
)
@click.option("--trials", type=WholeNumber(), default=20, show_default=True, help="Games behind a grade.")
@graded_by_option
@click.option(
    "--positions", is_flag=True, help="One row for each position along the games, with its choices."
)
@click.option(
    "--critical", is_flag=True, help="With --positions: only where one choice wins and another loses."
)
@node_limit_option
@workers_option
@click.option(
    "--format", "output_format", type=click.Choice(_FORMATS), help="By default --out's ending, or csv."
)
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Standard output by default.")
@overwrite_option
def export(
    paths: tuple[Path, ...], output_format: str | None, out: Path | None, overwrite: bool, **options: Any
) -> None:
    """Write chosen rows as CSV, JSON Lines or Parquet.

    \b
    Examples:
      solistats export --player exhaustive --outcome unwinnable --column seed
      solistats export --variant klondike --draw 3 --winnable --lines --limit 500 --out deals.jsonl
      solistats export --positions --critical --out positions.parquet
    """
    output_format = output_format or (out.suffix[1:].lower() if out else "csv")
    if output_format not in _FORMATS:
        raise InputError(f"cannot tell the format of {out}; give --format, one of {', '.join(_FORMATS)}")
    if out and out.suffix.lower() == ".parquet" and output_format != "parquet":
        raise InputError(f"{out} would be taken for a Parquet file; end its name with .{output_format}")
    if output_format == "parquet" and out is None:
        raise InputError("Parquet needs a file; give --out")

    from solistats import analysis

    with writing(out, overwrite) as file:
        analysis.export_to(file, paths or "results", output_format, **options)
