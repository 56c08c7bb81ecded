"""The rules that only the solver prunes by, against the search without them, on games too large for the model."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from examples import (
    KLONDIKE,
    WHITEHEAD,
    counted_layout,
    dealt,
    layout_endgame,
    random_endgame,
    random_layout,
    random_rules,
    rules_with_few_passes,
    with_random_options,
)

from solistats.engine.compiled import kernel
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.result import referee
from solistats.engine.referee.attempts import ENDINGS, UNKNOWN, UNWINNABLE, WON
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment, empty_line, moves_of
from solistats.engine.rules.cards import CARD_NAMED
from solistats.engine.rules.variants import find_variant
from solistats.engine.solvers.freecell.search import suits_quick_search
from solistats.engine.solvers.one_pack.lines.most_home import most_home
from solistats.engine.solvers.one_pack.moves.counted_moves import has_counted_game
from solistats.engine.solvers.one_pack.moves.suitless_moves import has_suitless_game
from solistats.engine.solvers.one_pack.search.best_first import advance, begin
from solistats.engine.solvers.one_pack.search.deadlock import DEADLOCKED, can_deadlock, rounds_to_clear
from solistats.engine.solvers.one_pack.search.memory import new_memory, search_in
from solistats.engine.solvers.one_pack.search.solve import begin_exactly
from solistats.engine.solvers.one_pack.search.visited import state_of

GAMES = {
    "klondike": lambda rng: dealt(with_random_options(KLONDIKE, rng), rng.randrange(10**9)),
    "whitehead": lambda rng: dealt(with_random_options(WHITEHEAD, rng), rng.randrange(10**9)),
    "few passes": lambda rng: dealt(rules_with_few_passes(rng), rng.randrange(10**9)),
    "smokey": lambda rng: random_endgame(
        with_random_options(find_variant("smokey"), rng), rng, rng.randint(22, 28)
    ),
    "any rules": lambda rng: random_endgame(random_rules(rng), rng, rng.randint(18, 28)),
    "any layout": lambda rng: layout_endgame(random_layout(rng), rng, rng.randint(16, 34)),
    "groups": lambda rng: layout_endgame(group_layout(rng), rng, rng.randint(16, 40)),
    "whole runs in suit": lambda rng: layout_endgame(whole_run_layout(rng), rng, rng.randint(16, 34)),
}


def whole_run_layout(rng):
    """Where a talon card is harmless if its parent is exposed."""
    gap, passes = rng.choice(["any", "king"]), rng.randint(1, 2)
    return replace(
        with_random_options(KLONDIKE, rng),
        unit="whole-run",
        build="same-suit",
        gap=gap,
        draw=1,
        passes=passes,
    )


def suitless_layout(rng):
    columns = rng.randint(6, 11)
    keys = {
        "columns": [(48 + each) // columns for each in range(columns)],
        "gap": rng.choice(["any", "any", "king"]),
    }
    return find_variant({"like": "beleaguered-castle", "deal": rng.choice(["open", "face-down"]), **keys})


def group_layout(rng):
    build = rng.choice(["opposite-colour", "same-colour"])
    return replace(random_layout(rng), unit="group", build=build, cells=0, cells_dealt=0)


@kernel
def search_for_deadlocks(memory, game):
    """The verdict, and how many states are called deadlocked: on the way to a win, and in all."""
    search = search_in(memory)
    begin_exactly(search, game[0], 0)
    verdict, winning, found = advance(search, len(search.nodes), None), 0, 0
    if can_deadlock(game[0].rules):
        for node in search.nodes[: search.tally.nodes : 16]:
            found += rounds_to_clear(search.layout, state_of(node), node.reach) == DEADLOCKED
        index = search.tally.best if verdict == WON else -1
        while index >= 0:
            node = search.nodes[index]
            winning += rounds_to_clear(search.layout, state_of(node), node.reach) == DEADLOCKED
            index = node.parent
    return verdict, winning, found


@kernel
def easier_verdict(memory, game):
    search = search_in(memory)
    search.layout.is_counted, search.layout.is_suitless = (
        has_counted_game(game[0]),
        has_suitless_game(game[0]),
    )
    begin(search, game[0], 0, 0)
    return advance(search, len(search.nodes), search, True)  # these games do not consult the last


def end_of(memory, game):
    line = empty_line()
    most_home(memory, game.box, line)
    return game.after(moves_of(line))


@pytest.mark.parametrize("family", GAMES)
@pytest.mark.bounds
def test_pruning_changes_no_verdict_and_no_winning_state_is_deadlocked(family):
    rng, met = random.Random(family), Counter()
    plain, pruned = new_memory(20_000), new_memory(20_000, is_solver=True)
    for _ in range(250 if family == "klondike" else 400):
        game = GAMES[family](rng)
        verdicts, winning, found = zip(
            *(search_for_deadlocks(each, game.box) for each in (plain, pruned)), strict=True
        )
        assert set(verdicts) != {WON, UNWINNABLE} and winning == (0, 0), (game.rules, game.board)
        met[UNKNOWN if UNKNOWN in verdicts else verdicts[0]] += 1
        if verdicts == (UNWINNABLE, UNWINNABLE):
            most = [end_of(each, game).cards_home for each in (plain, pruned)]
            assert most[0] == most[1], (game.rules, game.board)
        met["deadlocks"] += found[0] > 0
        met["pruned"] += verdicts[0] == UNWINNABLE and pruned[1]["nodes"].item() < plain[1]["nodes"].item()
    assert min(met[WON], met[UNWINNABLE]) > 10 and met["pruned"], met
    assert met["deadlocks"] > 10 or family == "whole runs in suit"


@pytest.mark.parametrize(
    ("options", "stock", "is_deadlocked"),
    [
        ({"draw": 1, "passes": 1}, "QS JS KS", False),
        (
            {"draw": 1, "passes": 1},
            "QS KS JS",
            True,
        ),  # the king is drawn onto the queen, and must wait for it
        ({"draw": 1, "passes": 2}, "QS KS JS", False),
        ({"draw": 3, "passes": 1}, "KS QS JS", False),
        ({"draw": 3, "passes": 2}, "JS KS QS", True),  # only the queen ever comes up
    ],
)
def test_the_talons_order_can_be_a_deadlock(options, stock, is_deadlocked):
    rules = replace(KLONDIKE.adjusted(worry_back=False, **options), gap="nothing")
    board = Board(
        columns=((),) * 7,
        face_down=(0,) * 7,
        stock=tuple(CARD_NAMED[name] for name in stock.split()),
        waste=(),
        foundations=(13, 10, 13, 13),
        recycles=0,
    )
    verdict, _, found = search_for_deadlocks(new_memory(100), Moment.from_board(rules, board).box)
    assert (verdict, found) == ((UNWINNABLE, 1) if is_deadlocked else (WON, 0))


@pytest.mark.parametrize("family", [counted_layout, suitless_layout])
@pytest.mark.bounds
def test_the_counted_and_suitless_games_lose_no_win(family):
    rng, met = random.Random(0), Counter()
    plain, easier = new_memory(20_000), new_memory(20_000, is_solver=True)
    for _ in range(400):
        rules = family(rng)
        game = layout_endgame(rules, rng, rng.randint(20, 48))
        verdicts = search_for_deadlocks(plain, game.box)[0], easier_verdict(easier, game.box)
        assert verdicts != (WON, UNWINNABLE), (game.rules, game.board)
        met[verdicts] += 1
    assert min(met[WON, WON], met[UNWINNABLE, UNWINNABLE]) > 10 and met[UNKNOWN, UNWINNABLE], met


@pytest.mark.bounds
def test_the_quick_search_changes_no_verdict_and_a_larger_limit_gives_the_same_win():
    rng, met, plain = random.Random(0), Counter(), new_memory(20_000)
    short, full = Exhaustive(node_limit=400), Exhaustive(node_limit=100_000)
    for _ in range(300):
        columns = rng.randint(6, 13)
        keys = {"cells": rng.randint(2, 6), "columns": [(52 + each) // columns for each in range(columns)]}
        rules = find_variant({"like": "freecell", "worry_back": rng.random() < 0.3, **keys})
        game = (
            layout_endgame(rules, rng, rng.randint(4, 52))
            if rng.random() < 0.5
            else dealt(rules, rng.randrange(999))
        )
        assert suits_quick_search(rules)
        cut, whole = referee(short, game), referee(full, game)
        verdict = search_for_deadlocks(plain, game.box)[0]
        assert verdict == UNKNOWN or whole.outcome == ENDINGS[verdict], (rules, game.board)
        assert cut.outcome == "unknown" or (cut.nodes, list(cut.line)) == (whole.nodes, list(whole.line))
        met[cut.outcome, whole.outcome] += 1
    assert min(met["won", "won"], met["unknown", "won"], met["unknown", "unwinnable"]) > 3, met
