"""What the server refuses, and what it keeps to itself."""
# ruff: noqa: F811

import asyncio
import json
import signal
import socket
import sqlite3
import sys
import time
from contextlib import suppress

import pytest
from aiohttp import ClientSession, TCPConnector, WSMsgType, WSServerHandshakeError, web
from callers import ask, join, run  # noqa: F401

from solistats import engine
from solistats.cli.server import limits
from solistats.cli.server.guards import name_for_friends
from solistats.cli.server.running import _announce, serve
from solistats.engine import Game, InputError


@pytest.mark.parametrize(("host", "by_number"), [("127.0.0.1", 403), ("0.0.0.0", 200)])
def test_other_names_and_origins_are_refused(run, host, by_number):
    async def test(client):
        for headers, status in [
            ({}, 200),
            ({"Host": "localhost:1"}, 200),
            ({"Host": "[::1]:1"}, 200),
            ({"Host": "192.0.2.1"}, by_number),
            ({"Host": "other.test"}, 403),
            ({"Host": "localhost:x"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
        ]:
            assert (await client.get("/", headers=headers)).status == status, headers
        with pytest.raises(WSServerHandshakeError):
            await client.ws_connect("/live", origin="http://other.test")
        assert (await client.get("/app.py")).status == 404

    run(test, host)


def test_a_page_that_leaves_while_it_connects_prints_no_error(run, monkeypatch, caplog):
    async def reset(*_):
        raise ConnectionResetError("Cannot write to closing transport")

    async def test(client):
        with pytest.raises(WSServerHandshakeError):
            await client.ws_connect("/live")

    monkeypatch.setattr(web.WebSocketResponse, "prepare", reset)
    run(test)
    assert not [record for record in caplog.records if record.exc_info]


def test_a_request_names_no_file_and_bad_ones_get_words(run, tmp_path):
    (tmp_path / "deal.txt").write_text("3")
    (tmp_path / "rules.toml").write_text("draw = 2")

    async def test(client):
        for greeting, cause in [
            ({"deal": str(tmp_path / "deal.txt")}, "is not a"),
            ({"deal": "-"}, "is not a"),
            ({"variant": str(tmp_path / "rules.toml")}, "no variant"),
            ({"draw": "14"}, "from 1 to 13"),
            ({"draw": "9" * 5000}, "from 1 to 13"),
            ({"passes": "x"}, "whole number"),
            ({"worry_back": "x"}, "true or false"),
            ({"kind": "x"}, "nknown grade"),
            ({"deal": "given-0"}, "not started with"),
            ({"deal": 3}, "JSON object of text"),
            ({"deal": "\ud800"}, "JSON object of text"),
            ({"do": "resume", "key": "x"}, "another server"),
        ]:
            _, told = await join(client, **{"do": "deal"} | greeting)
            assert told["kind"] == "turned away" and cause in told["words"], greeting
            assert "--" not in told["words"].replace(str(tmp_path), "")
        line, _ = await join(client, do="deal", deal="3")
        for text in (
            "[" * 9000,
            "3",
            "{}",
            '{"do": "place"}',
            '{"do": "place", "card": "AD", "pile": "x"}',
            '{"do": "show the win"}',
        ):
            await line.send_str(text)
            assert (await line.receive_json())["kind"] == "refusal"
        await line.send_str(" " * 20_000)
        closed = await line.receive()
        assert (closed.type, closed.data) == (WSMsgType.CLOSE, 1009)

    run(test)


def test_an_onlooker_sees_the_moves_and_nothing_else(run):
    async def test(client):
        player, own = await join(client, do="deal", deal="987654321")
        onlooker, seen = await join(client, do="watch", code=own["code"].lower())
        assert seen["frames"] == own["frames"] and sum(bool(name) for _, name, *_ in seen["frames"][0]) == 7
        assert "987654321" not in json.dumps(seen) and own["key"] not in json.dumps(seen)
        assert (await join(client, do="resume", key=own["code"]))[1]["kind"] == "turned away"
        for wanted in ("draw", "give up", "save"):
            assert "cannot play" in (await ask(onlooker, do=wanted))["words"]
        for wanted, kind in (
            ("hint", "hint"),
            ("winnable", "answer"),
            ("save", "page"),
            ("give up", "ending"),
        ):
            assert (await ask(player, do=wanted))["kind"] == kind
        assert await onlooker.receive_json() == {"kind": "answer", "words": "The player has given up."}
        assert (await ask(player, do="show the win"))["showing"] and await player.receive_json()
        for _ in range(20):
            await ask(player, do="redo")
        assert (await join(client, do="watch", code=own["code"]))[1]["frames"] == own["frames"]
        for wanted in ("back", "draw", "undo", "redo", "restart"):
            assert await ask(player, do=wanted) == await onlooker.receive_json()

    run(test)


def test_only_a_player_who_has_given_up_learns_which_cards_lose_the_deal(run):
    async def test(client):
        player, own = await join(client, do="deal", deal="39")
        onlooker, _ = await join(client, do="watch", code=own["code"])
        assert '"3C"' not in (await ask(player, do="save"))["html"]
        marks = (await ask(player, do="give up"))["marks"]
        assert {name for _, name in marks} == {"7C", "7S", "3C", "3S", "8D", "8H"}
        assert json.dumps(marks) in (await ask(player, do="save"))["html"]
        assert await onlooker.receive_json() == {"kind": "answer", "words": "The player has given up."}
        assert "3C" not in json.dumps(told := await ask(player, do="draw"))
        assert await onlooker.receive_json() == told

    run(test)


def test_wrong_codes_are_slowed_and_then_shut_out(run):
    async def test(client):
        _, own = await join(client, do="deal")
        started = time.monotonic()
        for _ in range(limits.MOST_WRONG_CODES):
            _, told = await join(client, do="watch", code="<b>")
            assert told["words"] == "No game has that room code." and not told["passing"]
        assert time.monotonic() - started >= 0.05 * limits.MOST_WRONG_CODES
        _, told = await join(client, do="watch", code=own["code"])
        assert "Too many" in told["words"] and told["passing"]
        assert (await join(client, do="resume", key=own["key"]))[1]["code"] == own["code"]

    run(test)


def test_rooms_games_and_connections_have_limits(run, monkeypatch):
    for name, value in {
        "MOST_GAMES": 2,
        "MOST_IN_A_ROOM": 2,
        "MOST_SEARCHES": 0,
    }.items():
        monkeypatch.setattr(limits, name, value)

    async def test(client):
        (line, own), other = await join(client, do="deal"), await join(client, do="deal")
        assert "full, at 2 games" in (await join(client, do="deal"))[1]["words"]
        onlooker = await join(client, do="watch", code=own["code"])
        assert "room is full" in (await join(client, do="watch", code=own["code"]))[1]["words"]
        assert "busy" in (await ask(line, do="winnable"))["words"]
        monkeypatch.setattr(limits, "MOST_CONNECTIONS", len([line, other, onlooker]))
        assert "server is full" in (await (await client.ws_connect("/live")).receive_json())["words"]

    run(test)


def test_play_goes_on_during_a_search(run):
    async def test(client):
        line, _ = await join(client, do="deal", deal="5")
        await line.send_json({"do": "give up"})
        assert (await ask(line, do="draw"))["kind"] == "position"
        assert (await ask(line, do="winnable"))["kind"] == "answer"  # and the stale ending never comes

    run(test)


def test_a_search_without_memory_says_so(run, monkeypatch):
    def short_of_memory(*_, **__):
        raise MemoryError

    monkeypatch.setattr(engine, "solve", short_of_memory)

    async def test(client):
        line, _ = await join(client, do="deal", deal="5")
        assert (await ask(line, do="winnable"))["words"] == "The server is out of memory."

    run(test)


def test_old_codes_follow_the_player_who_sits_down_and_nobody_else(run):
    async def test(client):
        _, first = await join(client, do="deal")
        onlooker, _ = await join(client, do="watch", code=first["code"])
        left = first
        for greeting in ({"do": "deal"}, {"do": "deal"}, {"do": "resume", "key": first["key"]}):
            line, now = await join(client, **greeting)
            await line.send_json({"do": "sit down", "left": left["code"]})  # a code is not a key
            await ask(line, do="draw")
            assert (await join(client, do="watch", code=left["code"]))[1]["code"] == left["code"]
            await line.send_json({"do": "sit down", "left": left["key"]})
            assert await onlooker.receive_json() == {"kind": "follow", "code": now["code"]}
            onlooker, seen = await join(client, do="watch", code=first["code"])
            assert seen["code"] == now["code"]
            left = now

    run(test)


def test_a_damaged_game_gets_one_message_and_the_rest_are_listed(run, tmp_path):
    async def test(client):
        line, whole = await join(client, do="deal", deal="3")
        await ask(line, do="draw")
        keys = [whole["key"]]
        for damage in (
            "turns = '[['", "turns = '[[\"KS-F\"]]', played = 1", "turns = '[[\"KS-F\"]]'", "turns = '[[3]]'",
            "turns = NULL", "turns = '{}', played = 1", "played = 7", "played = -1", "played = 'x'", "rules = '{}'",
            "rules = '3'", "deal = 'x'", "deal = NULL", "deal = x'ff'", "expires = 'x'",
        ):  # fmt: skip
            line, own = await join(client, do="deal", deal="3")
            await line.close()
            with sqlite3.connect(tmp_path / "games") as games:
                games.execute(f"UPDATE games SET {damage} WHERE code = ?", [own["code"]])
            _, told = await join(client, do="resume", key=own["key"])
            assert "damaged" in told.get("words", "") and not told["passing"], damage
            keys.append(own["key"])
        (listed,) = await (await client.post("/games", data=" ".join(keys))).json()
        assert (listed["title"], listed["moves"], listed["deal"]) == ("Seed 3", 1, whole["deal"])

    run(test)


@pytest.mark.skipif(sys.platform == "win32", reason="signals and file limits are POSIX's")
def test_few_open_files_and_a_client_that_stops_reading_do_not_hold_up_the_server(cli):
    import resource

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    async def test(address, server):
        async with ClientSession(address, connector=TCPConnector(limit=0)) as client:
            stuck, _ = await join(client, do="deal", deal="3", variant="freecell")
            others = [await join(client, do="deal") for _ in range(40)]
            assert "full, at 32 connections" in others[-1][1]["words"]
            stuck._conn.transport.pause_reading()
            await stuck.send_json({"do": "place", "card": str(Game(3, variant="freecell").columns[0][-1])})
            with suppress(ConnectionError):
                for wanted in ("undo", "redo") * 1500:
                    await stuck.send_json({"do": wanted})
            await asyncio.sleep(0.5)
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=20)[1] and server.returncode == 130

    with cli.start("serve --no-browser --games g --port 0", preexec_fn=few_files) as server:
        try:
            asyncio.run(test(server.stdout.readline().split()[-1], server))
        finally:
            server.kill()


def test_the_address_that_is_printed_and_opened_is_the_one_in_links(capsys):
    address = f"http://{name_for_friends('0.0.0.0')}:8752/"
    assert _announce("0.0.0.0", 8752) == address == capsys.readouterr().out.split()[-1]


def test_a_resolvers_error_is_not_read_as_the_systems(monkeypatch, tmp_path):
    def unknown(*_):
        raise socket.gaierror(8, "nodename nor servname provided")  # as on macOS

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(InputError, match="no such address"):
        serve(None, "nowhere.invalid", 0, False, tmp_path / "games", 1)


def test_a_port_in_use_and_other_bad_options_are_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli.refusal("serve --no-browser --games g --port", taken.getsockname()[1])
    (cli.folder / "notes.txt").write_text("mine" * 100)
    assert "cannot keep games" in cli.refusal("serve --no-browser --games notes.txt")
    assert (cli.folder / "notes.txt").read_text() == "mine" * 100
