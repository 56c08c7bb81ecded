"""Printing the answer of `solve` or `replay`: as text, as JSON or as a page."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import cast

import click

from solistats.cli.output import writing
from solistats.cli.terminal.board_text import board_text
from solistats.engine import Advice, Card, Choice, Game, InputError, Replay, Rules

_PROSPECTS = {"won": "keeps the win", "unknown": "unknown", "unwinnable": "loses"}


def print_replay(
    answer: Replay | Advice, output_format: str, *, boards: bool, out: Path | None, overwrite: bool
) -> None:
    if output_format == "json":
        click.echo(json.dumps(answer.as_dict()))
    elif output_format == "html":
        if isinstance(answer, Advice):
            raise InputError("a page needs every card, and this board has ??")
        with writing(out, overwrite) as file:
            file.write(f"{answer.html()}\n".encode())
    elif output_format == "standard":
        if isinstance(answer, Advice):
            raise InputError("standard notation needs every card, and this board has ??")
        if moves := answer.standard_notation():
            click.echo(moves)
        click.echo(answer, err=bool(moves))
    else:
        first = heading(answer if isinstance(answer, Advice) else answer.start, answer.start.rules)
        click.echo(f"{first}; played by {answer.player}\n\n{board_text(answer.start)}")
        if isinstance(answer, Replay) and (boards or answer.choices is None):
            _print_line(answer.start, answer.line, boards=boards)
        if answer.choices:
            click.echo(f"\n{choices_text(answer.choices)}")
        click.echo(f"\n{answer}")


def heading(deal: Game | Advice, rules: Rules) -> str:
    """Name the deal and its rules. For another program's deal, also say whose rules those are."""
    return f"{deal.title}: {rules}" + (f" ({deal.whose_rules})" if deal.whose_rules else "")


def choices_text(choices: list[Choice]) -> str:
    """A line for each choice, with the best first."""
    width = max(len(str(each)) for each in choices)
    ranked = sorted(
        choices, key=lambda each: [*_PROSPECTS].index(each.outcome) if each.outcome else -(each.chance or 0)
    )
    return "\n".join(f"{each!s:<{width}}  {_prospect(each):<17}  {each.words}" for each in ranked)


def _prospect(choice: Choice) -> str:
    if choice.outcome:
        return _PROSPECTS[choice.outcome]
    return f"{choice.chance:>4.0%} ({choice.chance_low:.0%} to {choice.chance_high:.0%})"


def _steps(line: list[str], has_waste: bool) -> Iterator[tuple[str, int]]:
    """Each move, and how many times it is made. A run of draws to a waste is one step."""
    for move, run in groupby(line):
        times = len(list(run))
        yield from [(move, times)] if move == "draw" and has_waste else [(move, 1)] * times


def _print_line(game: Game, line: list[str], *, boards: bool) -> None:
    """Print each move in notation and in words, with the score after it."""
    if line:
        click.echo(f"\n{'':>4}  {'Move':<9}{'Score':>5}")
    number = 1
    for move, times in _steps(line, game.rules.has_waste):
        words, game = game.words(move), game.after(*[move] * times)
        if times > 1:
            top = cast(Card, game.waste[-1]).label
            move, words = f"{move} x{times}", f"Draw {times} times, until {top} is on top"
        click.echo(f"{number:>4}  {move:<9}{game.score:>5}  {words}")
        number += times
        if boards:
            click.echo(f"\n{board_text(game)}\n")
