import io

import numpy as np
import pandas as pd
import pytest

from solistats import analysis
from solistats.analysis import plots
from solistats.analysis.plots.figures import image_of
from solistats.analysis.statistics.reviewing import TOPICS
from solistats.analysis.text.labels import player_labels, rule_set_labels
from solistats.engine.rules.variants import choose_rules

PLOTS = [getattr(plots, name) for name in plots.__all__ if name.replace("_", "-") not in [*TOPICS, "skill"]]


def looks(figure):
    lines = [line for axes in figure.axes for line in axes.lines if not line.get_label().startswith("_")]
    return {(line.get_label().split()[0], line.get_color(), line.get_marker()) for line in lines}


@pytest.mark.parametrize("plot", PLOTS)
def test_a_plot_is_labelled_and_a_player_keeps_its_look(stored, rows, plot):
    figure = plot(stored)
    assert all("klondike" in axes.get_title("left") and axes.get_xlabel() for axes in figure.axes)
    assert "exhaustive" in [text.get_text().split()[0] for text in figure.legends[0].texts]
    assert looks(figure) <= looks(plots.scores(rows[::-1]))
    assert looks(plots.scores(stored, player="exhaustive")) <= looks(figure)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_no_line_crosses_a_draw_count_that_was_not_run(rows):
    (axes,) = plots.win_rates(pd.concat([rows, rows[rows.draw == 3].assign(draw=4)])).axes
    assert [np.isnan(line.get_ydata()).tolist() for line in axes.lines] == [[False, True, False, False]] * 2


def test_vegas_scores_get_an_axis_of_their_own(rows):
    vegas = rows.assign(
        rules=rows.rules.str.replace("standard", "vegas"), score=5 * rows.foundation_cards - 52
    )
    figure = plots.scores(pd.concat([rows, vegas]).query("draw == 3"))
    assert ["Vegas" in axes.get_xlabel() for axes in figure.axes] == [False, True]
    assert [axes.get_xlim()[1] < 260 for axes in figure.axes] == [False, True]


def test_many_games_get_a_sorted_dot_plot_and_many_players_get_more_panels(rows):
    games = rows.query("draw == 3").assign(variant=lambda each: "game" + (each.seed % 9).astype(str))
    best = analysis.summarize(games).groupby("variant").win_rate.max()
    (axes,) = plots.win_rates(games).axes
    assert best[[label.get_text()[:5] for label in axes.get_yticklabels()]].is_monotonic_decreasing
    many = plots.convergence(games.assign(player=games.variant, variant="klondike", player_version="1"))
    assert [len(axes.lines) for axes in many.axes] == [5, 4]


def test_a_name_stays_text_and_a_pdf_repeats(rows):
    figure = plots.scores(rows.assign(variant=r"$\nonsense$", player="_" + rows.player))
    assert len(figure.legends[0].texts) == 2
    assert b"CreationDate" not in image_of(figure, "pdf")
    figure.savefig(io.BytesIO(), format="png")


def test_tied_players_and_like_names_can_be_told_apart(rows):
    one = rows.query("draw == 3 and player == 'heuristic'")
    names = [f"montecarlo(samples={samples})" for samples in (5, 60, 8, 20)]
    curves = plots.convergence(pd.concat([one.assign(player=name) for name in names])).axes[0].lines
    assert len({line.get_color() for line in curves}) == len({line.get_marker() for line in curves}) == 4
    widths = [line.get_linewidth() for line in curves]
    assert widths == sorted(set(widths), reverse=True)


def games(variant="klondike", settings=None, **columns):
    rules = choose_rules(variant, None, None, None, settings)
    return pd.DataFrame(rules.as_columns | {"player": "a", "outcome": "won", "score": [0]} | columns)


@pytest.mark.parametrize(
    ("variant", "scores"),
    [
        ("pyramid", [*range(0, 520, 10), *range(0, 520, 20)]),
        ("pyramid", [*range(0, 200, 10), *range(0, 200, 20)]),
        ("golf", range(0, 350, 10)),
        ("vegas", range(-52, 48, 5)),
        ("klondike", range(0, 210, 7)),
        ("spider", range(400, 430)),
    ],
)
def test_evenly_spread_scores_make_a_flat_histogram(variant, scores):
    (curve,) = plots.scores(games(variant, score=list(scores))).axes[0].lines
    assert len(set(shares := np.trim_zeros(curve.get_ydata()))) == 1 and len(shares) >= 10


@pytest.mark.parametrize("plot", [plots.scores, plots.win_rates])
def test_a_long_title_is_shown_whole(plot):
    name = "WWW " * 14 + "end"
    rows = games(player="a_player_with_a_long_name.py:Player").assign(variant=name)
    figure = plot(rows if plot is plots.win_rates else pd.concat([rows, rows.assign(draw=1)]))
    figure.draw_without_rendering()
    for place, axes in enumerate(figure.axes, 1):
        assert name in axes.get_title("left").replace("\n", " ")
        assert axes._left_title.get_window_extent().x1 <= figure.bbox.width * place / len(figure.axes)


@pytest.mark.parametrize(
    "versions",
    [
        {"3f2a9c01b7de+one@9d41c2aa07b3": "one", "3f2a9c01b7de+two@0041c2aa07b3": "two"},
        {"3f2a9c01b7de@9d41c2aa07b3": "3f2a", "77aa9c01b7de": "77aa"},
        {"3f2a9c01b7de+v@9d41c2aa07b3": "v 9d41", "3f2a9c01b7de+v@0041c2aa07b3": "v 0041"},
        {"3f2a9c01b7de": "3f2a9c01b7de", "3f2a00000000": "3f2a00000000"},
    ],
)
def test_a_plug_in_s_label_has_only_what_tells_its_versions_apart(versions):
    summary = analysis.summarize(pd.concat(games(player_version=each) for each in versions))
    assert player_labels(summary) == [f"a, version {versions[each]}" for each in summary.player_version]
    assert "@" not in analysis.table_text(summary)


def test_a_label_has_the_swept_keys_that_a_long_name_lost():
    settings = {"build": "same-colour", "gap": "any", "cells": 2, "points.turn_over": 1}
    rows = pd.concat(games(settings=settings | {"points.home": home}) for home in (1, 2))
    assert ["points.home=2" in label for label in rule_set_labels(rows)] == [False, True]
    assert rule_set_labels(rows[:1]) == [f"{rows.variant.iloc[0]}, draw 3"]


@pytest.mark.parametrize(("key", "values"), [("gap", ["any", "king"]), ("cells", [1, 2])])
def test_a_sweep_sets_players_side_by_side(key, values):
    rows = pd.concat(games(settings={key: value}, player=player) for value in values for player in "abc")
    places = np.array([line.get_xdata() for line in plots.sweep(rows).axes[0].lines])
    assert np.diff(places, axis=0).min() > 0.05 and (places.round() == [0, 1]).all()
