"""Winnable and graded deals, found ahead of time so that nobody need wait for one.

Deals are found one at a time, and each is kept under whatever grade it turns out to have. A request takes a
kept deal, or waits until there is one. The search then goes on in the background, for those rules only.
"""

import asyncio
import secrets
from collections import Counter
from contextlib import suppress
from typing import Any

from solistats import analysis
from solistats.cli.server import limits, page_text
from solistats.cli.server.saved_games import SavedGames
from solistats.cli.server.searches import Searches
from solistats.engine import InputError, Rules

SEEDS = 10**9
_GRADES = ("easy", "medium", "hard", "very hard", "expert")
_WINNABLE = "winnable"  # the kind of deal that has not been graded, and so is quicker to find
_QUICK_SEARCH = 200_000


class ReadyDeals:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        self._searches = Searches(_QUICK_SEARCH)  # apart from the games' searches, so no hint loses its place
        self._finding: dict[tuple[Rules, bool], asyncio.Task[str | None]] = {}
        self._waiting: list[tuple[Rules, bool]] = []  # an entry for each task that waits for one of those
        self._background: asyncio.Task[None] | None = None
        self._last_rules: Rules | None = None
        self._misses: Counter[str] = Counter()  # for each grade, the deals graded since one last had it

    async def take(self, rules: Rules, kind: str) -> int:
        """A seed that is "winnable" or has this grade. If this is cancelled, no search goes on after it."""
        if kind not in (_WINNABLE, *_GRADES):
            raise InputError(f"unknown grade {kind[:30]!r}; choose from {', '.join(_GRADES)}")
        self._stop_background()
        tried = 0
        while (seed := self._saved.take_ready(rules, kind)) is None:
            if (tried := tried + 1) > limits.MOST_GRADED:
                raise InputError(f"none of {limits.MOST_GRADED} winnable deals of this game was {kind}")
            await self._wait_for_deal(rules, kind != _WINNABLE)
        self._stop_background()  # another request may have started it meanwhile
        self._background = asyncio.create_task(self._find_ahead(rules, kind))
        return seed

    def _stop_background(self) -> None:
        if self._background:
            self._background.cancel()

    async def _find_ahead(self, rules: Rules, taken: str) -> None:
        """Find deals until there are enough of each kind that is not too rare, first of the kind `taken`."""
        if rules != self._last_rules:
            self._last_rules, self._misses = rules, Counter()
        self._misses[taken] = 0
        with suppress(*page_text.EXPECTED):  # the next request meets the same failure, and reports it
            while lacking := [
                kind
                for kind in (taken, _WINNABLE, *_GRADES)
                if self._misses[kind] < limits.MOST_GRADED_AHEAD
                and self._saved.count_ready(rules, kind) < limits.ENOUGH_READY
            ]:
                if (found := await self._wait_for_deal(rules, lacking[0] != _WINNABLE)) in _GRADES:
                    self._misses.update(_GRADES)
                    self._misses[found] = 0

    async def _wait_for_deal(self, rules: Rules, is_graded: bool) -> str | None:
        """Wait until one more deal is kept, and return its kind. All who want the same share one search."""
        wanted = rules, is_graded
        if wanted not in self._finding or self._finding[wanted].done():
            self._finding = {each: task for each, task in self._finding.items() if not task.done()}
            self._finding[wanted] = task = asyncio.create_task(self._find_deal(*wanted))
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # or asyncio logs it
        self._waiting.append(wanted)
        try:
            return await asyncio.shield(self._finding[wanted])
        finally:
            self._waiting.remove(wanted)

    async def _find_deal(self, rules: Rules, is_graded: bool) -> str | None:
        """Find and keep one deal. Give up, and return None, as soon as nobody is waiting for it."""
        was_cancelled = False

        def is_cancelled() -> bool:
            nonlocal was_cancelled
            return (was_cancelled := was_cancelled or (rules, is_graded) not in self._waiting)

        def search() -> tuple[int, str]:
            options: dict[str, Any] = {"variant": rules, "node_limit": _QUICK_SEARCH}
            options |= {"seed": secrets.randbelow(SEEDS), "is_cancelled": is_cancelled}
            if is_graded:
                return next(analysis.graded_seeds(**options))
            return analysis.find_seed(**options), _WINNABLE

        try:
            seed, kind = await self._searches.run(search)
        except InputError:
            if was_cancelled:
                return None
            raise
        self._saved.keep_ready(rules, kind, seed)
        return kind
