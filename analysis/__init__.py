"""Statistics over stored results. The names below are the public ones; docs/python.md describes them."""

from solistats.analysis.exports.exporting import export, export_to
from solistats.analysis.exports.grades import find_seed, grade, winnable_deals
from solistats.analysis.reports.reporting import report
from solistats.analysis.rows.loading import load
from solistats.analysis.rows.stored_rows import PartialRunWarning
from solistats.analysis.statistics.comparison import compare
from solistats.analysis.statistics.hardness import deal_features, loss_predictors, win_rate_by_feature
from solistats.analysis.statistics.published import with_published
from solistats.analysis.statistics.ranking import rank
from solistats.analysis.statistics.reviewing import review
from solistats.analysis.statistics.summary import summarize
from solistats.analysis.text.tables import table_text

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
