"""DataFrames as CSV and JSON values."""

from typing import Any

import pandas as pd

_FORMULA = r"^(?=[=+\-@\t\r])"


def csv_text(frame: pd.DataFrame, *, header: bool = True) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    texts = {
        name: values.astype(object).str.replace(_FORMULA, "'", regex=True)
        for name, values in frame.items()
        if pd.api.types.infer_dtype(values) == "string"
    }
    return frame.assign(**texts).to_csv(index=False, header=header, lineterminator="\n")


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Plain Python values, with None for whatever is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")
