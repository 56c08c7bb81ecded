"""Reading the messages that a browser sends, and queuing our answers to it."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

from solistats.cli.server import limits
from solistats.engine import InputError

Asked = dict[str, str]


class NotNow(InputError):
    """A refusal for a temporary reason, such as a full room, so the page may try again."""


def read_message(data: object) -> Asked:
    """Parse a request: a JSON object whose values are text, and whose `do` says what is wanted."""
    with suppress(ValueError, TypeError, RecursionError):
        asked = json.loads(data) if isinstance(data, str) else None
        if isinstance(asked, dict) and all(isinstance(value, str) for value in asked.values()):
            json.dumps(asked, ensure_ascii=False).encode()  # fails on a lone surrogate
            return {"do": ""} | {key: value for key, value in asked.items() if value}
    raise InputError("a message is a JSON object of text")


class Connection:
    """One browser's WebSocket. Messages to it are queued, so a slow onlooker holds up nobody."""

    def __init__(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        self._request, self._socket = request, socket
        self.key: str | None = None  # an onlooker has none
        self.tab: str | None = None  # a name that the page makes up for itself, to tell two tabs apart
        self._unsent: asyncio.Queue[str] = asyncio.Queue(limits.MOST_UNSENT)

    def say(self, kind: str, **parts: Any) -> None:
        self.send(message(kind, **parts))

    def send(self, text: str) -> None:
        if not self._unsent.full():
            self._unsent.put_nowait(text)
        else:
            self.drop()

    def drop(self) -> None:
        """Close with no handshake, which a browser that has stopped reading would never answer."""
        if self._request.transport:
            self._request.transport.abort()

    async def deliver(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._socket.send_str(await self._unsent.get())


def message(kind: str, **parts: Any) -> str:
    return json.dumps({"kind": kind, **parts}, separators=(",", ":"))
