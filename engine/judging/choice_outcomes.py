"""Whether each *choice* in a position can win. A choice is a move, with any draws needed before it."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.result import Result, referee
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import DRAW, RECYCLE, Move, moved_card
from solistats.engine.rules.cards import NO_CARD

Moves: TypeAlias = tuple[Move, ...]

# After three unknown choices, or once the budget is spent, the rest get a hundredth of the node limit.
_MOST_UNKNOWN, _CUT_IN_LIMIT = 3, 100


def choices_at(game: Moment) -> list[Moves]:
    """List a position's choices. Each move comes after the fewest draws that allow it; more are no better.

    If the draws come to a card that is not known, drawing that far is the last choice.
    """
    rules, blanks = game.rules, game.box["talon"][0] == NO_CARD
    found: dict[tuple[Move, int], Moves] = {}
    turns: Moves = ()
    while True:
        legal, waste = game.legal_moves(), game.box["waste"].item()
        for move in legal:
            if move < DRAW or rules.rest == "columns":
                is_copy = rules.has_copies and rules.has_waste and _is_from_waste(game, move)
                found.setdefault((move, waste * is_copy), (*turns, move))
        turn = max(legal, default=0)
        if turn < DRAW or rules.rest == "columns" or (turn == RECYCLE and RECYCLE in turns):
            return list(found.values())
        game, turns = game.after([turn]), (*turns, turn)
        if blanks.any() and _shows_blank(game):
            return [*found.values(), turns]


def first_choice(game: Moment, line: Sequence[Move]) -> Moves:
    """The start of a line that counts as one choice: any draws and recycles, and then the move of a card."""
    ends = (place for place, move in enumerate(line, 1) if move < DRAW or game.rules.rest == "columns")
    return tuple(line[: next(ends, len(line))])


def _is_from_waste(game: Moment, move: Move) -> bool:
    return game.after([move]).box["waste"].item() < game.box["waste"].item()


def _shows_blank(game: Moment) -> bool:
    board = game.board
    return NO_CARD in (*board.waste[-1:], *board.cleared[-1:], *board.stock[: game.rules.goal == "pairs"])


def outcomes_of(
    solver: Exhaustive, game: Moment, choices: list[Moves], solved: Result, budget: float
) -> list[str]:
    """The solver's verdict after each choice. `solved` is its result for the position itself."""
    if solved.outcome == "unwinnable":
        return [solved.outcome] * len(choices)
    wins = [solved.line] * (solved.outcome == "won")
    brief = Exhaustive(node_limit=max(1, solver.node_limit // _CUT_IN_LIMIT))
    outcomes: list[str] = []
    for choice in choices:
        after = game.after(choice)
        if after.won or any(_win_survives(after, choice, line) for line in wins):
            outcomes.append("won")
            continue
        result = referee(solver if budget > 0 and outcomes.count("unknown") < _MOST_UNKNOWN else brief, after)
        outcomes.append(result.outcome)
        budget -= result.nodes
    return outcomes


def _win_survives(after: Moment, choice: Moves, win: np.ndarray) -> bool:
    """Whether a winning line from before a choice still wins after it, which saves a search.

    Two things are tried: the line without the choice's moves, and undoing the choice before the whole line.
    """
    card, last = moved_card(choice[-1]), np.flatnonzero(win == choice[-1])[:1]
    lines = (
        [np.delete(win, [*range(len(choice) - 1), *last])] if len(last) and last[0] >= len(choice) - 1 else []
    )
    if len(choice) == 1:
        lines += [np.append(move, win) for move in after.legal_moves() if moved_card(move) == card]
    return any(_wins(after, line) for line in lines)


def _wins(game: Moment, line: np.ndarray) -> bool:
    try:
        return game.played_out(line)[1] == game.rules.cards_to_win
    except IllegalMove:
        return False
