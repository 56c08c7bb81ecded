"""The game that a board's title names."""

import re

from solistats.engine.rules.variants import VARIANTS, find_variant

_LOOK_ALIKES = ("relaxed-freecell", "forecell", "streets-and-alleys", "citadel")  # which are not built in


def named_in(title: str) -> str | None:
    """FreeCell comes last of the small games, as it is in the names of programs that play its kin."""
    title = re.sub(r"'|freecell.solver", "", title.lower())
    small = [name for name in VARIANTS if find_variant(name).is_small]
    large = sorted((name for name in VARIANTS if name not in small), key=len, reverse=True)
    for name in [*_LOOK_ALIKES, *sorted(small, key=lambda name: name == "freecell"), *large]:
        spelling = re.sub(r"-|(?=cell|haven|peaks)", "[-_ ]?", name)
        if re.search(rf"\b{spelling}(?![a-z])", title):
            return name
    return None
