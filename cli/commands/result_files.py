"""The commands that write a file from stored results: `plot`, `report` and `export`."""

from pathlib import Path
from typing import Any

import click

from solistats import analysis
from solistats.cli import options as shared
from solistats.cli.output import overwrite_option, writing
from solistats.engine import InputError

_OF_RUNS = ["win-rates", "scores", "cards-home", "convergence", "effort", "hardness"]
_OF_SWEEPS = ["sweep", "effects", "skill"]
_OF_LOGS = ["losses", "turning-points", "mistakes", "grades"]
_FORMATS = ("csv", "jsonl", "parquet")


@click.command()
@click.argument("kind", type=click.Choice(_OF_RUNS + _OF_SWEEPS + _OF_LOGS))
@shared.selection_options
@shared.file("--out", help="A .png, .svg or .pdf; KIND.png by default.")
@overwrite_option
def plot(kind: str, paths: list[Path], out: Path | None, overwrite: bool, **choices: Any) -> None:
    """Draw one plot of stored results. The last four kinds are for a log that `check --from` has judged.

    \b
    Examples:
      solistats plot win-rates
      solistats plot scores --variant klondike --out scores.svg
    """
    out = out or Path(f"{kind}.png")
    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot tell the format of {out}; end its name with .png, .svg or .pdf")

    from solistats.analysis import plots

    with writing(out, overwrite) as file:
        figure = getattr(plots, kind.replace("-", "_"))(paths, **choices)
        figure.savefig(file, format=out.suffix[1:].lower(), dpi=150)


@click.command()
@shared.paths_argument
@shared.file("--out", default="report.html", show_default=True)
@overwrite_option
def report(paths: list[Path], out: Path, overwrite: bool) -> None:
    """Write one self-contained page of tables and plots.

    \b
    Example:
      solistats report results --out report.html
    """
    with writing(out, overwrite) as file:
        file.write(analysis.report(paths, name=out).encode())


@click.command()
@shared.selection_options
@click.option("--outcome", type=click.Choice(["won", "lost", "unwinnable", "unknown"]), multiple=True)
@shared.number("--limit", help="At most this many rows.")
@click.option("--column", multiple=True, metavar="COLUMN", help="Only this column. Repeat it for more.")
@shared.flag("--winnable", help="One row for each deal proved winnable, with a difficulty grade.")
@shared.flag("--lines", help="With --winnable, add a short winning line.")
@shared.number("--per-grade", help="This many winnable deals of each grade, with lines and pars.")
@shared.number("--trials", default=20, show_default=True, help="Games played to grade a deal.")
@shared.graded_by_option
@shared.flag("--positions", help="One row for each position along the games, with its choices.")
@shared.flag("--critical", help="With --positions: only where one choice wins and another loses.")
@shared.node_limit_option
@shared.workers_option
@click.option(
    "--format", "output_format", type=click.Choice(_FORMATS), help="By default from --out's name, or csv."
)
@shared.file("--out", help="Standard output by default.")
@overwrite_option
def export(
    paths: list[Path], output_format: str | None, out: Path | None, overwrite: bool, **options: Any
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

    with writing(out, overwrite) as file:
        analysis.export_to(file, paths, output_format, **options)
