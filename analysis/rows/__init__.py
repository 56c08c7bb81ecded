"""Reading results for analysis, a piece at a time, so that the files may be larger than memory.

Start with `rows.py`, which has `Rows`, the interface that every statistic reads. `loading.py` makes `Rows` of
whatever the caller gives: files (`stored_rows.py`) or a table in memory (`frames.py`).
"""
