"""`solistats replay`."""

from pathlib import Path

import click

from solistats.cli.options import (
    DEFAULT_PLAYER,
    Passes,
    WholeNumber,
    chosen_rules,
    format_option,
    node_limit_option,
    player_option,
    rule_options,
)
from solistats.engine.limits import DEFAULT_NODE_LIMIT


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path), metavar="[FILE.parquet]")
@click.option("--seed", type=WholeNumber(0), required=True, help="The deal to play.")
@rule_options()
@player_option()
@node_limit_option
@click.option("--boards", is_flag=True, help="Show the board after every move.")
@format_option("text", "json")
def replay(
    file: Path | None,
    seed: int,
    variant: str | None,
    draw: int | None,
    passes: Passes,
    worry_back: bool | None,
    player: str | None,
    node_limit: int | None,
    boards: bool,
    output_format: str,
) -> None:
    """Play one deal again, and show every move.

    With a results file, the settings come from the deal's row, and the result is checked against it.

    \b
    Examples:
      solistats replay --variant whitehead --seed 7
      solistats replay results/whitehead-draw1-heuristic.parquet --seed 7 --boards
    """
    from solistats.cli.showing import Showing, play_watched
    from solistats.engine.batch.stored import find_row
    from solistats.engine.game.decks import deck_text, seeded_deck
    from solistats.engine.game.game import Game
    from solistats.engine.players.registry import find_player

    stored = None
    if file:
        given = {
            "variant": variant,
            "draw": draw,
            "passes": passes,
            "worry_back": worry_back,
            "player": player,
        }
        stored = find_row(file, seed, {key: value for key, value in given.items() if value is not None})
        rules = stored.combination.rules
        chosen = find_player(stored.combination.player.name, node_limit or stored.node_limit)
    else:
        rules = chosen_rules(variant, draw, passes, worry_back)
        chosen = find_player(player or DEFAULT_PLAYER, node_limit or DEFAULT_NODE_LIMIT)
    deck = seeded_deck(seed)
    game = Game.dealt(rules, deck)
    result = play_watched(chosen, game)
    facts: dict[str, object] = {"seed": seed, "deck": deck_text(deck)}
    differences = stored.differences(chosen, result) if stored else []
    if stored:
        facts["matches_stored"] = not differences
    Showing(f"Seed {seed}", game, chosen, result, facts).print(output_format, boards=boards)
    if differences:
        click.echo(f"This differs from the stored row: {', '.join(differences)}.", err=True)
    elif stored:
        click.echo("This matches the stored row.", err=True)
