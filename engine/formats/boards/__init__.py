"""Boards as text: reading the piles, finding their game, and checking them. Start with `piles.py`."""
