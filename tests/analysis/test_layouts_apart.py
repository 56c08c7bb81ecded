"""The analysis of layouts other than Klondike's."""

import random
from dataclasses import replace

import model
import numpy as np
import pandas as pd
import pytest
from examples import random_layout

from solistats import analysis
from solistats.analysis import plots
from solistats.analysis.features.column_features import BUILDING_FEATURES
from solistats.analysis.statistics.published import with_published
from solistats.analysis.text.labels import labels
from solistats.analysis.text.readable import readable
from solistats.engine import Game, deal, list_variants

NAMED = {rules.variant: rules for rules in list_variants()}


def rows_of(*rule_sets):
    played = {"outcome": "won", "score": 0, "foundation_cards": 52, "moves": 1, "looped": False}
    player = {"player": "exhaustive", "player_version": "1"}
    return pd.DataFrame(
        rules.as_columns | player | played | {"deck": deal(seed, format="deck")}
        for seed, rules in enumerate(rule_sets)
    )


def features_by_hand(game):
    rules, columns = game.rules, game.columns
    cards = [(card, column[:row], column[row + 1 :]) for column in columns for row, card in enumerate(column)]
    outside = [card for card in (*game.cells, *game.reserve, *game.stock) if card]
    movable = {move.card for move in game.legal_moves if move.target != "cell"}
    deep = [(card.rank, card.suit in "DH") for card, _, above in cards if len(above) >= 2]
    depths = [len(above) for card, _, above in cards if card.rank == 1 + rules.aces_home]

    def fits(card, parents):
        return any(model.builds_on(rules, str(card), str(parent)) for parent in parents)

    def suited(card, others):
        return [other.rank - card.rank for other in others if other.suit == card.suit]

    return {
        "ace_depth": sum(len(above) for card, _, above in cards if card.rank == 1),
        "buried_low_cards": sum(max(suited(card, above), default=0) > 0 for card, _, above in cards),
        "opening_moves": sum(card in movable for card, _, above in cards if not above),
        "kings_at_base": sum(column[0].rank == 13 for column in columns if column),
        "low_card_depth": sum(len(above) for card, _, above in cards if card.rank <= 3),
        "shallowest_start": min(depths) if len(depths) == 4 else 0,
        "cards_under_kings": sum(any(each.rank == 13 for each in above) for _, _, above in cards),
        "covered_parents": sum(fits(card, below[:-1]) for card, below, _ in cards),
        "self_blocked": sum(
            fits(card, below) and min(suited(card, below), default=0) < 0 for card, below, _ in cards
        ),
        "built_pairs": sum(fits(card, below[-1:]) for card, below, _ in cards),
        "over_lower_cards": sum(any(each.rank < card.rank for each in below) for card, below, _ in cards),
        "high_tops": sum(column[-1].rank >= 10 for column in columns if column),
        "buried_twins": len(deep) - len(set(deep)),
        "low_cards_outside": sum(card.rank <= 3 for card in outside),
        "outside_moves": len(playable_outside(game) - {card for card, _, _ in cards}),
    }


def playable_outside(game):
    """In one pass through the stock, with no card played."""
    found = {move.card for move in game.legal_moves if move.card and move.target != "cell"}
    on_piles = {card for card in found if game.rules.aces_home and card.rank == 1}
    return (found - on_piles) | (playable_outside(game.after("draw")) if game.stock else set())


def test_features_are_those_of_the_dealt_game():
    rng = random.Random(1)
    rule_sets = [
        *(each for each in NAMED.values() if each.is_small),
        *(random_layout(rng) for _ in range(60)),
    ]
    featured = analysis.deal_features(rows_of(*rule_sets))
    for seed, rules in enumerate(rule_sets):
        assert featured.loc[seed, list(BUILDING_FEATURES)].to_dict() == features_by_hand(
            Game(seed, variant=rules)
        ), rules


def test_the_features_that_cause_a_loss_are_found_and_tested_on_other_deals():
    rows = analysis.deal_features(rows_of(*[NAMED["freecell"]] * 3000))
    caused = rows.assign(outcome=np.where(rows.cards_under_kings > 12, "unwinnable", "won"))
    noise = rows.assign(player="coin", outcome=np.random.default_rng(0).choice(["won", "lost"], len(rows)))
    coin, solver = analysis.loss_predictors(pd.concat([caused, noise])).itertuples()
    assert solver.features[0] == "cards_under_kings" and "low_cards_outside" not in solver.features
    assert solver.auc > 0.99 and coin.auc_low < 0.5 < coin.auc_high and 1400 < coin.deals < 1600
    rates = analysis.win_rate_by_feature(caused)
    assert set(rates.groupby("feature").deals.sum()) == {3000} and "ace_depth" in set(rates.feature)
    assert rates[rates.chosen].feature.nunique() == 4


def test_rarer_rules_have_published_figures_too():
    seven = replace(NAMED["freecell"], columns=(8, 8, 8, 7, 7, 7, 7))
    table = with_published(analysis.summarize(rows_of(seven, replace(NAMED["klondike"], draw=13))))
    assert sorted(table["published"]) == pytest.approx([0.006, 0.98857])


def test_layouts_are_kept_apart_and_meet_their_own_published_figures():
    freecell = NAMED["freecell"]
    rows = rows_of(
        freecell, replace(freecell, cells=2, scoring="vegas"), replace(freecell, cells=5), NAMED["thirty-six"]
    )
    table = readable(with_published(analysis.summarize(rows)))
    assert table["published"].tolist() == ["99.9989%", "", "79.54%", "94.67%"]
    assert table["draw"].tolist() == ["", "", "", "1"]
    assert table["expected return"].astype(bool).tolist() == [False, False, True, False]
    assert len(plots.win_rates(rows).axes[0].get_yticks()) == 4


def test_a_game_without_a_stock_has_no_draw_in_its_label():
    assert labels(rows_of(NAMED["somerset"], NAMED["klondike"])) == [
        "somerset, exhaustive",
        "klondike, draw 3, exhaustive",
    ]


def test_a_label_gives_only_the_rules_that_set_it_apart():
    yukon = NAMED["yukon"]
    assert labels(rows_of(yukon, replace(yukon, cells=1), replace(yukon, worry_back=True))) == [
        "yukon, exhaustive",
        "yukon, cells=1, exhaustive",
        "yukon, worry-back, exhaustive",
    ]
