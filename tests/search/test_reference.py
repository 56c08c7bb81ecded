"""Verdicts from independent solvers, where SOLISTATS_REFERENCE names a folder of them."""

import csv
import os
import re
from pathlib import Path

import pytest
from examples import KLONDIKE, WHITEHEAD, dealt

from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.strings import write_digits
from solistats.engine.game.decks import parse_deck
from solistats.engine.game.moment import Moment
from solistats.engine.game.variants import find_variant
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.referee import referee
from solistats.engine.searchers.plain import Plain

FOLDER = os.environ.get("SOLISTATS_REFERENCE")
FILES = {
    "klondike-draw3": KLONDIKE,
    "klondike-draw1": KLONDIKE.adjusted(draw=1),
    "klondike-draw3-no-worry-back": KLONDIKE.adjusted(worry_back=False),
    "klondike-draw1-one-pass": KLONDIKE.adjusted(draw=1, passes=1),
    "trigon-no-worry-back": find_variant("trigon").adjusted(worry_back=False),
    "whitehead": WHITEHEAD,
    "whitehead-one-pass": WHITEHEAD.adjusted(passes=1),
}
LAYOUT_FILES = [
    "australian",
    "bakers-game",
    "beleaguered-castle",
    "king-albert",
    "russian",
    "seahaven",
    "somerset",
    "westcliff",
    "yukon",
]

pytestmark = pytest.mark.skipif(not FOLDER, reason="SOLISTATS_REFERENCE is not set")


def rows_of(name):
    return list(csv.DictReader(Path(FOLDER, f"{name}.csv").read_text().splitlines()))


@pytest.mark.parametrize("name", FILES)
def test_the_first_seeds(name):
    solver = Exhaustive()
    expected = {int(row["seed"]): row["verdict"] for row in rows_of(name) if int(row["seed"]) < 200}
    assert set(expected.values()) == {"won", "unwinnable"}
    assert {seed: referee(solver, dealt(FILES[name], seed)).outcome for seed in expected} == expected


@pytest.mark.parametrize("name", LAYOUT_FILES)
def test_the_first_seeds_of_other_layouts(name):
    solver, rules, rows = Exhaustive(), find_variant(name), rows_of(f"layouts/{name}")
    for verdict in {row["verdict"] for row in rows}:
        seeds = [int(row["seed"]) for row in rows if row["verdict"] == verdict][:5]
        assert {seed: referee(solver, dealt(rules, seed)).outcome for seed in seeds} == dict.fromkeys(
            seeds, verdict
        )


@pytest.mark.parametrize(
    "name", ["pyramid", "pyramid-one-pass", "tripeaks", "golf", "black-hole", "chung-pyramid"]
)
def test_the_first_deals_of_clearing_games_that_the_plain_search_settles_quickly(name):
    rules = find_variant("pyramid" if "pyramid" in name else name)
    rules, plain, settled = rules.adjusted(passes=1 if "one-pass" in name else None), Plain(100_000), 0
    for row in rows_of(f"families/{name}")[:8]:
        game = (
            Moment.dealt(rules, parse_deck(row["deck"])) if "deck" in row else dealt(rules, int(row["seed"]))
        )
        found, is_winnable = plain.solve(game), row.get("verdict") == "won" or int(row.get("fewest", 0)) > 0
        if found.is_unwinnable or game.after(found.line).won:
            assert found.is_unwinnable != is_winnable, row
            settled += 1
    assert settled > 0


def test_deals_that_have_fooled_other_solvers():
    assert rows_of("tricky-klondike")
    for row in rows_of("tricky-klondike"):
        game = Moment.dealt(KLONDIKE.adjusted(draw=int(row["draw"])), parse_deck(row["deck"]))
        assert referee(Exhaustive(), game).outcome == row["verdict"], row["why"]


def test_every_published_deal_number():
    notes = Path(FOLDER).parent / "formats.md"
    vectors = re.findall(r"(?m)^(.+) (\w+)\n(\d{156})$", notes.read_text(encoding="utf-8"))
    assert len(vectors) == 14
    names = {
        "Green Felt": "greenfelt",
        "old PySol": "pysol-old",
        "Microsoft Solitaire Collection": "microsoft",
    }
    for program, number, digits in vectors:
        assert write_digits(parse_deal(f"{names.get(program, program)}:{number}").deck) == digits, (
            program,
            number,
        )
