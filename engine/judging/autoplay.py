"""The cards that programs send home by themselves, and that players therefore leave out of a line."""

from collections.abc import Callable
from typing import NamedTuple

from solistats.engine.notation.move_text import parse_move
from solistats.engine.positions.game import Game


class Autoplay(NamedTuple):
    """`sends` takes a card's rank, the lower foundation of the other colour, and its own colour's other."""

    name: str
    sends: Callable[[int, int, int], bool]

    def moves(self, game: Game) -> list[str]:
        line: list[str] = []
        while game.rules.is_small and (move := self._next_move(game)):
            line.append(move)
            game = game.after(move)
        return line

    def _next_move(self, game: Game) -> str | None:
        home = game.foundations
        for card in filter(None, [*game.cells, *(column[-1] for column in game.columns if column)]):
            own, other = ("DH", "CS") if card.colour == "red" else ("CS", "DH")
            ranks = card.rank, min(home[suit] for suit in other), home[own.replace(card.suit, "")]
            if self.sends(*ranks) and game._moment.then(parse_move(f"{card}-F")):
                return f"{card}-F"
        return None


# Horne's rule is that of Microsoft's FreeCell, and Raymond's is a bolder one that is still safe.
HORNE = Autoplay("as in Microsoft's FreeCell", lambda rank, other, _: rank <= max(2, other + 1))
AUTOPLAYS = (
    HORNE,
    Autoplay("once the other colour's lower cards are home", lambda rank, other, _: rank <= other + 1),
    Autoplay(
        "by Raymond's rule",
        lambda rank, other, twin: rank <= other + 1 or (rank <= other + 2 and rank <= twin + 3),
    ),
    Autoplay(
        "once every lower card is home, and twos",
        lambda rank, other, twin: rank <= max(2, min(other, twin) + 1),
    ),
    Autoplay("once every lower card is home", lambda rank, other, twin: rank <= min(other, twin) + 1),
    Autoplay("aces and twos", lambda rank, *_: rank <= 2),
    Autoplay("aces", lambda rank, *_: rank == 1),
    Autoplay("every card that can go", lambda *_: True),
)
