"""Results that have been through other tools, such as pandas or a spreadsheet. Start with `foreign_file.py`.

`table_reader.py` reads CSV, JSON Lines and Parquet, for lists of deals, packs and logs too.
"""
