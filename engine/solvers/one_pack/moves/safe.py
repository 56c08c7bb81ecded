"""Safe cards: those that no winning line needs in a column. See "Safe moves" in docs/solvers/klondike.md."""

from solistats.engine.compiled import Record, helper
from solistats.engine.referee.rulebook import OPPOSITE_COLOUR, SAME_COLOUR, SAME_SUIT
from solistats.engine.rules.cards import ALL_CARDS, Cards, one_higher, recoloured, twins_of
from solistats.engine.solvers.one_pack.search.state import kin_of, next_home

_FIRST_RANK, _FIRST_TWO_RANKS = 0xF, 0xFF


@helper
def safe_cards(rules: Record, home: Cards) -> Cards:
    """The set of cards that are home or go there next, and can stay there without losing a win."""
    ready = home | next_home(home)
    # Where groups move, a child that is not yet home may have to move onto the card, to carry others away.
    one_below = one_higher(home if rules.group else ready) | _FIRST_RANK  # the card one lower is ready
    if rules.build == SAME_SUIT:
        safe = ALL_CARDS
    elif rules.build == SAME_COLOUR:
        safe = twins_of(one_below)
    else:
        safe = kin_of(one_below, 2) & kin_of(one_below, 3)
        if rules.build == OPPOSITE_COLOUR:
            safe &= twins_of(one_higher(one_below) | _FIRST_TWO_RANKS)
            if not rules.worry_back:
                safe |= one_higher(recoloured(home & twins_of(home)))
        else:
            safe &= twins_of(one_below)
    return safe & ready


@helper
def harmless_at_home(rules: Record, home: Cards, safe: Cards) -> Cards:
    """The set of talon cards that lose nothing by going home: the safe ones, and any that could come back.

    That is so if the card beneath it there is safe, as then nothing else of its suit need come back.
    """
    return safe | one_higher(safe & home) & ALL_CARDS if rules.worry_back else safe
