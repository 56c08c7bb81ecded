"""`train`, the file that it writes, and the players that use that file."""

import pickle
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from in_process import InProcess

from solistats import analysis
from solistats.engine import InputError, RunError, Training, replay, simulate, solve, train, verify
from solistats.engine.api import training
from solistats.engine.judging.grading import check_grader, grade_of
from solistats.engine.players.planners import strategy
from solistats.engine.players.planners.one_pack.features import FEATURES
from solistats.engine.players.planners.one_pack.network import features_for
from solistats.engine.players.planners.strategy import built_in_strategy, read_strategy
from solistats.engine.players.registry import find_player
from solistats.engine.referee.moment import Moment
from solistats.engine.results.provenance import STRATEGIES_MET
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import find_variant
from solistats.engine.training import session
from solistats.engine.training.evolution import Evolution
from solistats.engine.training.trials import Trials

VEGAS = (Path(strategy.__file__).with_name("strategies") / "one_pack" / "vegas-draw3.toml").read_text()
POOR = 'planner = "clearing"\n[rules]\ngoal = "chain"\n[weights]\ncleared = -3\nfree = 2\n'
MINE = Path("mine.toml")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "open_pool", lambda workers, *_: closing(InProcess(workers or 1)))
    Path("poor.toml").write_text(POOR)


def forget_strategies():
    STRATEGIES_MET.clear()
    strategy._strategy_met.cache_clear()


def test_training_improves_a_poor_player_and_says_how_it_compares():
    result = train(variant="tripeaks", player="poor.toml", games=3000, out=MINE)
    rules, files = find_variant("tripeaks"), [MINE, Path("poor.toml")]
    after, before = Trials(rules, InProcess()).play(list(map(read_strategy, files)), range(300))["wins"]
    assert result.is_changed and after.mean() > before.mean() + 0.15
    assert result.interval[0] < result.means[0] - result.means[1] < result.interval[1]
    assert re.search(r"^cleared = -?\d+ +# cards cleared from the tableau$", MINE.read_text(), re.M)
    assert read_strategy(MINE).training == {
        "commands": ["solistats train --variant tripeaks --player poor.toml --games 3000"]
    }
    with pytest.raises(InputError, match="exists; choose another name"):
        train(variant="tripeaks", player="poor.toml", games=3000, out=MINE)


@pytest.mark.parametrize(
    "options",
    [
        {"variant": "tripeaks", "player": "poor.toml"},
        {"variant": "vegas", "for_": "score", "player": "bare.toml"},
    ],
)
@pytest.mark.bounds
def test_a_count_of_games_repeats_exactly_on_any_workers(options):
    Path("bare.toml").write_text('planner = "one_pack"')
    one, three = (train(**options, games=1000, workers=n, out=f"{n}.toml") for n in (1, 3))
    assert one.path.read_bytes() == three.path.read_bytes()
    assert (one.is_changed, one.means, one.interval) == (True, three.means, three.interval)


def test_the_three_kinds_of_deal_are_apart(monkeypatch):
    seeds, play = {"play_round": set(), "train": set(), "_paired": set()}, Trials.play

    def noting(trials, strategies, some):
        seeds[{16: "play_round", 1: "train", 2: "_paired"}[len(strategies)]].update(some)
        return play(trials, strategies, some)

    monkeypatch.setattr(Trials, "play", noting)
    train(variant="golf", games=1000, out=MINE)
    assert all(min(each) >= 10**12 for each in seeds.values())
    assert len(set().union(*seeds.values())) == sum(map(len, seeds.values()))


def test_training_that_goes_astray_is_not_kept(monkeypatch):
    monkeypatch.setattr(Evolution, "strategy", read_strategy(Path("poor.toml")))
    result = train(variant="tripeaks", games=1000, out=MINE)
    assert read_strategy(MINE).weights == built_in_strategy(find_variant("tripeaks")).weights
    assert not result.is_better and "found nothing better" in str(result)


def test_ctrl_c_keeps_the_best_so_far_and_the_same_command_goes_on(monkeypatch):
    rounds, play_round = [], Evolution.play_round

    def interrupted(self, progress):
        rounds.append(progress)
        if len(rounds) == 5:
            raise KeyboardInterrupt
        return play_round(self, progress)

    monkeypatch.setattr(Evolution, "play_round", interrupted)
    options = {"variant": "tripeaks", "player": "poor.toml", "games": 2048, "out": MINE}
    with pytest.raises(KeyboardInterrupt):
        train(**options)
    kept = MINE.read_text()
    assert find_player(MINE).strategy.weights != read_strategy(Path("poor.toml")).weights
    for text, other in [(kept, {"games": 2049}), (re.sub(r"(?m)^odds = \S+", "odds = 77", kept), {})]:
        MINE.write_text(text)
        with pytest.raises(InputError, match="exists"):
            train(**options | other)
        assert MINE.read_text() == text
    MINE.write_text(kept)
    train(**options, overwrite=True)
    assert rounds[5:] == [0.5, 0.625, 0.75, 0.875] and "unfinished" not in MINE.read_text()


def test_the_minutes_bound_the_whole_command(monkeypatch):
    """By a clock that counts a millisecond for each game."""
    now, play = [0.0], Trials.play

    def ticking(trials, strategies, seeds):
        now[0] += len(strategies) * len(seeds) / 1000
        return play(trials, strategies, seeds)

    monkeypatch.setattr(Trials, "play", ticking)
    monkeypatch.setattr(session.time, "monotonic", lambda: now[0])
    assert train(variant="golf", minutes=0.1, out=MINE).deals > 100 and 5 < now[0] <= 6
    with pytest.raises(RunError, match="minutes ran out"):
        train(variant="golf", minutes=0.0001, out=MINE, overwrite=True)


@pytest.mark.parametrize("variant", ["freecell", "whitehead", "black-hole"])
def test_some_rules_leave_nothing_to_train(variant):
    assert "nothing to train" in str(train(variant=variant, out=MINE))
    assert list(replay(1, variant=variant, player=MINE).line) == list(replay(1, variant=variant).line)


def test_the_comparison_is_paired():
    endings = np.zeros((2, 400), [("wins", float), ("seconds", float)])
    endings["wins"][0, :240], endings["wins"][1, 10:210], endings["seconds"] = 1, 1, 0.002
    result = Training.comparing(MINE, "wins", True, endings)
    assert str(result).splitlines()[1:] == [
        "  mine.toml  wins 60.00%, in 2.00 ms a game",
        "  heuristic  wins 50.00%, in 2.00 ms a game",
        "Difference: +10.00 points (95% interval +7.02 to +12.98).",
        "mine.toml is better than heuristic.",
    ]
    assert "worse than" in str(Training.comparing(MINE, "wins", True, endings[::-1]))
    assert "nothing clearly better" in str(replace(result, interval=(-0.01, 0.2)))


def test_rows_are_played_again_without_the_file():
    players = ["poor.toml", "amateur(strategy='poor.toml')", "heuristic"]
    path = simulate(variant="golf", player=players, deals=20, workers=1)
    moves = analysis.load(path).groupby("player", observed=True).moves.sum()
    assert moves["heuristic(strategy='poor.toml')"] < moves["heuristic"]
    for change in (lambda file: file.write_text(POOR.replace("-3", "3")), Path.unlink):
        change(Path("poor.toml"))
        forget_strategies()
        assert (
            replay(3, file=path, player="poor.toml").differences
            == replay(analysis.load(path).iloc[0]).differences
        )
        assert not replay(analysis.load(path).iloc[0]).differences
    verification = verify(path, workers=1)
    assert verification.ok and verification.checked == 60


def test_a_grader_takes_its_strategy_along():
    graded = solve(1, variant="tripeaks", graded_by="amateur(strategy='poor.toml')")
    assert re.fullmatch(r"amateur\(strategy='poor.toml#\w{12}'\)", graded.graded_by)
    sent = pickle.dumps(check_grader(graded.graded_by))
    forget_strategies()
    Path("poor.toml").write_text(POOR.replace("-3", "3"))
    with pytest.raises(InputError, match="has changed"):
        check_grader(graded.graded_by)
    game = Moment.dealt(rules := find_variant("tripeaks"), seeded_deck(1, rules))
    assert grade_of(game, pickle.loads(sent))["fair_win_rate"] == graded.fair_win_rate


def test_the_version_is_a_hash_of_the_meaning():
    def version(text):
        MINE.write_text(text)
        return find_player(MINE).record.version

    assert version(POOR).startswith(f"{find_player('heuristic').version}+")
    assert (
        version(POOR)
        == version(f"# mine\n{POOR}odds = 0\n[training]\nnote = 1")
        != version(f"{POOR}odds = 1")
    )


def test_every_feature_has_a_name():
    assert {len(features_for(find_variant(name))) for name in ("klondike", "yukon")} == {FEATURES}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no planner"),
        ("cells = 2", "names no planner"),
        ("planner = []", "unknown planner"),
        (POOR.replace("[rules]", "[rule]"), "unknown key 'rule'"),
        (POOR.replace("goal", "gaol"), "unknown rule 'gaol'"),
        (
            POOR.replace('"chain"', '"pairs"'),
            'it is for rules with goal = "pairs", but golf has goal = "chain"',
        ),
        ('planner = "columns"', "does not play golf"),
        ('planner = "clearing"\nweights = 3', "must be a table"),
        (POOR + "oods = 1", "unknown weight 'oods'"),
        *(
            (POOR + f"odds = {each}", "odds must be a whole number from")
            for each in ("1.5", "true", "'1'", 2**63)
        ),
        (POOR + "[search]\nworlds_a_sample = nan", "must be a number from"),
        (POOR + "[network]\nbias = [1]", "takes no network"),
        (POOR + "[training]\ncommands = [[1]]", "a list of texts"),
        (POOR + "odds = " + "[" * 3000 + "]" * 3000, "not valid TOML"),
        (VEGAS[: len(VEGAS) // 2].rpartition(",")[0], "not valid TOML"),
        (VEGAS.replace("bias = [", "bias = [1, "), "a list of 32 numbers"),
        (re.sub(r"bias = \[-?\d+", "bias = [3000000000", VEGAS), "each number of the network's bias"),
        (VEGAS.replace("bias =", "bais ="), "unknown row"),
        (VEGAS.partition("[network]")[0], "only in a file that has a [network]"),
    ],
    ids=lambda each: each[-30:],
)
def test_a_bad_file_gets_one_line(text, cause):
    MINE.write_text(text)
    with pytest.raises(InputError, match=f"^mine.toml: [^\n]*{re.escape(cause)}[^\n]*$"):
        replay(1, variant="golf", player=MINE)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"minutes": 1, "games": 1}, "not both"),
        ({"minutes": float("nan")}, "--minutes must be"),
        ({"games": 0}, "--games must be"),
        ({"for_": "moves"}, "wins, score"),
        ({"out": "mine.txt"}, "must end in .toml"),
        ({"player": "greedy"}, "starts from heuristic or"),
        ({"player": "poor.toml"}, "it is for rules with goal"),
        ({"out": "poor.toml"}, "exists"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        train(**{"out": MINE} | options)
    assert not MINE.exists() and Path("poor.toml").read_text() == POOR
