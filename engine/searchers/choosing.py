"""The searchers, the most particular first."""

from functools import cache

from solistats.engine.game.rules import Rules
from solistats.engine.searchers.chain import Chain
from solistats.engine.searchers.columns import Columns
from solistats.engine.searchers.one_pack import OnePack
from solistats.engine.searchers.pairs import Pairs
from solistats.engine.searchers.searcher import Searcher

SEARCHERS: tuple[type[Searcher], ...] = (OnePack, Chain, Pairs, Columns)


@cache
def searcher_for(rules: Rules) -> type[Searcher]:
    return next(each for each in SEARCHERS if each.serves(rules))
