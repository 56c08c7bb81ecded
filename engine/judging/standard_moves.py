"""Between standard notation, which names places, and a game's moves, which name cards."""

from collections.abc import Iterator
from typing import TypeAlias

from solistats.engine.errors import InputError
from solistats.engine.formats.moves.standard_notation import CELL_LETTERS, Step, step, write_standard
from solistats.engine.notation.move_text import parse_move
from solistats.engine.positions.game import Game
from solistats.engine.positions.pieces import Card
from solistats.engine.referee.fitting import run_length
from solistats.engine.referee.legality import LEGAL

# The card in each lettered cell. A game does not care which cell holds which, so this is kept beside it.
Cells: TypeAlias = tuple[Card | None, ...]


def meanings(move: Step, game: Game, cells: Cells) -> tuple[list[str], Cells]:
    """The moves that a step may mean, the longest run first, and the cells after it. Cell to cell is none."""
    columns, held = game.columns, list(cells)
    for place in (move.source, move.target):
        if isinstance(place, int) and place > len(columns):
            raise InputError(f"there is no column {place}")
        if isinstance(place, str) and place not in ("h", *CELL_LETTERS[: len(cells)]):
            raise InputError(f"there is no cell {place}")
    if isinstance(move.source, int):
        source, pile = f"column {move.source}", _face_up(game, move.source)
    else:
        source, cell = f"cell {move.source}", CELL_LETTERS.index(move.source)
        pile, held[cell] = list(filter(None, [cells[cell]])), None
    if not pile:
        raise InputError(f"{source} is empty")
    if (size := move.size or 1) > len(pile):
        raise InputError(f"{source} does not have {size} cards to move")
    card = pile[-size]
    copy = f"/{move.source if isinstance(move.source, int) else 'C'}" * game.rules.has_copies
    if move.target == "h":
        return [f"{card}{copy}-F"], tuple(held)
    if isinstance(move.target, str):
        if taken := cells[CELL_LETTERS.index(move.target)]:
            raise InputError(f"cell {move.target} holds {taken.label}")
        held[CELL_LETTERS.index(move.target)] = card
        return [f"{card}{copy}-C"] * isinstance(move.source, int), tuple(held)
    heads = [card] if move.size or isinstance(move.source, str) else _run_on_top(game, move.source)
    if onto := columns[move.target - 1]:
        nearest = [head for head in heads if onto[-1] and head.rank + 1 == onto[-1].rank]  # to be refused
        heads = [head for head in heads if _lands(game, f"{head}{copy}-{move.target}")] or nearest or [card]
    return [f"{head}{copy}-{move.target}" for head in heads], tuple(held)


def in_standard_notation(game: Game, line: list[str]) -> str:
    """Every move is written, and a move to a gap has its size wherever that could be in doubt."""
    rules = game.rules
    lacks = {
        "stock": rules.has_stock,
        "reserve": rules.cards_left_over,
        "heel": rules.heel,
        "pairs": rules.goal == "pairs",
    }
    if lack := next(filter(lacks.get, lacks), None):
        raise InputError(
            f"standard notation has no {lack}, so it is not for {rules.variant}; use --format text"
        )
    return write_standard(list(_steps(game, line)))


def _steps(game: Game, line: list[str]) -> Iterator[Step]:
    cells = list(game.cells)
    for name in line:
        move = next(each for each in game.legal_moves if str(each) == name)
        source: int | str | None = move.from_column
        target: int | str = move.to_column or "h"
        size = None
        if move.source == "cell":
            source, cells[cells.index(move.card)] = CELL_LETTERS[cells.index(move.card)], None
        if source is None:
            raise InputError("standard notation cannot take a card back from home; give --no-worry-back")
        if move.target == "cell":
            target, cells[cells.index(None)] = CELL_LETTERS[cells.index(None)], move.card
        if move.card and move.from_column and move.to_column and not game.columns[move.to_column - 1]:
            run = _run_on_top(game, move.from_column)
            size = run[::-1].index(move.card) + 1 if run[1:] else None
        yield step(source, target, size, columns=len(game.columns))
        game = game.after(move)


def _face_up(game: Game, column: int) -> list[Card]:
    return list(filter(None, game.columns[column - 1][game.face_down[column - 1] :]))


def _run_on_top(game: Game, column: int) -> list[Card]:
    """The cards that might leave together."""
    pile = _face_up(game, column)
    size = run_length(game.rules, game._board.columns[column - 1][-len(pile) :])
    return pile if game.rules.unit == "group" else pile[-size:]


def _lands(game: Game, move: str) -> bool:
    return game._moment.faults(parse_move(move))[1] == LEGAL
