"""Summaries, comparisons, leagues and reviews, with their intervals. Start with `summary.py`."""
