"""The search for a verdict. Start with `solve.py`."""
