"""Turning a column of decks or seeds into NumPy arrays."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine import InputError
from solistats.engine.results.columns import PACK_LETTERS

NO_SEED = -1
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MISSHAPEN = f"the column 'deck' should hold {PACK_LETTERS} characters in every row, for each pack"


def letters_of(decks: pd.Series, packs: int) -> np.ndarray:
    """The decks' text as a matrix of bytes, with a row for each deck."""
    return _letters(_as_text(decks), packs)


def _as_text(decks: pd.Series) -> pa.ChunkedArray:
    with suppress(pa.ArrowException):
        if not (texts := pa.table([decks], ["deck"])["deck"].cast(pa.string())).null_count:
            return texts
    raise InputError(_MISSHAPEN)


def _letters(texts: pa.ChunkedArray, packs: int) -> np.ndarray:
    width = PACK_LETTERS * packs
    with suppress(pa.ArrowException):
        packed = texts.cast(pa.binary(width)).combine_chunks()
        letters = np.frombuffer(packed.buffers()[1], np.uint8, width * len(texts), width * packed.offset)
        return letters.reshape(-1, width)
    raise InputError(_MISSHAPEN)


def deal_keys(values: pd.Series) -> np.ndarray:
    """A 64-bit key for each deal in a column: the seed itself, or a hash of the deck."""
    if values.name == "seed":
        return values.to_numpy(np.int64, na_value=NO_SEED)
    keys = np.zeros(len(values), np.uint64)
    if len(values):
        texts = _as_text(values)
        is_double = pc.binary_length(texts).to_numpy() > PACK_LETTERS
        for packs, own in ((1, ~is_double), (2, is_double)):
            if own.any():
                keys[own] = _hashes(_letters(texts if own.all() else texts.filter(own), packs))
    return keys.view(np.int64)


def _hashes(letters: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(letters), np.uint64)
    for word in letters.view(np.uint64).T:
        keys = (keys ^ word) * _HASH_MULTIPLIER
        keys ^= keys >> np.uint64(32)
    return keys
