"""Search memory goes back as soon as its player is dropped, and running out of it is told truly."""

import gc
import weakref

import numpy as np
import pytest
from examples import KLONDIKE

from solistats.engine import Game, InputError, Table, replay
from solistats.engine.players.registry import BUILT_IN
from solistats.engine.players.watching import watched
from solistats.engine.solvers.one_pack.search.records import NODE

SEARCHERS = ["casual", "heuristic", "montecarlo", "exhaustive", "exhaustive(optimize='moves', effort=100)"]


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_player_is_in_a_cycle(name, no_collector):
    BUILT_IN[name]().warm_up(KLONDIKE)  # compiling leaves cycles of its own
    player = BUILT_IN[name]()
    player.warm_up(KLONDIKE)
    alive = weakref.ref(player)
    del player
    assert alive() is None


def test_a_failed_search_holds_nothing(no_collector):
    held = []

    def fail():
        nodes = np.empty(1)
        held.append(weakref.ref(nodes))
        raise MemoryError

    try:
        watched(fail)
    except InputError:
        held.append(None)
    assert held[0]() is None and len(held) == 2


@pytest.mark.parametrize("player", [*SEARCHERS, None])
def test_running_out_of_memory_is_one_true_line(player, monkeypatch):
    def empty(shape, dtype=float, real=np.empty):
        return real(2**50 if dtype is NODE else shape, dtype)

    monkeypatch.setattr(
        "solistats.engine.solvers.one_pack.search.memory.np",
        type("Short", (), {"empty": empty, "int64": int}),
    )
    with pytest.raises(InputError, match=r"^there is not enough free memory for this search; close .*$"):
        replay(0, player=player) if player else Table(Game(0, variant="freecell")).hint()
