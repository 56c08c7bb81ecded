"""What every forked process finds ready. See forking.py."""

import gc

import hypothesis  # noqa: F401 (a forked command imports conftest.py, which needs this and pytest)
import matplotlib.backends.backend_agg  # noqa: F401
import pytest  # noqa: F401

import solistats.analysis.plots
import solistats.cli.main
import solistats.engine.batch.runner  # noqa: F401
from solistats import engine

for name in engine.__all__:
    getattr(engine, name)
for player in ("exhaustive", "heuristic"):
    engine.replay(2, player=player).words()
gc.freeze()  # or each fork would copy the pages that its collector walks
