"""The solver for Pyramid. Start with `solver.py`."""
