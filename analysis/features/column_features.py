"""Things to count in the opening deal of a game of columns, and which features each family has."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from solistats.analysis.features.clearing_features import CHAIN_FEATURES, PAIR_FEATURES
from solistats.analysis.features.openings import ACE, KING, TEN, THREE, Features, Openings
from solistats.engine import Rules
from solistats.engine.families import family_of


def _buried_twins(deal: Openings) -> Iterator[np.ndarray]:
    deep = np.flatnonzero(deal.above >= 2)
    kind = deal.rank[deep] * 2 + deal.suit[deep] // 2
    return ((kind[:place] == kind[place]).any(axis=0) for place in range(len(deep)))


def _shallowest_start(deal: Openings) -> Iterator[np.ndarray]:
    depths = np.append(deal.above, np.zeros(len(deal.outside()), int)).astype(np.int8)
    yield np.where(deal.rank == deal.next_home, depths[:, None], deal.rules.deck_size).min(axis=0)


def _last_deal_pairs(deal: Openings) -> Iterator[np.ndarray]:
    last = np.array(deal.outside()[-len(deal.rules.columns) :], int)
    return (deal.fits(card, last) for card in last if deal.rules.rest == "columns")


def _are_suited(deal: Openings, card: int, parents: np.ndarray) -> np.ndarray:
    return deal.suited(card, parents, lambda theirs, its: theirs == its + 1)


BUILDING_FEATURES: Features = {
    "ace_depth": (
        "Cards lying above aces",
        lambda deal: ((deal.rank[card] == ACE) * deal.above[card] for card in deal.cards),
    ),
    "buried_low_cards": (
        "Cards under a higher one of their suit",
        lambda deal: (deal.suited(card, deal.over(card), np.greater) for card in deal.cards),
    ),
    "opening_moves": ("Top cards that can move at once", lambda deal: map(deal.can_play, deal.tops.tolist())),
    "kings_at_base": (
        "Kings at the base of a column",
        lambda deal: (deal.rank[card] == KING for card in deal.cards if deal.row[card] == 0),
    ),
    "low_card_depth": (
        "Cards above aces, twos and threes",
        lambda deal: ((deal.rank[card] <= THREE) * deal.above[card] for card in deal.cards),
    ),
    "shallowest_start": ("Cards above the nearest that can go home", _shallowest_start),
    "cards_under_kings": (
        "Cards lying under a king",
        lambda deal: ((deal.rank[deal.over(card)] == KING).any(axis=0) for card in deal.cards),
    ),
    "covered_parents": (
        "Cards above one that they could go on",
        lambda deal: (deal.fits(card, deal.under(card)[:-1]) for card in deal.cards),
    ),
    "self_blocked": (
        "Cards above a parent and a lower one of their suit",
        lambda deal: (
            deal.fits(card, deal.under(card)) & deal.suited(card, deal.under(card), np.less)
            for card in deal.cards
        ),
    ),
    "built_pairs": (
        "Cards dealt onto one that they fit",
        lambda deal: (deal.fits(card, deal.under(card)[-1:]) for card in deal.cards),
    ),
    "over_lower_cards": (
        "Cards lying above a lower one",
        lambda deal: ((deal.rank[deal.under(card)] < deal.rank[card]).any(axis=0) for card in deal.cards),
    ),
    "high_tops": ("Top cards from ten to king", lambda deal: (deal.rank[card] >= TEN for card in deal.tops)),
    "buried_twins": ("Twins that both lie under two cards", _buried_twins),
    "low_cards_outside": (
        "Aces, twos and threes outside the columns",
        lambda deal: (deal.rank[card] <= THREE for card in deal.outside()),
    ),
    "outside_moves": (
        "Cards outside the columns that play at once",
        lambda deal: map(deal.can_play, deal.reachable()),
    ),
}

_ALSO_IN_SUITS = (
    "opening_moves",
    "built_pairs",
    "kings_at_base",
    "cards_under_kings",
    "covered_parents",
    "over_lower_cards",
    "high_tops",
)
SUIT_FEATURES: Features = {name: BUILDING_FEATURES[name] for name in _ALSO_IN_SUITS} | {
    "suited_pairs": (
        "Cards dealt onto the next higher of their suit",
        lambda deal: (_are_suited(deal, card, deal.under(card)[-1:]) for card in deal.cards),
    ),
    "under_suited_parents": (
        "Cards under the next higher of their suit",
        lambda deal: (_are_suited(deal, card, deal.over(card)) for card in deal.cards),
    ),
    "last_deal_pairs": ("Cards at the stock's end that fit one another", _last_deal_pairs),
}
_SETS = {
    "building": BUILDING_FEATURES,
    "suits": SUIT_FEATURES,
    "pairs": PAIR_FEATURES,
    "chain": CHAIN_FEATURES,
}
FEATURES = BUILDING_FEATURES | SUIT_FEATURES | PAIR_FEATURES | CHAIN_FEATURES


def features_for(rules: Rules) -> list[str]:
    return list(_SETS[family_of(rules).features])


def count_features(decks: pd.Series, rules: Rules, names: Iterable[str] | None = None) -> pd.DataFrame:
    deal, names = Openings(decks, rules), features_for(rules) if names is None else names
    return pd.DataFrame({name: deal.count(FEATURES[name][1](deal)) for name in names}, decks.index)
