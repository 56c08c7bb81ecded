"""Rows that went through other tools, such as pandas or a spreadsheet. Start with `foreign_file.py`."""
