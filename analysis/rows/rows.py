"""Rows from a DataFrame or from files, a piece at a time, so that the files may exceed memory."""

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

# Rows that differ in any of these are never pooled. Those that agree in all are a group.
IDENTITY = ["variant", "draw", "passes", "worry_back", "player", "rules", "player_version"]
RULE_SET = [column for column in IDENTITY if not column.startswith("player")]
GROUP, DEAL = "_group", "_deal"


class Rows(ABC):
    groups: pd.DataFrame  # the identity columns of each
    sizes: np.ndarray  # how many rows each has, at most
    columns: list[str]
    bad_rows = 0  # of checked logs, which are in no group

    @abstractmethod
    def pieces(self, columns: Sequence[str], groups: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        """These columns and GROUP, which numbers each row's group. None is empty."""

    @abstractmethod
    def empty(self, columns: Sequence[str]) -> pd.DataFrame:
        """A piece without rows."""

    @abstractmethod
    def all_have(self, column: str) -> bool: ...

    @abstractmethod
    def deal_column(self) -> str:
        """`seed` or `deck`: the quicker of those that tell one deal from another."""

    def with_types(self, piece: pd.DataFrame) -> pd.DataFrame:
        """The piece, in which a column that is empty has the type that later pieces will give it."""
        return piece

    def may_repeat_deals(self) -> list[int]:
        """The groups that need to be read to tell."""
        return list(range(len(self.groups)))

    @cached_property
    def repeating(self) -> set[int]:
        """The groups in which some games share a deal, as in a log."""
        if groups := self.may_repeat_deals():
            with suppress(InputError):  # the rows do not say which deal each is of
                pieces = self.pieces([self.deal_column()], groups)
                deals = gather(pieces, lambda piece: deal_keys(piece.iloc[:, 0]), len(self.groups))
                return {group for group in groups if not np.diff(np.sort(deals[group])).all()}
        return set()

    def pieces_with_deals(
        self, columns: Sequence[str], groups: Collection[int] | None = None
    ) -> Iterator[pd.DataFrame]:
        """With DEAL too, which tells the deals apart in the `repeating` groups, and else is NO_SEED."""
        key = [self.deal_column()] if self.repeating else []
        for piece in self.pieces(list(dict.fromkeys([*columns, *key])), groups):
            deals = (
                np.where(piece[GROUP].isin(self.repeating), deal_keys(piece[key[0]]), NO_SEED)
                if key
                else NO_SEED
            )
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
        keys = [column for column in RULE_SET if column in self.groups]
        numbers = _numbered(self.groups, keys)
        return [list(same.index) for _, same in numbers.groupby(numbers)]

    def gathered(
        self, columns: Sequence[str], condense: Callable[[pd.DataFrame], np.ndarray]
    ) -> list[np.ndarray]:
        """For each group, what `condense` makes of its rows: a few bytes for each."""
        return gather(self.pieces(columns), condense, len(self.groups))

    def sample(self, columns: Sequence[str], most: int) -> pd.DataFrame:
        """At most so many rows of each group, evenly spaced, with the identity columns."""
        strides, counts = -(-self.sizes // most), np.zeros(len(self.groups), int)
        kept = []
        for rows in self.pieces(columns):
            group = rows[GROUP].to_numpy()
            places = counts[group] + rows.groupby(GROUP).cumcount().to_numpy()
            kept.append(rows[places % strides[group] == 0])
            counts += np.bincount(group, minlength=len(counts))
        return pd.concat(kept or [self.empty(columns)], ignore_index=True).join(self.groups, on=GROUP)


def gather(
    pieces: Iterable[pd.DataFrame], condense: Callable[[pd.DataFrame], np.ndarray], groups: int
) -> list[np.ndarray]:
    parts: list[list[np.ndarray]] = [[] for _ in range(groups)]
    for rows in pieces:
        values = condense(rows)
        for group, places in rows.groupby(GROUP).indices.items():
            parts[group].append(values[places])
    return [np.concatenate(parts.pop(0) or [np.empty(0, int)]) for _ in range(groups)]


def _numbered(rows: pd.DataFrame, keys: list[str]) -> pd.Series:
    """The same number for rows that agree in these, in the order that they come."""
    return rows.groupby(keys or np.zeros(len(rows)), dropna=False, observed=True, sort=False).ngroup()


def check_columns(wanted: Iterable[str], available: Iterable[str]) -> None:
    available = list(available)
    for column in wanted:
        if column not in available:
            raise InputError(f"unknown column {column!r}; choose from {', '.join(map(str, available))}")


class FrameRows(Rows):
    """Every row counts, even if it repeats a deal: it may have been drawn again on purpose."""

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
        self._group = _numbered(frame, keys).to_numpy()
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
