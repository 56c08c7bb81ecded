"""What a room answers, in each family of games."""
# ruff: noqa: F811

from collections import Counter

import pytest
from callers import ask, join, run  # noqa: F401

from solistats.engine import Game, InputError, Table, check, replay, solve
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
            assert not told["stuck"]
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
def test_a_clearing_game_is_dealt_winnable_and_its_hints_are_played_by_a_tap(run, variant):
    async def test(client):
        _, told = await join(client, do="deal", kind="winnable", variant=variant)
        assert solve(told["title"].split()[1], variant=variant).won
        line, told = await join(client, do="deal", deal="2", variant=variant)
        table = Table(Game(2, variant=variant))
        for _ in range(6):
            table.follow(table.hint(100_000))
            cards = (await ask(line, do="hint"))["cards"]
            assert set(cards) <= set(told["free"])
            told = await (ask(line, do="place", card=cards[-1]) if cards else ask(line, do="hint"))
            assert told["frames"][-1] == [list(sprite) for sprite in table.frames()[0]]

    run(test)


def test_a_hint_is_taken_by_its_own_copy_alone(run, monkeypatch):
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
            assert (await ask(line, do="hint"))["source"] == source
            told = await ask(line, do="place", card=card, **{"from": tapped})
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
            ("Pairs and chains", None)
        }
        assert (offered["spider"]["draw"], offered["canfield"]["draw"]) == (None, 3)
        assert all(3 <= size <= 12 for size in Counter(each["family"] for each in offered.values()).values())

    run(test)
