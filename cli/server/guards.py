"""Which hosts and pages may talk to the server, and how fast anyone may guess at room codes."""

import asyncio
import ipaddress
import socket
import time
from collections import deque

import psutil
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from solistats.cli.server import limits
from solistats.cli.server.messages import NotNow
from solistats.cli.server.saved_games import SavedGames
from solistats.engine import InputError

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or bool((address := as_address(host)) and address.is_loopback)


def name_for_friends(host: str) -> str | None:
    """The host name for a link that a friend can open, or None if only this machine can connect."""
    if is_loopback(host):
        return None
    if (given := as_address(host)) and given.is_unspecified:
        running = {name for name, state in psutil.net_if_stats().items() if state.isup}
        ours = [each for name, own in psutil.net_if_addrs().items() if name in running for each in own]
        addresses = filter(None, (as_address(each.address) for each in ours))
        outward = (each for each in addresses if not (each.is_loopback or each.is_link_local))
        host = next((str(each) for each in outward if each.version == given.version), socket.gethostname())
    return f"[{host}]" if ":" in host else host


def own_pages_only(host: str) -> Middleware:
    """Middleware that refuses other sites' pages, known by their Origin or, under DNS rebinding, Host."""
    names = {host.lower(), socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    def is_ours(request: web.Request) -> bool:
        try:
            name = request.url.host or ""
        except ValueError:
            return False
        return is_loopback(name) or (not is_loopback(host) and (name in names or bool(as_address(name))))

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_ours(request):
            raise web.HTTPForbidden(text="This server does not go by that name.")
        if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Only this server's own pages may use it.")
        return await handler(request)

    return guard


class RoomCodes:
    """Looks up room codes. A wrong one is answered slowly, and too many shut their sender out."""

    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        self._wrong: deque[tuple[float, str | None]] = deque(maxlen=10_000)

    async def code_for(self, typed: str, sender: str | None) -> str:
        while self._wrong and self._wrong[0][0] < time.monotonic() - 60:
            self._wrong.popleft()
        if sum(each == sender for _, each in self._wrong) >= limits.MOST_WRONG_CODES:
            raise NotNow("too many wrong codes came from here, so there is a minute to wait")
        if code := self._saved.code_as_typed(typed):
            return code
        self._wrong.append((time.monotonic(), sender))
        await asyncio.sleep(limits.WRONG_CODE_SECONDS)
        raise InputError("no game has that room code")
