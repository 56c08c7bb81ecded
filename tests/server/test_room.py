"""What a room answers, in each family of games."""
# ruff: noqa: F811

import asyncio
import threading

import pytest
from callers import ask, join, run  # noqa: F401

from solistats.cli.server.help_text import help_for
from solistats.cli.server.page_text import games_on_offer
from solistats.engine import Game, InputError, Table, check, describe_variants, list_variants, replay, solve
from solistats.engine.judging.orders.deal_tests import FAILED, DealTests
from solistats.engine.notation.move_text import parse_move
from solistats.engine.table.hinting import Hint, position_seen

CLEARING = ["pyramid", "tripeaks", "golf", "black-hole"]


async def make(line, move):
    card, _, pile = move.replace("+", "-").partition("-")
    return await (ask(line, do="place", card=card, pile=pile) if pile else ask(line, do="draw"))


@pytest.mark.parametrize("variant", CLEARING)
def test_a_clearing_game_is_lost_explained_and_shown_won(run, variant):
    seed = next(
        seed
        for seed in range(50)
        if solve(seed, variant=variant, node_limit=20_000).won
        and not replay(seed, variant=variant, player="greedy").won
    )
    game = Game(seed, variant=variant)

    async def test(client):
        nonlocal game
        line, told = await join(client, do="deal", deal=str(seed), variant=variant)
        assert "can still be won" in (await ask(line, do="winnable"))["words"]
        for move in replay(game, player="greedy").line:
            assert not (told["stuck"] and solve(game).won)
            told, game = await make(line, move), game.after(move)
        while game.legal_moves:
            told, game = await make(line, str(game.legal_moves[0])), game.after(game.legal_moves[0])
        left = sum(map(len, game.columns))
        assert (
            told["stuck"].startswith(f"No move is left, with {left} card") and told["stuck"] in told["words"]
        )
        assert (await ask(line, do="hint"))["words"] == told["stuck"]
        assert "cannot be won" in (await ask(line, do="winnable"))["words"]
        lost_at = check(seed, game.line, variant=variant).lost_at
        assert f"Move {lost_at} threw" in (await ask(line, do="give up"))["words"]
        told = await ask(line, do="show the win")
        assert (told["moves"], (await line.receive_json())["kind"]) == (lost_at - 1, "win")
        while told["redo"]:
            told = await ask(line, do="redo")
        assert told["won"] and (await ask(line, do="back"))["moves"] == len(game.line)

    run(test)


@pytest.mark.parametrize("variant", CLEARING)
def test_a_clearing_game_is_dealt_winnable_and_its_hints_are_played(run, variant):
    async def test(client):
        _, told = await join(client, do="deal", kind="winnable", variant=variant)
        assert solve(told["title"].split()[1], variant=variant).won
        line, told = await join(client, do="deal", deal="2", variant=variant)
        table = Table(Game(2, variant=variant))
        for _ in range(6):
            table.follow(table.hint(100_000))
            (marked,) = (await ask(line, do="hint"))["marked"]
            assert set(marked["cards"]) <= set(told["free"])
            told = await ask(line, do="follow")
            assert told["frames"][-1] == [list(sprite) for sprite in table.frames()[0]]

    run(test)


def test_a_hint_names_its_own_copy(run, monkeypatch):
    def twins(game):
        tops = [str(column[-1]) for column in game.columns]
        for move in map(str, game.legal_moves):
            for column, top in enumerate(tops, 1):
                if move.startswith(f"{top}/") and not move.startswith(f"{top}/{column}-"):
                    yield move, str(column)

    seed, move, other = next(
        (seed, *each) for seed in range(9) for each in twins(Game(seed, variant="spider"))
    )
    monkeypatch.setattr(
        Table, "hint", lambda table, node_limit: Hint([parse_move(move)], "", position_seen(table._now))
    )
    card, source = move.partition("-")[0].split("/")

    async def test(client):
        line, _ = await join(client, do="deal", deal=str(seed), variant="spider")
        for tapped in (other, source):
            assert (await ask(line, do="hint"))["marked"][0]["source"] == source
            tap = {"do": "follow"} if tapped == source else {"do": "place", "card": card, "from": tapped}
            told = await ask(line, **tap)
            assert f"from column {tapped} " in told["words"]
            await ask(line, do="undo")
        assert told["words"] == f"{Game(seed, variant='spider').words(move)}."

    run(test)


def test_a_hint_that_is_not_served_says_why_in_one_line(run, monkeypatch):
    def unserved(*_, **__):
        raise InputError("hint does not serve this game yet")

    monkeypatch.setattr(Table, "hint", unserved)

    async def test(client):
        line, _ = await join(client, do="deal", deal="1")
        assert await ask(line, do="hint") == {
            "kind": "refusal",
            "words": "Hint does not serve this game yet.",
        }

    run(test)


def test_games_are_offered_by_family_with_a_draw_only_where_it_bears(run):
    async def test(client):
        offered = (await (await client.get("/choices")).json())["variants"]
        assert {(offered[each]["family"], offered[each]["draw"]) for each in CLEARING} == {
            ("Pyramid, Golf and their kin", None)
        }
        assert (offered["spider"]["draw"], offered["canfield"]["draw"]) == (None, 3)
        assert [(name, each["summary"], each["winnable"]) for name, each in offered.items()] == [
            (game.rules.variant, game.summary, game.winnable) for game in describe_variants()
        ]

    run(test)


def test_a_game_with_changed_rules_is_offered_without_the_usual_games_line():
    built_in = {rules.variant: rules for rules in list_variants()}
    for change, has_line in ({"draw": 1}, True), ({"passes": 1}, False):
        offered = games_on_offer(built_in | {"klondike": built_in["klondike"].adjusted(**change)})
        assert bool(offered["klondike"]["summary"]) == has_line
    (mine,) = list_variants("freecell(cells=2)")
    offered = games_on_offer(built_in | {mine.variant: mine})[mine.variant]
    assert (offered["family"], offered["summary"], offered["winnable"]) == ("FreeCell and its kin", "", "")


def test_a_search_for_a_deal_ends_when_its_page_stops_waiting(run, monkeypatch, caplog):
    searchers, may_go_on = [], threading.Event()

    def slow_tests(*_):
        searchers.append(threading.current_thread())
        may_go_on.wait(20)
        return {FAILED: "unknown"}

    monkeypatch.setattr(DealTests, "__call__", slow_tests)

    async def test(client):
        line = await client.ws_connect("/live")
        await line.send_json({"do": "deal", "kind": "expert"})
        while not searchers:
            await asyncio.sleep(0.01)
        await line.close()
        await join(client, do="deal")  # by now the server has seen the other page go
        may_go_on.set()
        await asyncio.to_thread(searchers[0].join)

    run(test)
    assert len(searchers) == 1 and not caplog.records


def test_help_tells_of_the_piles_and_points_that_a_game_has_and_no_others():
    for rules in list_variants():
        words = " ".join(paragraph for part in help_for(rules).values() for paragraph in part)
        for word, has in {
            "stock": rules.has_stock,
            "waste": rules.has_waste,
            "cell": rules.cells,
            "heel": rules.heel,
            "foundation": rules.goal == "foundations",
            "face-down": any(rules.dealt_face_down),
            "in order or not": rules.unit == "group",
        }.items():
            assert (word in words) == bool(has), (rules.variant, word)
    assert "-100 for turning the waste over." in help_for(Game(1, draw=1).rules)["Points"]
