"""Features, grades and pars for the games that are won by clearing the tableau."""

from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest
from quick_pars import quick_pars  # noqa: F401

from solistats import analysis, engine
from solistats.analysis.features.column_features import BUILDING_FEATURES, features_for
from solistats.engine import Game

NAMED = {rules.variant: rules for rules in engine.list_variants()}
GAMES = [rules for rules in NAMED.values() if rules.clears]
MIXES = [
    replace(NAMED["golf"], goal="pairs"),
    replace(NAMED["tripeaks"], goal="pairs", wrap=False),
    replace(NAMED["tripeaks"], shape="pyramid", wrap=False, chain_start="AS"),
]


def rows_of(*rule_sets):
    return pd.DataFrame(
        rules.as_columns | {"player": "exhaustive", "deck": engine.deal(seed, format="deck")}
        for seed, rules in enumerate(rule_sets)
    )


def covers_of(game):
    """For each card, those that lie directly on it."""
    if not game.rules.places:
        return {card: pile[row + 1 : row + 2] for pile in game.columns for row, card in enumerate(pile)}
    at = {place: card for place, (card,) in zip(game.rules.places, game.columns, strict=True)}
    return {
        card: [at[each] for each in ((row + 1, across - 1), (row + 1, across + 1)) if each in at]
        for (row, across), card in at.items()
    }


def features_by_hand(game):
    rules, covers = game.rules, covers_of(game)

    def over(card):
        return set(covers[card]).union(*map(over, covers[card]))

    def mates(rank):
        if rules.goal == "pairs":
            return {13 - rank}
        return {rank % 13 + 1, (rank - 2) % 13 + 1} if rules.wrap else {rank - 1, rank + 1}

    def mated(card, others):
        return sum(other.rank in mates(card.rank) for other in others)

    def short(among, ranks):
        return sum(max(0, inside[rank] - sum(among[each] for each in mates(rank))) for rank in ranks)

    inside = Counter(card.rank for card in covers)
    depth = Counter(card.rank for card in covers for _ in over(card))
    outside, free = Counter([*range(1, 14)] * 4) - inside, [card for card in covers if not covers[card]]
    found = {
        "stacked_ranks": sum(card.rank in {each.rank for each in over(card)} for card in covers),
        "short_outside": short(outside, range(1, 13 + (rules.goal == "chain"))),
    }
    if rules.goal == "pairs":
        lined = {
            card: [each for each in covers if each in over(card) or card in over(each)] for card in covers
        }
        return found | {
            "covering_partners": sum(mated(card, over(card)) for card in covers),
            "fewest_partners": min(4 - mated(card, lined[card]) for card in covers),
            "partner_depth": max(min(depth[rank], depth[13 - rank]) for rank in range(1, 7)),
            "opening_pairs": sum(card.rank == 13 or mated(card, [*free, game.stock[0]]) > 0 for card in free),
            "tableau_kings": inside[13],
        }
    reached, start = set(), game._board.cleared[0] // 4 + 1
    for _ in free:
        reached = {card.rank for card in free if mates(card.rank) & {start, *reached}}
    return found | {
        "short_inside": short(inside, range(1, 14)),
        "end_cards": 0 if rules.wrap else inside[1] + inside[13],
        "covering_neighbours": sum(mated(card, covers[card]) > 0 for card in covers),
        "uneven_depths": sum(abs(depth[rank] - depth[rank % 13 + 1]) for rank in range(1, 13 + rules.wrap)),
        "opening_reach": len(reached),
    }


def test_each_game_has_the_features_of_its_own_deal():
    rule_sets = [*GAMES, *MIXES] * 8
    featured = analysis.deal_features(rows_of(*rule_sets, NAMED["klondike"]))
    for seed, rules in enumerate(rule_sets):
        assert featured.loc[seed, features_for(rules)].to_dict() == features_by_hand(
            Game(seed, variant=rules)
        )
    assert featured[list(BUILDING_FEATURES)].notna().sum(axis=1).tolist() == [0] * len(rule_sets) + [15]
    assert "end_cards" not in analysis.deal_features(rows_of(NAMED["klondike"]))


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    out = tmp_path_factory.mktemp("clearing") / "run.parquet"
    games = ["pyramid", "golf"]
    return engine.simulate(
        variant=games, player="exhaustive", deals=300, node_limit=50_000, out=out, workers=1
    )


def test_the_features_predict_losses(solved):
    assert (analysis.loss_predictors(solved)["auc_low"] > 0.5).all()
    rates = analysis.win_rate_by_feature(solved)
    assert set(rates.groupby(["variant", "feature"])["deals"].sum()) == {300}
    assert "end_cards" not in set(rates[rates["variant"] == "pyramid"]["feature"])


@pytest.mark.parametrize("variant", ["pyramid", "golf"])
@pytest.mark.usefixtures("quick_pars")
def test_a_set_of_deals_has_grades_pars_and_winning_lines(solved, variant):
    rows = analysis.load(solved, variant=variant).head(8)
    deals = analysis.export(rows, winnable=True, per_grade=1, trials=2, workers=1)
    assert len(deals) and deals["grade"].is_unique
    for deal in deals.itertuples():
        end = Game(deal.seed, variant=variant).after(*deal.line.split())
        assert end.won and len(deal.line.split()) == deal.par_moves and end.score <= deal.par_score
