"""Hints for a person. They come one step at a time, safe moves home first, and use only the cards seen."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from solistats.engine.judging.advice import (
    boards_along,
    recommended_moves,
    safe_move,
    with_safe_cards_home,
    without_detours,
)
from solistats.engine.notation.move_text import card_label, move_text, named_cards
from solistats.engine.notation.narration import move_in_words
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, RECYCLE, Move, target_pile
from solistats.engine.referee.position import CELL
from solistats.engine.rules.cards import NO_CARD


@dataclass(frozen=True)
class Hint:
    _moves: list[Move]
    words: str
    _position: Board  # that it was given for

    @property
    def moves(self) -> list[str]:
        return list(map(move_text, self._moves))

    def __repr__(self) -> str:
        return f"Hint(moves={self.moves}, words={self.words!r})"


class _Plan(NamedTuple):
    line: list[Move]
    steps: dict[Board, int]  # how much of the line has been played at each position on the way


class Hinter:
    """Gives hints from one plan for as long as they are followed, as replanning could go in circles."""

    def __init__(self) -> None:
        self._plan = _Plan([], {})  # replaced whole, as several threads may ask

    def hint(self, game: Moment, node_limit: int) -> Hint | None:
        if game.won:
            return None
        view, here, plan = game.as_seen(), position_seen(game), self._plan
        line = plan.line[plan.steps[here] :] if here in plan.steps else []
        # A safe move comes first, unless the plan that is being followed would not survive it.
        if (safe := safe_move(view)) is not None and (mended := with_safe_cards_home(view, [safe, *line])):
            line = [safe, *without_detours(view.after([safe]), mended[1:])]
        elif not (line := line or new_plan(view, node_limit)):
            return None
        self._plan = _Plan(line, {board: played for played, board in enumerate(boards_along(view, line))})
        moves = _first_step(line)
        return Hint(moves, _step_in_words(view, moves, line), here)


class HintedLine(list[str]):
    """What `hint` returns: a list of moves in notation, which can also say them in words."""

    def __init__(self, view: Moment, line: list[Move]) -> None:
        super().__init__(map(move_text, line))
        self.already_won = view.won
        self.steps: list[Hint] = []
        while moves := _first_step(line):
            self.steps.append(Hint(moves, _step_in_words(view, moves, moves), position_seen(view)))
            view, line = view.after(moves), line[len(moves) :]

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        steps = [{"moves": step.moves, "words": step.words} for step in self.steps]
        return {"line": list(self), "steps": steps, "already_won": self.already_won}


def _first_step(line: list[Move]) -> list[Move]:
    """The draws and recycles with which a line starts, or else its first move."""
    return list(takewhile(lambda move: move >= DRAW, line)) or line[:1]


def _step_in_words(view: Moment, moves: list[Move], line: list[Move]) -> str:
    """Explain `moves`, the first step of `line`."""
    words = _why_draw(view, moves, line) if moves[0] >= DRAW else move_in_words(view, moves[0])
    why = ": it is safe there" if moves == [safe_move(view)] else ""
    if RECYCLE in moves and (cost := view.score - view.after(moves).score) > 0:
        why = f". Turning the waste over costs {cost:,} point{'s' * (cost != 1)}"
    return f"{words}{why}."


def new_plan(view: Moment, node_limit: int) -> list[Move]:
    """The player's plan, unless that is to look through the stock while a card is worth playing.

    With unlimited passes, the player sees the whole stock before it moves a card. A person expects to see
    the card that can be played, so the player is asked what it would do with only a few passes left.
    """
    line, rules = recommended_moves(view, node_limit), view.rules
    if rules.passes or not rules.has_waste or NO_CARD not in view.board.stock or line[:2] != [DRAW, DRAW]:
        return line
    few_passes = Moment.from_board(rules.adjusted(passes=view.recycles + 3), view.board, view.score)
    other = recommended_moves(few_passes, node_limit)
    return other if other and other[0] < DRAW else line


def position_seen(game: Moment) -> Board:
    """A key for the position that depends only on what the player has seen."""
    return game.as_seen().board.as_key(game.rules)


def _why_draw(view: Moment, draws: list[Move], line: list[Move]) -> str:
    end = view.after(draws).board
    start = "Turn the waste over and draw" if draws[0] == RECYCLE else "Draw"
    if draws == [RECYCLE]:
        return move_in_words(view, RECYCLE)
    if view.rules.rest == "columns":
        return "Deal a card onto each column: there is nothing better to do first"
    if view.rules.clears:
        return _why_draw_to_clear(view, start, draws, line[len(draws) :])
    if NO_CARD in end.waste:
        if view.rules.passes is None and not end.stock and len(draws) > 1:
            cost = -view.rules.points_table.at_recycle(view.rules.draw)
            price = f" for up to {cost:,} points" * (cost > 0)
            return f"Look through the stock: it helps to know it, and you may go through it again{price}"
        return f"{start} to see a new card"
    if not end.waste:
        return f"{start} to the end of the stock, then turn the waste over"
    goal = f"{card_label(end.waste[-1])} is on top of the waste"
    return _draw_until(view, start, draws, goal, line[len(draws) :])


def _draw_until(view: Moment, start: str, draws: list[Move], goal: str, then: list[Move]) -> str:
    """Say how many draws reach the goal, and what to play after them."""
    times = "once" if draws.count(DRAW) == 1 else f"{draws.count(DRAW)} times"
    move = move_in_words(view.after(draws), then[0]) if then else ""
    return f"{start} {times}, until {goal}" + f". Then {move[:1].lower()}{move[1:]}" * bool(move)


def _why_draw_to_clear(view: Moment, start: str, draws: list[Move], then: list[Move]) -> str:
    """Explain a draw in a game of pairs or chains. A pair may use the waste's top card or the stock's."""
    end = view.after(draws).board
    tops = {"chain": end.cleared[-1:]}
    if view.rules.goal == "pairs":
        tops = {"waste": end.waste[-1:], "stock": end.stock[:1]}
    for pile, top in tops.items():
        if then and top and NO_CARD not in top and (pile == "chain" or top[0] in named_cards(then[0])):
            return _draw_until(view, start, draws, f"{card_label(top[0])} is on top of the {pile}", then)
    if any(move < DRAW and target_pile(move) != CELL for move in view.legal_moves()):
        return f"{start}: the cards that you could play now are better kept for later"
    return f"{start}: no card can be played"
