"""Playing one deal in this process, and showing how it went."""

import json
import threading
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import click
from tqdm import tqdm

from solistats.cli.board import board_text, print_line
from solistats.engine.game.game import Game
from solistats.engine.game.notation import move_text
from solistats.engine.players.player import Player
from solistats.engine.players.referee import Result, referee
from solistats.engine.results.provenance import Combination


def play_watched(player: Player, game: Game) -> Result:
    """Compiled code does not hear Ctrl-C, so it plays in a thread while this one shows its progress."""
    outcome: Future[Result] = Future()

    def play() -> None:
        try:
            player.warm_up()
            outcome.set_result(referee(player, game))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    with tqdm(desc="Searching", unit=" states", unit_scale=True, delay=0.5, leave=False, disable=None) as bar:
        while thread.is_alive():
            thread.join(0.1)
            if searched := player.nodes_so_far():
                bar.update(searched - bar.n)
    return outcome.result()


@dataclass(frozen=True)
class Showing:
    title: str
    game: Game
    player: Player
    result: Result
    facts: dict[str, Any]  # about the deal, for JSON

    def print(self, output_format: str, *, boards: bool) -> None:
        if output_format == "json":
            click.echo(json.dumps(self._as_json()))
            return
        click.echo(f"{self.title}: {self.game.rules}; played by {self.player.record.name}\n")
        click.echo(board_text(self.game))
        print_line(self.game, self.result.line.tolist(), boards=boards)
        click.echo(f"\n{self._ending()}")

    def _as_json(self) -> dict[str, Any]:
        result = self.result._asdict() | {"line": list(map(move_text, self.result.line.tolist()))}
        settings = Combination(self.game.rules, self.player.record).columns
        return settings | self.facts | {"won": self.result.outcome == "won"} | result

    def _ending(self) -> str:
        result = self.result
        if result.outcome == "won":
            return f"Outcome: won in {result.moves} moves, with a score of {result.score}."
        verdict = {
            "lost": f"lost. The player {'was stopped for looping' if result.looped else 'stopped'} with",
            "unwinnable": "unwinnable, proved by complete search. The best line that it met ends with",
            "unknown": f"unknown at the node limit ({result.nodes:,}). The best line so far ends with",
        }[result.outcome]
        return f"Outcome: {verdict} {result.foundation_cards} of 52 cards home and a score of {result.score}."
