"""A person playing one deal in the terminal, a line of input at a time."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from solistats.cli.output import writing
from solistats.cli.terminal.board_text import board_text
from solistats.cli.terminal.replays import choices_text, heading
from solistats.engine import Game, InputError, Rules, RunError, Table, check, solve

VERDICTS = {
    "won": "Yes: this can still be won.",
    "unwinnable": "No: this cannot be won from here.",
    "unknown": "The search reached its node limit without an answer.",
}
LEAVING = ("give up", "giveup", "quit", "q", "exit")
_COMMANDS = {
    "undo (u), restart": "take back one move, or all",
    "redo (r)": "play again what was taken back",
    "moves (m)": "list the legal moves",
    "hint (h)": "a suggestion that uses only the cards you have seen",
    "winnable (w)": "can this still be won, and by which moves? It looks at the hidden cards",
    "save FILE.html": "save the game so far as a page",
    "give up (q)": "end the game, and learn which move lost it",
}


class Prompt:
    def __init__(self, start: Game, node_limit: int | None, overwrite: bool) -> None:
        self.table = Table(start, finishes=sys.stdin.isatty())  # a piped line makes its own finish
        self.node_limit, self.overwrite = node_limit, overwrite
        self.commands: dict[str, Callable[[], None]] = {
            word: command
            for words, command in [
                (("undo", "u"), lambda: self._change(self.table.undo)),
                (("redo", "r"), lambda: self._change(self.table.redo)),
                (("restart",), lambda: self._change(self.table.restart)),
                (("moves", "m"), self._list_moves),
                (("hint", "h"), self._hint),
                (("winnable", "w", "is this still winnable"), self._say_if_winnable),
                (("help", "?"), lambda: click.echo(moves_help(start.rules, _COMMANDS))),
            ]
            for word in words
        }

    @property
    def game(self) -> Game:
        return self.table.game

    def run(self, save: Path | None) -> None:
        click.echo(f"{heading(self.game, self.game.rules)}\n\n{moves_help(self.game.rules, _COMMANDS)}")
        self._show()
        while not self.game.won:
            typed = ask_for("> ")
            if typed is None or typed.lower() in LEAVING:
                break
            try:
                self._obey(typed)
            except (InputError, RunError) as error:
                click.echo(f"{error}.")
        ending = str(check(self.table.start, self.game.line, node_limit=self.node_limit))
        click.echo(ending)
        if save:
            self._save(save, ending)
        while (
            not save
            and sys.stdin.isatty()
            and (name := ask_for("Save the game as a page? File name, or Enter: "))
        ):
            try:
                return self._save(Path(name), ending)
            except (InputError, RunError) as error:
                click.echo(f"{error}.")

    def _obey(self, typed: str) -> None:
        word, _, name = typed.partition(" ")
        if word.lower() == "save":
            self._save(Path(name.strip() or "game.html"), "A game in progress.")
        elif command := self.commands.get(typed.lower().rstrip("?") or typed):
            command()
        elif not typed and not self.game.rules.has_stock:
            self._show()
        else:
            click.echo(self.table.play("d" if typed.lower() in ("", "draw", "deal") else typed))
            self._show()

    def _show(self) -> None:
        game = self.game
        click.echo(f"\n{board_text(game.view())}\n")
        passes = f" of {game.rules.passes}" if game.rules.passes else ""
        stock = f", pass {game.recycles + 1}{passes}" if game.rules.has_waste else ""
        click.echo(f"Score {game.score}, moves {len(game.line)}{stock}")

    def _change(self, change: Callable[[], str]) -> None:
        click.echo(change())
        self._show()

    def _list_moves(self) -> None:
        click.echo(" ".join(map(str, self.game.legal_moves)) or "There is no legal move.")

    def _hint(self) -> None:
        if hint := self.table.hint(self.node_limit):
            click.echo(f"Hint: {hint.moves[0]} ({hint.words.rstrip('.')})")
        else:
            click.echo("No hint: no way to a new card or a win was found.")

    def _say_if_winnable(self) -> None:
        answer = solve(self.game, node_limit=self.node_limit, each_move=True)
        click.echo(VERDICTS[str(answer.outcome)])
        if answer.outcome == "won" and answer.choices:
            click.echo(choices_text(answer.choices))

    def _save(self, path: Path, ending: str) -> None:
        with writing(path.expanduser(), self.overwrite) as file:
            file.write(self.game.html(ending).encode())


def moves_help(rules: Rules, commands: dict[str, str]) -> str:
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


def ask_for(prompt: str) -> str | None:
    try:
        return input(prompt).strip()
    except EOFError:
        click.echo()
        return None
