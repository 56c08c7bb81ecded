"""Reading and writing deals, moves and lists of them, in our formats and in other programs'.

Start with `reading.py`, which lists every format that a deal may be in, and `parsed_deals.py`, for what
the readers return. `boards/` reads and checks positions, `programs/` has a file for each other program,
`moves/` reads lines of moves, and `tables/` reads lists of deals and logs of games.
"""
