"""Games with other goals and other decks, in one run with Klondike."""

import shlex
from dataclasses import replace

import pandas as pd
import pytest

from solistats import analysis, engine
from solistats.analysis.plots import game_panels
from solistats.analysis.reports.reproducing import commands_for
from solistats.analysis.rows.rows import FrameRows
from solistats.analysis.text.labels import rule_set_labels
from solistats.engine import InputError
from solistats.engine.batch.deals import Seeds
from solistats.engine.batch.study import Study
from solistats.engine.players.registry import find_player
from solistats.engine.results.store import open_results

GAMES = ["klondike", "spider", "spider-2-suits", "pyramid", "golf"]
FIRST = 2**60  # a float holds it, and none of the next few


def run(out, deals=8, **options):
    options = {"variant": GAMES, "player": ["random", "greedy"], "seed": FIRST} | options
    return engine.simulate(deals=deals, out=out, workers=1, progress=False, **options)


def rules_named(name):
    return engine.list_variants(name)[0]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    out = tmp_path_factory.mktemp("mixed") / "run.parquet"
    run(out, 3)
    return run(out)


@pytest.fixture(scope="module")
def frame(mixed):
    return analysis.load(mixed)


@pytest.fixture(params=["parquet", "csv", "frame"])
def results(request, mixed, frame, tmp_path):
    frame.to_csv(tmp_path / "rows.csv", index=False)
    return {"parquet": mixed, "csv": tmp_path / "rows.csv", "frame": frame}[request.param]


def test_an_extended_run_verifies_and_replays(mixed, frame):
    checked = engine.verify(mixed, workers=1, progress=False)
    assert (checked.ok, checked.checked) == (True, 80)
    assert set(frame["deck"].str.len()) == {104, 208}
    for game in GAMES:
        assert engine.replay(FIRST + 5, file=mixed, variant=game, player="greedy").matches_stored


class FirstFew:
    def choose(self, view):
        return next(iter(view.legal_moves), None) if view.rng.random() < 0.9 else None


def test_a_plug_in_extends_its_run_of_two_decks(tmp_path):
    for deals in (2, 4):
        out = run(
            tmp_path / "run.parquet", deals, variant=["spider", "forty-thieves"], player=FirstFew, lines=True
        )
    checked = engine.verify(out, workers=1, progress=False)
    assert (checked.ok, checked.checked) == (True, 8)
    assert analysis.load(out)["moves"].any()


def test_every_form_of_the_rows_gives_the_same_tables(results, mixed):
    for table in (analysis.summarize, analysis.rank):
        assert analysis.table_text(table(results), "csv") == analysis.table_text(table(mixed), "csv")
    assert analysis.export(results)["seed"].notna().all()


@pytest.mark.parametrize("other", ["klondike", "spider-2-suits"])
def test_games_with_different_cards_pair_by_seed(frame, other):
    two = frame[frame["variant"].isin(["spider", other]) & (frame["player"] == "greedy")]
    assert analysis.compare(two)["deals"][0] == 8
    assert analysis.compare(two.assign(seed=two["seed"].mask(two["seed"] == FIRST)))["deals"][0] == 7
    with pytest.raises(InputError, match="different cards"):
        analysis.compare(two.drop(columns="seed"))


def test_labels_give_only_the_settings_that_matter(frame):
    games = frame.drop_duplicates("variant")
    wanted = ["klondike, draw 3", "spider", "spider-2-suits", "pyramid, 3 passes", "golf"]
    assert rule_set_labels(games) == rule_set_labels(games.drop(columns="rules")) == wanted
    assert rule_set_labels(games[games["variant"] == "spider"].assign(variant="mine")) == ["mine"]


def test_cards_are_counted_out_of_a_win(frame):
    axes = {panel.x for panel in game_panels.cards_home(FrameRows(frame))}
    assert axes == {
        *(f"Cards home ({cards} is a win)" for cards in (52, 104)),
        *(f"Cards cleared ({cards} is a win)" for cards in (28, 35)),
    }
    text = analysis.table_text(analysis.summarize(frame), scores=True)
    assert all(words in text for words in ("cards home", "cards cleared", " of 104", " of 28"))


@pytest.mark.parametrize(
    "ask", [analysis.loss_predictors, analysis.win_rate_by_feature, analysis.deal_features]
)
def test_hardness_is_studied_in_every_game(frame, ask):
    assert set(ask(frame)["variant"]) == set(frame["variant"])


def test_a_report_gives_no_rate_for_a_game_left_unknown(tmp_path):
    page = analysis.report(
        run(tmp_path / "run.parquet", 2, variant="spider", player="exhaustive", node_limit=100)
    )
    assert "too few deals to tell how many can be won in spider (100.00% unknown)." in page
    assert "With every card known" not in page


def test_published_figures_need_the_same_rules():
    golf = rules_named("golf")
    games = [golf, replace(golf, wrap=True), rules_named("easthaven"), rules_named("canfield")]
    rows = pd.DataFrame([rules.as_columns | {"player": "exhaustive"} for rules in games])
    figures = analysis.with_published(rows)["published"].fillna(0)
    assert list(figures) == pytest.approx([0.45109, 0, 0.82844, 0])


def test_a_mixed_grid_can_be_reproduced(tmp_path):
    out = run(tmp_path / "run.parquet", 1, variant=["klondike", "golf", "spider"], draw=1, passes=1)
    (command,) = commands_for(open_results(out))
    assert "--variant klondike --variant golf --variant spider --draw 1 --passes 1" in command
    assert shlex.split(command)[-1] == str(out)


@pytest.mark.parametrize(
    ("game", "name"),
    [("spider", "spider"), ("pyramid", "pyramid-passes3"), ("canfield", "canfield-draw3-no-worry-back")],
)
def test_a_file_is_named_after_the_settings_that_matter(game, name):
    study = Study([rules_named(game)], [find_player("greedy")], Seeds(0, 1), "")
    assert study.default_path().name == f"{name}-greedy.parquet"
