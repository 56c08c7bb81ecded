"""Boards that follow from what was given."""

from dataclasses import replace

from solistats.engine.formats.piles import Pile, Piles
from solistats.engine.game.cards import CARD_NAMES, NO_CARD, rank_of
from solistats.engine.game.decks import Deck
from solistats.engine.game.moment import Moment
from solistats.engine.game.rules import Rules


def by_elimination(piles: Piles) -> tuple[Piles, str | None]:
    """A lone ?? is the one card that is not named. With the board comes a note that says so."""
    hiding = [*piles.columns, piles.stock, piles.waste]
    if sum(pile.cards.count(NO_CARD) for pile in hiding) != 1:
        return piles, None
    named = {card for pile in (*hiding, piles.home, piles.cells, piles.reserve) for card in pile.cards}
    card, *others = set(range(52)) - named
    if others:
        return piles, None

    def filled(pile: Pile) -> Pile:
        return pile._replace(cards=tuple(card if each == NO_CARD else each for each in pile.cards))

    *columns, stock, waste = map(filled, hiding)
    known = replace(piles, columns=columns, stock=stock, waste=waste)
    return known, f"the one unknown card can only be {CARD_NAMES[card]}"


def with_aces_home(deck: Deck, rules: Rules) -> Piles:
    """The deal, if each ace goes home as it is dealt to a column."""
    board = Moment.dealt(rules, deck).board
    aces = tuple(card for column in board.columns for card in column if not rank_of(card))
    columns = [
        Pile.of(f"column {number}", [(card, False) for card in column if rank_of(card)])
        for number, column in enumerate(board.columns, 1)
    ]
    return Piles(columns, Pile("the stock", board.stock), home=Pile("the foundations", aces))
