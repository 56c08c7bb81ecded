"""What each family of games supplies to find its knots: a proof of loss that looks at only some cards."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from solistats.engine.notation.move_text import card_label
from solistats.engine.notation.narration import listing
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import Card
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.shapes import first_covers

ASIDE = -1  # the column of a card that is in the stock, the waste or the reserve, or on the chain


class Placed(NamedTuple):
    """A card, and where it lies."""

    card: Card
    column: int
    row: int  # how many cards are under it in its pile

    def __str__(self) -> str:
        return the(self.card)


class Argument(ABC):
    """A proof that a position is lost. It takes the cards outside the knot to be wherever they help most."""

    def __init__(self, rules: Rules, board: Board) -> None:
        self.rules, self.board = rules, board
        self.tableau = [
            Placed(card, column, row)
            for column, cards in enumerate(board.columns)
            for row, card in enumerate(cards)
        ]

    @abstractmethod
    def suspects(self) -> list[Placed]:
        """Some cards that prove the loss, though they may be more than are needed. Empty if none do."""

    @abstractmethod
    def proves_loss(self, knot: Sequence[Placed]) -> bool:
        """Whether the game is lost with these cards where they are, however the others are shuffled."""

    @abstractmethod
    def in_words(self, knot: Sequence[Placed]) -> tuple[str, list[str]]:
        """A knot's reason in one sentence, and then in full, with a sentence or two for each stuck card."""


def places_on(card: Placed, rules: Rules) -> list[tuple[int, int]]:
    """The column and row of each place that lies directly on a card, whether or not a card is there."""
    first = first_covers(rules.shape)[card.column] if rules.places and card.column != ASIDE else 0
    return [(first, 0), (first + 1, 0)] if first else [(card.column, card.row + 1)]


def the(card: Card) -> str:
    return f"the {card_label(card)}"


def grouped(places: Mapping[Any, str]) -> list[tuple[str, str]]:
    """Gather the cards of which the same is said, as in ("the 8♦ and the 8♥", "are in the stock")."""
    groups = {place: [card for card in places if places[card] == place] for place in places.values()}
    return [(listing(cards), f"{'are' if cards[1:] else 'is'} {place}") for place, cards in groups.items()]


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
