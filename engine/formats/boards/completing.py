"""Boards that follow from what was given."""

from collections import Counter
from dataclasses import replace

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import CARD_NAMES, NO_CARD, PACK, RANKS, rank_of, suit_of
from solistats.engine.rules.decks import Deck
from solistats.engine.rules.rules import Rules


def completed(piles: Piles, rules: Rules) -> Piles:
    """With the cards that have left play and need not be listed. It has just the game's piles and cards."""
    _check_layout(piles, rules)
    piles = with_cards_gone(piles, rules)
    if rules.base == "dealt" and piles.base is None:
        raise InputError(
            "the cards do not tell which rank starts the foundations; add a line such as base: 7"
        )
    piles.check_pack(rules)
    return piles


def _check_layout(piles: Piles, rules: Rules) -> None:
    if piles.rows != rows_of(rules):
        lengths = ", ".join(map(str, rows_of(rules)))
        raise InputError(
            f"{rules.variant} has rows of {lengths} cards; give each a line such as 'row 2: 7H --', "
            "with -- for a card that is gone"
            if lengths
            else f"{rules.variant} has columns, not rows; give --variant"
        )
    if len(piles.columns) != len(rules.columns):
        raise InputError(
            f"{rules.variant} has {len(rules.columns)} columns, not {len(piles.columns)}; "
            "list the empty ones too, or give --variant"
        )
    for name in piles_lacking(rules, piles):
        raise InputError(f"{rules.variant} has no {name}; leave that line out, or give --variant")
    if rules.goal == "chain" and not piles.chain.cards:
        raise InputError(f"{rules.variant} needs a line for the chain's top card, such as chain: 7H")


def rows_of(rules: Rules) -> tuple[int, ...]:
    return tuple(Counter(place.row for place in rules.places).values())


def piles_lacking(rules: Rules, piles: Piles) -> list[str]:
    """What the board shows and the game does not have, of those that depend on its family."""
    lacking = {
        "heel": piles.heel.cards and not rules.heel,
        "chain": piles.chain.cards and rules.goal != "chain",
        "removed cards": piles.removed.cards and rules.goal != "pairs",
        "foundations": piles.home.cards and rules.clears,
        "dealt base": piles.base and rules.base != "dealt",
    }
    return [name for name, is_lacking in lacking.items() if is_lacking]


def with_cards_gone(piles: Piles, rules: Rules) -> Piles:
    if piles.tops is None:
        return piles
    if not rules.clears:
        bases = range(len(RANKS)) if rules.base == "dealt" and piles.base is None else [piles.base]
        ways = [
            replace(piles, base=base, home=with_cards_beneath(piles.tops, base or 0, rules.has_copies))
            for base in bases
        ]
        amiss = [way.cards_amiss(rules) for way in ways]
        best = ways[amiss.index(min(amiss))]
        return best if amiss.count(min(amiss)) == 1 else replace(best, base=None)
    if NO_CARD in piles.cards:
        return piles
    pile = piles.chain if rules.goal == "chain" else piles.removed
    pile = Pile(pile.where, (*piles.missing(rules), *pile.cards))
    return replace(piles, chain=pile) if rules.goal == "chain" else replace(piles, removed=pile)


def with_cards_beneath(tops: Pile, base: int = 0, has_copies: bool = False) -> Pile:
    """Every card on the foundations, from the top card of each. A lone suit that is listed whole stays so."""
    suits = [suit_of(card) for card in tops.cards]
    alone = [
        card for card in tops.cards if card != NO_CARD and (has_copies or suits.count(suit_of(card)) == 1)
    ]
    beneath = [
        (4 * (base + step) + suit_of(card)) % PACK
        for card in alone
        for step in range((rank_of(card) - base) % len(RANKS))
    ]
    return Pile(tops.where, (*tops.cards, *beneath))


def by_elimination(piles: Piles, rules: Rules) -> tuple[Piles, str | None]:
    """A lone ?? is the one card that is not named. With the board comes a note that says so."""
    hiding = [*piles.columns, piles.stock, piles.waste, piles.heel, piles.chain]
    if sum(pile.cards.count(NO_CARD) for pile in hiding) != 1:
        return piles, None
    card, *others = piles.missing(rules)
    if others:
        return piles, None

    def filled(pile: Pile) -> Pile:
        return pile._replace(cards=tuple(card if each == NO_CARD else each for each in pile.cards))

    *columns, stock, waste, heel, chain = map(filled, hiding)
    known = replace(piles, columns=columns, stock=stock, waste=waste, heel=heel, chain=chain)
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
