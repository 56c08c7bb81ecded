"""Published winnability, with all cards known.

From Blake and Gent, "The Winnability of Klondike Solitaire and Many Other Patience Games", JAIR 85 (2026).
"""

from dataclasses import replace
from functools import cache

import pandas as pd

from solistats.analysis.rows.frames import as_frame
from solistats.engine import Rules, list_variants
from solistats.engine.results.player_names import is_solver

_KLONDIKE = "opposite-colour/run/king/face-down"

# With unlimited passes. (rules, draw, worry-back): percent, and the half-width of its 95% interval
_FIGURES = {
    (_KLONDIKE, 1, True): (90.480, 0.116),
    (_KLONDIKE, 2, True): (88.620, 0.135),
    (_KLONDIKE, 3, True): (81.945, 0.084),
    (_KLONDIKE, 4, True): (69.337, 0.098),
    (_KLONDIKE, 5, True): (53.434, 0.099),
    (_KLONDIKE, 6, True): (35.854, 0.095),
    (_KLONDIKE, 7, True): (23.779, 0.084),
    (_KLONDIKE, 8, True): (12.276, 0.065),
    (_KLONDIKE, 9, True): (7.670, 0.053),
    (_KLONDIKE, 10, True): (4.237, 0.040),
    (_KLONDIKE, 11, True): (2.066, 0.029),
    (_KLONDIKE, 12, True): (0.849, 0.019),
    (_KLONDIKE, 13, True): (0.600, 0.016),
    (_KLONDIKE, 1, False): (90.204, 0.093),
    (_KLONDIKE, 2, False): (88.289, 0.112),
    (_KLONDIKE, 3, False): (81.524, 0.089),
    (_KLONDIKE, 4, False): (68.723, 0.095),
    (_KLONDIKE, 5, False): (52.638, 0.099),
    (_KLONDIKE, 6, False): (34.982, 0.094),
    (_KLONDIKE, 7, False): (22.952, 0.083),
    (_KLONDIKE, 8, False): (11.703, 0.064),
    (_KLONDIKE, 9, False): (7.214, 0.051),
    (_KLONDIKE, 10, False): (3.939, 0.039),
    (_KLONDIKE, 11, False): (1.904, 0.027),
    (_KLONDIKE, 12, False): (0.779, 0.018),
    (_KLONDIKE, 13, False): (0.545, 0.015),
    ("any-suit/run/any/face-down", 3, True): (99.923, 0.006),
    ("any-suit/run/king/face-down", 3, True): (99.855, 0.049),
    ("opposite-colour/run/any/face-down", 3, True): (94.959, 0.045),
    ("opposite-colour/run/nothing/face-down", 3, True): (2.168, 0.121),
    ("same-suit/run/any/face-down", 3, True): (40.762, 0.097),
    ("same-suit/run/king/face-down", 3, True): (6.895, 0.050),
    ("same-suit/run/nothing/face-down", 3, True): (0.178, 0.009),
    ("same-suit/run/king/face-down", 1, False): (15.996, 0.023),
}


# Their Spiderette, Simple Simon and Canfield are not ours: see docs/results.md.
_VARIANTS = {
    "thirty-six": (94.674, 0.100),
    "northwest-territory": (68.369, 0.094),
    "king-albert": (68.542, 0.092),
    "raglan": (81.226, 0.085),
    "somerset": (53.725, 0.097),
    "beleaguered-castle": (68.170, 0.099),
    "freecell": (99.99888, 0.00021),
    "bakers-game": (75.053, 0.028),
    "eight-off": (99.8805, 0.0022),
    "seahaven": (89.332, 0.020),
    "golf": (45.109, 0.032),
    "black-hole": (86.944, 0.022),
    "easthaven": (82.844, 0.100),
}
_FREECELL_BY_CELLS = {3: (99.3583, 0.0162), 2: (79.544, 0.091), 1: (19.348, 0.093), 0: (0.2137, 0.0031)}
_FREECELL_BY_COLUMNS = {
    (13, 13, 13, 13): (0.00866, 0.00058),
    (11, 11, 10, 10, 10): (3.859, 0.040),
    (9, 9, 9, 9, 8, 8): (61.421, 0.098),
    (8, 8, 8, 7, 7, 7, 7): (98.857, 0.023),
}


def _as_key(rules: Rules) -> Rules:
    """Neither the name nor the scoring bears on what can be won."""
    return replace(rules, variant="any", scoring="standard", points=None)


@cache
def _figures() -> dict[Rules, tuple[float, float]]:
    figures: dict[Rules, tuple[float, float]] = {}
    for (described, draw, worry_back), figure in _FIGURES.items():
        row = {"variant": "any", "draw": draw, "passes": None, "worry_back": worry_back}
        figures[Rules.from_columns(row | {"rules": f"{described}/standard"})] = figure
    named = {rules.variant: _as_key(rules) for rules in list_variants()}
    figures |= {named[name]: figure for name, figure in _VARIANTS.items()}
    freecell = named["freecell"]
    figures |= {replace(freecell, cells=cells): figure for cells, figure in _FREECELL_BY_CELLS.items()}
    return figures | {
        replace(freecell, columns=deep): figure for deep, figure in _FREECELL_BY_COLUMNS.items()
    }


def with_published(summary: pd.DataFrame) -> pd.DataFrame:
    """Adds `published` and `published_margin`, as fractions, to the solver's rows whose rules match."""
    summary = as_frame(summary, ["player"])

    def figure(row: pd.Series) -> tuple[float, float] | None:
        if not is_solver(row["player"]) or "rules" not in row:
            return None
        return _figures().get(_as_key(Rules.from_columns(row)))

    figures = [figure(row) or (None, None) for _, row in summary.iterrows()]
    return summary.join(pd.DataFrame(figures, summary.index, ["published", "published_margin"], float) / 100)
