"""Positions as users' Python code holds them: a `Game` with all its cards, and a player's `View` of it.

Start with `game.py`. `take_deal`, there, turns anything that is given as a deal into a position.
"""
