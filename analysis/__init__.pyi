# The public names. Type checkers read this file, and so does lazy_loader, which needs relative imports.

from .exports.exporting import export as export
from .exports.exporting import export_to as export_to
from .exports.grades import find_seed as find_seed
from .exports.grades import grade as grade
from .exports.grades import graded_seeds as graded_seeds
from .exports.grades import winnable_deals as winnable_deals
from .exports.losses import explain_losses as explain_losses
from .exports.packs import UnfilledOrder as UnfilledOrder
from .exports.packs import pack as pack
from .reports.reporting import report as report
from .rows.loading import load as load
from .rows.stored_rows import PartialRunWarning as PartialRunWarning
from .statistics.comparison import compare as compare
from .statistics.hardness import deal_features as deal_features
from .statistics.hardness import loss_predictors as loss_predictors
from .statistics.hardness import win_rate_by_feature as win_rate_by_feature
from .statistics.published import with_published as with_published
from .statistics.ranking import rank as rank
from .statistics.reviewing import review as review
from .statistics.summary import summarize as summarize
from .text.tables import table_text as table_text
