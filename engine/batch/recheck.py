"""Whether a plug-in still plays as its stored rows say. Older rows have no fingerprint to tell by."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from solistats.engine.batch.deals import Deal, Listed
from solistats.engine.batch.pool import Pool, play_each
from solistats.engine.batch.study import Study
from solistats.engine.batch.worker import Batch
from solistats.engine.results.journal import Journal
from solistats.engine.results.parquet import ResultsFile
from solistats.engine.rules.decks import parse_deck

_FEWEST, _MOST = 3, 20  # rows of each combination
_SECONDS = 2  # of stored play, after which the fewest will do

Item = TypeVar("Item")


def changed_play(study: Study, pool: Pool, results: Journal | ResultsFile) -> str | None:
    """How the first row that differs does so, among a few of each plug-in's."""
    provenance = results.run.provenance if isinstance(results, Journal) else results.provenance
    for number, combination in enumerate(provenance.combinations):
        player = study.player_of(combination)
        # Rows that were played by chance never repeat, so there the fingerprint alone decides.
        if not player.is_plug_in or (
            getattr(player, "uses_chance", False) and player.record == combination.player
        ):
            continue
        if rows := list(_some_rows(results, number)):
            deals = [
                Deal(parse_deck(row["deck"], combination.rules), row["seed"], row["source"]) for row in rows
            ]
            batch = Batch(combination.rules, player, Listed.of(deals), provenance.lines)
            again = list(play_each(pool, iter([(batch, list(zip(deals, rows, strict=True)))])))
            for (deal, stored), played in again:
                for name in ("outcome", "score", "moves", "foundation_cards", "recycles", "line"):
                    if played.get(name) != stored.get(name):
                        how = (
                            "another line" if name == "line" else f"{name} {played[name]}, not {stored[name]}"
                        )
                        return f"{combination.player.name} plays {deal} differently ({how})"
    return None


def _some_rows(results: Journal | ResultsFile, combination: int) -> Iterator[dict[str, Any]]:
    """Rows spread over a journal's segments, or over the first piece of a finished file."""
    if isinstance(results, Journal):
        pieces = [results.rows(each) for each in _spread(results.segments(combination))]
    else:
        pieces = list(islice(results.read(combination), 1))
    seconds = 0.0
    for count, row in enumerate(_spread([row for each in pieces for row in each.to_pylist()])):
        if count >= _FEWEST and seconds > _SECONDS:
            return
        seconds += row["seconds"]
        yield row


def _spread(items: list[Item]) -> list[Item]:
    """The last, the first, the middle one, and others from all over."""
    places = np.unique(np.linspace(0, len(items) - 1, _MOST, dtype=int)).tolist() if items else []
    return [items[each] for each in dict.fromkeys([*places[-1:], *places[:: _MOST // 2], *places])]
