"""Judging a line, a choice of move, a logged game or a deal's grade. Start with `checking.py`."""
