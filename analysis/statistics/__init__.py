"""The statistics: a file for each table that the analysis makes. Start with `summary.py`.

All of them take their intervals and tests from `sampling.py`, and line up players' games with `pairing.py`.
"""
