"""What `export` writes: chosen games, graded sets of winnable deals, or positions to learn from.

Start with `exporting.py`, which checks the options and picks one of the three.
"""
