"""The result of one deal. A player's line is replayed by the referee before it is believed."""

import time
from typing import NamedTuple

import numpy as np

from solistats.engine.errors import RunError
from solistats.engine.notation.move_text import move_text
from solistats.engine.players.player import Player
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.rules.rules import Rules

_PROOFS = {None: "", True: " This is proved best.", False: " This is the best found, not proved best."}


class Result(NamedTuple):
    line: np.ndarray
    outcome: str
    score: int
    moves: int
    foundation_cards: int
    recycles: int
    nodes: int
    seconds: float
    looped: bool
    proved_best: bool | None

    def reached(self, rules: Rules) -> str:
        cards = (
            f"{self.foundation_cards} of {rules.cards_to_win} cards {'cleared' if rules.clears else 'home'}"
        )
        return f"{cards} and a score of {self.score}"

    def in_words(self, rules: Rules) -> str:
        proof = _PROOFS[self.proved_best]
        if self.outcome == "won":
            return f"Outcome: won in {self.moves} moves, with a score of {self.score}.{proof}"
        verdict = {
            "lost": f"lost. The player {'was stopped for looping' if self.looped else 'stopped'} with",
            "unwinnable": "unwinnable, proved by complete search. The best line that it met ends with",
            "unknown": f"unknown at the node limit ({self.nodes:,}). The best line so far ends with",
        }[self.outcome]
        return f"Outcome: {verdict} {self.reached(rules)}.{proof}"


def illegal_move(player: Player, move: int) -> RunError:
    return RunError(f"{player.record.name} made the illegal move {move_text(move)}")


def referee(player: Player, game: Moment) -> Result:
    started = time.perf_counter()
    attempt = player.play(game)
    try:
        _, cards_home, score, recycles = game.played_out(attempt.line)
    except IllegalMove as illegal:
        raise illegal_move(player, illegal.move) from None
    return Result(
        line=attempt.line,
        outcome="won" if cards_home == game.rules.cards_to_win else attempt.ending,
        score=score,
        moves=len(attempt.line),
        foundation_cards=cards_home,
        recycles=recycles,
        nodes=attempt.nodes,
        seconds=time.perf_counter() - started,
        looped=attempt.looped,
        proved_best=attempt.proved_best,
    )
