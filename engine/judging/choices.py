"""The choices in a position, each with its outcome or its chance of winning, as people are shown them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import Any

from solistats.engine.judging import advice
from solistats.engine.judging.choice_outcomes import Moves, choices_at, outcomes_of
from solistats.engine.notation.move_text import card_label, move_text, named_cards
from solistats.engine.notation.narration import listing
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.result import Result
from solistats.engine.players.watching import watched
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import DRAW, PAIR, moved_card, named_source, target_pile
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.results.figures.intervals import wilson


@dataclass(frozen=True)
class Choice:
    """A move, after any draws it needs, with its `outcome`; or its `chance`, if some cards are unknown."""

    _before: Moment = field(repr=False, compare=False)
    _moves: Moves = field(repr=False)
    outcome: str | None = None
    chance: float | None = None
    chance_low: float | None = None
    chance_high: float | None = None

    @property
    def line(self) -> list[str]:
        return list(map(move_text, self._moves))

    @property
    def words(self) -> str:
        """The choice in brief, such as "7♥ to column 7, after 2 draws"."""
        *draws, move = self._moves
        if move >= DRAW:
            is_deal = self._before.rules.rest == "columns"
            return "a deal" if is_deal else f"{_draws_in_brief(self._moves)}, to see a new card"
        after = f", after {_draws_in_brief(draws)}" if draws else ""
        return _move_in_brief(self._before.after(draws), move) + after

    def as_dict(self) -> dict[str, Any]:
        keys = ["outcome"] if self.outcome else ["chance", "chance_low", "chance_high"]
        return {key: getattr(self, key) for key in ("line", *keys)}

    def __str__(self) -> str:
        """The moves in a form that `check` reads, such as `draw x2 7H-7`."""
        runs = [(move, len(list(run))) for move, run in groupby(self.line)]
        return " ".join(move + f" x{times}" * (times > 1) for move, times in runs)

    def __repr__(self) -> str:
        return f"Choice({self.as_dict()})"


def _draws_in_brief(turns: Sequence[int]) -> str:
    """Count draws in the order that they are made, as in "3 draws, a recycle and 1 draw"."""
    runs = [(turn, len(list(run))) for turn, run in groupby(turns)]
    return listing(
        f"{times} draw{'s' * (times > 1)}" if turn == DRAW else "a recycle" for turn, times in runs
    )


def _move_in_brief(game: Moment, move: int) -> str:
    card, target, board = moved_card(move), target_pile(move), game.board
    name = card_label(card)
    if game.rules.has_copies:
        kind, column, _ = board.pile_of(card, named_source(move))
        name += f" from column {column + 1}" if kind == "column" else f" from the {kind}"
    if target >= PAIR:
        return f"{name} with {card_label(named_cards(move)[1])}"
    if target == HOME:
        return name + {"chain": " onto the chain", "pairs": " alone"}.get(game.rules.goal, " home")
    return f"{name} to {'a cell' if target == CELL else f'column {target + 1}'}"


def solved_choices(solver: Exhaustive, game: Moment, solved: Result, budget: float = inf) -> list[Choice]:
    choices = choices_at(game) if not game.won else []
    outcomes = watched(lambda: outcomes_of(solver, game, choices, solved, budget), solver.nodes_so_far)
    return [Choice(game, *each) for each in zip(choices, outcomes, strict=True)]


def guessed_choices(view: Moment, node_limit: int) -> list[Choice]:
    choices = choices_at(view)
    return [
        Choice(view, choice, None, sum(won) / len(won), *wilson(sum(won), len(won)))
        for choice, won in zip(choices, advice.playouts(view, node_limit, choices), strict=True)
    ]
