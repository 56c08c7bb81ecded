"""How fair players plan ahead.

Start with `planner.py`, the interface that the players use. Each family of games implements it in a folder of
its own, and plays by a strategy (`strategy.py`); the built-in ones are in strategies/. `fair.py` keeps
compiled play from seeing hidden cards, and `race.py` is how `montecarlo` chooses among plans.
"""
