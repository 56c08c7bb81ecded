"""The bounds of an observation, in Gymnasium's terms."""

import numpy as np
from gymnasium import spaces

from solistats.engine.env.observations import FIRST_COLUMN, pile_count
from solistats.engine.rules.rules import Rules


def observation_space(rules: Rules) -> spaces.Space:
    cards, piles, widest = rules.deck_size, pile_count(rules), np.iinfo(np.int32)
    return spaces.Dict(
        place=spaces.Box(0, FIRST_COLUMN + piles - 1, (cards,), np.int8),
        under=spaces.Box(0, cards - 1, (cards,), np.int8),
        over=spaces.Box(0, cards - 1, (cards,), np.int8),
        heights=spaces.Box(0, cards, (piles,), np.int8),
        face_down=spaces.Box(0, cards - 1, (piles,), np.int8),
        foundations=spaces.Box(0, 13, (4 * rules.decks,), np.int8),
        stock=spaces.Box(0, cards, (1,), np.int8),
        waste=spaces.Box(0, cards, (1,), np.int8),
        recycles=spaces.Box(0, widest.max, (1,), np.int32),
        score=spaces.Box(widest.min, widest.max, (1,), np.int32),
    )
