"""The deals that are found ahead of time, and those of a pack."""
# ruff: noqa: F811

import asyncio
import json
import threading
from itertools import count, cycle

import pytest
from callers import ask, join, run  # noqa: F401

from solistats import analysis, engine
from solistats.cli.server import limits
from solistats.cli.server.pack import Pack
from solistats.cli.server.ready_deals import ReadyDeals
from solistats.cli.server.saved_games import SavedGames
from solistats.engine import Game, InputError, list_variants

RULES = Game(0).rules


@pytest.fixture
def graded(monkeypatch):
    """Stands in for the searches, and records each seed's grade. No deal is an expert's."""
    found, seeds, grades = {}, count(), cycle(["easy", "medium", "easy", "hard", "very hard"])

    def graded_seeds(**_):
        found[seed := next(seeds)] = next(grades)
        yield seed, found[seed]

    monkeypatch.setattr(analysis, "graded_seeds", graded_seeds)
    monkeypatch.setattr(analysis, "find_seed", lambda **_: next(seeds))
    monkeypatch.setattr(limits, "MOST_GRADED_AHEAD", 20)
    monkeypatch.setattr(limits, "MOST_GRADED", 10)
    earlier = set(threading.enumerate())
    yield found
    for thread in set(threading.enumerate()) - earlier:  # or a late search would take the next test's seeds
        thread.join(10)


async def at_rest():
    while others := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.wait(others)


def test_deals_are_found_ahead_within_bounds_and_outlast_a_restart(graded, tmp_path):
    async def test():
        ready = ReadyDeals(SavedGames(tmp_path / "games"))
        first = await ready.take(RULES, "hard")
        assert (graded[first], len(graded)) == ("hard", 4)
        await at_rest()
        assert len(graded) == 4 + 20
        await ready.take(RULES, "easy")
        await at_rest()
        assert len(graded) == 24  # the rare grade is not looked for again

        again = ReadyDeals(SavedGames(tmp_path / "games"))
        seeds = [await again.take(RULES, kind) for kind in ("hard", "medium", "winnable")]
        assert [graded.get(seed) for seed in seeds] == ["hard", "medium", None] and len(graded) == 24
        seeds += await asyncio.gather(*(each.take(RULES, "hard") for each in [ready, again] * 3))
        assert len({first, *seeds}) == 10
        with pytest.raises(InputError, match="none of 10 winnable deals of this game was expert"):
            await ready.take(RULES, "expert")

    asyncio.run(test())


def test_a_cancelled_request_ends_the_background_search_too(graded, tmp_path):
    async def test():
        ready = ReadyDeals(saved := SavedGames(tmp_path / "games"))
        await ready.take(RULES, "easy")
        waiting = asyncio.create_task(ready.take(RULES, "expert"))
        await asyncio.sleep(0)
        waiting.cancel()
        await at_rest()
        assert list(graded.values()) == ["easy", "medium"] and saved.count_ready(RULES, "medium") == 1

    asyncio.run(test())


def test_only_so_many_deals_and_rule_sets_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_READY", 2)
    monkeypatch.setattr(limits, "MOST_READY_RULE_SETS", 2)
    saved, rule_sets = SavedGames(tmp_path / "games"), list_variants()[:3]
    for rules in rule_sets:
        for seed in range(3):
            saved.keep_ready(rules, "easy", seed)
        saved.take_ready(rule_sets[0], "hard")
    assert [saved.count_ready(rules, "easy") for rules in rule_sets] == [2, 0, 2]


def row_of(game, **more):
    return game.rules.as_columns | {"deck": engine.deal(game, format="deck").strip()} | more


def written(path, *rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def test_a_packs_deal_has_its_own_rules_and_gives_nothing_away(run, tmp_path):
    game = Game(987654321, draw=2, worry_back=False, set={"gap": "any"})
    row = row_of(game, seed=987654321, date="2027-01-01", par_moves=90, par_moves_line="KS-F")

    async def test(client):
        line, told = await join(client, do="deal", day="2027-01-01", draw="1")
        assert (told["title"], told["about"]) == ("2027-01-01", "Par: 90 moves") and "draw 2" in told["rules"]
        assert sum(bool(name) for _, name, *_ in told["frames"][0]) == 7
        sent = json.dumps([told, await ask(line, do="save"), await (await client.get("/choices")).json()])
        assert not any(secret in sent for secret in ("987654321", "KS-F", row["deck"]))
        saved = SavedGames(tmp_path / "games")
        assert saved.load(told["code"]).table.start == game
        assert saved.load(saved.code_of_key(saved.copy(told["code"]))).from_pack["par_moves"] == 90
        for asked, cause in [
            ({"day": "2027-01-02"}, "no deal for 2027-01-02"),
            ({"pack": "2"}, "from 1 to 1"),
            ({"pack": "x"}, "from 1 to 1"),
            ({"pack": "1-0"}, "another pack"),
        ]:
            assert cause in (await join(client, do="deal", **asked))[1]["words"]

    run(test, pack=Pack(written(tmp_path / "pack.jsonl", row)))


def test_a_pack_that_cannot_be_served_is_refused_in_one_line(cli):
    written(cli.folder / "good.jsonl", row := row_of(Game(1)))
    written(cli.folder / "bad.jsonl", row, row | {"deck": "AS"})
    assert "its own rules" in cli.refusal("serve good.jsonl --draw 1 --no-browser --games g")
    assert "bad.jsonl: deal 2" in cli.refusal("serve bad.jsonl --no-browser --games g")
