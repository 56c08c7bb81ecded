"""An order for deals: which are still wanted, when to give up, and where each goes in the pack."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, TypeAlias

from solistats.engine.judging.orders.conditions import Tally
from solistats.engine.judging.orders.deal_tests import FAILED, PARS, Candidate, DealTests
from solistats.engine.results.reviews import GRADES

Examined: TypeAlias = tuple[Candidate, dict[str, Any]]  # a deal, and the answer of its `DealTests`

# How many deals in a row each test may refuse, in the order of testing. The dearer the test, the fewer.
_PATIENCE = {"unwinnable": 2000, "unknown": 100, "grade": 1000, "fair_win_rate": 500} | dict.fromkeys(
    PARS, 300
)


class Order:
    """So many deals that pass the tests, with their `grades` in a cycle; without those, any grade will do."""

    def __init__(
        self, tests: DealTests, deals: int, grades: Sequence[str] = (), gives_up: bool = True
    ) -> None:
        self.tests, self.deals, self.grades, self._gives_up = tests, deals, tuple(grades), gives_up
        self.found = 0
        self._lacking = Counter(islice(cycle(grades), deals))
        names = {"unwinnable": "being winnable", "unknown": "being solved within --node-limit", "grade": ""}
        self._tallies = {test: self._new_tally(name, test) for test, name in names.items()}
        for each in sorted(tests.conditions, key=lambda each: list(_PATIENCE).index(each.column)):
            self._tallies[str(each)] = self._new_tally(str(each), each.column)
        self._ask_for_lacking_grades()

    def _new_tally(self, name: str, test: str) -> Tally:
        return Tally(name, _PATIENCE[test] if self._gives_up else math.inf)

    def _ask_for_lacking_grades(self) -> None:
        self.tests.grades = tuple(each for each in GRADES if self._lacking[each] or not self.grades)
        self._tallies["grade"] = self._new_tally(f"the grade {' or '.join(self.tests.grades)}", "grade")

    @property
    def is_filled(self) -> bool:
        return self.found == self.deals

    def choose(self, examined: Iterable[Examined]) -> Iterator[Examined]:
        """Yield the deals that are wanted, until the order is filled or some test proves hopeless."""
        for candidate, answer in examined:
            failed, grade = answer.get(FAILED), answer.get("grade")
            # A worker may have begun the deal before its grade was full. That must make no difference.
            if grade and grade not in self.tests.grades:
                failed = "grade"
            for test, tally in self._tallies.items():
                tally.count(test != failed)
                if test == failed:
                    break
            if not failed:
                self.found += 1
                self._lacking[grade] -= 1
                if not self._lacking[grade]:
                    self._ask_for_lacking_grades()
                yield candidate, answer
            if self.is_filled or (failed and self._tallies[failed].is_hopeless):
                return

    def arranged(self, chosen: Sequence[Examined]) -> dict[int, Examined]:
        """The chosen deals by their turn in the cycle, from 0. If a grade ran short, its turns are missed."""
        if not self.grades:
            return dict(enumerate(chosen))
        queues = {grade: iter([each for each in chosen if each[1]["grade"] == grade]) for grade in GRADES}
        turns = enumerate(islice(cycle(self.grades), self.deals))
        return {turn: deal for turn, grade in turns if (deal := next(queues[grade], None))}

    def obstacles(self, earlier: Iterable[Tally] = ()) -> str:
        """How few deals each test let through, worst first. `earlier` is for tests made before these."""
        tallies = [each for each in (*earlier, *self._tallies.values()) if each.passed < each.tried]
        tallies.sort(key=lambda each: (not each.is_hopeless, each.passed / each.tried))
        return "; ".join(map(str, tallies))
