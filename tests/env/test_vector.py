"""Many games at once, against Gymnasium's own loop over single ones."""

from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from solistats.engine import InputError

NAME = "solistats.engine.env:Solitaire-v0"


@pytest.mark.bounds
@pytest.mark.filterwarnings("error")
def test_it_gives_what_single_games_give():
    rng, met = np.random.default_rng(0), np.zeros(3, int)
    for variant in ("vegas", "freecell", "king-albert", "golf", "spider-1-suit"):
        options = {"variant": variant, "max_episode_steps": 70, "render_mode": "ansi"}
        ours, theirs = (gymnasium.make_vec(NAME, 6, mode, **options) for mode in (None, "sync"))
        assert not isinstance(ours, gymnasium.vector.SyncVectorEnv)
        assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
        outcome = ours.reset(seed=10)
        assert data_equivalence(outcome, theirs.reset(seed=10), exact=True)
        for _ in range(160):
            masks = outcome[-1]["action_mask"] * (rng.random((6, 1)) < 0.9)
            actions = (masks + rng.random(masks.shape)).argmax(1)
            outcome = ours.step(actions)
            assert data_equivalence(outcome, theirs.step(actions), exact=True)
            met += outcome[2].sum(), outcome[3].sum(), outcome[4]["illegal"].sum()
        assert outcome[0] in ours.observation_space and ours.render() == theirs.render()
    assert met.all()


def dealt(env, seed=None):
    env.reset(seed=seed)
    return env.deal_seeds.tolist() if hasattr(env, "num_envs") else [env.unwrapped.deal_seed]


def test_seeds_count_up_or_are_listed():
    envs = gymnasium.make_vec(NAME, 3)
    assert dealt(envs, 4) == [4, 5, 6]
    assert dealt(envs, np.array([9, 9, 2])) == [9, 9, 2]
    assert len(set(dealt(gymnasium.make_vec(NAME, 3)))) == 3


def test_what_it_returns_is_never_written_again():
    envs = gymnasium.make_vec(NAME, 2)
    envs.reset(seed=0)
    outcome = envs.step([468, 468])
    kept = deepcopy(outcome)
    assert not data_equivalence(envs.step([468, 0]), kept)
    assert data_equivalence(outcome, kept, exact=True)


def test_a_step_needs_a_deal():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(NAME, 2).step([0, 0])


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda envs: gymnasium.make_vec(NAME, 0), "num_envs"),
        (lambda envs: gymnasium.make_vec(NAME, 2, render_mode="human"), "ansi"),
        (lambda envs: envs.reset(seed=[1, 2, 3]), "each of the 2 games"),
        (lambda envs: envs.reset(seed=np.array(1.5)), "seed must be"),
        (lambda envs: envs.reset(seed=2**63 - 1), "seed must be"),
        (lambda envs: envs.step([0]), "2 whole numbers"),
        (lambda envs: envs.step([0.0, 1.0]), "2 whole numbers"),
        (lambda envs: envs.step([0, [1, 2]]), "2 whole numbers"),
        (lambda envs: envs.step([0, 470]), "from 0 to 469"),
        (lambda envs: envs.step([-1, 0]), "from 0 to 469"),
    ],
)
def test_bad_input_gets_one_line(mistake, cause):
    envs = gymnasium.make_vec(NAME, 2)
    envs.reset(seed=0)
    with pytest.raises(InputError, match=cause) as refusal:
        mistake(envs)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("limit", "is_cut_off"), [(None, True), (-1, False)])
def test_the_step_limit_is_read_as_gymnasium_reads_it(limit, is_cut_off):
    for mode in (None, "sync"):
        envs = gymnasium.make_vec(NAME, 1, mode, max_episode_steps=limit)
        envs.reset(seed=0)
        assert [envs.step([468])[3][0] for _ in range(1000)][-2:] == [False, is_cut_off]


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_generator_that_is_set_later_chooses_the_deals(make):
    env, runs = make(NAME), []
    for seed, generator in [(1, 7), (2, 7), (2, 8)]:
        env.reset(seed=seed)
        env.np_random = np.random.default_rng(generator)
        runs.append(dealt(env) + dealt(env))
    assert runs[0] == runs[1] != runs[2] and len(set(runs[0])) == 2
