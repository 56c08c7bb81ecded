"""The solver for Klondike, FreeCell and their kin. Start with `solver.py`."""
