"""A person's game: turns, undo, hints, and playing along with real cards. Start with `table.py`."""
