"""Scoring as data: the points for each event."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from solistats.engine.errors import InputError, unknown_name

MOST_POINTS = 10_000
_ALWAYS_STORED = 8  # the first fields of `Points`


class Points(NamedTuple):
    start: int
    turn_over: int
    waste_to_column: int
    home: int
    worry_back: int
    recycle: int
    recycle_at_draw_1: int
    floor: int | None  # the lowest score after any move
    move: int = 0
    suit: int = 0  # for a whole suit leaving

    @property
    def as_stored(self) -> tuple[int | None, ...]:
        """The points as results store them: `move` and `suit` are left out unless one of them is set."""
        return self[: None if self.move or self.suit else _ALWAYS_STORED]

    def at_recycle(self, draw: int) -> int:
        return self.recycle_at_draw_1 if draw == 1 else self.recycle

    def __str__(self) -> str:
        events = zip(self._fields, self.as_stored, strict=False)
        return ", ".join(f"{event} {'none' if each is None else each}" for event, each in events)


_STANDARD = Points(0, 5, 5, 10, -15, 0, -100, 0)
_STANDARD_BY_GOAL = {
    "whole-suits": Points(500, 0, 0, 0, 0, 0, 0, None, move=-1, suit=100),
    "chain": _STANDARD._replace(recycle_at_draw_1=0),
    "pairs": _STANDARD._replace(recycle_at_draw_1=0),
}


def named_tables(goal: str) -> dict[str, Points]:
    """The built-in tables of points for a goal, by the name that the key `scoring` gives them."""
    return {"standard": _STANDARD_BY_GOAL.get(goal, _STANDARD), "vegas": Points(-52, 0, 0, 5, -5, 0, 0, None)}


def changed_points(base: Points, table: Any) -> Points:
    """The `base` points with the changes that a rule file's `[points]` table makes.

    `recycle` counts at every draw count, unless `recycle_at_draw_1` is given too.
    """
    if isinstance(table, list | tuple) and len(table) in (_ALWAYS_STORED, len(Points._fields)):
        table = Points(*table)._asdict()
    if not isinstance(table, Mapping):
        raise InputError(f"points must be a table of events, such as home = 10, not {table!r:.80}")
    events: dict[str, Any] = {}
    for typed, points in table.items():
        event = str(typed).lower().replace("-", "_")
        if event not in Points._fields:
            raise unknown_name("event in [points]", str(typed)[:40], Points._fields)
        if event in events:
            raise InputError(f"points.{event} is set twice")
        if event == "floor" and (points is None or points is False or str(points).lower() == "none"):
            points = None
        elif type(points) is not int or abs(points) > MOST_POINTS:
            raise InputError(
                f"points.{event} must be a whole number within {MOST_POINTS:,} of 0, not {points!r:.80}"
            )
        events[event] = points
    if "recycle" in events:
        events.setdefault("recycle_at_draw_1", events["recycle"])
    changed = base._replace(**events)
    if changed.floor is not None and changed.start < changed.floor:
        raise InputError(
            f'points.start is below the floor of {changed.floor}; set floor too, or floor = "none"'
        )
    return changed
