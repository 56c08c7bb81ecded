"""Features, grades and pars for Spider and its kin."""

import random
from itertools import pairwise

import pandas as pd
import pytest
from examples import any_rules
from quick_pars import quick_pars  # noqa: F401

from solistats import analysis, engine
from solistats.analysis.features.column_features import features_for
from solistats.engine import Game


def featured(variant, deals=20):
    games = [Game(seed, variant=variant) for seed in range(deals)]
    decks = [engine.deal(seed, variant=variant, format="deck") for seed in range(deals)]
    rows = pd.DataFrame(games[0].rules.as_columns | {"player": "exhaustive", "deck": deck} for deck in decks)
    return zip(games, analysis.deal_features(rows).itertuples(), strict=True)


def test_spider_has_the_features_of_its_own_deal():
    for game, row in featured("spider"):
        links = [
            (low, high) for pile in game.columns for high, low in pairwise(pile) if high.rank == low.rank + 1
        ]
        tops, last = [pile[-1].rank for pile in game.columns], [card.rank for card in game.stock[-10:]]
        assert row.built_pairs == len(links)
        assert row.suited_pairs == sum(low.suit == high.suit for low, high in links)
        assert row.opening_moves == sum(rank + 1 in tops for rank in tops)
        assert row.last_deal_pairs == sum(rank + 1 in last for rank in last)
        assert row.under_suited_parents == sum(
            (card.rank + 1, card.suit) in [(each.rank, each.suit) for each in pile[place:]]
            for pile in game.columns
            for place, card in enumerate(pile)
        )


def test_canfield_counts_from_its_base_and_round_the_corner():
    for game, row in featured("canfield", 60):
        base, tops = game._board.base + 1, [pile[-1] for pile in game.columns]

        def plays(card, base=base, tops=tops):
            return card.rank == base or any(
                top.rank == card.rank % 13 + 1 and top.colour != card.colour for top in tops
            )

        assert row.opening_moves == sum(map(plays, tops))
        assert row.outside_moves == sum(map(plays, [game.heel[-1], *game.stock[2::3], game.stock[-1]]))


@pytest.mark.parametrize("variant", ["bakers-dozen", "lucas"])
def test_features_are_of_the_cards_as_they_lie_after_kings_sink_or_aces_leave(variant):
    for game, row in featured(variant):
        assert row.kings_at_base == sum(pile[0].rank == 13 for pile in game.columns)
        assert row.buried_low_cards == sum(
            any(over.suit == card.suit and over.rank > card.rank for over in pile[place:])
            for pile in game.columns
            for place, card in enumerate(pile)
        )


def test_any_mix_has_features():
    rng = random.Random(0)
    for rules in (any_rules(rng, lambda rules: not rules.is_small) for _ in range(40)):
        for _, row in featured(rules, 1):
            assert all(getattr(row, name) >= 0 for name in features_for(rules))


@pytest.mark.usefixtures("quick_pars")
def test_a_set_of_deals_has_grades_pars_and_winning_lines(tmp_path):
    out = engine.simulate(
        variant="simple-simon", player="exhaustive", deals=2, out=tmp_path / "run.parquet", workers=1
    )
    deals = analysis.export(out, winnable=True, per_grade=1, trials=2, workers=1)
    assert len(deals)
    for deal in deals.itertuples():
        end = Game(deal.seed, variant="simple-simon").after(*deal.line.split())
        assert end.won and end.score <= deal.par_score == 900 - deal.par_moves
