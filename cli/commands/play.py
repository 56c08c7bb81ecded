"""`solistats play`."""

from pathlib import Path
from typing import Any

import click

from solistats import engine
from solistats.cli.options import (
    DEAL_HELP,
    node_limit_option,
    rule_options,
)
from solistats.cli.output import check_writable, overwrite_option
from solistats.engine import InputError


@click.command(epilog=DEAL_HELP)
@click.argument("deal")
@rule_options()
@node_limit_option
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="FILE.html", help="Save the game when it ends."
)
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

    from solistats.cli.terminal.prompt import Prompt
    from solistats.cli.terminal.real_cards import ask_for_card, play_along

    table = engine.PlayAlong(deal, ask_for_card, **rules)
    if isinstance(table.position, engine.Game):
        Prompt(table.position, node_limit, overwrite).run(save)
    elif save:
        raise InputError("--save needs every card, and this board has ??")
    else:
        play_along(table, node_limit)
