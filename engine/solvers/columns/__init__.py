"""The solver for Spider and its kin. Start with `solver.py`."""
