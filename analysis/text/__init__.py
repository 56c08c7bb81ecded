"""Turning the analysis's tables into text for people, and into files for programs.

Start with `tables.py`, which lays out the cells that `readable.py` words. `data_files.py` writes CSV, JSON
Lines and Parquet.
"""
