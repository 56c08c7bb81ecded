"""Players: whatever turns a position into a line of moves.

Start with `player.py`, which says what a player must do, and `registry.py`, which finds one by its name. Each
built-in player has a file. The fair ones that plan ahead share `planners/`, and users' own are in `plugins/`.
"""
