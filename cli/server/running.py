"""Starting the server, and saying where it is."""

import asyncio
import os
import socket
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click
import platformdirs
from aiohttp import web

from solistats import engine
from solistats.cli.server.app import Server
from solistats.cli.server.dealer import Dealer
from solistats.cli.server.guards import name_for_friends
from solistats.cli.server.pack import SUFFIXES, Pack
from solistats.cli.server.ready_deals import ReadyDeals
from solistats.cli.server.saved_games import SavedGames
from solistats.cli.server.searches import Searches
from solistats.engine import Game, InputError, Table


def serve(
    deal: str | None, host: str, port: int, browser: bool, games: Path | None, node_limit: int, **rules: Any
) -> None:
    pack = Pack(Path(deal)) if deal and deal.lower().endswith(SUFFIXES) else None
    if pack and any(value not in (None, (), [], {}) for value in rules.values()):
        raise InputError("a pack is played by its own rules, so give no option that sets a rule")
    game = pack.first if pack else Game(0 if deal is None else deal, **rules)
    if not host.strip():
        raise InputError("--host is empty; 0.0.0.0 lets other machines in")
    if not 1 <= node_limit <= engine.DEFAULT_NODE_LIMIT:
        raise InputError(f"the table's --node-limit must be from 1 to {engine.DEFAULT_NODE_LIMIT:,}")
    with closing(SavedGames(games or platformdirs.user_data_path("solistats") / "games.sqlite")) as saved:
        dealer = Dealer(game.rules, deal, None if deal is None else pack or game, ReadyDeals(saved), **rules)
        asyncio.run(_listen(Server(saved, dealer, Searches(node_limit)).app(host), host, port, browser))


async def _listen(app: web.Application, host: str, port: int, browser: bool) -> None:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2, keepalive_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (socket.gaierror, UnicodeError):  # its errno means nothing to os.strerror
            raise InputError(f"cannot listen on {host}: there is no such address") from None
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "this machine has no such address"
            raise InputError(f"cannot listen on {host} port {port}: {cause}") from None
        _warm_up_moves()
        address = _announce(host, runner.addresses[0][1])
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        threading.Thread(target=_warm_up_searches, daemon=True).start()
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


def _announce(host: str, port: int) -> str:
    """Print the address. It is the one in friends' links too, as a browser lists its games by address."""
    friends = name_for_friends(host)
    address = f"http://{friends or (f'[{host}]' if ':' in host else host)}:{port}/"
    click.echo(f"The table is at {address}")
    if friends:
        click.echo("Anyone who can reach that address can play here. Nothing is encrypted.", err=True)
    else:
        click.echo("Only this machine can reach it; --host 0.0.0.0 lets a friend in.", err=True)
    click.echo("Ctrl-C stops it. Games are kept.", err=True)
    return address


def _warm_up_moves() -> None:
    """Make a few moves before serving, so that nobody's first move waits for the compiler."""
    table = Table(Game(0, variant="freecell"))
    table.place(str(table.game.columns[0][-1]))
    table.frames()
    with suppress(InputError):
        table.place(str(table.game.columns[1][0]), "1")
    with suppress(InputError):
        Table(Game(0, variant="whitehead")).place("8S")


def _warm_up_searches() -> None:
    """Compile the solver, the hints and the other families' moves, while play goes on."""
    engine.solve(2)
    engine.hint(Game(2))
    with suppress(InputError):
        table = Table(Game(0, variant="golf"))
        table.play("d")
        table.place(str(table.game.columns[0][0]))
