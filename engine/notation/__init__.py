"""Moves in people's terms: as text, in words, as taps and drags, and why one is refused.

Start with `move_text.py`.
"""
