"""The deals that an order chooses among, less those that can be refused without playing them."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from solistats.engine.batch.deals import Listed, choose_deals, columns_of
from solistats.engine.errors import InputError
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.judging.orders.conditions import Condition, Tally
from solistats.engine.judging.orders.deal_tests import Candidate
from solistats.engine.rules.decks import deck_text, deck_texts
from solistats.engine.rules.rule_sets import RuleChoice

_BLOCK = 10_000  # deals
_PATIENCE = 1_000_000  # deals in a row; counting a feature takes a few microseconds


class Candidates:
    """The deals from `seed` on, or those of `file`, apart from any that the `excepted` files list."""

    def __init__(
        self,
        rule_options: Sequence[Any],
        seed: int | None,
        numbering: str | None,
        file: Path | None,
        column: str | None,
        excepted: Sequence[Path],
        progress: bool,
    ) -> None:
        choice = RuleChoice(*rule_options)
        self.deals = choose_deals(seed, None, numbering, file, column, progress, choice)
        if len(choice.rule_sets) + len(choice.skipped) > 1:
            raise InputError("a pack is of one rule set; give each rule one value")
        self.rules = choice.rule_sets[0]
        lists = (read_list(path, progress=progress, choice=RuleChoice(self.rules)) for path in excepted)
        self._excepted = {deck_text(deal.deck_for(self.rules)) for deals in lists for deal in deals}
        self.excepted_hash = hashlib.sha256("".join(sorted(self._excepted)).encode()).hexdigest()[:12]
        self.tallies: list[Tally] = []
        self.has_run_out = False

    def meeting(
        self, conditions: Sequence[Condition], count: Callable[[list[str], str], np.ndarray]
    ) -> Iterator[Candidate]:
        """Yield the new deals whose openings meet the conditions. `count` gives a feature of some decks."""
        self.tallies = [Tally(str(each), _PATIENCE) for each in conditions]
        self.tallies.append(new := Tally("being no repeat, and not in --except", _PATIENCE))
        seen = set(self._excepted)
        for start in range(0, self.deals.count, _BLOCK):
            block = self.deals.part(start, min(_BLOCK, self.deals.count - start))
            decks = np.array([each.decode() for each in deck_texts(columns_of(block, self.rules)[0])], object)
            places = np.arange(len(decks))
            for condition, tally in zip(conditions, self.tallies, strict=False):
                if len(places):
                    is_met = condition.holds(count(decks[places].tolist(), condition.column))
                    tally.count(int(is_met.sum()), len(places))
                    places = places[is_met]
            for place, deck in zip(places.tolist(), decks[places], strict=True):
                new.count(is_new := deck not in seen)
                if is_new:
                    seen.add(deck)
                    yield Candidate(start + place, deck)
            if any(each.is_hopeless for each in self.tallies):
                return
        self.has_run_out = True

    def origin(self, candidate: Candidate) -> dict[str, Any]:
        """The columns `seed`, `source` and `deck` of a deal."""
        (deal,) = self.deals.part(candidate.place, 1)
        return {"seed": deal.seed, "source": deal.source, "deck": candidate.deck}

    @property
    def other_columns(self) -> pa.Table | None:
        """The rest of the file's columns, with a row for each deal."""
        return self.deals.deals.others if isinstance(self.deals, Listed) else None
