"""Turning the analysis's tables into text for people, and into files for programs.

Start with `tables.py`, which lays a table out once `readable.py` has turned its values into text.
`data_files.py` writes CSV, JSON Lines and Parquet.
"""
