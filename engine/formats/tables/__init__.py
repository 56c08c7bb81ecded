"""Files of many deals or games: lists (`lists.py`), packs (`pack_rows.py`) and logs (`logs.py`).

All read CSV, JSON Lines and Parquet through `results/foreign/table_reader.py`.
"""
