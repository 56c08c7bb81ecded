"""Planning in Spider and its kin. Start with `planner.py`."""
