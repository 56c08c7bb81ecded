"""Verdicts from independent solvers, where SOLISTATS_REFERENCE names a folder of them."""

import csv
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from examples import KLONDIKE, WHITEHEAD, dealt

from solistats.engine.formats.deck_strings import write_digits
from solistats.engine.formats.reading import parse_deal
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.optimizing import Optimizing
from solistats.engine.players.result import referee
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import parse_deck
from solistats.engine.rules.variants import find_variant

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


@pytest.mark.parametrize("name", ["pyramid", "pyramid-one-pass", "tripeaks", "golf", "black-hole"])
def test_every_seed_of_the_clearing_games(name):
    rules = find_variant("pyramid").adjusted(passes=1) if name == "pyramid-one-pass" else find_variant(name)
    solver, expected = Exhaustive(), {int(row["seed"]): row["verdict"] for row in rows_of(f"families/{name}")}
    assert len(expected) == 1000
    assert {seed: referee(solver, dealt(rules, seed)).outcome for seed in expected} == expected


def test_chungs_decks():
    rows, solver, optimizer = rows_of("families/chung-pyramid"), Exhaustive(), Optimizing("moves")
    for row in rows:
        result = referee(optimizer, Moment.dealt(find_variant("pyramid"), parse_deck(row["deck"])))
        found = (result.moves, result.proved_best) if result.outcome == "won" else result.outcome
        assert found == ((int(row["fewest"]), True) if int(row["fewest"]) else "unwinnable"), row
    games = (Moment.dealt(find_variant("tripeaks"), parse_deck(row["deck"])) for row in rows)
    assert Counter(referee(solver, game).outcome for game in games) == {"won": 973, "unwinnable": 27}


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
