"""`solistats replay`."""

import json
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
    from solistats.cli.board import board_text, print_line
    from solistats.engine.batch.stored import find_row
    from solistats.engine.game.decks import deck_text, seeded_deck
    from solistats.engine.game.game import Game
    from solistats.engine.game.notation import move_text
    from solistats.engine.players.referee import referee
    from solistats.engine.players.registry import find_player

    stored = None
    if file:
        options = {
            "variant": variant,
            "draw": draw,
            "passes": passes,
            "worry_back": worry_back,
            "player": player,
        }
        wanted = {
            key: None if value == "unlimited" else value
            for key, value in options.items()
            if value is not None
        }
        stored = find_row(file, seed, wanted)
        rules = stored.combination.rules
        chosen = find_player(stored.combination.player.name, node_limit or stored.node_limit)
    else:
        rules = chosen_rules(variant, draw, passes, worry_back)
        chosen = find_player(player or DEFAULT_PLAYER, node_limit or DEFAULT_NODE_LIMIT)
    chosen.warm_up()
    deck = seeded_deck(seed)
    game = Game.dealt(rules, deck)
    result = referee(chosen, game)
    if output_format == "json":
        click.echo(
            json.dumps(
                {"deck": deck_text(deck), **result._asdict(), "line": list(map(move_text, result.line))}
            )
        )
    else:
        click.echo(board_text(game))
        print_line(game, result.line.tolist(), boards=boards)
