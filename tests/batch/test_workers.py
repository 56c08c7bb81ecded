import inspect
from types import SimpleNamespace

import proclimits
import pytest

from solistats.engine.batch import remote
from solistats.engine.batch.pool import default_workers


@pytest.mark.parametrize(("cores", "gibibytes", "workers"), [(0.5, 100, 1), (64, 2, 1), (64, 0, 1)])
def test_workers_fit_a_containers_limits(monkeypatch, cores, gibibytes, workers):
    monkeypatch.setattr(proclimits, "get_cpu_limit", lambda: cores)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=gibibytes << 30))
    assert default_workers(1 << 30) == workers


def test_another_python_is_refused_by_a_check_that_travels_as_text():
    names = {}
    exec(inspect.getsource(remote), names)
    python, release = remote.this_install()
    assert names["run"]((python, release), b"") is None
    assert names["run"](("3.99", release), b"not even a pickle").startswith(f"runs Python {python}, not 3.99")
