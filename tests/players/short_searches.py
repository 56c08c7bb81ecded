"""A fixture for the tests whose assertions do not depend on how deeply the column planner searches."""

import pytest

from solistats.engine.players.planners.columns import planner


@pytest.fixture
def short_searches(monkeypatch):
    monkeypatch.setattr(planner, "_LONG_SEARCH", 500)
    monkeypatch.setattr(planner.ColumnPlanner, "nodes", 200)
    monkeypatch.setattr(planner.ColumnPlanner, "win_nodes", 2000)
