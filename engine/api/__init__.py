"""The public functions, one for each command. They check their options, and call the layers below.

simulating.py has `simulate`, one_deal.py the commands for a single deal (answers.py has what they return),
stored_games.py those that work on a file of games, training.py `train`, and atlas.py the list of games.
"""
