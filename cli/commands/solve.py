"""`solistats solve`."""

from typing import Any

import click

from solistats import engine
from solistats.cli.options import (
    DEAL_HELP,
    WholeNumber,
    format_option,
    graded_by_option,
    node_limit_option,
    rule_options,
)


@click.command(epilog=DEAL_HELP)
@click.argument("deal")
@rule_options()
@node_limit_option
@click.option(
    "--optimize", type=click.Choice(["score", "moves"]), help="Look for the best line, and try to prove it."
)
@click.option(
    "--effort", type=WholeNumber(), help="States to spend on --optimize; by default the node limit."
)
@click.option("--each-move", is_flag=True, help="Say of every move whether it keeps the win, or its chance.")
@click.option("--grade", is_flag=True, help="Say how hard a winnable deal is for a fair player.")
@graded_by_option
@click.option("--boards", is_flag=True, help="Show the board after every move.")
@format_option("text", "json", "html", "standard")
def solve(deal: str, boards: bool, output_format: str, **options: Any) -> None:
    """Could this deal or position be won, and how?

    With ?? for cards not yet seen there is no verdict, but a recommended move and an estimated chance.
    --format standard prints the line in FreeCell's standard notation.

    \b
    Examples:
      solistats solve 3 --draw 1
      solistats solve greenfelt:283409412 --format html > line.html
      solistats solve my-board.txt --optimize moves
      solistats solve my-board.txt --each-move
      solistats solve ms-freecell:1941 --grade
      solistats solve ms-freecell:617 --format standard
    """
    if options["each_move"] and output_format not in ("text", "json"):
        raise engine.InputError(f"--each-move goes with --format text or json, not {output_format}")

    from solistats.cli.terminal.replays import print_replay

    print_replay(engine.solve(deal, short=output_format != "json", **options), output_format, boards=boards)
