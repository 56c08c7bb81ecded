"""The list of games, their odds, and the pages that are made from the stored counts."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from solistats.engine import InputError, describe_variants, list_variants, rule_file
from solistats.engine.api import atlas
from solistats.engine.api.atlas import share_in_words

ROOT = Path(__file__).parents[2]
COUNTS = {"deals": "1000", "won": "900", "unknown": "0", "milliseconds": "0.25"}


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "benchmarks" / "atlas_page.py"))


def test_every_game_is_listed_once_with_a_line_of_its_own(cli):
    games, listing = describe_variants(), cli("variants").stdout
    assert sorted(game.rules.variant for game in games) == sorted(rules.variant for rules in list_variants())
    assert len({game.summary for game in games}) == len(games)
    assert all(game.summary and f"\n    {game.summary}\n" in listing for game in games)
    assert all(listing.count(f"{game.family}\n") == 1 for game in games)
    assert max(map(len, listing.splitlines())) <= 80


def test_a_family_starts_with_the_game_that_it_is_named_after():
    firsts = {game.family: game.rules.variant for game in reversed(describe_variants())}
    assert all(family.lower().startswith(name.replace("-", " ")) for family, name in firsts.items())
    assert describe_variants("scorpion")[0].family == "Spider and its kin"
    assert describe_variants({"like": "yukon", "gap": "any"})[0].family == "Yukon and its kin"


def test_counts_and_lines_go_only_with_the_rules_that_they_are_of(monkeypatch):
    monkeypatch.setattr(atlas, "_atlas", lambda: {"klondike(draw=1)": COUNTS, "golf": COUNTS})
    assert {game.rules.variant: game.winnable for game in describe_variants() if game.counts} == {
        "golf": "90%"
    }
    assert describe_variants("klondike(draw=1)")[0].counts["milliseconds"] == 0.25
    (namesake,) = describe_variants(replace(list_variants("golf")[0], wrap=True))
    assert (namesake.summary, namesake.counts, namesake.winnable) == ("", {}, "")


@pytest.mark.parametrize(
    ("won", "unknown", "words"),
    [
        (821, 0, "82%"),
        (821, 9, "82%"),
        (1000, 0, "over 99%"),
        (0, 0, "under 1%"),
        (667, 333, "at least 66%"),
        (815, 70, "81% to 89%"),
        (0, 167, "0% to 17%"),
    ],
)
def test_a_share_allows_for_unknown_deals_and_claims_no_certainty(won, unknown, words):
    assert share_in_words(won, 1000, unknown) == words


def test_full_rules_are_given_in_words(cli):
    (cli.folder / "mine.toml").write_text(rule_file("yukon"))
    in_words = cli("variants yukon --words").stdout
    assert "any face-up card" in in_words and in_words in cli("variants --words").stdout
    assert cli("variants mine.toml").stdout == in_words.replace("yukon", "mine")
    assert "2, with 1 dealt" in cli("variants seahaven --set cells=2 --set cells_dealt=1 --words").stdout


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Baker's Dozen", "bakers-dozen"),
        ("fortunes-favour", "fortunes-favor"),
        ("free cell", "freecell"),
        ("spider2", "spider-2-suits"),
        ("Spider Solitaire", "spider"),
        ("double", "double-freecell or double-klondike"),
    ],
)
def test_a_mistyped_name_suggests_the_nearest(typed, meant):
    for variant in (typed, {"like": typed}):
        with pytest.raises(InputError, match=rf"; did you mean {meant}\?$"):
            list_variants(variant)


def test_the_pages_match_the_stored_counts(script):
    games = script["read_games"]()
    assert atlas._atlas().keys() == {game.name for game in games if game.about.counts}
    for path, text in script["pages"](games).items():
        assert (ROOT / path).read_text(encoding="utf-8") == text, "run benchmarks/atlas_page.py"


def test_a_published_figure_outside_our_interval_is_flagged(script, monkeypatch):
    lines = {"golf": COUNTS, "klondike(draw=1)": COUNTS, "spiderette": COUNTS}
    monkeypatch.setattr(atlas, "_atlas", lambda: lines)
    games = {game.name: game for game in script["read_games"]()}
    assert script["agreement"](games.values()) == (
        "Of the 2 figures for the same rules, all agree with our intervals but `golf`."
    )
    assert [script["published"](games[name]) for name in lines] == [
        "45.109% †<br>± 0.032",
        "90.480%<br>± 0.116",
        "(99.620%)",
    ]
