"""The solver for Klondike, FreeCell and their kin. `search/` finds its verdict, and `lines/` its moves."""

from functools import cached_property, partial

import numpy as np

from solistats.engine.compiled import inlined, kernel
from solistats.engine.limits import SMALL_COLUMNS
from solistats.engine.referee.attempts import UNKNOWN, UNWINNABLE, attempt_each, one_attempt
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.referee.moves import Line
from solistats.engine.referee.position import Position
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.freecell.search import QuickSearch, suits_quick_search
from solistats.engine.solvers.one_pack.lines.most_home import most_home
from solistats.engine.solvers.one_pack.lines.optimize import Workspace, new_workspace, workspace_bytes
from solistats.engine.solvers.one_pack.lines.polish import Polish
from solistats.engine.solvers.one_pack.lines.tidy import drop_needless_hops, write_line
from solistats.engine.solvers.one_pack.moves.loose import LOOSE_NODES
from solistats.engine.solvers.one_pack.search.memory import Memory, bytes_for, new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import Search
from solistats.engine.solvers.one_pack.search.solve import most_relaxed_nodes, solve
from solistats.engine.solvers.solver import ANY, COVERED_BY_ALL, EITHER, Found, Improved, Solver

_MOST_NODES = 18_000_000  # that a proof of the best line may keep, to stay within 1.5 GiB


@inlined
def _solve_for_line(
    tools: tuple[Search, Search, Search, int, bool | None], game: Position, line: Line
) -> tuple[int, int]:
    exact, relaxed, loose, node_limit, close = tools
    verdict, nodes = solve(exact, relaxed, loose, game, node_limit, close)
    write_line(exact, exact.tally.best, game, line, False)
    while drop_needless_hops(game, line):
        pass
    return UNWINNABLE if verdict == UNWINNABLE else UNKNOWN, nodes


@kernel
def _solve_all(
    exact: Memory,
    relaxed: Memory,
    loose: Memory,
    node_limit: int,
    close: bool | None,
    games: np.ndarray,
    attempts: np.ndarray,
    patience: int,
) -> None:
    tools = search_in(exact), search_in(relaxed), search_in(loose), node_limit, close
    attempt_each(_solve_for_line, tools, games, attempts, patience)


class OnePack(Solver):
    covers = COVERED_BY_ALL | {
        "goal": ["foundations"],
        "build": ["opposite-colour", "same-colour", "same-suit", "other-suit", "any-suit"],
        "unit": ["run", "same-suit", "single", "whole-run", "group"],
        "gap": ["king", "any", "nothing"],
        "rest": ["stock", "reserve"],
        "columns": range(SMALL_COLUMNS + 1),
        "cells": range(9),
        "draw": ANY,
        "worry_back": EITHER,
        "aces_home": EITHER,
    }

    def __init__(self, node_limit: int) -> None:
        super().__init__(node_limit)
        self._workspaces: dict[int, Workspace] = {}  # by effort
        sizes = node_limit, most_relaxed_nodes(node_limit), LOOSE_NODES
        self.exact, self.relaxed, self.loose = (new_memory(nodes, is_solver=True) for nodes in sizes)

    @classmethod
    def memory_needed(cls, node_limit: int) -> int:
        splits = (0, most_relaxed_nodes(node_limit))
        return max(bytes_for(node_limit - each) + bytes_for(each) for each in splits) + bytes_for(LOOSE_NODES)

    def solve(self, game: Moment) -> Found:
        attempt = one_attempt(partial(self.solve_all, game.rules), game.box)
        return Found(attempt.line, attempt.ending == "unwinnable", attempt.nodes)

    def solve_all(self, rules: Rules, games: np.ndarray, attempts: np.ndarray, patience: int) -> None:
        """Solve many games in one compiled call. The last three arguments are those of `attempt_each`."""
        # Only these rules can have a counted or a suitless game. None, unlike False, leaves both uncompiled.
        close = rules.unit == "group" or (rules.unit, rules.build) == ("single", "any-suit") or None
        exactly = partial(_solve_all, self.exact, self.relaxed, self.loose, self.node_limit, close)
        if suits_quick_search(rules):
            self.quick_search.play_first(exactly, games, attempts, patience)
        else:
            exactly(games, attempts, patience)

    @cached_property
    def quick_search(self) -> QuickSearch:
        return QuickSearch(self.node_limit)

    def nodes_so_far(self) -> int:
        return sum(tally["nodes"].item() for _, tally, *_ in (self.exact, self.relaxed, self.loose))

    @staticmethod
    def unsupported_points(rules: Rules) -> dict[str, bool]:
        points = rules.points_table
        least = min(points.turn_over, points.waste_to_column, points.home)
        round_trip = points.home + points.worry_back if rules.worry_back else 0
        return {
            "every move has points": points.move != 0,
            "a card gains each time that it is worried back and goes home": round_trip > 0,
            "a recycle gains points": rules.has_stock and points.at_recycle(rules.draw) > 0,
            "turning a card over, or playing one, loses points": least < 0,
        }

    @classmethod
    def memory_to_improve(cls, effort: int) -> int:
        return workspace_bytes(min(effort, _MOST_NODES))

    def improve(self, game: Moment, line: np.ndarray, aim: str, effort: int) -> Improved:
        if not game.after(line).won and _only_home_scores(game.rules):
            found = empty_line()
            is_proved, nodes = most_home(self.exact, game.box, found)
            best = max(moves_of(found), line, key=lambda each: game.after(each).score)
            return Improved(best, is_proved, nodes)
        if effort not in self._workspaces:
            self._workspaces = {effort: new_workspace(min(effort + 1, _MOST_NODES))}
        polish = Polish(self._workspaces[effort], game, line, aim)
        is_proved = polish.run(effort)
        return Improved(polish.line, is_proved, polish.spent)


def _only_home_scores(rules: Rules) -> bool:
    points = rules.points_table
    others = points.turn_over, points.waste_to_column, points.at_recycle(rules.draw)
    is_undone = points.worry_back == -points.home or not rules.worry_back
    return not any(others) and points.floor is None and is_undone
