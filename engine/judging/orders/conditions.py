"""The ranges that `--where` gives, and a count of the deals that each test of an order lets through."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.options import as_text

_NUMBER = r"\s*([-+]?[0-9]*\.?[0-9]+)?\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}")
_PATIENCE_GROWTH = 10


class Condition(NamedTuple):
    column: str
    low: float
    high: float

    @classmethod
    def parse(cls, text: object, columns: Collection[str]) -> Self:
        column, _, ends = map(str.strip, as_text("--where", text).partition("="))
        if column not in columns:
            raise unknown_name("--where column", column[:80], columns)
        if "..." in ends or not (found := _RANGE.fullmatch(ends)):
            raise InputError(f"--where needs a range, as in {column}=2..5, =2.. or =..5, not {text!r:.80}")
        low, high = float(found[1] or "-inf"), float(found[2] or "inf")
        if low > high:
            raise InputError(f"--where {text!r:.80} has its ends the wrong way round")
        return cls(column, low, high)

    def holds(self, values: Any) -> Any:
        """Whether a number is in the range, ends included; or for an array, whether each is."""
        return (self.low <= values) & (values <= self.high)

    def __str__(self) -> str:
        low, high = (f"{end:.15g}" if math.isfinite(end) else "" for end in (self.low, self.high))
        return f"{self.column}={low}..{high}"


@dataclass
class Tally:
    """How many deals one test has let through, and whether it is worth waiting for another."""

    name: str
    patience: float  # how many deals in a row it may refuse
    tried: int = 0
    passed: int = 0
    _in_a_row: int = 0
    _longest_wait: int = 0  # that ended with a deal getting through

    def count(self, passed: int, tried: int = 1) -> None:
        self.tried, self.passed = self.tried + tried, self.passed + passed
        if passed:
            self._longest_wait, self._in_a_row = max(self._longest_wait, self._in_a_row), 0
        else:
            self._in_a_row += tried

    @property
    def is_hopeless(self) -> bool:
        """A test that has proved rare but possible gets longer, or a large order would fail by chance."""
        return self._in_a_row >= self.patience + _PATIENCE_GROWTH * self._longest_wait

    def __str__(self) -> str:
        return f"{self.name} let {self.passed:,} of {self.tried:,} through"
