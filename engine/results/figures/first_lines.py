"""The solver stops at the first win that it finds, so its score is marked where it stands beside others."""

import re

from solistats.engine.results.player_names import is_solver

MARK = "* "
FOOTNOTE = f"{MARK}The solver's score is that of the first line it found, not of its best line."


def scores_first_line(player: object) -> bool:
    return isinstance(player, str) and is_solver(player) and not re.search(r"optimize=['\"]", player)
