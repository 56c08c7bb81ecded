"""The report: one HTML page of findings, tables and plots.

Start with `reporting.py`, which fills in `report.html`. `findings.py` writes the sentences at its top, and
`reproducing.py` the shell commands at its foot.
"""
