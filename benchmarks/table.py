"""The table's server on loopback: how fast moves and graded deals are answered, and its memory."""

import asyncio
import itertools
import subprocess
import tempfile
import time
from typing import Any

import aiohttp
import click
import numpy as np
import psutil
from timing import COMMAND

from solistats.engine import solve

Socket = aiohttp.ClientWebSocketResponse


async def join(client: aiohttp.ClientSession, **greeting: str) -> tuple[Socket, dict[str, Any]]:
    socket = await client.ws_connect("/live")
    await socket.send_json(greeting)
    welcome, _ = await socket.receive_json(), await socket.receive()
    return socket, welcome


async def milliseconds_to_reach(client: aiohttp.ClientSession, seed: int, onlookers: int) -> list[float]:
    """Win a game, and time each move until the player and every onlooker has been sent it."""
    player, welcome = await join(client, do="deal", deal=str(seed))
    others = [(await join(client, do="watch", code=welcome["code"]))[0] for _ in range(onlookers)]
    times = []
    for move in solve(seed).line:
        card, _, pile = move.partition("-")
        started = time.perf_counter()
        await player.send_json({"do": "place", "card": card, "pile": pile} if pile else {"do": "draw"})
        position = await player.receive_json()
        for onlooker in others:
            await onlooker.receive()
        times.append(1000 * (time.perf_counter() - started))
        if position["won"]:
            break
    await asyncio.gather(*(socket.close() for socket in [player, *others]))
    return times


async def milliseconds_late_in_a_game(client: aiohttp.ClientSession, moves: int) -> float:
    """Play this many moves, and return the median time of the last hundred."""
    player, _ = await join(client, do="deal", deal="3")
    times = []
    for _ in range(moves):
        started = time.perf_counter()
        await player.send_json({"do": "draw"})
        await player.receive()
        times.append(1000 * (time.perf_counter() - started))
    await player.close()
    return float(np.median(times[-100:]))


async def time_graded_deals(
    client: aiohttp.ClientSession, variant: str, grade: str, deals: int, pause: float
) -> None:
    """Ask for one deal of a grade after another, and draw and undo for `pause` seconds in each."""
    for _ in range(deals):
        started = time.perf_counter()
        player, _ = await join(client, do="deal", variant=variant, kind=grade)
        dealt, times = time.perf_counter(), list[float]()
        print(f"{grade} {variant} is dealt in {dealt - started:.2f} s")
        while not times or time.perf_counter() < dealt + pause:
            asked = time.perf_counter()
            await player.send_json({"do": "undo" if len(times) % 2 else "draw"})
            await player.receive()
            times.append(1000 * (time.perf_counter() - asked))
            await asyncio.sleep(0.2)
        await player.close()
        median, slow = np.percentile(times, [50, 99])
        print(f"  its moves: median {median:.1f} ms, 99% {slow:.1f} ms")


async def measure(
    address: str, server: psutil.Process, games: int, graded: int, wins: int, moves: int, **ahead: Any
) -> None:
    async with aiohttp.ClientSession(address, connector=aiohttp.TCPConnector(limit=0)) as client:
        for onlookers in (0, 200):
            winnable = itertools.islice(
                (seed for seed in itertools.count() if solve(seed).outcome == "won"), wins
            )
            times = [
                each for seed in winnable for each in await milliseconds_to_reach(client, seed, onlookers)
            ]
            median, slow = np.percentile(times, [50, 99])
            print(f"{onlookers} onlookers, {len(times):,} moves: median {median:.1f} ms, 99% {slow:.1f} ms")
        print(f"near move {moves:,}: median {await milliseconds_late_in_a_game(client, moves):.1f} ms")
        for game in range(1, graded + 1):
            player, _ = await join(client, do="deal", variant="freecell", kind="easy")
            await player.close()
            if game in (graded // 10, graded):
                print(f"after {game} graded FreeCell deals: {server.memory_info().rss / 2**20:.0f} MiB")
        for game in range(1, games + 1):
            player, _ = await join(client, do="deal")
            for _ in range(3):
                await player.send_json({"do": "draw"})
                await player.receive()
            await player.close()
            if game in (games // 10, games // 2, games):
                print(f"after {game:,} games: {server.memory_info().rss / 2**20:.0f} MiB")
        await time_graded_deals(client, **ahead)


@click.command(help=__doc__)
@click.option("--games", default=10_000)
@click.option("--graded", default=200)
@click.option("--wins", default=10, help="Games to play out.")
@click.option("--moves", default=10_000, help="In one long game.")
@click.option("--variant", default="spider", help="The game whose graded deals are timed.")
@click.option("--grade", default="hard")
@click.option("--deals", default=4, help="Graded deals to time.")
@click.option("--pause", default=60.0, help="Seconds of play in each of them.")
def main(**options: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        words = [COMMAND, "serve", "--no-browser", "--port", "0", "--games", "games.sqlite"]
        server = psutil.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            address = server.stdout.readline().split()[-1]
            time.sleep(2)  # while it loads the searches
            asyncio.run(measure(address, server, **options))
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
