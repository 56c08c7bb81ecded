"""Other programs' files, deal numbers and rules.

Each module that is named after a program has the reader of its files, for the list in
`formats/reading.py`. `numberings.py`, `dealings.py` and `their_rules.py` serve the deal numbers of all.
"""
