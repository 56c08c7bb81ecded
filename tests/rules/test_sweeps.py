"""`set`, `like`, and the rows, tables and plots of a sweep."""

import json
import logging
import math
import tomllib

import pandas as pd
import pytest

from solistats import analysis, engine
from solistats.analysis import plots
from solistats.engine import Game, InputError, list_variants, rule_file
from solistats.engine.rules.sweeps import values_of


def rules(variant, **settings):
    return Game(0, variant=variant, set=settings).rules


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    return engine.simulate(
        variant="freecell",
        set={"cells": [2, 4], "gap": ["any", "king"]},
        player=["amateur", "exhaustive", "greedy"],
        deals=60,
        node_limit=50_000,
        out=tmp_path_factory.mktemp("swept") / "run.parquet",
    )


@pytest.mark.parametrize(
    ("variant", "settings", "name"),
    [
        ("freecell", {"cells": 2, "Gap": "King"}, "freecell(gap=king, cells=2)"),
        ("freecell", {"cells": 4}, "freecell"),
        ("freecell(cells=2)", {"cells": 4, "gap": "king"}, "freecell(gap=king)"),
        ("klondike", {"draw": 1, "passes": 2}, "klondike"),
        ("klondike", {"scoring": "vegas"}, "klondike(scoring=vegas)"),
        ("klondike", {"points.home": 3, "columns": [2, 2, 2]}, "klondike(columns=[2,2,2], points.home=3)"),
        ("yukon", {"deal": "open"}, "yukon(deal=open)"),
        ("pyramid", {"shape": "peaks"}, "pyramid(shape=peaks)"),
        ("klondike", {"goal": "chain"}, "klondike(build=none, unit=single, gap=nothing, goal=chain)"),
    ],
)
def test_a_changed_variant_is_named_by_its_changes_and_known_by_that_name(variant, settings, name):
    changed = rules(variant, **settings)
    assert changed.variant == name
    assert Game(0, variant=name, draw=changed.draw, passes=changed.passes or "unlimited").rules == changed


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("gap=king,any", ["king", "any"]),
        ("Build=same-suit, 'any-suit'", ["same-suit", "any-suit"]),
        ("worry_back=true,False", [True, False]),
        ("passes=1,unlimited", [1, "unlimited"]),
        ("points.floor=-5,0,none", [-5, 0, "none"]),
        ("columns=9,9,8", [[9, 9, 8]]),
        ("name=mine, too", ["mine, too"]),
    ],
)
def test_commas_separate_the_values_of_a_key(typed, values):
    assert list(values_of(typed).values()) == [values]


def test_long_names_stay_apart():
    names = {rules("klondike", columns=[1] * 17 + [last], gap="any").variant for last in (1, 2)}
    assert len(names) == 2 and max(map(len, names)) == 60


@pytest.mark.parametrize("variant", list_variants(), ids=lambda each: each.variant)
def test_a_printed_rule_file_and_a_likeness_give_the_rules_that_were_set(variant, tmp_path):
    name, settings = variant.variant, {"points.home": 7}
    (tmp_path / "printed.toml").write_text(rule_file(name, set=settings))
    (tmp_path / "like.toml").write_text(f'like = "{name}"\n[points]\nhome = 7')
    wanted = rules(name, **settings).as_columns
    for stem in ("printed", "like"):
        assert list_variants(tmp_path / f"{stem}.toml")[0].as_columns == wanted | {"variant": stem}
    assert list_variants({"like": name, **settings})[0].as_columns == wanted


def test_a_deal_keeps_its_own_game_under_a_setting(cli):
    found = json.loads(cli("solve ms-freecell:1 --set cells=0 --format json").stdout)
    assert (found["variant"], found["outcome"]) == ("freecell(cells=0)", "unwinnable")
    assert (
        tomllib.loads(cli("variants freecell --set cells=2 --set columns=9,9,9,9,8,8").stdout)["cells"] == 2
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("deal 0 --set cells", "KEY=VALUE"),
        ("deal 0 --set cels=2", "unknown key 'cels'"),
        ("deal 0 --set points.hom=2", "points.home"),
        ("deal 0 --set cells=2 --set cells=3", "takes one value"),
        ("deal 0 --set gap=king,any", "takes one value"),
        ("simulate --deals 1 --set gap=king,", "KEY=VALUE"),
        ("deal 0 --set draw=1 --draw 3", "not both"),
        ("deal 0 --set cells=NaN", "cells must be"),
        ("deal 0 --set columns=" + "[" * 5000, "columns must list"),
        ("simulate --deals 1 --set cells=9 --set cells=10", "cells must be"),
        (
            "simulate --deals 1 --set heel=1,2,3,4,5,6,7,8,9,10,11 --set draw=1,2,3,4,5,6,7,8,9,10 --set passes=1,2,3,4,5,6,7,8,9,10",
            "1,100 combinations",
        ),
    ],
    ids=lambda each: each[:40],
)
def test_a_bad_setting_is_named(cli, words, cause):
    assert cause in cli.refusal(words)
    assert not list(cli.folder.iterdir())


@pytest.mark.parametrize("like", ["frecell", 3, ["freecell"], "other.toml"])
def test_only_a_built_in_variant_can_be_likened_to(like):
    with pytest.raises(InputError, match="variant to be like"):
        list_variants({"like": like})


def test_a_combination_that_is_no_game_is_named_and_skipped(tmp_path, caplog):
    settings = {"cells": [0, 2], "cells_dealt": [0, 2]}
    with caplog.at_level(logging.WARNING, "solistats"):
        path = engine.simulate(set=settings, player="random", deals=2, out=tmp_path / "run.parquet")
    assert "Skipped klondike(cells=0, cells_dealt=2): cells_dealt must be" in caplog.text
    assert analysis.summarize(path)[["cells", "cells_dealt"]].to_numpy().tolist() == [[0, 0], [2, 0], [2, 2]]


def test_each_key_that_varies_has_a_column(swept):
    rows = analysis.load(swept)
    assert rows.groupby(["cells", "gap", "player"]).size().tolist() == [60] * 12
    assert (rows["rules"].str.contains("cells=2") == (rows["cells"] == 2)).all()
    pd.testing.assert_frame_equal(analysis.summarize(rows), analysis.summarize(swept, by="cells"))
    assert "gap" not in analysis.summarize(swept, set={"gap": "any"}, variant="freecell")
    assert list(analysis.load(swept, ["cells", "won"])) == ["cells", "won"]


@pytest.mark.parametrize("choice", [{"variant": "freecell"}, {"set": {"cells": 4, "gap": "any"}}])
def test_a_row_of_a_sweep_is_replayed(swept, choice):
    played = engine.replay(5, file=swept, player="amateur", **choice)
    assert played.matches_stored and played.start.rules.variant == "freecell"


def test_the_skill_gap_is_the_paired_difference(swept):
    wide = analysis.summarize(swept, wide=True).set_index("variant").loc["freecell"]
    rows = analysis.load(swept).query("variant == 'freecell'")
    paired = analysis.compare(rows[rows["player"] == "amateur"], rows[rows["player"] == "greedy"]).iloc[0]
    assert (wide["best"], wide["worst"], wide["exhaustive"]) == ("amateur", "greedy", 1)
    assert wide[["skill_gap", "skill_gap_low", "skill_gap_high"]].tolist() == pytest.approx(
        paired[["difference", "ci_low", "ci_high"]].tolist()
    )


def test_the_skill_gap_allows_for_unknown_deals_and_for_other_deals():
    def gap(first_seed, outcomes):
        solved = {"player": "b", "seed": range(100), "outcome": outcomes}
        played = {
            "player": "a",
            "seed": range(first_seed, first_seed + 100),
            "outcome": ["won"] * 20 + ["lost"] * 80,
        }
        return analysis.summarize(pd.concat(map(pd.DataFrame, [solved, played])), wide=True).iloc[0]

    settled, blurred = (gap(0, ["won"] * 50 + [rest] * 50) for rest in ("unwinnable", "unknown"))
    assert settled["skill_gap_low"] == blurred["skill_gap_low"] and blurred["skill_gap_high"] > 0.8
    apart = gap(100, ["won"] * 50 + ["unwinnable"] * 50)
    from statsmodels.stats.proportion import confint_proportions_2indep

    assert math.isclose(
        apart["skill_gap_low"],
        confint_proportions_2indep(50, 100, 20, 100, method="newcomb")[0],
        abs_tol=1e-4,
    )


def test_a_sweep_is_drawn_and_reported(swept):
    maps = plots.sweep(swept).axes
    assert [axes.get_title("left") for axes in maps[:2]] == ["freecell, amateur", "freecell, exhaustive"]
    rates = analysis.summarize(swept, player="amateur").pivot(index="cells", columns="gap", values="win_rate")
    assert maps[0].images[0].get_array().tolist() == rates.to_numpy().tolist()
    assert len(plots.sweep(swept, set={"gap": "any"}).axes[0].lines) == 3
    assert {text.get_text() for text in plots.skill(swept).axes[0].texts} >= {"freecell", "cells=2"}
    page = analysis.report(swept)
    assert "How much skill matters" in page and "across the sweep" in page and "printf" not in page
    with pytest.raises(InputError, match="two players"):
        plots.skill(swept, player="amateur")
