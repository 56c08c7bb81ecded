"""The fast fair player: it takes the best-looking way to turn the next card."""

from dataclasses import dataclass
from functools import cached_property

from solistats.engine.compiled import Box, helper, kernel
from solistats.engine.game.game import Game, empty_line, moves_of
from solistats.engine.game.moves import DRAW, Line, append
from solistats.engine.game.position import Position
from solistats.engine.players.fair import play_fairly
from solistats.engine.players.planning import (
    MOST_PLAN_NODES,
    Weights,
    best_plan,
    look_through_stock,
    search_plans,
    write_plan,
)
from solistats.engine.players.player import Attempt, Player
from solistats.engine.solver.memory import Memory, Search, reserve_memory, search_in

_USUAL_NODES = 200


@helper
def _plan(view: Position, tools: tuple[Search, Weights], line: Line) -> bool:
    search, weights = tools
    if look_through_stock(view, line):
        return True
    stock_unseen = search_plans(search, view, _USUAL_NODES)
    plan = best_plan(search, weights, True) if search.layout.unseen else -1
    if plan >= 0:
        write_plan(search, plan, view, line)
        return True
    write_plan(search, best_plan(search, weights, False) if stock_unseen else search.tally.best, view, line)
    if stock_unseen:
        append(line, DRAW)
    return stock_unseen


@kernel
def _play(memory: Memory, weights: Weights, game: Box, line: Box) -> None:
    play_fairly(_plan, (search_in(memory), weights), game[0], line[0])


@dataclass
class Heuristic(Player):
    name = "heuristic"
    description = "Fair and fast. Plans over the cards it has seen, and takes the best way to turn a new one."

    @cached_property
    def weights(self) -> Weights:
        return Weights()

    @cached_property
    def _memory(self) -> Memory:
        return reserve_memory(MOST_PLAN_NODES)

    def play(self, game: Game) -> Attempt:
        line = empty_line()
        _play(self._memory, self.weights, game.box, line)
        return Attempt(moves_of(line))
