"""How fair players plan ahead.

Start with `planner.py`, the interface that the players use. Each family of games implements it in a folder of
its own, with its tuned numbers in TOML files. `fair.py` keeps compiled play from seeing hidden cards, and
`race.py` is how `montecarlo` chooses among plans.
"""
