"""What `export` writes: chosen games, graded sets of winnable deals, or positions to learn from.

Start with `exporting.py`, which checks the options and picks one of the three.
`losses.py` is for `explain FILE`, which writes a row for each lost deal, and `packs.py` is for `pack`.
"""
