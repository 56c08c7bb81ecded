"""`solistats plot`."""

from pathlib import Path
from typing import Any

import click

from solistats.cli.options import selection_options
from solistats.cli.output import overwrite_option, writing
from solistats.engine import InputError

_KINDS = [
    "win-rates",
    "scores",
    "cards-home",
    "convergence",
    "effort",
    "hardness",
    "sweep",
    "skill",
    "losses",
    "turning-points",
    "mistakes",
    "grades",
]


@click.command()
@click.argument("kind", type=click.Choice(_KINDS))
@selection_options
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .png, .svg or .pdf; KIND.png by default.",
)
@overwrite_option
def plot(kind: str, paths: tuple[Path, ...], out: Path | None, overwrite: bool, **choices: Any) -> None:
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
        figure = getattr(plots, kind.replace("-", "_"))(paths or "results", **choices)
        figure.savefig(file, format=out.suffix[1:].lower(), dpi=150)
