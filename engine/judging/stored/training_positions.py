"""Data to train a player on: the positions of stored games, and whether each choice there can win."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from solistats.engine.batch.dispatch import map_in_order
from solistats.engine.batch.pool import open_pool
from solistats.engine.batch.recheck import deal_name
from solistats.engine.errors import InputError
from solistats.engine.judging.choice_outcomes import first_choice
from solistats.engine.judging.choices import solved_choices
from solistats.engine.judging.stored.rows_again import is_built_in, play_again
from solistats.engine.notation.move_text import move_text
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import solver
from solistats.engine.players.result import Result, referee
from solistats.engine.positions.game import Game, game_at
from solistats.engine.referee.moves import Move
from solistats.engine.results.foreign.cells import plain_row
from solistats.engine.rules.variants import find_variant


def positions_of_games(
    games: Iterable[Mapping[str, Any]], critical: bool, node_limit: int, workers: int | None
) -> Iterator[list[dict[str, Any]]]:
    memory = Exhaustive(node_limit=node_limit).memory_needed(find_variant("klondike"))
    work = partial(_positions, critical, node_limit)
    with open_pool(workers, None, memory) as pool:
        for _, positions in map_in_order(pool, work, map(plain_row, games), deal_name):
            yield positions


def _positions(critical: bool, node_limit: int, row: dict[str, Any]) -> list[dict[str, Any]]:
    start, line = _stored_game(row)
    game, exhaustive, found = start._moment, solver(node_limit), []
    exhaustive.get_ready(game.rules)
    solved: Result | None = None
    played = 0
    while played < len(line) or not (played or line):
        if solved is None or solved.outcome != "unwinnable":
            solved = referee(exhaustive, game)
        if critical and solved.outcome == "unwinnable":
            break
        choices = solved_choices(exhaustive, game, solved)
        step = first_choice(game, line[played:])
        if not critical or {"won", "unwinnable"} <= {each.outcome for each in choices}:
            found.append(
                {
                    "moves_made": played,
                    "board": str(game_at(game)),
                    "winnable": {"won": True, "unwinnable": False}.get(solved.outcome),
                    "played": list(map(move_text, step)),
                    "choices": [each.as_dict() for each in choices],
                }
            )
        game, played = game.after(step), played + max(1, len(step))
    return found


def _stored_game(row: dict[str, Any]) -> tuple[Game, list[Move]]:
    """A row's start and line. If the row has no line, its player plays again, but only a built-in one."""
    start = Game(row)
    if row.get("line") is not None:
        return start, list(start.after(*row["line"].split())._line)
    no_lines, way_out = (
        f"the rows of {row.get('player')} have no lines",
        "store the games with `simulate --lines`",
    )
    if not (row.get("player") and is_built_in(row["player"])):
        raise InputError(f"{no_lines}; {way_out}")
    _, result, differences = play_again(row, start._moment, None, None, None)
    if differences:
        raise InputError(f"{no_lines}, and it now plays otherwise; {way_out}")
    return start, result.line.tolist()
