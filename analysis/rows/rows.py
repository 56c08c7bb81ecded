"""`Rows`, the interface through which every statistic reads results, and its form for a DataFrame.

A *group* is the rows of one rule set and player. A *piece* is a DataFrame small enough to hold in memory.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from solistats.analysis.rows.deck_arrays import NO_SEED, deal_keys
from solistats.engine import InputError
from solistats.engine.results.foreign.column_types import check_outcomes
from solistats.engine.results.foreign.foreign_file import check_held, empty_cells
from solistats.engine.results.parquet import ROW_GROUP
from solistats.engine.results.player_names import is_solver
from solistats.engine.results.reviews import may_hold_bad_rows

# The columns that define a group. Rows that differ in any of them are never pooled.
IDENTITY = ["variant", "draw", "passes", "worry_back", "player", "rules", "player_version"]
RULE_SET = [column for column in IDENTITY if not column.startswith("player")]
LOG_COLUMNS = ["winnable", "lost_at", "mistake"]  # what `check --from` adds to a log's games
GROUP, DEAL = "_group", "_deal"  # columns that are added to a piece
_SAMPLE_ROWS, _SAMPLE_ROWS_PER_GROUP = 400_000, 2000


class Rows(ABC):
    groups: pd.DataFrame  # the identity columns of each group, indexed by its number
    sizes: np.ndarray  # an upper bound on each group's rows
    columns: list[str]
    bad_rows = 0  # rows of a checked log that could not be read as games, and so are in no group

    @abstractmethod
    def pieces(self, columns: Sequence[str], groups: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        """Read some columns of some groups (by default, all), with GROUP added. No piece is empty."""

    @abstractmethod
    def empty(self, columns: Sequence[str]) -> pd.DataFrame:
        """A piece with these columns and no rows."""

    @abstractmethod
    def all_have(self, column: str) -> bool: ...

    @abstractmethod
    def deal_column(self) -> str:
        """The column that tells deals apart: `seed` where that is enough, as it is quicker, or `deck`."""

    def with_types(self, piece: pd.DataFrame) -> pd.DataFrame:
        """Give each all-null column of a piece the type that it will have in later pieces."""
        return piece

    def may_repeat_deals(self) -> list[int]:
        """The groups that might hold two games on one deal, and so must be read to find out."""
        return list(self.groups.index)

    @property
    def is_log(self) -> bool:
        return {"outcome", *LOG_COLUMNS} <= set(self.columns)

    @cached_property
    def repeating(self) -> set[int]:
        """The groups in which some games share a deal, as people's games in a log do."""
        if groups := self.may_repeat_deals():
            with suppress(InputError):  # the rows have no column that tells deals apart
                deals = self.gather_deals(self.pieces([self.deal_column()], groups))
                return {group for group in groups if not np.diff(np.sort(deals[group])).all()}
        return set()

    def pieces_with_deals(
        self, columns: Sequence[str], groups: Collection[int] | None = None
    ) -> Iterator[pd.DataFrame]:
        """Like `pieces`, with DEAL added: the deal's key in a `repeating` group, and NO_SEED in others."""
        key = [self.deal_column()] if self.repeating else []
        for piece in self.pieces(list(dict.fromkeys([*columns, *key])), groups):
            is_repeating = piece[GROUP].isin(self.repeating)
            deals = np.where(is_repeating, deal_keys(piece[key[0]]), NO_SEED) if key else NO_SEED
            yield piece[[*columns, GROUP]].assign(**{DEAL: deals})

    @cached_property
    def seeing_hidden(self) -> set[int]:
        """The groups of the solver, and of any other player that is shown the hidden cards."""
        found = {group for group, name in enumerate(self.groups.get("player", [])) if is_solver(str(name))}
        if "sees_hidden" in self.columns:
            for piece in self.pieces(["sees_hidden"]):
                found.update(piece[GROUP][piece["sees_hidden"].isin([True])].unique().tolist())
        return found

    def by_rule_set(self) -> list[list[int]]:
        """The numbers of the groups, in a list for each rule set."""
        numbers = self.rule_set_numbers()
        return [groups.tolist() for groups in numbers.groupby(numbers).indices.values()]

    def rule_set_numbers(self) -> pd.Series:
        """For each group, the place of its rule set in `by_rule_set`."""
        return _group_numbers(self.groups, [column for column in RULE_SET if column in self.groups])

    def gather(
        self, pieces: Iterable[pd.DataFrame], condense: Callable[[pd.DataFrame], np.ndarray]
    ) -> list[np.ndarray]:
        """Collect an array for each group. `condense` reduces a piece to a few bytes for each row."""
        parts: list[list[np.ndarray]] = [[] for _ in self.groups.index]
        for piece in pieces:
            values = condense(piece)
            for group, places in piece.groupby(GROUP).indices.items():
                parts[group].append(values[places])
        return [np.concatenate(parts.pop(0) or [np.empty(0, int)]) for _ in self.groups.index]

    def gather_deals(self, pieces: Iterable[pd.DataFrame]) -> list[np.ndarray]:
        """Collect each group's deal keys, from pieces whose first column is `seed` or `deck`."""
        return self.gather(pieces, lambda piece: deal_keys(piece.iloc[:, 0]))

    def sample(self, columns: Sequence[str]) -> "FrameRows":
        """Take evenly spaced rows from each group, few enough to hold in memory."""
        most = max(_SAMPLE_ROWS_PER_GROUP, _SAMPLE_ROWS // max(1, len(self.groups)))
        strides, counts = -(-self.sizes // most), np.zeros(len(self.groups), int)
        kept = []
        for piece in self.pieces(columns):
            group = piece[GROUP].to_numpy()
            places = counts[group] + piece.groupby(GROUP).cumcount().to_numpy()
            kept.append(piece[places % strides[group] == 0])
            counts += np.bincount(group, minlength=len(counts))
        return FrameRows(pd.concat(kept or [self.empty(columns)]).join(self.groups, on=GROUP))


def _group_numbers(rows: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Number the distinct values of some columns, in order of first appearance."""
    return rows.groupby(keys or np.zeros(len(rows)), dropna=False, observed=True, sort=False).ngroup()


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str | int) or value not in choices:
        raise InputError(f"unknown {what} {value!r:.80}; choose from {', '.join(map(str, choices))}")


def check_columns(wanted: Iterable[str], available: Collection[str]) -> None:
    for column in wanted:
        check_choice("column", column, available)


class FrameRows(Rows):
    """The rows of a DataFrame. Every row counts, even if it repeats a deal, as in a bootstrap sample."""

    def __init__(self, frame: pd.DataFrame, needed: Sequence[str] = ()) -> None:
        if may_hold_bad_rows(frame):
            self.bad_rows, frame = int(frame["outcome"].isna().sum()), frame.dropna(subset="outcome")
        keys = [column for column in IDENTITY if column in frame]
        check_held([*needed, *([] if keys else ["player"])], frame.columns, "the DataFrame")
        frame = frame.reset_index(drop=True)
        if empty := [name for name in needed if frame[name].isna().any()]:
            raise empty_cells(empty[0])
        if "outcome" in needed:
            check_outcomes(frame["outcome"].unique())
        self._frame, self.columns = frame, [name for name in frame.columns if name != GROUP]
        self._group = _group_numbers(frame, keys).to_numpy()
        _, firsts, self.sizes = np.unique(self._group, return_index=True, return_counts=True)
        self.groups = frame.iloc[firsts][keys].reset_index(drop=True)

    def pieces(self, columns: Sequence[str], groups: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        chosen = self._frame[list(columns)].assign(**{GROUP: self._group})
        if groups is not None:
            chosen = chosen[np.isin(self._group, list(groups))]
        return (chosen.iloc[start : start + ROW_GROUP] for start in range(0, len(chosen), ROW_GROUP))

    def empty(self, columns: Sequence[str]) -> pd.DataFrame:
        return self._frame[list(columns)].iloc[:0].assign(**{GROUP: 0})

    def all_have(self, column: str) -> bool:
        return column in self.columns and bool(self._frame[column].notna().all())

    def deal_column(self) -> str:
        if "deck" not in self.columns and self.all_have("seed"):
            return "seed"
        check_held(["deck"], self.columns, "the DataFrame")
        return "deck"
