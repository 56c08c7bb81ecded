"""Results that have been through other tools, such as pandas or a spreadsheet. Start with `foreign_file.py`.

`table_reader.py` reads CSV and Parquet, for lists of deals and logs too.
"""
