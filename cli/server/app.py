"""The server: its pages, and a WebSocket whose first message asks to deal, resume or watch a game."""

import asyncio
from contextlib import suppress
from importlib.resources import files
from typing import Any

from aiohttp import WSMsgType, web

from solistats.cli.server import limits
from solistats.cli.server.dealer import Dealer
from solistats.cli.server.guards import HEADERS, Doorkeeper, name_for_friends, own_pages_only
from solistats.cli.server.messages import Asked, Line, NotNow, message, read_message
from solistats.cli.server.page_text import (
    EXPECTED,
    deal_facts,
    family_name,
    game_name,
    has_choice_of_draw,
    rules_line,
    sentence,
)
from solistats.cli.server.room import Room
from solistats.cli.server.saved_games import Shelf
from solistats.cli.server.searches import Searches
from solistats.engine import InputError

_OWN, _SHARED = files(__package__) / "page", files("solistats.engine") / "drawing"
_ASSETS = dict.fromkeys(["felt.js", "felt.css"], _SHARED) | dict.fromkeys(
    ["connection.js", "dialogs.js", "controls.js", "table.js", "table.css"], _OWN
)


class Server:
    def __init__(self, shelf: Shelf, dealer: Dealer, searches: Searches) -> None:
        self._shelf, self._dealer, self._searches = shelf, dealer, searches
        self._doorkeeper = Doorkeeper(shelf)
        self._rooms: dict[str, Room] = {}  # only those with somebody in them
        shelf.in_use = self._rooms
        self._lines: set[Line] = set()

    def app(self, host: str) -> web.Application:
        self._host = host
        app = web.Application(middlewares=[own_pages_only(host)], client_max_size=limits.LARGEST_MESSAGE)
        app.router.add_get("/", self._page)
        app.router.add_get("/watch/{code}", self._page)
        app.router.add_get("/choices", self._choices)
        app.router.add_post("/games", self._games)
        app.router.add_get("/live", self._live)
        app.router.add_get("/{name}", self._asset)
        app.on_response_prepare.append(self._add_headers)
        app.on_shutdown.append(self._hang_up)
        return app

    async def _add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def _hang_up(self, _: web.Application) -> None:
        for line in self._lines:
            line.cut()

    async def _page(self, _: web.Request) -> web.Response:
        page = (_OWN / "table.html").read_bytes()
        return web.Response(body=page, content_type="text/html", charset="utf-8")

    async def _asset(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in _ASSETS:
            raise web.HTTPNotFound(text="There is no such page.")
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return web.Response(body=(_ASSETS[name] / name).read_bytes(), content_type=kind, charset="utf-8")

    async def _choices(self, _: web.Request) -> web.Response:
        variants = {
            name: {
                "name": game_name(name),
                "family": family_name(rules),
                "draw": rules.draw if has_choice_of_draw(rules) else None,
            }
            for name, rules in self._dealer.variants.items()
        }
        first, friends = self._dealer.first_address, name_for_friends(self._host)
        return web.json_response({"variants": variants, "first": first, "friends": friends})

    async def _games(self, request: web.Request) -> web.Response:
        """How each game stands, for keys parted by spaces. Those that are gone or unplayed are left out."""
        listed: list[dict[str, Any]] = []
        for key in (await request.read()).decode(errors="replace").split()[: limits.MOST_LISTED]:
            with suppress(*EXPECTED):
                if code := self._shelf.code_of_key(key):
                    table, address, when = self._shelf.take(code)
                    game, facts = table.game, deal_facts(table.start)
                    facts |= {"key": key, "address": address, "when": when, "rules": rules_line(table.start)}
                    facts |= {"moves": len(game.line), "score": game.score, "won": game.won}
                    listed += [facts] * bool(table.played or table.undone)
            await asyncio.sleep(0)
        return web.json_response(listed)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=30, compress=False, max_msg_size=limits.LARGEST_MESSAGE
        )
        await socket.prepare(request)
        self._lines.add(line := Line(request, socket))
        try:
            if len(self._lines) > (most := limits.most_connections()):
                raise NotNow(f"the server is full, at {most} connections")
            async with asyncio.timeout(limits.GREETING_SECONDS):
                greeting = await socket.receive()
            room, line.key = await self._admit(read_message(greeting.data), request.remote)
            await self._attend(room, socket, line)
        except EXPECTED as error:
            with suppress(ConnectionError):
                await socket.send_str(
                    message("turned away", words=sentence(error), passing=isinstance(error, NotNow))
                )
        except TimeoutError:
            pass
        finally:
            self._lines.discard(line)
        return socket

    async def _admit(self, asked: Asked, sender: str | None) -> tuple[Room, str | None]:
        """The room, and the player's key unless this is an onlooker."""
        if asked["do"] == "watch":
            code, key = await self._doorkeeper.code_for(asked.get("code", ""), sender), None
        else:
            is_new = asked["do"] != "resume"
            key = self._shelf.add(await self._dealer.deal(asked)) if is_new else asked.get("key", "")
            code = self._shelf.code_of_key(key) or ""
        if not code:
            raise InputError("that game is kept by another server, or had no move and made way for a new one")
        room = self._rooms.get(code) or Room(code, self._shelf, self._searches)
        if len(room.lines) >= limits.MOST_IN_A_ROOM and not key:
            raise NotNow(f"the room is full, at {limits.MOST_IN_A_ROOM} people")
        return room, key

    async def _attend(self, room: Room, socket: web.WebSocketResponse, line: Line) -> None:
        self._rooms[room.code] = room
        room.welcome(line)
        delivering = asyncio.create_task(line.deliver())
        try:
            async for sent in socket:
                try:
                    if sent.type is WSMsgType.ERROR:
                        break
                    if not line.key:
                        raise InputError("an onlooker cannot play")
                    if (asked := read_message(sent.data))["do"] == "sit down":
                        self._bring_onlookers(room, self._shelf.code_of_key(asked.get("left", "")))
                    else:
                        room.obey(asked, line)
                except EXPECTED as error:
                    line.say("refusal", words=sentence(error))
                await asyncio.sleep(0)  # one who sends fast must not starve the others
        finally:
            delivering.cancel()
            room.lines.discard(line)
            if not room.lines:
                del self._rooms[room.code]

    def _bring_onlookers(self, room: Room, left: str | None) -> None:
        """The page has taken up this game, and says which it `left`. A deal that was cancelled never does."""
        self._shelf.note_arrival(room.code, left)
        if left != room.code and left in self._rooms:
            self._rooms[left].tell_onlookers("follow", code=room.code)
