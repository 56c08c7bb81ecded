"""Judging the games that a file holds: our own results, or a log of people's games.

rows_again.py plays one stored row again, finding_rows.py finds that row, and verifying.py does a whole file.
logged_games.py judges one game of a log, and log_checking.py the whole log. training_positions.py lists the
positions along stored games, and lost_deals.py explains their losses.
"""
