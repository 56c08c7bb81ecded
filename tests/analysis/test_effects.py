"""What each rule is worth: `summarize(effects=True)` and its plot."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

from solistats import analysis
from solistats.analysis import plots
from solistats.engine import InputError
from solistats.engine.rules.variants import choose_rules

ENDS = ["change", "ci_low", "ci_high"]


def played(won, variant="klondike", first_seed=0, lost="lost", **settings):
    rules = choose_rules(variant, None, None, None, settings)
    games = {"player": "a", "seed": first_seed + np.arange(len(won)), "outcome": np.where(won, "won", lost)}
    return pd.DataFrame(rules.as_columns | games)


def wins(count, deals=100):
    return np.arange(deals) < count


def effects(*rows):
    return analysis.summarize(pd.concat(rows), effects=True)


def steps(table):
    return [" ".join(row) for row in table[["key", "from_value", "to_value"]].to_numpy()]


@pytest.fixture(scope="module")
def planted():
    """Any card in a gap is worth 20 points at draw 1 and none at draw 3. A cell is worth 10, `deal` 0."""
    ease = np.random.default_rng(0).random(2000)
    grid = itertools.product(["any", "king"], [3, 1], [0, 1], ["open", "face-down"])
    return pd.concat(
        played(
            ease < 0.3 + 0.2 * (gap == "any" and draw == 1) + 0.1 * cells,
            gap=gap,
            draw=draw,
            cells=cells,
            deal=deal,
        )
        for gap, draw, cells, deal in grid
    )


def test_a_planted_effect_and_its_interaction_are_found(planted):
    found = effects(planted).set_index("key")
    for key, truth in {"gap": 0.1, "draw": -0.1, "cells": 0.1, "deal": 0}.items():
        assert found.ci_low[key] < truth < found.ci_high[key] < found.ci_low[key] + 0.03
    assert found.loc["gap", ["change_min", "change_max"]].tolist() == pytest.approx([0, 0.2], abs=0.02)
    assert set(found.pairs) == {8} and set(found.deals) == {2000}


def test_the_interval_is_over_deals_as_plain_pandas_gives_it(planted):
    rows = analysis.load(planted).assign(won=lambda rows: rows.outcome == "won")
    by_deal = rows.pivot_table("won", "seed", "gap")
    change = by_deal["any"] - by_deal["king"]
    padded = pd.Series([*change, 1, -1])
    half = 1.959964 * padded.std(ddof=0) / len(padded) ** 0.5
    found = effects(planted).set_index("key").loc["gap", ENDS]
    assert found.tolist() == pytest.approx([change.mean(), padded.mean() - half, padded.mean() + half])


def test_one_pair_is_what_compare_gives_on_the_common_deals():
    before, after = played(wins(30), draw=1), played(wins(50, 200), first_seed=20, draw=3)
    compared = analysis.compare(after, before).loc[0, ["difference", "ci_low", "ci_high", "deals"]]
    assert effects(before, after).loc[0, [*ENDS, "deals"]].tolist() == pytest.approx(compared.tolist())


def test_pairs_count_alike_whatever_deals_they_played():
    few = [played(wins(count, 10), gap=gap, draw=1) for gap, count in [("king", 0), ("any", 10)]]
    many = [played(wins(0, 1000), first_seed=50, gap=gap) for gap in ("king", "any")]
    (found,) = effects(*few, *many).itertuples()
    assert (found.key, found.change, found.deals) == ("gap", 0.5, 1010) and found.ci_low < 0.3


def test_the_interval_holds_however_unknown_games_end():
    def interval(before, after):
        found = effects(played(wins(20), lost=before, draw=1), played(wins(70), lost=after, draw=3))
        return found.loc[0, ["ci_low", "ci_high", "unknown_share"]].tolist()

    lowest, highest = interval("won", "lost")[0], interval("lost", "won")[1]
    assert interval("unknown", "unknown") == pytest.approx([lowest, highest, 0.55]) and lowest < 0


@pytest.mark.parametrize(
    ("key", "values", "wanted"),
    [
        ("passes", ["unlimited", 10, 2], ["2 10", "10 unlimited"]),
        ("gap", ["any", "nothing", "king"], ["king any", "any nothing"]),
        ("worry_back", [True, False], ["false true"]),
        ("points.floor", [0, "none", -5], ["none -5", "-5 0"]),
        ("columns", [[10, 1, 1], [2, 1, 1]], ["[2,1,1] [10,1,1]"]),
        ("scoring", ["vegas", "standard"], ["standard vegas"]),
        ("rest", ["reserve", "stock"], ["stock reserve"]),  # a game with a reserve ignores the draw count
    ],
)
def test_values_are_taken_in_order(key, values, wanted):
    found = effects(*(played(wins(5), **{key: value}) for value in values))
    assert steps(found) == [f"{key} {each}" for each in wanted]


def test_skipped_combinations_and_other_variants_make_no_pair():
    grid = [
        played(wins(10 * cells + dealt), cells=cells, cells_dealt=dealt)
        for cells, dealt in [(0, 0), (2, 0), (2, 2)]
    ]
    other = [played(wins(50 + cells), "freecell", cells=cells) for cells in (0, 2)]
    found = effects(*grid, *other, played(wins(90), "whitehead"))
    assert steps(found) == ["cells 0 2", "cells 0 2", "cells_dealt 0 2"]
    assert found.variant.tolist() == ["freecell", "klondike", "klondike"]
    assert found.change.tolist() == pytest.approx([0.02, 0.2, 0.02])


def test_games_with_different_cards_are_paired_by_seed():
    rows = (played(wins(40 // suits), "spider", suits=suits).assign(deck=str(suits)) for suits in (1, 2))
    assert effects(*rows).change.tolist() == [-0.2]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"variant": "yukon"}, "just one key"),
        ({"draw": 1, "gap": "any"}, "just one key"),
        ({"draw": 1, "first_seed": 100}, "no deals in common"),
    ],
)
def test_rows_with_no_pair_are_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        effects(played(wins(5)), played(wins(9), **other))


def test_the_commands_print_and_draw_it(cli, planted):
    planted.to_parquet(cli.folder / "rows.parquet")
    found = effects(planted)
    printed = json.loads(cli("summarize rows.parquet --effects --format json").stdout)
    assert [row["change"] for row in printed] == pytest.approx(found.change.tolist())
    for style in ("table", "markdown", "latex"):
        assert (
            f"{found.change[0]:+.2%}"[:-1] in cli(f"summarize rows.parquet --effects --format {style}").stdout
        )
    assert analysis.table_text(found, width=60).startswith("klondike\n")
    assert "not both" in cli.refusal("summarize rows.parquet --effects --wide")
    assert "just one key" in cli.refusal(
        "plot effects rows.parquet --draw 1 --set gap=any --set cells=0 --set deal=open"
    )
    assert plots.effects(planted).axes[0].lines[1].get_xdata().tolist() == found.change.tolist()
