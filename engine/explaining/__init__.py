"""Why a deal is lost. explanation.py gathers the evidence, and puts it into words.

A *knot* is a few cards that lose the game wherever the other cards lie. knots.py finds one, by the argument
of column_knots.py or clearing_knots.py. changes.py finds the changes of rule, and the swaps, that give a win.
"""
