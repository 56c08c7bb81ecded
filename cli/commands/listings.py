"""`solistats variants` and `solistats players`."""

import textwrap

import click

from solistats import engine

_MOST_CHANGES = 4


@click.command()
@click.argument("name", required=False)
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change a key of its rules.")
def variants(name: str | None, settings: tuple[str, ...]) -> None:
    """List the variants in plain words, or print one as a rule file.

    \b
    Examples:
      solistats variants klondike > my-rules.toml
      solistats variants freecell --set cells=2 > two-cells.toml
    """
    if settings or (name and not name.lower().endswith(".toml")):
        click.echo(engine.rule_file(name or "klondike", set=settings), nl=False)
        return
    in_full: dict[str, dict[str, str]] = {}
    for rules in (listed := engine.list_variants(name or None)):
        own = rules.in_words()
        if like := _most_alike(own, in_full):
            own = {rule: words for rule, words in own.items() if in_full[like].get(rule) != words}
        else:
            in_full[rules.variant] = own
        click.echo(click.style(rules.variant, bold=True) + f": as {like}, but" * bool(like))
        for rule, words in own.items():
            click.echo(_beside(rule, words))
        click.echo()
    if not name:
        click.secho("All the variants, by their goal", bold=True)
        for goal in dict.fromkeys(rules.goal for rules in listed):
            click.echo(_beside(goal, ", ".join(rules.variant for rules in listed if rules.goal == goal)))


def _most_alike(own: dict[str, str], others: dict[str, dict[str, str]]) -> str | None:
    """The listed game whose rules differ least from these, if the differences are few."""
    changes = {
        name: len(own.items() - words.items()) for name, words in others.items() if words.keys() <= own.keys()
    }
    near = [name for name in changes if changes[name] <= _MOST_CHANGES]
    return min(near, key=changes.__getitem__, default=None)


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
