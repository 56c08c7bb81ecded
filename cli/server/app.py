"""The server: its pages, and a WebSocket whose first message asks to deal, resume or watch a game."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from importlib.resources import files
from typing import Any

from aiohttp import WSMsgType, web

from solistats.cli.server import limits, page_text
from solistats.cli.server.dealer import Dealer
from solistats.cli.server.guards import HEADERS, RoomCodes, name_for_friends, own_pages_only
from solistats.cli.server.messages import Asked, Connection, NotNow, message, read_message
from solistats.cli.server.room import Room
from solistats.cli.server.saved_games import SavedGames
from solistats.cli.server.searches import Answer, Searches
from solistats.engine import InputError

_PAGE, _DRAWING = files(__package__) / "page", files("solistats.engine") / "drawing"
_FILES = {file.name: file for file in (*_PAGE.iterdir(), _DRAWING / "felt.js", _DRAWING / "felt.css")}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


class Server:
    def __init__(self, saved: SavedGames, dealer: Dealer, searches: Searches) -> None:
        self._saved, self._dealer, self._searches = saved, dealer, searches
        self._room_codes = RoomCodes(saved)
        self._rooms: dict[str, Room] = {}  # only those with somebody in them
        saved.in_use = self._rooms
        self._connections: set[Connection] = set()

    def app(self, host: str) -> web.Application:
        self._host = host
        app = web.Application(middlewares=[own_pages_only(host)], client_max_size=limits.LARGEST_MESSAGE)
        app.router.add_get("/choices", self._choices)
        app.router.add_post("/games", self._games)
        app.router.add_get("/live", self._live)
        for path in ("/", "/watch/{code}", "/{name}"):
            app.router.add_get(path, self._file)
        app.on_response_prepare.append(self._add_headers)
        app.on_shutdown.append(self._drop_connections)
        return app

    async def _add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def _drop_connections(self, _: web.Application) -> None:
        for connection in self._connections:
            connection.drop()

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "table.html")
        if name not in _FILES or not (kind := _TYPES.get(name.rpartition(".")[2])):
            raise web.HTTPNotFound(text="There is no such page.")
        return web.Response(body=_FILES[name].read_bytes(), content_type=kind, charset="utf-8")

    async def _choices(self, _: web.Request) -> web.Response:
        variants = page_text.games_on_offer(self._dealer.variants)
        first, friends = self._dealer.first_address, name_for_friends(self._host)
        pack = self._dealer.pack and self._dealer.pack.facts
        return web.json_response({"variants": variants, "first": first, "friends": friends, "pack": pack})

    async def _games(self, request: web.Request) -> web.Response:
        """Describe the games whose keys are posted, with spaces between. Skip missing or unplayed ones."""
        listed: list[dict[str, Any]] = []
        for key in (await request.read()).decode(errors="replace").split()[: limits.MOST_LISTED]:
            with suppress(*page_text.EXPECTED):
                if code := self._saved.code_of_key(key):
                    table, address, when, from_pack = self._saved.load(code)
                    game, rules = table.game, page_text.rules_line(table.start)
                    facts = {"key": key, "address": address, "when": when, "rules": rules}
                    facts |= {"moves": len(game.line), "score": game.score, "won": game.won}
                    if table.played or table.undone:
                        listed.append(page_text.deal_facts(table.start, from_pack) | facts)
            await asyncio.sleep(0)
        return web.json_response(listed)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=30, compress=False, max_msg_size=limits.LARGEST_MESSAGE
        )
        try:
            await socket.prepare(request)
        except ConnectionError:  # the page was closed or reloaded while it connected
            return web.Response()
        self._connections.add(connection := Connection(request, socket))
        try:
            if len(self._connections) > (most := limits.most_connections()):
                raise NotNow(f"the server is full, at {most} connections")
            async with asyncio.timeout(limits.GREETING_SECONDS):
                greeting = await socket.receive()
            connection.tab = (asked := read_message(greeting.data)).get("tab")
            code, connection.key = await _while_waited_for(socket, self._admit(asked, request.remote))
            room = self._rooms.get(code) or Room(code, self._saved, self._searches)
            if len(room.connections) >= limits.MOST_IN_A_ROOM and not connection.key:
                raise NotNow(f"the room is full, at {limits.MOST_IN_A_ROOM} people")
            await self._serve_room(room, socket, connection)
        except page_text.EXPECTED as error:
            words, is_temporary = page_text.sentence(error), isinstance(error, NotNow)
            with suppress(ConnectionError):
                await socket.send_str(message("turned away", words=words, passing=is_temporary))
        except TimeoutError:
            pass
        finally:
            self._connections.discard(connection)
        return socket

    async def _admit(self, asked: Asked, sender: str | None) -> tuple[str, str | None]:
        """Act on a connection's first message. Return the game's code, and its key for a player."""
        if asked["do"] == "watch":
            code, key = await self._room_codes.code_for(asked.get("code", ""), sender), None
        else:
            is_new = asked["do"] != "resume"
            key = self._saved.add(await self._dealer.deal(asked)) if is_new else asked.get("key", "")
            code = self._saved.code_of_key(key) or ""
        if not code:
            raise InputError("that game is kept by another server, or had no move and made way for a new one")
        return code, key

    async def _serve_room(self, room: Room, socket: web.WebSocketResponse, connection: Connection) -> None:
        self._rooms[room.code] = room
        room.welcome(connection)
        delivering = asyncio.create_task(connection.deliver())
        try:
            async for sent in socket:
                try:
                    if sent.type is WSMsgType.ERROR:
                        break
                    if not connection.key:
                        raise InputError("an onlooker cannot play")
                    if (asked := read_message(sent.data))["do"] == "sit down":
                        self._bring_onlookers(
                            room, self._saved.code_of_key(asked.get("left", "")), connection
                        )
                    else:
                        room.handle(asked, connection)
                except page_text.EXPECTED as error:
                    connection.say("refusal", words=page_text.sentence(error))
                await asyncio.sleep(0)  # a browser that sends fast must not starve the others
        finally:
            delivering.cancel()
            room.connections.discard(connection)
            if not room.connections:
                del self._rooms[room.code]

    def _bring_onlookers(self, room: Room, left: str | None, player: Connection) -> None:
        """Send the onlookers of the game that a player `left` to this one, unless another tab still plays it.

        The page asks for this only once it shows the new game, so a cancelled deal moves nobody.
        """
        staying = self._rooms[left].connections if left in self._rooms else set()
        if any(each.key and each.tab != player.tab for each in staying):
            left = None
        self._saved.note_arrival(room.code, left)
        if left != room.code and left in self._rooms:
            self._rooms[left].tell_onlookers("follow", code=room.code)


async def _while_waited_for(socket: web.WebSocketResponse, work: Coroutine[Any, Any, Answer]) -> Answer:
    """Do some work for a page, but cancel it if the page stops waiting, as it does to cancel a deal."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(socket.receive())
    try:
        done, _ = await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        leaving.cancel()
    await asyncio.wait([leaving])  # a socket allows only one reader at a time
    if working not in done:
        raise InputError("the request was cancelled")
    return working.result()
