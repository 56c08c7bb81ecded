"""Small changes to a lost deal, of one rule or of two cards, that might give a win."""

from collections.abc import Iterator
from typing import NamedTuple

from solistats.engine.explaining.argument import ASIDE, Placed, places_on
from solistats.engine.limits import MAX_PASSES, MOST_CELLS
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import KING, rank_of
from solistats.engine.rules.decks import Deck, deck_text, taken_out_first
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import choose_rules


class Change(NamedTuple):
    game: Moment  # with the change made
    words: str  # to follow "it can be won"
    setting: str = ""  # for a change of rule, as `--set` takes it
    cards: tuple[Placed, ...] = ()  # for a swap
    deck: str = ""  # with the swap made


def changes_of_rule(game: Moment) -> Iterator[Change]:
    """The game under each rule that is one step easier than its own."""
    board = game.board
    for setting, words in _easier_rules(game.rules):
        rules = choose_rules(game.rules, None, None, None, setting)
        if setting == "draw=1" and rules.passes != game.rules.passes:  # as in Vegas
            words += f" with {rules.passes} pass{'es' * (rules.passes != 1)}"
        if board.recycles < (rules.passes or board.recycles + 1):
            yield Change(Moment.from_board(rules, board), words, setting)


def _easier_rules(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.has_waste and rules.draw > 1:
        yield "draw=1", "at draw 1"
    if rules.has_waste and rules.passes and rules.passes < MAX_PASSES:
        yield f"passes={rules.passes + 1}", "with one more pass through the stock"
    if rules.clear_stock and any(rules.columns):
        yield "clear_stock=false", "if only the tableau must be cleared"
    if rules.goal == "chain" and not rules.wrap:
        yield "wrap=true", "if king and ace are neighbours"
    if (rules.cells or (rules.unit == "single" and not rules.clears)) and rules.cells < MOST_CELLS:
        yield f"cells={rules.cells + 1}", f"with {'one more' if rules.cells else 'one'} free cell"
    if rules.clears:
        return
    if rules.goal == "foundations" and not rules.worry_back:
        yield "worry_back=true", "if cards may come back from the foundations"
    if rules.gap != "any":
        gap, card = ("any", "any card") if rules.gap == "king" else ("king", "a king")
        yield f"gap={gap}", f"if {card} may fill an empty column"
    if rules.unit not in ("run", "group"):
        yield "unit=run", "if any built run may move as one"
    if not rules.deal_onto_gaps:
        yield "deal_onto_gaps=true", "if the stock may be dealt while a column is empty"


def swaps(rules: Rules, deck: Deck | None) -> Iterator[Change]:
    """The deal with each two neighbouring cards exchanged. A game in progress has no deck, and no swaps."""
    if deck is None:
        return
    if rules.kings_sink:  # take the deck that gives the same deal with no king to sink
        columns, deck = Moment.dealt(rules, deck).board.columns, deck.copy()
        for (_, column, row), index in _dealing(rules, deck).items():
            if 0 <= column < len(columns):
                deck[index] = columns[column][row]
    index_of = _dealing(rules, deck)
    for cards, where in _neighbours(rules, list(index_of)):
        lifts_king = rank_of(cards[1].card) != rank_of(cards[0].card) == KING
        sinks_again = rules.kings_sink and lifts_king and 0 <= cards[0].column < len(rules.columns)
        if cards[0].card != cards[1].card and not sinks_again:
            swapped, indexes = deck.copy(), [index_of[each] for each in cards]
            swapped[indexes] = deck[indexes[::-1]]
            words = f"if {cards[0]} and {cards[1]} change places in {where}"
            yield Change(Moment.dealt(rules, swapped), words, cards=cards, deck=deck_text(swapped))


def _dealing(rules: Rules, deck: Deck) -> dict[Placed, int]:
    """Each card that is dealt to the tableau, the heel or the stock, and its index in the deck."""
    starts_home = taken_out_first(rules)
    dealt = [index for index, card in enumerate(deck.tolist()) if card not in starts_home]
    tableau = sorted((row, column) for column, cards in enumerate(rules.columns) for row in range(cards))
    heel = [(row, len(rules.columns)) for row in range(rules.heel)]
    stock = [(row, ASIDE) for row in range(rules.cards_left_over * rules.has_stock)]
    places = [
        *zip(tableau, dealt, strict=False),
        *zip(heel, dealt[len(tableau) + rules.cells_dealt :], strict=False),
        *zip(stock, dealt[len(dealt) - len(stock) :], strict=True),
    ]
    return {Placed(int(deck[index]), column, row): index for (row, column), index in places}


def _neighbours(rules: Rules, cards: list[Placed]) -> Iterator[tuple[tuple[Placed, Placed], str]]:
    """Each two cards that are dealt one on the other, and the name of their pile."""
    at = {each[1:]: each for each in cards}
    names = {ASIDE: "the stock", len(rules.columns): "the heel"}
    for card in sorted(cards, key=lambda each: (each.column == ASIDE, each[1:])):
        name = names.get(card.column, "the tableau" if rules.places else f"column {card.column + 1}")
        yield from (((card, at[place]), name) for place in places_on(card, rules) if place in at)
