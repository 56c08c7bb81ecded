"""`solistats simulate`."""

import shlex
import sys
from pathlib import Path

import click

from solistats.cli.options import (
    DEFAULT_PLAYER,
    Passes,
    WholeNumber,
    chosen_rules,
    node_limit_option,
    player_option,
    rule_options,
)
from solistats.engine.errors import RunError
from solistats.engine.limits import DEFAULT_NODE_LIMIT


@click.command()
@click.option("--deals", type=WholeNumber(1), required=True, help="How many deals to play.")
@click.option("--seed", type=WholeNumber(0), default=0, metavar="FIRST", help="The first seed; 0 by default.")
@rule_options(repeatable=True)
@player_option(repeatable=True)
@node_limit_option
@click.option(
    "--workers", type=WholeNumber(1, 4096), help="Processes; by default all cores that fit in memory."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE.parquet",
    help="By default a file under results/, named after the settings.",
)
@click.option("--overwrite", is_flag=True, help="Replace the file instead of extending it.")
def simulate(
    deals: int,
    seed: int,
    variant: tuple[str, ...],
    draw: tuple[int, ...],
    passes: Passes,
    worry_back: bool | None,
    player: tuple[str, ...],
    node_limit: int | None,
    workers: int | None,
    out: Path | None,
    overwrite: bool,
) -> None:
    """Play many deals and store a row for each.

    Running the same command again resumes it. With a larger --deals it plays only the new seeds, and with a
    larger --node-limit it retries only the unknown deals.

    \b
    Examples:
      solistats simulate --variant whitehead --deals 100000
      solistats simulate --draw 1 --draw 3 --player heuristic --player exhaustive --deals 1000
    """
    from solistats.cli.tables import print_summary
    from solistats.engine.batch.deals import Seeds
    from solistats.engine.batch.runner import run_study
    from solistats.engine.batch.study import Study
    from solistats.engine.players.registry import find_player
    from solistats.engine.results.journal import journal_path

    study = Study(
        [
            chosen_rules(name, cards, passes, worry_back)
            for name in variant or [None]
            for cards in draw or [None]
        ],
        [find_player(name, node_limit or DEFAULT_NODE_LIMIT) for name in player or [DEFAULT_PLAYER]],
        Seeds(seed, deals),
        shlex.join(["solistats", *sys.argv[1:]]),
    )
    out = out or study.default_path()
    try:
        played = run_study(study, out, workers=workers, overwrite=overwrite)
    except (KeyboardInterrupt, RunError) as error:
        if journal_path(out).exists():
            error.add_note(
                f"Finished deals are kept in {journal_path(out)}. Run the same command again to go on."
            )
        raise
    if not played:
        click.echo(f"Nothing new to play: {out} already has these deals.", err=True)
    print_summary([out])
    click.echo(f"\nResults: {out}")
