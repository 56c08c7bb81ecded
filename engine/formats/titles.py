"""The game that a board's title names."""

import re

from solistats.engine.game.variants import VARIANTS

_LOOK_ALIKES = ("relaxed-freecell", "forecell", "streets-and-alleys", "citadel")  # which are not built in


def named_in(title: str) -> str | None:
    """FreeCell comes last, as it is in the names of programs that play its kin."""
    title = re.sub(r"'|freecell.solver", "", title.lower())
    for name in [*_LOOK_ALIKES, *sorted(VARIANTS, key=lambda name: name == "freecell")]:
        spelling = re.sub(r"-|(?=cell|haven)", "[-_ ]?", name)
        if re.search(rf"\b{spelling}(?![a-z])", title):
            return name
    return None
