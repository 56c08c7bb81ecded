"""The footnote for the solver's score in a table of players: it is of its first win, not of its best."""

import re

from solistats.engine.results.player_names import is_solver

MARK = "* "
FOOTNOTE = f"{MARK}The solver's score is that of the first line it found, not of its best line."


def scores_first_line(player: object) -> bool:
    return isinstance(player, str) and is_solver(player) and not re.search(r"optimize=['\"]", player)
