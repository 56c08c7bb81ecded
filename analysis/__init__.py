"""Statistics over stored results. The names below are the public ones; docs/python.md describes them."""

from solistats.analysis.loading import PartialRunWarning, load
from solistats.analysis.summary import summarize

__all__ = ["PartialRunWarning", "load", "summarize"]
