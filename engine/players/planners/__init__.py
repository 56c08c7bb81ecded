"""How fair players plan, with a folder for each family of games. Start with `planner.py`."""
