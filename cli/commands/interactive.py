"""The commands with which a person plays: `play` in the terminal, `serve` in a browser, and `hint`."""

import atexit
import json
import os
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from solistats import engine
from solistats.cli import options as shared
from solistats.cli.output import check_writable, overwrite_option
from solistats.cli.terminal.streams import interrupted_status
from solistats.engine import InputError


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal")
@shared.rule_options()
@shared.node_limit_option
@shared.file("--save", metavar="FILE.html", help="Save the game when it ends.")
@overwrite_option
def play(deal: str, node_limit: int | None, save: Path | None, overwrite: bool, **rules: Any) -> None:
    """Play a deal yourself, with undo, hints and a verdict on request.

    On a board with ??, it asks for each card as it turns over, so that you can play along with real cards.

    \b
    Examples:
      solistats play 3 --draw 1
      solistats play 7 --variant whitehead --save game.html
    """
    if deal == "-":
        raise InputError("play reads your moves from standard input, so the deal cannot come from there too")
    if save:
        check_writable(save, overwrite)

    from solistats.cli.terminal.prompt import DealPrompt, RealCardsPrompt, ask_for_card

    table = engine.PlayAlong(deal, ask_for_card, **rules)
    if isinstance(table.position, engine.Game):
        DealPrompt(table.position, node_limit, overwrite).run(save)
    elif save:
        raise InputError("--save needs every card, and this board has ??")
    else:
        RealCardsPrompt(table, node_limit).run()


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal", required=False)
@shared.rule_options()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8752, show_default=True, help="0 takes any free one."
)
@click.option("--browser/--no-browser", default=True, help="Whether to open the table in your browser.")
@shared.file("--games", help="Where games are kept; by default in your user data folder.")
@click.option(
    "--node-limit", type=int, default=2_000_000, show_default=True, help="States that one search may visit."
)
def serve(**options: Any) -> None:
    """Play in a browser, and let a friend watch by room code.

    DEAL may also be a pack, in a .jsonl, .csv or .parquet file. With dates, the table opens on today's deal.

    \b
    Examples:
      solistats serve
      solistats serve 7 --variant whitehead
      solistats serve --host 0.0.0.0
    """
    from solistats.cli.server import running

    try:
        running.serve(**options)
    except KeyboardInterrupt as interrupt:
        # A thread may be in a search or in the compiler, and neither can be stopped. It would crash if the
        # libraries were unloaded under it, so the process skips that. Every game is already saved.
        atexit.register(os._exit, interrupted_status(interrupt))
        raise


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal")
@shared.rule_options()
@shared.node_limit_option
@shared.format_option("text", "json")
def hint(deal: str, output_format: str, **options: Any) -> None:
    """What should I play next? Uses only the cards that you have seen.

    The hint is a safe move home, or else the moves that lead to the next new card. The board may have ??.

    \b
    Examples:
      solistats hint 5 --draw 1
      solistats hint my-board.txt --format json
    """
    from solistats.cli.wording import NO_HINT

    found = engine.hint(deal, **options)
    if output_format == "json":
        click.echo(json.dumps(found.as_dict()))
    elif not found:
        click.echo("No hint is needed: the game is won." if found.already_won else NO_HINT)
    else:
        for step in found.steps:
            runs = [(move, len(list(run))) for move, run in groupby(step.moves)]
            notation = " ".join(move if times == 1 else f"{move} x{times}" for move, times in runs)
            click.echo(f"{notation:<8}  {step.words}")
