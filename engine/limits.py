"""Limits on input. This module imports nothing, so that `--help` can quote it."""

PACK = 52  # cards
MAX_SEED = 2**63 - 1
FEWEST_COLUMNS, MOST_COLUMNS = 3, 18
SMALL_COLUMNS = 13  # see `Rules.is_small`
MOST_PILES = 28  # a pyramid's
MOST_CELLS = 8
MAX_DRAW = 13
MAX_PASSES = 1_000_000
DEFAULT_NODE_LIMIT = 20_000_000
DEFAULT_EFFORT = 1_500_000
MAX_NODE_LIMIT = 2_000_000_000  # nodes are numbered with 32 bits
LARGEST_DEAL_NUMBER = 10**68  # of any numbering; each has its own range
