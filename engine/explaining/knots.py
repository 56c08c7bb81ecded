"""Finding a small knot, by leaving out of a proof of loss every card that the proof can do without."""

import random
from typing import NamedTuple

from solistats.engine.explaining.argument import Argument, Placed
from solistats.engine.explaining.clearing_knots import ClearingArgument
from solistats.engine.explaining.column_knots import ColumnArgument
from solistats.engine.referee.moment import Moment

MOST_CARDS = 16  # a larger knot explains nothing
_TRIES = 4


class Knot(NamedTuple):
    cards: list[Placed]
    reason: str  # one sentence
    sentences: list[str]


def find_knot(game: Moment) -> Knot | None:
    argument = (ClearingArgument if game.rules.clears else ColumnArgument)(game.rules, game.board)
    if not (suspects := argument.suspects()):
        return None
    rng = random.Random(0)
    cards = min((_pared(argument, suspects, rng) for _ in range(_TRIES)), key=len)
    return Knot(cards, *argument.in_words(cards)) if len(cards) <= MOST_CARDS else None


def _pared(argument: Argument, cards: list[Placed], rng: random.Random) -> list[Placed]:
    """Try the proof without each card in turn. The order is random, since it decides which knot is left."""
    for card in rng.sample(cards, len(cards)):
        fewer = [each for each in cards if each != card]
        cards = fewer if argument.proves_loss(fewer) else cards
    return cards
