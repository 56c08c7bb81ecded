"""The solver against an unpruned search, against itself, and against its own past."""

import random
from collections import Counter
from dataclasses import replace

import model
import pytest
from examples import (
    FEATURES,
    KLONDIKE,
    LAYOUTS,
    WHITEHEAD,
    any_endgame,
    any_rules,
    as_table,
    counted_layout,
    dealt,
    features,
    layout_endgame,
    random_endgame,
    random_layout,
    random_rules,
    replay_in_model,
    rules_with_few_passes,
    with_random_options,
)
from plain_search import Plain

from solistats.engine.compiled import kernel
from solistats.engine.families import family_of
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.result import referee
from solistats.engine.referee.moment import IllegalMove
from solistats.engine.referee.moves import DRAW, moved_card
from solistats.engine.solvers.one_pack.moves.loose import is_known_lost, try_to_refute
from solistats.engine.solvers.one_pack.search.best_first import UNWINNABLE, WON, advance, begin
from solistats.engine.solvers.one_pack.search.memory import new_memory, search_in
from solistats.engine.solvers.one_pack.search.records import NO_NODE
from solistats.engine.solvers.one_pack.search.solve import begin_loosely
from solistats.engine.solvers.one_pack.search.visited import state_of
from solistats.engine.solvers.one_pack.solver import OnePack

SOLVER, HASTY = Exhaustive(node_limit=200_000), Exhaustive(node_limit=20_000)
EAGER, REFUTED_BY_EASIER_GAMES = OnePack(node_limit=2_000_000), Counter()
EAGER.exact[0]["is_eager"] = EAGER.relaxed[0]["is_eager"] = True
ORACLE = Plain(node_limit=2000)
FAMILIES = {
    "klondike": lambda rng: with_random_options(KLONDIKE, rng),
    "whitehead": lambda rng: with_random_options(WHITEHEAD, rng),
    "few passes": rules_with_few_passes,
    "any rules": random_rules,
}


@kernel
def relaxed_verdict(memory, game, ordered):
    search = search_in(memory)
    begin(search, game[0], ordered, 0)
    return advance(search, len(search.nodes), None)


def solved(game):
    """The solver's result. It gets its full limit only on games that the plain search can settle."""
    result = referee(HASTY, game)
    if result.outcome == "unknown" and ORACLE.solve(game).nodes < ORACLE.node_limit:
        return referee(SOLVER, game)
    return result


def eager_outcome(game):
    """The verdict with the late rules forced on, as endgames are too small to reach them otherwise."""
    found = EAGER.solve(game)
    if found.is_unwinnable and EAGER.exact[1]["expanding"] != NO_NODE:
        REFUTED_BY_EASIER_GAMES[game.rules.unit == "group"] += 1
    return "won" if game.after(found.line).won else "unwinnable" if found.is_unwinnable else "unknown"


@kernel
def loose_game_refutes_some_state(memory, loose_memory, game):
    """Asks about every state on the way to a win, after enough others to fill the table. -1 if it cannot."""
    search, loose = search_in(memory), search_in(loose_memory)
    begin(search, game[0], game[0].talon_size, 0)
    if advance(search, 5000, None) != WON:
        return -1
    begin_loosely(loose, game[0])
    if not loose.layout.twin_search:
        return -1
    for node in search.nodes[: search.tally.nodes : 50]:
        try_to_refute(loose, state_of(node), node.reach)
    index = search.tally.best
    while index >= 0:
        node = search.nodes[index]
        try_to_refute(loose, state_of(node), node.reach)
        if is_known_lost(loose, state_of(node), node.reach):
            return 1
        index = node.parent
    return 0


def test_the_loose_game_never_refutes_a_state_that_can_be_won():
    rng, memories = random.Random(0), (new_memory(20_000), new_memory(200_000, is_solver=True))
    answers = Counter()
    for seed in range(800):
        rules = replace(with_random_options(KLONDIKE, rng), deal=rng.choice(["face-down", "open"]))
        game = (
            dealt(rules, seed)
            if seed % 2
            else random_endgame(replace(rules, gap=rng.choice(["king", "nothing"])), rng, 24)
        )
        answers[loose_game_refutes_some_state(*memories, game.box), seed % 2] += 1
        assert not answers[1, seed % 2], (game.rules, game.board)
    assert min(answers[0, 0], answers[0, 1]) > 100


def test_the_linked_searchs_loose_game_never_refutes_a_state_that_can_be_won():
    rng, memories = random.Random(0), (new_memory(20_000), new_memory(200_000, is_solver=True))
    met = Counter()
    for seed in range(600):
        rules = rules_with_few_passes(rng, gap="any")
        game = dealt(rules, seed) if seed % 2 else random_endgame(rules, rng, 28)
        answer = loose_game_refutes_some_state(*memories, game.box)
        assert answer != 1, (game.rules, game.board)
        met[rules.unit] += answer == 0 and memories[1][1]["nodes"].item() > 0
    assert min(met.values()) > 3, met


@pytest.mark.parametrize("family", FAMILIES)
def test_endgames_agree_with_an_unpruned_search(family):
    """Every pruning rule is in play here, and every relaxation must win whatever can be won."""
    rng, memory = random.Random(family), new_memory(200_000)
    compared = {True: 0, False: 0}
    while min(compared.values()) < 25:
        rules = FAMILIES[family](rng)
        game = random_endgame(rules, rng, rng.randint(24, 28) if rules.gap == "any" else rng.randint(10, 22))
        result = solved(game)
        assert result.outcome == "unknown" or result.outcome == eager_outcome(game), (rules, game.board)
        if result.outcome == "won":  # the model checks the line, which is proof enough
            if compared[True] < 60:
                assert model.is_won(replay_in_model(rules, as_table(game), result.line))
                for ordered in range(game.position.talon_size):
                    assert relaxed_verdict(memory, game.box, ordered) == WON
                compared[True] += 1
        elif is_surely_lost(game):
            assert result.outcome == "unwinnable", (rules, game.board)
            compared[False] += 1


def is_surely_lost(game):
    """For a game that the solver did not win. False if the plain search cannot say so quickly."""
    found = ORACLE.solve(game)
    assert not game.after(found.line).won, (game.rules, game.board)
    return found.is_unwinnable


def checked_verdict(game):
    """The solver's verdict, or None if the plain search cannot confirm it quickly."""
    result = solved(game)
    assert result.outcome == "unknown" or result.outcome == eager_outcome(game), (game.rules, game.board)
    if result.outcome == "won":
        assert model.is_won(replay_in_model(game.rules, as_table(game), result.line))
    elif not is_surely_lost(game):
        return None
    else:
        assert result.outcome == "unwinnable", (game.rules, game.board)
    return result.outcome


def test_endgames_of_other_layouts_agree_with_an_unpruned_search():
    rng, met = random.Random(0), Counter()
    for rules in [*LAYOUTS * 2, *(random_layout(rng) for _ in range(300))]:
        verdict = checked_verdict(layout_endgame(rules, rng, rng.randint(10, 24)))
        met.update((feature, verdict) for feature in features(rules))
    assert min(met[feature, verdict] for feature in FEATURES for verdict in ("won", "unwinnable")) > 3, met


def test_endgames_of_all_the_rules_that_it_serves_agree_with_the_plain_search():
    rng, met = random.Random(0), Counter()
    for _ in range(200):
        rules = any_rules(rng, lambda rules: family_of(rules) == family_of(KLONDIKE))
        met[len(rules.columns) == 3, checked_verdict(any_endgame(rules, rng, rng.randint(10, 24)))] += 1
    assert min(met[three, verdict] for three in (True, False) for verdict in ("won", "unwinnable")) > 5, met


def test_the_late_rules_settle_endgames_when_they_are_forced_on():
    rng = random.Random(0)
    REFUTED_BY_EASIER_GAMES.clear()
    for family in [counted_layout, random_layout] * 150:
        checked_verdict(layout_endgame(family(rng), rng, rng.randint(20, 36)))
    assert min(REFUTED_BY_EASIER_GAMES[True], REFUTED_BY_EASIER_GAMES[False]) > 3


def test_no_relaxation_of_another_layout_loses_a_game_that_can_be_won():
    rng, memory, met = random.Random(0), new_memory(20_000), Counter()
    for _ in range(200):
        game = layout_endgame(random_layout(rng), rng, rng.randint(8, 20))
        if relaxed_verdict(memory, game.box, rng.randint(0, len(game.board.stock))) == UNWINNABLE:
            met[checked_verdict(game)] += 1
    assert met["unwinnable"] > 10 and not met["won"]


@pytest.mark.parametrize("variant", [KLONDIKE, WHITEHEAD], ids=str)
@pytest.mark.parametrize(
    ("harder", "easier"),
    [
        ({"draw": 3}, {"draw": 1}),
        ({"draw": 3, "passes": 2}, {"draw": 3, "passes": 3}),
        ({"draw": 3, "passes": 3}, {"draw": 3}),
        ({"draw": 1, "passes": 1}, {"draw": 1}),
        ({"worry_back": False}, {"worry_back": True}),
    ],
    ids=str,
)
def test_a_win_under_harder_rules_is_a_win_under_easier_ones(variant, harder, easier):
    lost = [
        seed
        for seed in range(200)
        if SOLVER.play(dealt(variant.adjusted(**easier), seed)).ending == "unwinnable"
    ]
    assert lost
    for seed in lost:
        assert referee(SOLVER, dealt(variant.adjusted(**harder), seed)).outcome != "won"


@pytest.mark.parametrize(
    ("rules", "wins", "nodes"),
    [
        (KLONDIKE, 42, 118_916),
        (KLONDIKE.adjusted(draw=1), 47, 12_179),
        (KLONDIKE.adjusted(passes=3), 35, 140_494),
        (KLONDIKE.adjusted(worry_back=False), 42, 76_904),
        (WHITEHEAD, 48, 11_321),
        (WHITEHEAD.adjusted(passes=1), 45, 221_005),
    ],
    ids=str,
)
@pytest.mark.bounds
def test_fingerprint(rules, wins, nodes):
    """A change here is a change to the search: raise the version of each player whose lines it alters."""
    results = [referee(SOLVER, dealt(rules, seed)) for seed in range(50)]
    assert (sum(each.outcome == "won" for each in results), sum(each.nodes for each in results)) == (
        wins,
        nodes,
    )


@pytest.mark.parametrize("limit", [1, 2, 100, 2000, 2001, 2500, 3001, 4000])
def test_the_node_limit_only_cuts_the_search_short(limit):
    limited, cut_short = Exhaustive(node_limit=limit), 0
    for seed in range(2, 120):
        short, full = referee(limited, dealt(KLONDIKE, seed)), referee(SOLVER, dealt(KLONDIKE, seed))
        if full.nodes <= limit:
            assert (short.outcome, short.nodes, list(short.line)) == (
                full.outcome,
                full.nodes,
                list(full.line),
            )
        else:
            assert (short.outcome, short.nodes) == ("unknown", limit)
            cut_short += 1
    assert cut_short > 0 and (cut_short < 118 or limit < 100)


def turns_a_card(game, line, index):
    return game.after(line[:index]).board.face_down != game.after(line[: index + 1]).board.face_down


def wins_without(game, line, dropped):
    try:
        return game.after([move for index, move in enumerate(line) if index not in dropped]).won
    except IllegalMove:
        return False


@pytest.mark.parametrize("rules", [KLONDIKE, KLONDIKE.adjusted(draw=1), WHITEHEAD], ids=str)
def test_winning_lines_are_short_and_have_no_detours(rules):
    results = {seed: referee(SOLVER, dealt(rules, seed)) for seed in range(60)}
    lines = {seed: result.line.tolist() for seed, result in results.items() if result.outcome == "won"}
    assert len(lines) > 40 and sum(map(len, lines.values())) / len(lines) < 200
    needless_hops = 0
    for seed, line in lines.items():
        game, last_move_of = dealt(rules, seed), {}
        for index, move in enumerate(line):
            if move < DRAW:
                card = moved_card(move)
                if card in last_move_of and not turns_a_card(game, line, last_move_of[card]):
                    assert not wins_without(game, line, {last_move_of[card], index})
                # A card from the waste earns its move.
                if card in last_move_of or card not in game.board.stock:
                    needless_hops += wins_without(game, line, {index})
                last_move_of[card] = index
    assert needless_hops == 0
