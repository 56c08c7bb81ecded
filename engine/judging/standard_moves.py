"""Converting between FreeCell's standard notation, which names places, and our moves, which name cards."""

from itertools import groupby
from typing import TypeAlias

from solistats.engine.errors import InputError
from solistats.engine.formats.moves.standard_notation import CELL_LETTERS, PlaceMove, place_move
from solistats.engine.notation.gestures import dragged, shift_steps
from solistats.engine.notation.move_text import card_label, parse_move
from solistats.engine.positions.game import Game
from solistats.engine.referee.fitting import run_length
from solistats.engine.referee.legality import LEGAL
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import ANYWHERE, Move, move_to, moved_card, named_source, target_pile
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.rules.cards import Card, rank_of, suit_of
from solistats.engine.rules.rules import Rules

# The card in each lettered cell. A position does not record the letters, so this is passed along with it.
Cells: TypeAlias = tuple[Card | None, ...]


def meanings(move: PlaceMove, game: Moment, cells: Cells) -> tuple[list[Move], Cells]:
    """Our moves that a standard move may mean, longest run first, and what the cells hold after it.

    The list is empty for a move from cell to cell, which only changes a card's letter. It is empty too for
    a whole suit's move home, since ours has left already.
    """
    if move.target == "h" and game.rules.goal == "whole-suits" and game.cards_home:
        return [], cells
    board, held = game.board, list(cells)
    for place in (move.source, move.target):
        if isinstance(place, int) and place > len(board.columns):
            raise InputError(f"there is no column {place}")
        if isinstance(place, str) and place not in ("h", *CELL_LETTERS[: len(cells)]):
            raise InputError(f"there is no cell {place}")
    if isinstance(move.source, int):
        where, source = f"column {move.source}", move.source - 1
        pile = board.columns[source][board.face_down[source] :]
    else:
        where, source, cell = f"cell {move.source}", CELL, CELL_LETTERS.index(move.source)
        pile, held[cell] = tuple(card for card in [cells[cell]] if card is not None), None
    if not pile:
        raise InputError(f"{where} is empty")
    if (size := move.size or 1) > len(pile):
        raise InputError(f"{where} does not have {size} cards to move")
    card, named = pile[-size], source if game.rules.has_copies else ANYWHERE
    if move.target == "h":
        return [move_to(card, HOME, named)], tuple(held)
    if isinstance(move.target, str):
        if (taken := cells[CELL_LETTERS.index(move.target)]) is not None:
            raise InputError(f"cell {move.target} holds {card_label(taken)}")
        held[CELL_LETTERS.index(move.target)] = card
        return [move_to(card, CELL, named)] * (source != CELL), tuple(held)
    heads = (card,) if move.size else _run_on_top(game.rules, pile)
    moves = [move_to(head, move.target - 1, named) for head in heads]
    if onto := board.columns[move.target - 1]:
        # If none can land, the card of the right rank gives the most helpful refusal.
        nearest = [each for each in moves if rank_of(moved_card(each)) + 1 == rank_of(onto[-1])]
        moves = [each for each in moves if game.faults(each)[1] == LEGAL] or nearest or moves[-1:]
    return moves, tuple(held)


def shifted(game: Moment, move: Move) -> list[Move]:
    """The moves that one move by places stands for.

    Freecell Solver moves a run of mixed suits in Simple Simon as one move, if there are enough gaps to move
    it in parts of one suit each.
    """
    rules, board, pile = game.rules, game.board, target_pile(move)
    if rules.unit == "same-suit" and not rules.has_copies and pile < HOME and game.faults(move)[1] == LEGAL:
        kind, column, row = board.pile_of(moved_card(move))
        run = board.columns[column][row:]
        if kind == "column" and row >= board.face_down[column] and run_length(rules, run) == len(run):
            heads = [next(part) for _, part in groupby(run, suit_of)]
            gaps = [gap for gap, cards in enumerate(board.columns) if not cards and gap != pile]
            steps = shift_steps(heads, column, pile, 0, gaps if rules.gap == "any" else [])
            if steps[1:]:
                return [move_to(card, target) for card, _, target in steps]
    return dragged(game, move)


def can_shift(game: Moment, move: Move) -> bool:
    try:
        return bool(shifted(game, move))
    except InputError:
        return False


def in_standard_notation(start: Game, line: list[str]) -> str:
    """Write out every move of a line. A move to a gap gets its size wherever that could be in doubt."""
    game, rules = start._moment, start.rules
    lacks = {"stock": rules.has_stock, "reserve": rules.cards_left_over, "heel": rules.heel}
    if lack := next(filter(lacks.get, lacks), "pairs" * (rules.goal == "pairs")):
        raise InputError(
            f"standard notation has no {lack}, so it is not for {rules.variant}; use --format text"
        )
    cells, written = list(game.board.cells), []
    for move in map(parse_move, line):
        board, card, pile = game.board, moved_card(move), target_pile(move)
        kind, column, row = board.pile_of(card, named_source(move))
        source: int | str = column + 1
        target: int | str = pile + 1 if pile < HOME else "h"
        size = None
        if kind == "foundation":
            raise InputError("standard notation cannot take a card back from home; give --no-worry-back")
        if kind == "cell":
            source, cells[cells.index(card)] = CELL_LETTERS[cells.index(card)], None
        if pile == CELL:
            target, cells[cells.index(None)] = CELL_LETTERS[cells.index(None)], card
        if kind == "column" and pile < HOME and not board.columns[pile]:
            run = _run_on_top(rules, board.columns[column][board.face_down[column] :])
            size = len(board.columns[column]) - row if run[1:] else None
        written.append(place_move(source, target, size, columns=len(board.columns)).text)
        game = game.after([move])
    return "\n".join(" ".join(written[first : first + 10]) for first in range(0, len(written), 10))


def _run_on_top(rules: Rules, face_up: tuple[Card, ...]) -> tuple[Card, ...]:
    """The built run on top of a column's face-up cards, or all of them if any group may move."""
    return face_up if rules.unit == "group" else face_up[-run_length(rules, face_up) :]
