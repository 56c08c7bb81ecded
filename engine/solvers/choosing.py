"""The searchers, the most particular first."""

from functools import cache

from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.chain.solver import Chain
from solistats.engine.solvers.columns.solver import Columns
from solistats.engine.solvers.one_pack.solver import OnePack
from solistats.engine.solvers.pairs.solver import Pairs
from solistats.engine.solvers.solver import Searcher

SEARCHERS: tuple[type[Searcher], ...] = (OnePack, Chain, Pairs, Columns)


@cache
def searcher_for(rules: Rules) -> type[Searcher]:
    return next(each for each in SEARCHERS if each.serves(rules))
