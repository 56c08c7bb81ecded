import pytest

from solistats.analysis.exports import deal_sets


@pytest.fixture
def quick_pars(monkeypatch):
    """Gives the searches for a deal's pars a small effort."""
    monkeypatch.setattr(deal_sets, "_PAR_EFFORT", 20_000)
