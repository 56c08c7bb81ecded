"""Things to count in the opening deal of a game that is won by clearing its tableau."""

from collections.abc import Iterable, Iterator

import numpy as np

from solistats.analysis.features.openings import ACE, KING, Features, Openings


def _are_mates(deal: Openings, ranks: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether the ranks match: they add to 13 in a game of pairs, or else are adjacent, with any wrap."""
    if deal.rules.goal == "pairs":
        return ranks + others == KING - 1
    step = abs(ranks - others)
    return (step == 1) | (step == KING) & deal.rules.wrap


def _mates_among(deal: Openings, card: int, others: np.ndarray) -> np.ndarray:
    return _are_mates(deal, deal.rank[card], deal.rank[others]).sum(axis=0)


def _by_rank(deal: Openings, cards: Iterable[int], weights: np.ndarray | None = None) -> np.ndarray:
    """How many of the cards have each rank; indexed by rank, then by deal."""
    counts, deals = np.zeros((13, deal.rank.shape[1]), np.int16), np.arange(deal.rank.shape[1])
    for card in cards:
        counts[deal.rank[card], deals] += 1 if weights is None else weights[card]
    return counts


def _of_mates(deal: Openings, by_rank: np.ndarray) -> np.ndarray:
    ranks = np.arange(13)
    return _are_mates(deal, ranks[:, None], ranks) @ by_rank


def _short_outside(deal: Openings) -> np.ndarray:
    short = _by_rank(deal, deal.cards) - _of_mates(deal, _by_rank(deal, deal.outside()))
    return short.clip(0)[: KING if deal.rules.goal == "pairs" else None]


def _opening_pairs(deal: Openings) -> Iterator[np.ndarray]:
    free = np.array([*deal.tops, *deal.outside()[:1]])
    return ((deal.rank[card] == KING) | (_mates_among(deal, card, free) > 0) for card in deal.tops.tolist())


def _fewest_partners(deal: Openings) -> Iterator[np.ndarray]:
    barred = (_mates_among(deal, card, np.append(deal.over(card), deal.under(card))) for card in deal.cards)
    yield 4 - np.max(list(barred), axis=0)


def _partner_depth(deal: Openings) -> Iterator[np.ndarray]:
    depths = _by_rank(deal, deal.cards, deal.above)[:KING].astype(int)
    yield np.minimum(depths, depths[::-1]).max(axis=0)


def _short_inside(deal: Openings) -> np.ndarray:
    return (_by_rank(deal, deal.cards) - _of_mates(deal, _by_rank(deal, deal.cards))).clip(0)


def _end_cards(deal: Openings) -> Iterator[np.ndarray]:
    return (np.isin(deal.rank[card], (ACE, KING)) for card in deal.cards if not deal.rules.wrap)


def _uneven_depths(deal: Openings) -> Iterator[np.ndarray]:
    depths = _by_rank(deal, deal.cards, deal.above)
    yield abs(depths - np.roll(depths, 1, axis=0))[0 if deal.rules.wrap else 1 :].sum(axis=0)


def _opening_reach(deal: Openings) -> Iterator[np.ndarray]:
    is_free = _by_rank(deal, deal.tops) > 0
    reached = _by_rank(deal, deal.outside()[:1]) > 0
    for _ in range(KING):
        reached |= is_free & _of_mates(deal, reached)
    yield (is_free & _of_mates(deal, reached)).sum(axis=0)


_EITHER: Features = {
    "stacked_ranks": (
        "Cards lying under one of their rank",
        lambda deal: ((deal.rank[deal.over(card)] == deal.rank[card]).any(axis=0) for card in deal.cards),
    ),
    "short_outside": ("Cards with too few matches outside the tableau", _short_outside),
}
PAIR_FEATURES: Features = _EITHER | {
    "covering_partners": (
        "Partners of which one covers the other",
        lambda deal: (_mates_among(deal, card, deal.over(card)) for card in deal.cards),
    ),
    "fewest_partners": ("Partners left to the card with fewest", _fewest_partners),
    "partner_depth": ("Depth of the deepest two ranks that pair", _partner_depth),
    "opening_pairs": ("Free cards that can leave at once", _opening_pairs),
    "tableau_kings": ("Kings in the tableau", lambda deal: (deal.rank[card] == KING for card in deal.cards)),
}
CHAIN_FEATURES: Features = _EITHER | {
    "short_inside": ("Cards with too few neighbours in the tableau", _short_inside),
    "end_cards": ("Kings and aces in the tableau, without wrap", _end_cards),
    "covering_neighbours": (
        "Cards lying directly under a neighbour",
        lambda deal: (_mates_among(deal, card, deal.directly_over(card)) > 0 for card in deal.cards),
    ),
    "uneven_depths": ("Difference in depth of neighbouring ranks", _uneven_depths),
    "opening_reach": ("Ranks that the chain can reach at once", _opening_reach),
}
