"""The report: one page of findings, tables and plots. Start with `reporting.py`."""
