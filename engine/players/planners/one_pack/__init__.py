"""Planning in Klondike, FreeCell and their kin. Start with `planner.py`."""
