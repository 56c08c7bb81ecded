"""The table in a browser: `solistats serve`. docs/table.md describes it, and states its limits.

Start with `app.py`, which serves the files in `page/` and accepts each browser's WebSocket. A `Room`
(`room.py`) then plays the game and tells everyone who is connected to it, and `saved_games.py` stores it.
`dealer.py` deals, from a seed, from the deals found ahead in `ready_deals.py`, or from a `pack.py`.
"""
