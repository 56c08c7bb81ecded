"""How each program's default rules differ from ours, as read from its source. See docs/formats.md."""

from collections.abc import Iterable, Mapping

from solistats.engine.formats.programs import dealings
from solistats.engine.rules.programs import Program
from solistats.engine.rules.settings import Settings


def _games(dealt: Iterable[dealings.Dealing], differences: Mapping[str, Settings]) -> dict[str, Settings]:
    return {game: differences.get(game, {}) for dealing in dealt for game in dealing.games}


_PYSOL_KLONDIKES: dict[str, Settings] = {
    "klondike": {"draw": 1},
    "vegas": {"draw": 1},
    "whitehead": {"passes": 1},
}
_PYSOLFC_WORRIES_BACK = ("freecell", "bakers-game", "eight-off", "seahaven", "forty-thieves")
_PYSOLFC: dict[str, Settings] = {
    **_PYSOL_KLONDIKES,
    **{game: {"worry_back": True} for game in _PYSOLFC_WORRIES_BACK},
    "spiderette": {"deal_onto_gaps": False},
    "canfield": {"unit": "top-or-column"},
    "pyramid": {"clear_stock": True},
}
_KPAT: dict[str, Settings] = {
    "klondike": {"draw": 1},
    "beleaguered-castle": {"worry_back": True},
    **{game: {"deal_onto_gaps": True} for game in ("spider", "spider-2-suits", "spider-1-suit")},
}

PYSOLFC = Program("PySolFC", _games(dealings.PYSOLFC, _PYSOLFC))
OLD_PYSOL = Program("PySol", _games(dealings.OLD_PYSOL, _PYSOL_KLONDIKES))
KPAT = Program("KPat", _games(dealings.KPAT, _KPAT), above_draw_1={"klondike": {"worry_back": False}})
KLONDIKE_SOLVER = Program("Klondike-Solver", {"klondike": {"draw": 1}})
SOLVITAIRE = Program("Solvitaire", {"klondike": {}})
MS_FREECELL = Program("Microsoft FreeCell", {"freecell": {}})

# For numbers and formats of Klondike that say nothing of the rules, not even the draw.
UNTOLD = Program("another program")
