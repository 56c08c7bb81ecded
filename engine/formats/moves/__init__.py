"""Moves as people type them and as other programs print them. Start with `typed_lines.py`."""
