import pytest

from solistats.analysis.exports import deal_sets


@pytest.fixture
def quick_pars(monkeypatch):
    """Gives the searches for a deal's pars a small effort."""
    for name, goal in (("_SHORTEST", "moves"), ("_RICHEST", "score")):
        monkeypatch.setattr(deal_sets, name, f"exhaustive(optimize='{goal}', effort=20_000)")
