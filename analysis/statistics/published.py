"""Adding the published win rates of `published.toml` to the solver's rows of a summary."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files

import pandas as pd

from solistats.analysis.rows.frames import as_frame
from solistats.engine import Rules, list_variants
from solistats.engine.results.player_names import is_solver


def _as_key(rules: Rules) -> Rules:
    """Drop the name and the scoring, which make no difference to what can be won."""
    return replace(rules, variant="any", scoring="standard", points=None)


@cache
def _figures() -> dict[Rules, tuple[float, float]]:
    published = tomllib.loads(files(__package__).joinpath("published.toml").read_text(encoding="utf-8"))
    del published["other_rules"]
    return {_as_key(list_variants(name)[0]): figure for name, figure in published.items()}


def with_published(summary: pd.DataFrame) -> pd.DataFrame:
    """Adds `published` and `published_margin`, as fractions, to the solver's rows whose rules match."""
    summary = as_frame(summary, ["player"])

    def figure(row: pd.Series) -> tuple[float, float] | None:
        if not is_solver(row["player"]) or "rules" not in row:
            return None
        return _figures().get(_as_key(Rules.from_columns(row)))

    figures = [figure(row) or (None, None) for _, row in summary.iterrows()]
    return summary.join(pd.DataFrame(figures, summary.index, ["published", "published_margin"], float) / 100)
