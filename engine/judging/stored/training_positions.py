"""`positions_along`: the positions of stored games, each with its choices."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any

from solistats.engine.api.one_deal import replay
from solistats.engine.batch.errands import run_errands
from solistats.engine.batch.pool import open_pool
from solistats.engine.errors import InputError
from solistats.engine.judging.choices import solved_choices
from solistats.engine.notation.move_text import move_text, parse_move
from solistats.engine.options import flag
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import chosen_node_limit, solver
from solistats.engine.players.result import Result, referee
from solistats.engine.positions.game import Game, game_at
from solistats.engine.referee.moves import DRAW, Move
from solistats.engine.rules.variants import find_variant

_GAMES_A_WORKER = 100  # held at once


def positions_along(
    games: Iterable[Mapping[str, Any]],
    *,
    critical: bool = False,
    node_limit: int | None = None,
    workers: int | None = None,
) -> Iterator[list[dict[str, Any]]]:
    """Each results row's positions, in order. In a `critical` one, a choice wins and another loses."""
    limit, rows = chosen_node_limit(node_limit), iter(games)
    work = partial(_positions, flag("critical", critical), limit)
    size = 1
    with closing(
        open_pool(workers, None, Exhaustive(node_limit=limit).memory_needed(find_variant("klondike")))
    ) as pool:
        while piece := list(map(dict, islice(rows, size * pool.size))):
            names = [
                f"the game of {row.get('source') or row.get('seed') or row.get('deck')}" for row in piece
            ]
            found = dict(each for some in run_errands(pool, work, piece, names) for each in some)
            yield from (found[place] for place in range(len(piece)))
            size = min(4 * size, _GAMES_A_WORKER)  # so that few are studied if few are wanted


def _positions(critical: bool, node_limit: int, row: dict[str, Any]) -> list[dict[str, Any]]:
    start, line = _stored_game(row)
    game, searcher, found = start._moment, solver(node_limit), []
    searcher.get_ready(game.rules)
    solved: Result | None = None
    played = 0
    while played < len(line) or not (played or line):
        if solved is None or solved.outcome != "unwinnable":
            solved = referee(searcher, game)
        if critical and solved.outcome == "unwinnable":
            break
        choices = solved_choices(searcher, game, solved)
        step = _next_choice(line[played:], game.rules.rest == "columns")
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


def _next_choice(line: list[Move], deals_columns: bool) -> list[Move]:
    ends = (place for place, move in enumerate(line, 1) if move < DRAW or deals_columns)
    return line[: next(ends, len(line))]


def _stored_game(row: dict[str, Any]) -> tuple[Game, list[Move]]:
    """Without its line, it is played again, by a built-in player."""
    if row.get("line") is not None:
        start = Game(row)
        return start, list(start.after(*row["line"].split())._line)
    way_out = "store the games with `simulate --lines`"

    def refuse(_: str) -> bool:
        raise InputError(f"the rows of {row['player']} have no lines; {way_out}")

    again = replay(row, confirm=refuse)
    if not again.matches_stored:
        raise InputError(f"the rows of {row['player']} have no lines, and it now plays otherwise; {way_out}")
    return again.start, list(map(parse_move, again.line))
