"""SplitMix64, the only random number generator in compiled code. Callers pass its state along."""

import numpy as np

from solistats.engine.compiled import helper


@helper
def roll(state: int, sides: int) -> tuple[int, int]:
    """The next state, and a number from 0 to `sides` - 1."""
    advanced = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    z = (advanced ^ advanced >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return np.int64(advanced), np.int64(z % np.uint64(sides))  # type: ignore[return-value]


@helper
def shuffle(items: np.ndarray, length: int, state: int) -> int:
    """Shuffle the first `length` items, and return the next state."""
    for last in range(length - 1, 0, -1):
        state, other = roll(state, last + 1)
        items[last], items[other] = items[other], items[last]
    return state
