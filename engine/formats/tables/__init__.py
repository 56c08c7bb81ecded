"""Files of many deals or games: lists (`lists.py`) and logs (`logs.py`)."""
