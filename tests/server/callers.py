"""A server in this process, and callers who speak to it with no browser."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiohttp.test_utils import TestClient, TestServer

from solistats.cli.server import limits
from solistats.cli.server.app import Server
from solistats.cli.server.dealer import Dealer
from solistats.cli.server.ready_deals import ReadyDeals
from solistats.cli.server.saved_games import SavedGames
from solistats.cli.server.searches import Searches
from solistats.engine import Game


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a test's coroutine with a client of a server in this process."""
    monkeypatch.setattr(limits, "WRONG_CODE_SECONDS", 0.05)

    @asynccontextmanager
    async def client(host, pack):
        saved = SavedGames(tmp_path / "games")
        server = Server(saved, Dealer(Game(0).rules, None, pack, ReadyDeals(saved)), Searches(100_000))
        async with TestClient(TestServer(server.app(host))) as connected:
            yield connected

    async def main(test, host, pack):
        async with client(host, pack) as connected, asyncio.timeout(120):
            await test(connected)

    return lambda test, host="127.0.0.1", pack=None: asyncio.run(main(test, host, pack))


async def join(client, **greeting):
    line = await client.ws_connect("/live")
    await line.send_json(greeting)
    told = await line.receive_json()
    if told["kind"] == "welcome":
        told |= await line.receive_json()
    return line, told


async def ask(line, **request):
    await line.send_json(request)
    return await line.receive_json()
