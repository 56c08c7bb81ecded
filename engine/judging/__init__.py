"""Judging a line of moves, the choices in a position, a logged game, or how hard a deal is.

Start with `checking.py`, which is the `check` command.
"""
