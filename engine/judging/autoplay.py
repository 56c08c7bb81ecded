"""The cards that programs send home by themselves, and that players therefore leave out of a line."""

from collections.abc import Callable
from typing import NamedTuple

from solistats.engine.formats.layouts import has_usual_piles
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Move, move_to
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import rank_of, suit_of


class Autoplay(NamedTuple):
    """A rule for sending cards home.

    `sends` is given a card's rank (1 for an ace), the height of the lower foundation of the other colour,
    and the height of the other foundation of the card's own colour.
    """

    name: str
    sends: Callable[[int, int, int], bool]

    def moves(self, game: Moment) -> list[Move]:
        line: list[Move] = []
        while has_usual_piles(game.rules) and (move := self._next_move(game)):
            line.append(move)
            game = game.after([move])
        return line

    def _next_move(self, game: Moment) -> Move | None:
        board = game.board
        for card in [*board.in_cells, *(column[-1] for column in board.columns if column)]:
            own, twin, *others = (board.foundations[suit_of(card) ^ kinship] for kinship in range(4))
            is_sent = rank_of(card) == own and self.sends(own + 1, min(others), twin)
            if is_sent and game.then(move_to(card, HOME)):
                return move_to(card, HOME)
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
