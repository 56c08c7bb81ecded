"""Explaining the deals of many stored rows, on the workers."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from solistats.engine.batch.dispatch import map_in_order
from solistats.engine.batch.pool import open_pool
from solistats.engine.batch.progress import progress_bar
from solistats.engine.batch.recheck import deal_name
from solistats.engine.errors import located
from solistats.engine.explaining.explanation import explain_game
from solistats.engine.formats.row_deals import Row, as_row
from solistats.engine.players.registry import solver
from solistats.engine.positions.game import Game
from solistats.engine.rules.decks import deck_text, parse_deck, seeded_deck
from solistats.engine.rules.rules import Rules


def explain_rows(
    games: Iterable[Mapping[str, Any]], node_limit: int, workers: int | None, progress: bool
) -> Iterator[Row]:
    """A row's own verdict is never used, since anyone may have edited it. Each loss is proved afresh."""
    rows, exhaustive, memory = list(map(_with_its_deck, games)), solver(node_limit), 0
    for rules in dict.fromkeys(map(Rules.from_columns, rows)):
        exhaustive.check_rules(rules)
        memory = max(memory, exhaustive.memory_needed(rules))
    with (
        open_pool(workers, None, memory) as pool,
        progress_bar(len(rows), 0, "deals", progress, leave=False) as bar,
    ):
        for row, found in map_in_order(pool, partial(_explained, node_limit), rows, deal_name):
            bar.update()
            yield row | found


def _with_its_deck(game: Mapping[str, Any]) -> Row:
    """Deal a row's deck if it has only a seed, and drop a seed that does not deal the row's deck."""
    row = as_row({"seed": None, "source": None, "deck": None, **game}) or {}
    rules, seed = Rules.from_columns(row), row["seed"]
    seeded = "" if seed is None or seed < 0 else deck_text(seeded_deck(seed, rules))
    with located(f"the row of {deal_name(row)}"):
        deck = deck_text(parse_deck(row["deck"] or seeded, rules))
    return row | {"deck": deck, "seed": seed if deck == seeded else None}


def _explained(node_limit: int, row: Row) -> dict[str, Any]:
    return explain_game(Game(row), node_limit).as_dict()
