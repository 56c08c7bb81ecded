"""Converting columns that other tools have saved back to the types that our results have."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from solistats.engine.errors import InputError
from solistats.engine.results.columns import ALL_COLUMNS, OUTCOMES
from solistats.engine.results.foreign.cells import LONG_SEED, NOTHING, ROUNDED, is_rounded, plain_cell

_FEW_VALUES = ("variant", "player", "outcome", "rules", "player_version")
TEXT_TYPES: tuple[pa.DataType, ...] = (pa.int64(), pa.float64(), pa.bool_())  # that a column of text may be


def types_fitting(
    cells: pa.Array | pa.ChunkedArray, types: tuple[pa.DataType, ...]
) -> tuple[pa.DataType, ...]:
    """Those of the types that every cell of text converts to, without losing a digit or a leading zero."""
    fitting = []
    for kind in types:
        lossy = r"^[-+]?0[\dxX]" + r"|^[-+]?\d{16,}$" * (kind == pa.float64())
        with suppress(pa.ArrowException):
            cells.cast(kind)
            fitting += [] if pc.any(pc.match_substring_regex(cells, lossy)).as_py() else [kind]
    return tuple(fitting)


def as_stored(name: str, values: pa.Array) -> pa.Array:
    """A column in the type that we store. If Arrow cannot cast it, `plain_cell` reads each distinct value."""
    if name not in ALL_COLUMNS.names:
        return values
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    wanted, plain = ALL_COLUMNS.field(name).type, None
    if values.null_count == len(values):
        return pa.nulls(len(values), wanted)
    with suppress(pa.ArrowException):
        if pa.types.is_dictionary(values.type):
            plain = as_stored(name, values.dictionary).take(values.indices)
        elif name == "seconds" or not (name in _FEW_VALUES or pa.types.is_floating(values.type)):
            plain = values.cast(wanted)
            if name in ("source", "line"):
                plain = pc.if_else(pc.is_in(pc.ascii_lower(plain), pa.array(list(NOTHING))), None, plain)
    try:
        if plain is None:
            distinct = values.dictionary_encode()
            cells = [plain_cell(name, each) for each in distinct.dictionary.to_pylist()]
            plain = pa.array(cells, wanted).take(distinct.indices)
    except (pa.ArrowException, OverflowError):
        raise InputError(f"the column {name!r} should hold {wanted}, not {values.type}") from None
    return plain


def check_outcomes(outcomes: Any) -> None:
    if strange := [each for each in outcomes if each not in OUTCOMES]:
        raise InputError(f"the outcome {strange[0]!r:.80} is not one of {', '.join(OUTCOMES)}")


def exact_seeds(seeds: pa.Array, decks: Any, holder: object) -> pa.Array:
    """Empty each seed that has lost digits, with a warning, since it would now give another deal."""
    numbers = seeds.fill_null(0).to_numpy()
    is_lost = numbers == ROUNDED
    if decks is not None and len(places := np.flatnonzero(numbers >= LONG_SEED)):
        is_lost[places] = list(map(is_rounded, numbers[places].tolist(), decks.take(places).tolist()))
    if is_lost.any():
        warnings.warn(
            f"some seeds in {holder} have lost digits, as floats or in a spreadsheet, so are left empty; "
            "the column 'deck' still tells the deals, and seeds keep their digits as text",
            stacklevel=2,
        )
    return pc.if_else(is_lost, None, seeds)
