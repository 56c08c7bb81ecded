"""`explain`: why a deal is lost."""

import json
from typing import Any

import click

from solistats import engine
from solistats.cli import options as shared


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal")
@shared.rule_options()
@shared.node_limit_option
@shared.format_option("text", "json")
def explain(deal: str, output_format: str, **options: Any) -> None:
    """Why can this deal not be won?

    It looks for a knot (a few cards that lose the game wherever the others lie), and for the changes of one
    rule, and the swaps of two neighbouring cards, that give a win. All that it says is proved.

    \b
    Examples:
      solistats explain 39
      solistats explain 4 --variant whitehead --format json
    """
    from solistats.cli.terminal.replays import heading

    found = engine.explain(deal, **options)
    if output_format == "json":
        return click.echo(json.dumps(found.as_dict()))
    click.echo(f"{heading(found.start, found.start.rules)}\n\n{found}")
