"""Whether a plug-in still plays as its stored rows say. Its version cannot see the files that it reads."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from solistats.engine.batch.deals import Deal, Listed
from solistats.engine.batch.pool import Pool, play_each
from solistats.engine.batch.study import Study
from solistats.engine.batch.worker import Batch
from solistats.engine.game.decks import parse_deck
from solistats.engine.results.journal import Journal

_FEWEST, _MOST = 3, 20  # rows of each combination
_SECONDS = 2  # of stored play, after which the fewest will do


def changed_play(study: Study, pool: Pool, journal: Journal) -> str | None:
    """How the first row that differs does so, among a few of each plug-in's."""
    provenance = journal.run.provenance
    plug_ins = {player.record: player for player in study.players if player.is_plug_in}
    for number, combination in enumerate(provenance.combinations):
        if combination.player in plug_ins and (rows := list(_some_rows(journal, number))):
            deals = [
                Deal(parse_deck(row["deck"], combination.rules), row["seed"], row["source"]) for row in rows
            ]
            batch = Batch(combination.rules, plug_ins[combination.player], Listed.of(deals), provenance.lines)
            again = list(play_each(pool, iter([(batch, list(zip(deals, rows, strict=True)))])))
            for (deal, stored), played in again:
                for name in ("outcome", "score", "moves", "foundation_cards", "recycles", "line"):
                    if played.get(name) != stored.get(name):
                        how = (
                            "another line" if name == "line" else f"{name} {played[name]}, not {stored[name]}"
                        )
                        return f"{combination.player.name} plays {deal} differently ({how})"
    return None


def _some_rows(journal: Journal, combination: int) -> Iterator[dict[str, Any]]:
    """The first, the last, and others from all over the run."""
    segments = journal.segments(combination)
    ends, seconds = np.cumsum([0, *(each.deals for each in segments)]), 0.0
    places = list(dict.fromkeys(np.linspace(0, ends[-1] - 1, _MOST, dtype=int).tolist())) if segments else []
    for count, place in enumerate(dict.fromkeys([*places[-1:], *places[:: _MOST // 2], *places])):
        if count >= _FEWEST and seconds > _SECONDS:
            return
        index = np.searchsorted(ends, place, "right") - 1
        (row,) = journal.rows(segments[index]).slice(place - ends[index], 1).to_pylist()
        seconds += row["seconds"]
        yield row
