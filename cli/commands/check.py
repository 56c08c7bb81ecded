"""`solistats check`."""

import json
from typing import Any

import click

from solistats import engine
from solistats.cli.options import DEAL_HELP, format_option, node_limit_option, rule_options


@click.command(epilog=DEAL_HELP)
@click.argument("deal")
@click.argument("moves", nargs=-1, required=True)
@rule_options()
@node_limit_option
@click.option(
    "--notation",
    type=click.Choice(["cards", "standard"], case_sensitive=False),
    help="Whether 2h is a card, or column 2 to home; by default the whole text decides.",
)
@format_option("text", "json")
def check(deal: str, moves: tuple[str, ...], output_format: str, **options: Any) -> int:
    """Judge your own line: is it legal, and which move lost the game?

    MOVES is the moves, a file of them, or - for standard input. The exit status is 1 if one is illegal.
    FreeCell's standard notation and all that fc-solve prints are read too.

    \b
    Examples:
      solistats check 3 "AD-F, AH-F, draw x2"
      solistats check greenfelt:283409412 my-moves.txt --draw 1
      solistats check 5 "2h 2h 7a 7h" --variant freecell
    """
    judgement = engine.check(deal, " ".join(moves), **options)
    click.echo(json.dumps(judgement.as_dict()) if output_format == "json" else judgement)
    return 0 if judgement.legal else 1
