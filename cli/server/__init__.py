"""The table in a browser: `solistats serve`. docs/table.md describes it, and states its limits.

Start with `app.py`, which serves the files in `page/` and accepts each browser's WebSocket. A `Room`
(`room.py`) then plays the game and tells everyone who is connected to it, and `saved_games.py` stores it.
"""
