"""Tables as text for people and as files for programs. Start with `tables.py`."""
