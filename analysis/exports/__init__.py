"""Rows to hand on: chosen games, graded deals, and positions. Start with `exporting.py`."""
