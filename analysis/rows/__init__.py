"""Results as rows to analyse, from files or DataFrames, a piece at a time. Start with `rows.py`."""
