"""Plug-in players for the tests, well and badly behaved."""

import os


class First:
    def choose(self, view):
        return view.legal_moves[0]


class Dice:
    """Plays at random for a while, and looks at everything that a view offers."""

    def __init__(self, moves=40):
        self.moves = moves

    def choose(self, view):
        self.moves -= 1
        seen = [(each.columns, each.stock, each.waste) for each in map(view.after, view.legal_moves)]
        choice = sum(repr(seen).encode()) + view.rng.randrange(1000)
        return view.legal_moves[choice % len(view.legal_moves)] if self.moves >= 0 else None


class Peeker:
    sees_hidden = True

    def choose(self, view):
        print("chatter")
        assert None not in view.stock and None not in view.columns[6]


class Troubled:
    """Goes wrong on seed 30 alone, in the way that it is told to."""

    def __init__(self, how):
        self.how = how

    def choose(self, view):
        if [str(column[-1]) for column in view.columns] != SEED_30:
            return None
        if self.how == "dies":
            os._exit(9)
        return "7H-3" if self.how == "cheats" else 1 / 0


SEED_30 = ["7C", "2D", "7D", "QS", "2S", "4C", "8H"]
