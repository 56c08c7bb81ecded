"""Rows on disk. docs/results-format.md describes the format. Start with store.py, which opens any file.

A finished run is one Parquet file (parquet.py), with its columns (columns.py) and a record of how it was made
(provenance.py). An unfinished run is a SQLite file beside it (journal.py). foreign/ reads rows that other
programs have saved, and figures/ sums up a run without pandas.
"""
