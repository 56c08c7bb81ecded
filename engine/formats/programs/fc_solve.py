"""Freecell Solver's board: a line for each column, after any for the foundations and the cells."""

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.typed_board import cells_text
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import RANKS, SUITS, card_names
from solistats.engine.rules.rules import Rules


def write_fc_solve(board: Board, rules: Rules) -> str:
    if rules.cards_left_over or rules.deal != "open":
        raise InputError(f"fc-solve's text holds no stock, reserve or face-down card, so not {rules.variant}")
    tops = (f"{suit}-{('0' + RANKS)[board.foundations[SUITS.index(suit)]]}" for suit in "HCDS")
    lines = [f"Foundations: {' '.join(tops)}", *[f"Freecells: {cells_text(board)}"] * bool(board.cells)]
    return "\n".join([*lines, *(" ".join([":", *card_names(column)]) for column in board.columns)])
