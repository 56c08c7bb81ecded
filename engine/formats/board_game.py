"""Which game a board belongs to, judged by its title and its piles."""

import re
from collections.abc import Iterable

from solistats.engine.errors import InputError
from solistats.engine.formats.piles import Piles
from solistats.engine.game.rules import Rules
from solistats.engine.game.variants import VARIANTS, find_variant

_LOOK_ALIKES = ("relaxed-freecell", "forecell", "streets-and-alleys", "citadel")  # which are not built in


def named_in(title: str, variants: Iterable[str] = VARIANTS) -> str | None:
    """FreeCell comes last, as it is in the names of programs that play its kin."""
    title = re.sub(r"'|freecell.solver", "", title.lower())
    names = [*_LOOK_ALIKES, *sorted(variants, key=lambda name: name == "freecell")]
    spellings = {
        name: name.replace("-", "[-_ ]?").replace("cell", " ?cell").replace("haven", " ?haven")
        for name in names
    }
    return next((name for name in names if re.search(rf"\b{spellings[name]}(?![a-z])", title)), None)


def fits(piles: Piles, rules: Rules) -> bool:
    try:
        piles.board(rules)
    except InputError:
        return False
    return True


def games_of(readings: Iterable[tuple[Rules, Piles]]) -> tuple[str, ...]:
    """The game that a board plainly belongs to, or all those that it may.

    Eight open columns with up to four cells are FreeCell's, even if they break its rules: that is
    more often a slip of the hand than another game.
    """
    return tuple(dict.fromkeys(_names(readings)))


def _names(readings: Iterable[tuple[Rules, Piles]]) -> tuple[str, ...]:
    shaped = [(rules, piles) for rules, piles in readings if _has_shape(piles, rules)]
    fitting = [(rules, piles) for rules, piles in shaped if fits(piles, rules)]
    dealt = [(rules, piles) for rules, piles in fitting if piles.is_opening(rules)]
    freecell = [rules.variant for rules, _ in fitting if rules.variant == "freecell"]
    if dealt:
        rules, piles = dealt[0]
        return (*freecell, rules.variant) if piles.cells.cards else (rules.variant,)
    if not any(rules.variant == "freecell" for rules, _ in shaped):
        return tuple(rules.variant for rules, _ in fitting or shaped)
    others = [rules.variant for rules, _ in fitting if len(rules.columns) != 8]
    return (*freecell, *others) or ("freecell",)


def games_of_piles(piles: Piles) -> tuple[str, ...]:
    """Seven columns are left to Klondike, as nothing on a board tells it from its kin."""
    if len(piles.columns) == 7:
        return ()
    return games_of((rules, piles) for rules in map(find_variant, VARIANTS))


def _has_shape(piles: Piles, rules: Rules) -> bool:
    return (
        len(piles.columns) == len(rules.columns)
        and len(piles.cells.cards) + len(piles.free_cells) <= rules.cells
        and not (piles.free_cells and len(piles.cells.cards) + len(piles.free_cells) == 4 < rules.cells)
        and (rules.has_stock or not piles.stock.cards + piles.waste.cards)
        and (rules.rest == "reserve" or not piles.reserve.cards)
        and (rules.deal != "open" or piles.is_unmarked)
    )
