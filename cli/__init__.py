"""The command line. It parses and prints; the engine and the analysis do the work. Start with `main.py`.

`commands/` has the commands, `terminal/` what they show a person, and `server/` the table in a browser.
"""
