"""A deal from another program is played by that program's rules."""

import asyncio
import json
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from solistats.cli.server.dealer import Dealer
from solistats.engine import Game, InputError, check, check_log, deal, list_variants, replay, simulate, solve

SPIDER_LINE = "2S/10-3 QS/4-2 QS/4-10 3S/4-6 4S/7-4 3S/3-4 5S/4-1 JS/7-2 6S/1-7 7S/7-5 6S/8-7 3S/8-1 7S/7-9 JS/4-10 4S/6-4 2S/3-1 3S/8-3 AS/8-1 5S/4-9 draw"


@pytest.mark.parametrize(
    ("number", "options", "theirs", "our_rules"),
    [
        ("pysolfc:7", {}, "won", {"draw": 3}),
        ("pysol-old:7", {}, "won", {"draw": 3}),
        ("klondike-solver:5", {}, "won", {"draw": 3}),
        ("pysolfc:2", {"variant": "vegas"}, "unwinnable", {"draw": 3}),
        ("pysolfc:6", {"variant": "whitehead"}, "unwinnable", {"passes": "unlimited"}),
        ("kpat:4", {}, "won", {"draw": 3}),
        ("kpat:1010", {"draw": 3}, "unwinnable", {"worry_back": True}),
        ("kpat:66", {"variant": "beleaguered-castle"}, "won", {"set": "worry_back=false"}),
        ("pysolfc:27", {"variant": "canfield"}, "unwinnable", {"set": "unit=run"}),
        ("pysolfc:924", {"variant": "canfield"}, "won", {"set": "unit=whole-run"}),
        *(
            (f"pysolfc:{number}", {"variant": "pyramid"}, "unwinnable", {"set": "clear_stock=false"})
            for number in (173, 248, 255, 579, 795, 1125)
        ),
    ],
)
def test_the_verdict_is_for_their_rules_unless_options_say_otherwise(number, options, theirs, our_rules):
    assert solve(number, **options).outcome == theirs
    assert {solve(number, **options, **our_rules).outcome, theirs} == {"won", "unwinnable"}


def test_a_line_is_checked_by_their_rules(cli):
    assert check("kpat:17", SPIDER_LINE, variant="spider-1-suit", node_limit=1000).legal
    words = "check pysolfc:2 4S-2 draw --variant spiderette --node-limit 1000"
    first, second, *_ = cli(words, status=1).stdout.splitlines()
    assert first.endswith("(PySolFC's rules)") and second.startswith("Move 2:")


def test_the_answer_says_whose_rules_are_played(cli):
    assert "draw 1, unlimited passes (PySolFC's rules)" in cli("solve pysolfc:7").stdout.splitlines()[0]
    assert "KPat&#39;s rules" in Game("kpat:4").html()
    assert Game("kpat:4", draw=3).whose_rules == "KPat's rules"
    assert Game("kpat:4", passes=2).whose_rules == "KPat's rules, changed by the options"
    assert Game("kpat:4", variant="vegas").whose_rules == "solistats' rules, not KPat's"
    assert Game("greenfelt:4").whose_rules == "solistats' rules"
    assert Game(4).whose_rules is None


def test_rules_that_are_given_whole_are_not_changed():
    assert Game("pysolfc:7", variant=list_variants("klondike")[0]).rules.draw == 3
    assert Game("pysolfc:7", variant={"like": "klondike", "gap": "any"}).rules.draw == 3
    assert Game("pysolfc:7", variant="klondike(gap=any)").rules.draw == 1
    assert Game("pysolfc:7", variant="canfield(unit=run)").rules == list_variants("canfield")[0]
    assert Game("pysolfc:7", variant="vegas", draw=3).rules == list_variants("vegas")[0]
    assert Game(Game("pysolfc:7"), variant="whitehead").rules.passes == 1


def test_a_deal_that_does_not_hold_its_draw_gets_the_other_verdict_where_it_differs(cli):
    numbers = (f"greenfelt:{number}" for number in range(1, 60))
    number = next(each for each in numbers if solve(each, draw=1).won and not solve(each, draw=3).won)
    other = {"draw": 1, "outcome": "won"}
    assert json.loads(cli("solve --format json", number).stdout)["other_draw"] == other
    assert "At draw 1 it can be won" in cli("solve", number).stdout
    assert solve(deal(number, format="digits")).other_draw == other
    address = f"greenfelt.net/klondike3?game={number.partition(':')[2]}"
    assert solve(number, draw=3).other_draw is solve(address).other_draw is None
    assert solve("greenfelt:283409412").other_draw is None


def test_numberings_lists_and_logs_play_their_rules(tmp_path):
    def played(name, **options):
        path = simulate(player="exhaustive", workers=1, out=tmp_path / f"{name}.parquet", **options)
        return pd.read_parquet(path)

    rows = played("numbered", numbering="pysolfc", seed=173, deals=1, variant=["pyramid"])
    assert (rows.variant[0], rows.outcome[0]) == ("pyramid(clear_stock=true)", "unwinnable")
    assert replay(173, file=tmp_path / "numbered.parquet").matches_stored
    batch = tmp_path / "batch.txt"
    batch.write_text(f"{deal(3, format='digits')}\nGame: 5\n")
    assert played("listed", from_=batch).draw.tolist() == [1, 1]
    with pytest.raises(InputError, match="give --draw"):
        played("mixed", deals=["pysolfc:7", "solvitaire:7"])

    log = tmp_path / "log.csv"
    log.write_text("deal,moves,draw\npysolfc:7,draw,\npysolfc:7,draw,3\n7,draw,\n")
    for name, variant in (("unnamed", None), ("named", "klondike")):
        out = check_log(log, variant=variant, node_limit=1000, workers=1, out=tmp_path / f"{name}.parquet")
        assert pd.read_parquet(out).draw.tolist() == [1, 3, 3]


def test_our_own_results_are_checked_by_the_rules_that_they_hold(tmp_path):
    rules = {"name": "mine", "like": "freecell", "cells": 8}
    path = simulate(
        variant=rules, player="exhaustive", deals=3, lines=True, workers=1, out=tmp_path / "a.parquet"
    )
    checked = pd.read_parquet(check_log(path, workers=1, out=tmp_path / "b.parquet"))
    assert checked.won.all() and set(checked.rules) == set(pd.read_parquet(path).rules)


@pytest.mark.parametrize(
    ("asked", "rules"),
    [
        ({"deal": "pysolfc:7", "usual": "klondike", "usual_draw": "3"}, "klondike, draw 1"),
        ({"deal": "pysolfc:7", "variant": "klondike", "draw": "3"}, "klondike, draw 3"),
        ({"deal": "greenfelt:7", "usual": "klondike", "usual_draw": "1"}, "klondike, draw 1"),
        ({"deal": "pysolfc:27", "variant": "canfield"}, "canfield(unit=top-or-column)"),
        ({"deal": "27", "variant": "canfield"}, "canfield, draw 3"),
    ],
)
def test_the_table_deals_by_their_rules_and_its_address_deals_the_same(asked, rules):
    dealer = Dealer(Game(0).rules, None, None, None)
    dealt = asyncio.run(dealer.deal(asked))
    assert str(dealt.rules).startswith(rules)
    assert asyncio.run(dealer.deal(dict(parse_qsl(dealt.address)))).rules == dealt.rules
