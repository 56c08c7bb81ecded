"""The solver for Klondike, FreeCell and their kin. Start with `solver.py`.

`search/` finds the verdict, `moves/` lists the moves to try, and `lines/` writes and improves the line.
"""
