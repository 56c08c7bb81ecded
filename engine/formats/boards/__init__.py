"""Boards as text: reading their piles, finding which game they are of, and checking them against its rules.

A reader gives `Piles` (`piles.py`), and wraps them in a `BoardDeal` (`board_deal.py`). Start with those two.
"""
