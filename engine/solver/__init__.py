"""The exact solver. `solve.py` is the way in; docs/solver.md gives the arguments."""
