"""One game: Gymnasium's contract, the rules, fairness, and a policy as a player."""

import random
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import model
import numpy as np
import pytest
from examples import dealt, random_layout
from gymnasium.utils.env_checker import check_env, data_equivalence

from solistats.analysis import load
from solistats.engine import Game, InputError, list_variants, simulate, solve
from solistats.engine.env import move_of, observe
from solistats.engine.positions.game import game_at
from solistats.engine.rules.cards import CARD_NAMED

NAME = "solistats.engine.env:Solitaire-v0"
VARIANTS = [rules.variant for rules in list_variants() if rules.is_small]
KINDS = ["klondike", "freecell", "yukon", "king-albert", "pyramid", "tripeaks", "spider-2-suits", "canfield"]
DRAW, RECYCLE = 468, 469  # with seven columns


def documented_action(move, columns):
    if move.card is None:
        return 52 * (columns + 2) + move.is_recycle
    target = {"foundation": 0, "column": move.to_column, "cell": columns + 1}[move.target]
    return CARD_NAMED[repr(move.card)] * (columns + 2) + target


def documented_observation(view):
    piles = [(1, view.stock[::-1]), (2, view.waste), *enumerate(view.columns, 6)]
    piles += [(3, [rank + suit for rank in model.RANKS[:home]]) for suit, home in view.foundations.items()]
    piles += [(4, [card]) for card in view.cells] + [(5, [card]) for card in view.reserve]
    by_card = np.zeros((52, 3), int)
    for place, cards in piles:
        for under, card in enumerate(cards):
            if card:
                by_card[CARD_NAMED[str(card)]] = place, under, len(cards) - 1 - under
    return dict(zip(("place", "under", "over"), by_card.T.tolist(), strict=True)) | {
        "heights": list(map(len, view.columns)),
        "face_down": list(view.face_down),
        "foundations": [view.foundations[suit] for suit in "CSDH"],
        "stock": [len(view.stock)],
        "waste": [len(view.waste)],
        "recycles": [view.recycles],
        "score": [view.score],
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", KINDS)
def test_it_passes_gymnasiums_checker(variant):
    check_env(gymnasium.make(NAME, variant=variant, render_mode="ansi").unwrapped)


@pytest.mark.bounds
@pytest.mark.parametrize(
    "rules",
    [
        *({"variant": variant} for variant in VARIANTS),
        {"draw": 1, "passes": 2, "worry_back": False},
        *({"variant": random_layout(random.Random(seed))} for seed in range(12)),
    ],
)
def test_random_play_follows_the_game_of_the_same_seed(rules):
    env, game, rng = gymnasium.make(NAME, **rules), Game(7, **rules), random.Random(0)
    seen, info = env.reset(seed=7)
    for _ in range(120):
        legal = {documented_action(move, len(game.columns)): move for move in game.legal_moves}
        assert set(np.flatnonzero(info["action_mask"])) == set(legal)
        assert {name: array.tolist() for name, array in seen.items()} == documented_observation(game.view())
        assert seen in env.observation_space
        assert data_equivalence(observe(game.view()), (seen, info["action_mask"]), exact=True)
        if not legal:
            break
        action = rng.choice(list(legal))
        assert move_of(game.view(), action) == legal[action]
        seen, reward, terminated, _, info = env.step(action)
        before, game = game, game.after(legal[action])
        assert (reward, info["illegal"]) == (game.score - before.score, False)
        assert terminated == (game.won or not game.legal_moves)
        if terminated:
            break


@pytest.mark.parametrize("variant", KINDS)
def test_swapping_unseen_cards_changes_nothing(variant):
    moment, rng, swapped = dealt(Game(1, variant=variant).rules, 1), random.Random(0), 0
    opening = game_at(moment)
    for _ in range(60):
        game, other = game_at(moment), game_at(moment.as_seen().guessed(rng))
        swapped += game != other
        assert data_equivalence(observe(game), observe(other), exact=True)
        if legal := moment.legal_moves():
            moment = moment.then(rng.choice(legal))
    assert bool(swapped) == bool(any(opening.face_down) or opening.stock)


@pytest.mark.parametrize("reward", ["score", "win"])
def test_a_win_ends_the_game_and_is_rewarded(reward):
    env = gymnasium.make(NAME, variant="vegas", passes="unlimited", draw=1, reward=reward)
    env.reset(seed=3)
    game, steps = Game(3, variant="vegas", passes="unlimited", draw=1), []
    for text in solve(game).line:
        (move,) = (move for move in game.legal_moves if str(move) == text)
        steps.append(env.step(documented_action(move, 7)))
        game = game.after(move)
    _, rewards, ended, _, infos = zip(*steps, strict=True)
    assert (sum(rewards), rewards[-1]) == ((260, 5) if reward == "score" else (1, 1))
    assert ended.index(True) == [info["won"] for info in infos].index(True) == len(steps) - 1
    assert not infos[-1]["action_mask"].any()
    assert env.step(CARD_NAMED["KC"] * 9 + 1)[1:3] == (0, True)


def test_an_illegal_action_changes_nothing_but_takes_a_step():
    env = gymnasium.make(NAME, max_episode_steps=2)
    opening, _ = env.reset(seed=0)
    for is_last in (False, True):
        seen, *outcome, info = env.step(RECYCLE)
        assert data_equivalence(seen, opening) and outcome == [0, False, is_last] and info["illegal"]


def test_a_deal_with_no_move_ends_at_its_first_step():
    stuck = {"columns": [13] * 4, "gap": "nothing", "deal": "face-down"}
    env = gymnasium.make(NAME, variant=stuck)
    assert any(not env.reset(seed=seed)[1]["action_mask"].any() for seed in range(50))
    assert env.step(0)[1:3] == (0, True)


def test_later_deals_follow_from_the_seed_and_name_their_own():
    env = gymnasium.make(NAME, render_mode="ansi")

    def dealt(env, seed=None):
        env.reset(seed=seed)
        return env.unwrapped.deal_seed

    runs = [[dealt(env, seed) for seed in (5, None, None)] for _ in range(2)]
    assert runs[0] == runs[1] and runs[0][0] == 5 and len(set(runs[0])) == 3
    assert env.render() == str(Game(runs[0][-1]).view())
    assert dealt(gymnasium.make(NAME)) != dealt(gymnasium.make(NAME))


def test_info_names_the_seed_only_when_the_game_ends():
    env = gymnasium.make(NAME, variant="golf")
    info, has_ended = env.reset(seed=7)[1], False
    while not has_ended:
        assert "seed" not in info
        _, _, has_ended, _, info = env.step(info["action_mask"].argmax())
    assert info["seed"] == 7


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda env: gymnasium.make(NAME, variant="spidr"), "spidr"),
        (lambda env: gymnasium.make(NAME, draw=0), "draw"),
        (lambda env: gymnasium.make(NAME, reward="fun"), "score, win"),
        (lambda env: env.reset(seed=-1), "seed must be"),
        (lambda env: env.reset(options={"deck": 1}), "no options"),
        (lambda env: env.step(470), "from 0 to 469"),
        (lambda env: env.step(1.5), "whole number"),
        (lambda env: env.step(np.zeros((9, 9), int)), "whole number"),
        (lambda env: move_of(Game(0, variant="pyramid"), 1), "no move here"),
        (lambda env: observe("AD"), "a View or a Game"),
        (lambda env: move_of(Game(0), RECYCLE), "recycle, which is not legal"),
    ],
)
def test_bad_input_gets_one_line(mistake, cause):
    env = gymnasium.make(NAME).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError, match=cause) as refusal:
        mistake(env)
    assert "\n" not in str(refusal.value)


def test_a_game_is_observed_without_gymnasium():
    code = """import sys; sys.modules['gymnasium'] = None
from solistats.engine import Game, env
print(env.move_of(Game(3), env.observe(Game(3))[1].argmax()))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "AD-F\n"


def test_a_policy_scores_the_same_as_a_player(tmp_path):
    def policy(seen, mask):
        legal = np.flatnonzero(mask)
        return max(legal, key=lambda action: (action % 9 == 0 and action != DRAW, action))

    class Trained:
        def choose(self, view):
            return move_of(view, policy(*observe(view)))

    rules = {"variant": "vegas", "worry_back": False}
    rows = load(simulate(player=Trained, deals=5, workers=1, out=tmp_path / "rows.parquet", **rules))
    env = gymnasium.make(NAME, **rules)
    for row in rows.itertuples():
        (seen, info), score = env.reset(seed=row.seed), -52
        for _ in range(row.moves):
            seen, reward, _, _, info = env.step(policy(seen, info["action_mask"]))
            score += reward
        assert score == row.score
    assert rows.score.nunique() > 1


def test_the_manuals_examples_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "environment.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    (tmp_path / "page.py").write_text(re.sub(r"deals=\d+", "deals=4", script), encoding="utf-8")
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "greedy" in done.stdout, done.stderr
