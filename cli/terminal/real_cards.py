"""A person playing with real cards, who names each as it turns over."""

import click

from solistats.cli.terminal.board_text import board_text
from solistats.cli.terminal.prompt import LEAVING, VERDICTS, ask_for, moves_help
from solistats.cli.terminal.replays import choices_text
from solistats.engine import InputError, PlayAlong, deal, hint, solve

_COMMANDS = {
    "undo (u)": "take back one move, and forget the cards that it showed",
    "moves (m)": "list the legal moves",
    "hint (h)": "a suggestion",
    "winnable (w)": "each move's chance of winning",
    "quit (q)": "stop, and print the board to go on from",
}


def ask_for_card(question: str) -> str:
    if (typed := ask_for(f"{question} ")) is None or typed.lower() in (*LEAVING, "undo", "u"):
        raise EOFError
    return typed


def play_along(table: PlayAlong, node_limit: int | None) -> None:
    rules = table.position.rules
    click.echo(f"{rules}. Name each card as it turns over.\n\n{moves_help(rules, _COMMANDS)}")
    _show(table)
    while not table.position.won and (typed := ask_for("> ")) is not None and typed.lower() not in LEAVING:
        try:
            _obey(table, typed.lower().rstrip("?") or typed, node_limit)
        except InputError as error:
            click.echo(f"{error}.")
        except EOFError:
            click.echo("The move was not made.")
    click.echo(
        "Won!" if table.position.won else f"To go on later, save this as a file:\n\n{deal(table.position)}"
    )


def _obey(table: PlayAlong, typed: str, node_limit: int | None) -> None:
    position = table.position
    if typed in ("help", "?"):
        click.echo(moves_help(position.rules, _COMMANDS))
    elif typed in ("moves", "m"):
        click.echo(" ".join(map(str, position.legal_moves)) or "There is no legal move.")
    elif typed in ("hint", "h"):
        moves = hint(position, node_limit=node_limit)
        click.echo(
            f"Hint: {' '.join(moves)}" if moves else "No hint: no way to a new card or a win was found."
        )
    elif typed in ("winnable", "w"):
        answer = solve(position, node_limit=node_limit, each_move=True)
        click.echo(VERDICTS[answer.outcome] if answer.outcome else "With cards unseen, these are estimates.")
        if answer.choices and answer.outcome != "unwinnable":
            click.echo(choices_text(answer.choices))
    else:
        click.echo(
            table.undo() if typed in ("undo", "u") else table.play("d" if typed in ("", "draw") else typed)
        )
        _show(table)


def _show(table: PlayAlong) -> None:
    click.echo(f"\n{board_text(table.position)}\n")
