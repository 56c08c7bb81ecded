"""Moves as people type them and as other programs print them.

Start with `typed_lines.py`, which splits a text into moves, and `typed_moves.py`, which reads one move.
"""
