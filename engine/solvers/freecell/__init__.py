"""A quick search for a win in FreeCell, tried before the exact one. Start with `search.py`."""
