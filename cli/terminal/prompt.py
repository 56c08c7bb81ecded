"""`solistats play`: a person plays one game in the terminal, typing a move or a command on each line."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

import click

from solistats.cli.output import writing
from solistats.cli.terminal.board_text import board_text
from solistats.cli.terminal.replays import choices_text, heading
from solistats.cli.wording import NO_HINT, VERDICTS, pass_number
from solistats.engine import (
    Game,
    InputError,
    PlayAlong,
    Rules,
    RunError,
    Table,
    View,
    check,
    deal,
    hint,
    solve,
)

_LEAVING = ("give up", "giveup", "quit", "q", "exit")
_SHORT_FORMS = {"u": "undo", "r": "redo", "m": "moves", "h": "hint", "w": "winnable", "?": "help"}


class _Prompt(ABC):
    """The loop, and the commands, that both kinds of game share."""

    help: ClassVar[dict[str, str]]  # what each command does

    def __init__(self, table: Table | PlayAlong, node_limit: int | None) -> None:
        self._table, self.node_limit = table, node_limit
        self.changes: dict[str, Callable[[], str]] = {"undo": table.undo}  # each returns what it did

    @abstractmethod
    def position(self) -> Game | View: ...

    @abstractmethod
    def show(self) -> None: ...

    @abstractmethod
    def hint(self) -> str | None: ...

    def play_until_over(self, title: str) -> None:
        click.echo(f"{title}\n\n{_help_text(self.position().rules, self.help)}")
        self.show()
        while not self.position().won and (typed := _ask("> ")) is not None and typed.lower() not in _LEAVING:
            try:
                self.handle(typed)
            except (InputError, RunError) as error:
                click.echo(f"{error}.")
            except EOFError:  # from `ask_for_card`
                click.echo("The move was not made.")

    def handle(self, typed: str) -> None:
        position, word = self.position(), typed.lower().rstrip("?") or typed
        word = _SHORT_FORMS.get(word, word)
        if word == "help":
            click.echo(_help_text(position.rules, self.help))
        elif word == "moves":
            click.echo(" ".join(map(str, position.legal_moves)) or "There is no legal move.")
        elif word == "hint":
            click.echo(f"Hint: {words}" if (words := self.hint()) else NO_HINT)
        elif word in ("winnable", "is this still winnable"):
            answer = solve(position, node_limit=self.node_limit, each_move=True)
            click.echo(VERDICTS.get(answer.outcome or "", "With cards unseen, these are estimates."))
            if answer.choices and answer.outcome != "unwinnable":
                click.echo(choices_text(answer.choices))
        else:
            if word in self.changes:
                click.echo(self.changes[word]())
            elif word or position.rules.has_stock:  # Enter draws, if there is a stock
                click.echo(self._table.play("d" if word in ("", "draw", "deal") else typed))
            self.show()


class DealPrompt(_Prompt):
    """A game whose cards the program knows."""

    help: ClassVar = {
        "undo (u), restart": "take back one move, or all",
        "redo (r)": "play again what was taken back",
        "moves (m)": "list the legal moves",
        "hint (h)": "a suggestion that uses only the cards you have seen",
        "winnable (w)": "can this still be won, and by which moves? It looks at the hidden cards",
        "save FILE.html": "save the game so far as a page",
        "give up (q)": "end the game, and learn which move lost it",
    }

    def __init__(self, start: Game, node_limit: int | None, overwrite: bool) -> None:
        # At a terminal, a sure win is finished automatically. Piped moves include their own finish.
        self.table, self.overwrite = Table(start, finishes=sys.stdin.isatty()), overwrite
        super().__init__(self.table, node_limit)
        self.changes |= {"redo": self.table.redo, "restart": self.table.restart}

    def run(self, save: Path | None) -> None:
        self.play_until_over(heading(self.table.start, self.table.start.rules))
        click.echo(judged := check(self.table.start, self.table.game.line, node_limit=self.node_limit))
        if save:
            return self._save(save, judged.html())
        while sys.stdin.isatty() and (name := _ask("Save the game as a page? File name, or Enter: ")):
            try:
                return self._save(Path(name), judged.html())
            except (InputError, RunError) as error:
                click.echo(f"{error}.")

    def handle(self, typed: str) -> None:
        word, _, name = typed.partition(" ")
        if word.lower() == "save":
            self._save(Path(name.strip() or "game.html"), self.table.game.html("A game in progress."))
        else:
            super().handle(typed)

    def position(self) -> Game:
        return self.table.game

    def show(self) -> None:
        game = self.table.game
        stock = f", pass {number}" if (number := pass_number(game)) else ""
        click.echo(f"\n{board_text(game.view())}\n\nScore {game.score}, moves {len(game.line)}{stock}")

    def hint(self) -> str | None:
        found = self.table.hint(self.node_limit)
        return f"{found.moves[0]} ({found.words.rstrip('.')})" if found else None

    def _save(self, path: Path, page: str) -> None:
        with writing(path.expanduser(), self.overwrite) as file:
            file.write(page.encode())


class RealCardsPrompt(_Prompt):
    """A game with real cards, which the player names as they turn over."""

    _table: PlayAlong
    help: ClassVar = {
        "undo (u)": "take back one move, and forget the cards that it showed",
        "moves (m)": "list the legal moves",
        "hint (h)": "a suggestion",
        "winnable (w)": "each move's chance of winning",
        "quit (q)": "stop, and print the board to go on from",
    }

    def run(self) -> None:
        self.play_until_over(f"{self.position().rules}. Name each card as it turns over.")
        end = self.position()
        click.echo("Won!" if end.won else f"To go on later, save this as a file:\n\n{deal(end)}")

    def position(self) -> Game | View:
        return self._table.position

    def show(self) -> None:
        click.echo(f"\n{board_text(self.position())}\n")

    def hint(self) -> str | None:
        return " ".join(hint(self.position(), node_limit=self.node_limit))


def ask_for_card(question: str) -> str:
    """Ask which card has turned over. If the player backs out, EOFError cancels the move."""
    if (typed := _ask(f"{question} ")) is None or typed.lower() in (*_LEAVING, "undo", "u"):
        raise EOFError
    return typed


def _help_text(rules: Rules, commands: dict[str, str]) -> str:
    builds, has_homes = not rules.clears, rules.goal == "foundations"
    draw = "draw, or recycle when the stock is empty" if rules.passes != 1 or rules.is_small else "draw"
    lines = [
        (has_homes, "7h 3, 7h f, 7h 8s", "move a card to a column, its foundation, or onto a card"),
        (has_homes, "7h", "move it home if it can go, or to the place that takes it"),
        (builds and not has_homes, "7h 3, 7h 8s", "move a card to a column, or onto a card"),
        (builds and not has_homes, "7h", "move it to the place that takes it; a whole suit leaves by itself"),
        (rules.has_copies, "7h/5 3", "say which copy: the one in column 5"),
        (rules.has_copies and rules.has_waste, "7h/w 3", "or the one on the waste"),
        (rules.cells, "7h c", "move it to a free cell"),
        (rules.goal == "chain", "7h", "put a free card on the chain, one rank up or down"),
        (rules.goal == "pairs", "7h 6s, 7h+6s", "remove two free cards that add to 13"),
        (rules.goal == "pairs", "kh, 7h", "remove a king, or a card with its only free partner"),
        (rules.has_waste, "draw (d, or Enter)", draw),
        (rules.has_stock and rules.goal == "chain", "draw (d, or Enter)", "put the next card on the chain"),
        (rules.rest == "columns", "deal (d, or Enter)", "deal a card onto each column"),
        *((True, *each) for each in commands.items()),
    ]
    return "\n".join(f"  {typed:<20}{meaning}" for applies, typed, meaning in lines if applies)


def _ask(prompt: str) -> str | None:
    try:
        return input(prompt).strip()
    except EOFError:
        click.echo()
        return None
