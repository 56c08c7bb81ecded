"""The referee: positions, which moves are legal, and what each move does and scores.

Start with `position.py`, `legality.py` and `playing.py`. `moment.py` is how Python code calls them.
"""
