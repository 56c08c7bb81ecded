"""Training: improving a planner's strategy for one rule set.

Start with `session.py`, which shares out the budget and decides what to keep. It has two methods of training:
`evolution.py` for weights, and `self_play.py` for a network. Both play their games through `trials.py`.
"""
