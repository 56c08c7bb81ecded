"""What kind of move lost a game."""

from solistats.engine.judging.advice import is_safe
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, Move, moved_card, named_source, target_pile
from solistats.engine.referee.position import CELL, HOME


def mistake_of(before: Moment, move: Move, kept: set[Move]) -> str:
    """Name the mistake, by comparing the move with those that would have `kept` the win."""
    rules, board, card, target = before.rules, before.board, moved_card(move), target_pile(move)
    if move >= DRAW:
        return "dealt too soon" if rules.rest == "columns" else "passed over a card"
    if target == CELL:
        return "filled a cell that was needed"
    if rules.clears:
        return "took the wrong pair" if rules.goal == "pairs" else "put the wrong card on the chain"
    source, _, _ = board.pile_of(card, named_source(move))
    others = [each for each in kept if each < DRAW]
    has_better_place = any(
        (moved_card(each), named_source(each)) == (card, named_source(move)) for each in others
    )
    if source == "foundation":
        return "took a card back from home"
    if target == HOME:
        spoils_draws = (
            source == "waste" and rules.draw > 1 and (is_safe(before, card) or not has_better_place)
        )
        return "played a stock card too soon" if spoils_draws else "sent a card home too early"
    if not board.columns[target]:
        return "put the wrong card in a gap"
    if has_better_place:
        return "put a card in the wrong place"
    if any(target_pile(each) == target for each in others):
        return "built with the wrong card"
    return "played a stock card too soon" if source == "waste" else "moved a card too soon"
