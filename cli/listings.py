"""`solistats variants` and `solistats players`."""

import click

from solistats.engine.game.variants import VARIANTS


@click.command()
def variants() -> None:
    """List the variants, with their rules in plain words."""
    for name, rules in VARIANTS.items():
        click.secho(name, bold=True)
        for rule, words in rules.in_words().items():
            click.echo(f"  {rule:<29}{words}")
        click.echo()


@click.command()
def players() -> None:
    """List the players."""
    from solistats.engine.players.registry import BUILT_IN

    for name, player in BUILT_IN.items():
        click.echo(f"{click.style(name, bold=True)}\n  {player.description}")
