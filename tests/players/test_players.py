"""The contract that every player keeps: legal, repeatable, finite and, unless it says otherwise, fair."""

import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import model
import pytest
from examples import (
    FEATURES,
    KLONDIKE,
    LARGE_FEATURES,
    LARGE_VARIANTS,
    LAYOUTS,
    WHITEHEAD,
    as_table,
    dealt,
    features,
    large_features,
    large_rules,
    random_layout,
    random_rules,
    replay_in_model,
)
from in_process import InProcess
from short_searches import short_searches  # noqa: F401

from solistats.engine.errors import InputError
from solistats.engine.families import planner_class
from solistats.engine.judging.advice import playouts
from solistats.engine.players import planners
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.planners.one_pack.planner import OnePackPlanner
from solistats.engine.players.planners.strategy import built_in_strategy, read_strategy
from solistats.engine.players.registry import BUILT_IN, find_player
from solistats.engine.players.result import referee
from solistats.engine.positions.game import View
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, RECYCLE, moved_card
from solistats.engine.rules.cards import NO_CARD
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import GUESSED_FIRST, find_variant
from solistats.engine.training.evolution import Evolution
from solistats.engine.training.self_play import SelfPlay
from solistats.engine.training.trials import Reward, Trials, hurried

PLUGINS = Path(__file__).parents[1] / "plugins.py"
QUICKER = {"montecarlo": "montecarlo(samples=2)"}
SPECS = [*(QUICKER.get(name, name) for name in BUILT_IN), f"{PLUGINS}:Dice"]
PLAYERS = {spec.rpartition(":")[2]: find_player(spec, 20_000) for spec in SPECS}
FAIR = [name for name, player in PLAYERS.items() if not player.record.sees_hidden]
RULE_SETS = [
    *(
        variant.adjusted(draw, passes)
        for variant in (KLONDIKE, WHITEHEAD)
        for draw in (1, 3)
        for passes in (None, 1, 3)
    ),
    *(random_rules(random.Random(seed)) for seed in range(24)),
    *LAYOUTS,
    *(random_layout(random.Random(seed)) for seed in range(16)),
]
BEST_KNOWN = [rules for rules in LARGE_VARIANTS if rules.variant in GUESSED_FIRST]
LARGE_RULE_SETS = [
    *BEST_KNOWN * 2,
    *LARGE_VARIANTS,
    *(large_rules(random.Random(seed)) for seed in range(40)),
]
LARGE_RULE_SETS += [find_variant("pyramid").adjusted(passes=1)] * 3


pytestmark = pytest.mark.usefixtures("short_searches")


@cache
def result_of(name, rules, seed):
    """Shared between the tests, as playing is most of their time."""
    return referee(PLAYERS[name], dealt(rules, seed))


def test_the_rule_sets_have_every_feature():
    assert set().union(*(features(rules) for rules in RULE_SETS if rules.layout)) == FEATURES
    assert set().union(*map(large_features, LARGE_RULE_SETS)) == LARGE_FEATURES


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.bounds
def test_lines_are_legal_and_repeat(name):
    cards_home, games = (
        set(),
        [*enumerate(RULE_SETS), *list(enumerate(LARGE_RULE_SETS))[2 * len(BEST_KNOWN) :]],
    )
    for seed, rules in games:
        game, result = dealt(rules, seed), result_of(name, rules, seed)
        end = replay_in_model(rules, as_table(game), result.line)
        assert (result.score, result.foundation_cards, result.recycles) == (
            end.score,
            model.cards_home(rules, end),
            end.recycles,
        )
        cards_home.add(result.foundation_cards)
    for seed, rules in games[::3]:
        referee(PLAYERS[name], dealt(rules, seed + 1))  # this leaves other states in the search's memory
        assert list(referee(PLAYERS[name], dealt(rules, seed)).line) == list(
            result_of(name, rules, seed).line
        )
    assert len(cards_home) > 2 and (52 in cards_home or name in ("Dice", "random"))


def with_unseen_cards_shuffled(rules, seed, line, rng):
    """The seed's deal, but for the cards that are still unseen after the line."""
    deck = seeded_deck(seed, rules)
    names = model.seeded_deck(seed, rules.decks, rules.suits)
    # With copies, a card's name does not say where in the deck it was: deal the places too.
    numbered = [f"{name}{index}" for index, name in enumerate(names)]
    places = model.deal(rules, numbered if rules.has_copies else names)
    seen = dealt(rules, seed).after(line).as_seen().board
    hidden = [
        card for column, down in zip(places.columns, seen.face_down, strict=True) for card in column[:down]
    ]
    hidden += places.heel[: seen.heel.count(NO_CARD)] + places.stock[::-1][: seen.stock.count(NO_CARD)]
    hidden = list(map((numbered if rules.has_copies else names).index, hidden))
    deck[hidden] = deck[rng.sample(hidden, len(hidden))]
    return Moment.dealt(rules, deck)


def moves_made_blind(name, rules, seed, rng):
    """How many of the player's moves were shown to be the same whatever the unseen cards are."""
    game = dealt(rules, seed)
    if not game.as_seen().board.has_unknown_cards:
        return 0
    line = result_of(name, rules, seed).line.tolist()
    cut = rng.randint(0, len(line) if rules.is_small else len(line) // rng.randint(1, 3))
    twin = with_unseen_cards_shuffled(rules, seed, line[:cut], rng)
    assert twin.after(line[:cut]).as_seen().box.tobytes() == game.after(line[:cut]).as_seen().box.tobytes()
    assert PLAYERS[name].play(twin).line.tolist()[: cut + 1] == line[: cut + 1]
    return cut * (twin.board != game.board)


@pytest.mark.parametrize("name", FAIR)
def test_swapping_unseen_cards_changes_no_move_until_one_is_seen(name):
    rng, rule_sets = random.Random(name), RULE_SETS + [rules for rules in RULE_SETS if not rules.layout]
    assert sum(moves_made_blind(name, rules, seed, rng) for seed, rules in enumerate(rule_sets)) > 300


@pytest.mark.parametrize("name", FAIR)
def test_nor_does_it_in_the_other_families(name):
    rng, compared = random.Random(name), Counter()
    for seed, rules in enumerate(LARGE_RULE_SETS):
        compared[rules.variant] += moves_made_blind(name, rules, seed, rng)
    never_compared = {rules.variant for rules in BEST_KNOWN} - set(+compared)
    assert never_compared <= {"black-hole", "simple-simon"}  # which hide nothing


@pytest.mark.parametrize("variant", ["thirty-six", "russian", "tripeaks", "easthaven"])
def test_nor_does_it_with_a_trained_strategy(variant, tmp_path, monkeypatch):
    rules, rng, file = find_variant(variant), random.Random(variant), tmp_path / "trained.toml"
    start = built_in_strategy(rules)
    method = (SelfPlay if rules.is_small else Evolution)(
        Trials(rules, InProcess()), Reward(1, 0, 1), hurried(start), 1
    )
    method.play_round(0)
    assert method.strategy.weights != start.weights
    file.write_text(method.strategy.as_text(planner_class(rules).weights_for(rules)))
    for spec in ("heuristic(", "amateur(skill=9, ", "montecarlo(samples=2, "):
        monkeypatch.setitem(PLAYERS, name := f"{spec}strategy={str(file)!r})", find_player(name))
        assert sum(moves_made_blind(name, rules, seed, rng) for seed in range(5)) > 10


@pytest.mark.parametrize("name", [name for name in PLAYERS if name != "Dice"])
def test_every_recycle_is_followed_by_a_card_from_the_waste(name):
    recycles = 0
    for seed, rules in enumerate(RULE_SETS):
        if not rules.has_stock:
            continue
        game, idle = dealt(rules, seed), False
        for move in result_of(name, rules, seed).line.tolist():
            assert not (idle and move == RECYCLE)
            idle = move == RECYCLE or (idle and not (move < DRAW and moved_card(move) in game.board.waste))
            game = game.after([move])
        assert not idle
        recycles += game.recycles
    assert recycles > 10


def test_the_players_rank_as_they_should():
    def wins(name):
        return sum(referee(PLAYERS[name], dealt(KLONDIKE, seed)).outcome == "won" for seed in range(300))

    assert 0 < wins("random") < wins("greedy") < wins("heuristic") < wins("exhaustive")


@pytest.mark.parametrize("name", ["amateur", "heuristic"])
def test_plentiful_passes_play_much_as_unlimited_ones_do(name):
    def wins(passes):
        games = (dealt(KLONDIKE.adjusted(3, passes), seed) for seed in range(150))
        return sum(referee(PLAYERS[name], game).outcome == "won" for game in games)

    assert min(wins(20), wins(999)) > 0.8 * wins("unlimited") > 20


def test_greedy_and_random_win_about_as_often_as_bjarnasons():
    def rate(name):
        return (
            sum(referee(PLAYERS[name], dealt(KLONDIKE, seed)).outcome == "won" for seed in range(1000)) / 1000
        )

    assert (rate("random"), rate("greedy")) == pytest.approx((0.071, 0.13), abs=0.025)


def test_a_view_reads_as_the_table_does():
    view = View(dealt(KLONDIKE, 0).as_seen(), random.Random(0))
    assert list(map(str, view.legal_moves)) == ["3H-5", "AD-F", "draw"]
    move = view.legal_moves[0]
    assert (move.card.rank, move.card.suit, move.card.colour) == (3, "H", "red")
    assert (move.source, move.from_column, move.target, move.to_column, move.turns_card) == (
        "column",
        4,
        "column",
        5,
        True,
    )
    assert view.stock == (None,) * 24 and str(view.columns[1]) == "(None, TC)"
    then = view.after(move).after(view.legal_moves[1]).after(view.legal_moves[2])
    assert (then.columns[3], then.waste, then.score) == ((None,) * 3, (None,) * 3, 20)
    assert then.foundations == {"C": 0, "D": 1, "H": 0, "S": 0} and NO_CARD not in then.face_down
    with pytest.raises(ValueError, match="3H-5 is not a legal move"):
        then.after(move)


def test_settings_are_recorded_in_one_spelling():
    assert find_player(" montecarlo( seed=0, samples = 7 )").record.name == "montecarlo(samples=7)"
    assert find_player("heuristic()").record == find_player("heuristic").record


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("montecarlo(samples=__import__('os').getpid())", "cannot read the settings"),
        ("montecarlo(200)", "name=value"),
        ("montecarlo(samples=1, samples=2)", "each once"),
        ("montecarlo(samples=1)(seed=2)", "cannot read the settings"),
        ("montecarlo(samples=0)", "from 1 to"),
        ("montecarlo(sample=5)", "choose from samples"),
        ("montecarlo(samples=5", "cannot read the player"),
        ("exhaustive(depth=2)", "choose from optimize, effort"),
        ("greedy(depth=2)", "choose from seed"),
        ("heuristic(depth=2)", "choose from strategy"),
        ("nowhere.py:Mine", "No such file"),
        ("no.such.module:Mine", "ModuleNotFoundError"),
        ("subprocess:Popen(args='true')", "no choose(self, view)"),
        (f"{PLUGINS}:Missing", "no class Missing"),
        (f"{PLUGINS}:First(depth=2)", "depth"),
    ],
)
def test_bad_players_are_named(spec, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        find_player(spec)


def test_every_built_in_strategy_is_tried_for_fairness():
    tried = {built_in_strategy(rules).version for rules in RULE_SETS + LARGE_RULE_SETS}
    tried |= {built_in_strategy(rules, is_general=True).version for rules in LARGE_RULE_SETS}  # by casual
    files = Path(planners.__file__).parent.glob("strategies/*/*.toml")
    assert [file.name for file in files if read_strategy(file).version not in tried] == []


def test_the_network_beats_the_fixed_weights_at_vegas():
    player, games = PLAYERS["heuristic"], [dealt(KLONDIKE.adjusted(3, 3), seed) for seed in range(500)]
    learned = sum(game.after(player.play(game).line).cards_home for game in games)
    planner = OnePackPlanner(games[0].rules, strategy=built_in_strategy(games[0].rules, is_general=True))
    fixed = sum(game.after(planner.play(game).line).cards_home for game in games)
    assert learned > 1.2 * fixed


def test_advice_keeps_to_the_node_limit():
    view = dealt(KLONDIKE, 0).as_seen()
    assert 30 == len(*playouts(view, 1)) < len(*playouts(view, 1_000_000)) < 200
    view = dealt(KLONDIKE, 5).after([DRAW] * 8).as_seen()
    free, bound = MonteCarlo(), MonteCarlo()
    bound.most_states = 5000
    assert free.next_moves(view) and bound.next_moves(view)
    one_world = 8 * 2500  # for each of a race's plans
    assert bound.states_searched < 5000 + one_world < free.states_searched
