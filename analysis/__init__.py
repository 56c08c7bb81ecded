"""Statistics over stored results. The names below are the public ones; docs/python.md describes them."""

from solistats.analysis.comparison import compare
from solistats.analysis.exporting import export, export_to
from solistats.analysis.grading import find_seed, grade, winnable_deals
from solistats.analysis.hardness import deal_features, loss_predictors, win_rate_by_feature
from solistats.analysis.loading import load
from solistats.analysis.published import with_published
from solistats.analysis.ranking import rank
from solistats.analysis.reporting import report
from solistats.analysis.reviewing import review
from solistats.analysis.stored_rows import PartialRunWarning
from solistats.analysis.summary import summarize
from solistats.analysis.tables import table_text

__all__ = [
    "PartialRunWarning",
    "compare",
    "deal_features",
    "export",
    "export_to",
    "find_seed",
    "grade",
    "load",
    "loss_predictors",
    "rank",
    "report",
    "review",
    "summarize",
    "table_text",
    "win_rate_by_feature",
    "winnable_deals",
    "with_published",
]
