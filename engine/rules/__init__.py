"""Rules as data: their keys, the built-in variants, points and sweeps; and cards and decks.

Start with `rules.py`, and then `variants.py`, which reads rule files.
"""
