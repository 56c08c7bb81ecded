"""The exhaustive player, going on to look for the fewest moves or the best score."""

from dataclasses import dataclass

from solistats.engine.families import solver_class
from solistats.engine.limits import DEFAULT_EFFORT
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.player import Player
from solistats.engine.referee.attempts import Attempt
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules

AIMS = ("moves", "score")

_WARM_UP_NODES = 20_000


@dataclass
class Optimizing(Exhaustive):
    """After solving the deal, it searches up to `effort` more positions for a better line."""

    optimize: str | None = None
    effort: int = DEFAULT_EFFORT

    play_all = Player.play_all

    def check_rules(self, rules: Rules) -> None:
        solver_class(rules).check_aim(rules, str(self.optimize))

    def play(self, game: Moment) -> Attempt:
        self.check_rules(game.rules)
        first = super().play(game)
        is_won = game.after(first.line).won
        if not is_won and first.ending == "unknown":
            return first._replace(proved_best=False)
        if not is_won and self.optimize == "moves":
            return first
        best = self.solver(game.rules).improve(game, first.line, str(self.optimize), self.effort)
        self.trim_memory(best.nodes)
        return Attempt(best.line, first.ending, first.nodes + best.nodes, proved_best=best.is_proved)

    def warm_up(self, rules: Rules) -> None:
        player = Optimizing(self.optimize, 1, node_limit=_WARM_UP_NODES)
        for seed in (2, 3):  # at Klondike, a lost deal and a won one, which need different kernels
            player.play(Moment.dealt(rules, seeded_deck(seed, rules)))

    def memory_needed(self, rules: Rules) -> int:
        return max(super().memory_needed(rules), solver_class(rules).memory_to_improve(self.effort))
