"""Setting memory aside for a search, and saying so in one line when there is too little."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from solistats.engine.errors import InputError

ArraySizes: TypeAlias = list[tuple[int, Any]]  # the length and the dtype of each array


def allocate(sizes: ArraySizes) -> tuple[np.ndarray, ...]:
    """Make the arrays. Tiny ones hold counters, and start at 0. The rest are not touched until needed."""
    return tuple((np.zeros if length <= 4 else np.empty)(length, dtype) for length, dtype in sizes)


@contextmanager
def enough_memory(way_forward: str = "close other programs") -> Iterator[None]:
    """Turn a lack of memory inside the block into an InputError that suggests a way forward."""
    try:
        yield
    except (MemoryError, OSError) as error:
        if isinstance(error, OSError) and error.errno != errno.ENOMEM:
            raise
        raise InputError(f"there is not enough free memory for this search; {way_forward}") from None
