import io

import numpy as np
import pandas as pd
import pytest

from solistats import analysis
from solistats.analysis import plots
from solistats.analysis.plots.figures import image_of
from solistats.analysis.statistics.reviewing import TOPICS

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
