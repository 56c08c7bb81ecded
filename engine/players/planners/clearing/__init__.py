"""Planning in the games of pairs and chains. Start with `planner.py`."""
