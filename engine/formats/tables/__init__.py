"""Files that hold many deals or games: lists of deals (`lists.py`) and logs of people's games (`logs.py`).

Both read CSV and Parquet through `results/foreign/table_reader.py`.
"""
