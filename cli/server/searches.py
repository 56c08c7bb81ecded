"""Running searches in threads. Compiled code releases the GIL, so play goes on meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from solistats.cli.server import limits
from solistats.engine import InputError

Answer = TypeVar("Answer")


class Searches:
    def __init__(self, node_limit: int) -> None:
        self.node_limit = node_limit
        self._running: dict[object, asyncio.Future[Any]] = {}  # by game

    async def run(self, search: Callable[[], Answer], game: str | None = None) -> Answer:
        """Run a search in a thread. It cannot be stopped, so the same game's next search waits for it."""
        while game in self._running:
            await asyncio.wait([self._running[game]])
        if len(self._running) >= limits.MOST_SEARCHES:
            raise InputError(f"the server is busy with {len(self._running)} searches; try again in a moment")
        answer: Future[Answer] = Future()

        def find_answer() -> None:
            try:
                answer.set_result(search())
            except Exception as error:
                answer.set_exception(error.with_traceback(None))  # its frames hold the search's memory

        owner = game or object()
        self._running[owner] = found = asyncio.wrap_future(answer)
        found.add_done_callback(lambda _: self._running.pop(owner))
        found.add_done_callback(asyncio.Future.exception)  # or asyncio logs an error that nobody waited for
        threading.Thread(target=find_answer, daemon=True).start()  # a pool would delay the server's exit
        return await asyncio.shield(found)
