"""Users' own players. Start with plugin.py, which plays one as it would a built-in player.

The class comes from a file or module (from_source.py), or is given as an object (from_class.py).
stored_player.py finds the one that a results row names, and own_files.py tells its files from libraries'.
"""
