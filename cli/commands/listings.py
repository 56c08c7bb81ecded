"""`solistats variants` and `solistats players`."""

import textwrap
from itertools import groupby

import click

from solistats import engine

_KEY = """\
Columns are built down. Unless its line gives another aim, a game is won by
building each suit up on its foundation. A share is of the deals that can be won
with every card known; "at least" or a range allows for those left unsolved.
For a game's full rules: solistats variants NAME --words"""


@click.command()
@click.argument("name", required=False)
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change a key of its rules.")
@click.option("--words", is_flag=True, help="Give the full rules in words.")
def variants(name: str | None, settings: tuple[str, ...], words: bool) -> None:
    """List the games and their odds, or print one's rules.

    \b
    Examples:
      solistats variants yukon --words
      solistats variants klondike > my-rules.toml
      solistats variants freecell --set cells=2 > two-cells.toml
    """
    if settings and words:
        click.echo(_in_words(engine.Game(0, variant=name, set=settings).rules))
    elif settings or (name and not words and not name.lower().endswith(".toml")):
        click.echo(engine.rule_file(name or "klondike", set=settings), nl=False)
    elif name or words:
        click.echo("\n\n".join(_in_words(game.rules) for game in engine.describe_variants(name or None)))
    else:
        _list_by_family()


def _list_by_family() -> None:
    for family, games in groupby(engine.describe_variants(), lambda game: game.family):
        click.secho(family, bold=True, underline=True)
        for game in games:
            share = game.winnable and f": {game.winnable} can be won"
            click.echo(f"  {click.style(game.rules.variant, bold=True)}{share}")
            click.echo(textwrap.fill(game.summary, 80, initial_indent="    ", subsequent_indent="    "))
        click.echo()
    click.echo(_KEY)


def _in_words(rules: engine.Rules) -> str:
    lines = (_beside(rule, words) for rule, words in rules.in_words().items())
    return "\n".join([click.style(rules.variant, bold=True), *lines])


def _beside(heading: str, words: str) -> str:
    first = f"  {heading:<29}"
    return textwrap.fill(
        words, 80, initial_indent=first, subsequent_indent=" " * len(first), break_on_hyphens=False
    )


@click.command()
def players() -> None:
    """List the players, with their settings."""
    for name, description in engine.list_players().items():
        click.echo(f"{click.style(name, bold=True)}\n  {description}")
    click.echo("\nYour own: --player file.py:Class, or --player package.module:Class.")
