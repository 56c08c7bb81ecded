"""A game in any of the text formats. `reading.py` reads each of them back."""

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.deck_strings import write_digits
from solistats.engine.formats.layouts import need_klondikes_layout, need_small_game
from solistats.engine.formats.programs.fc_solve import write_fc_solve
from solistats.engine.formats.programs.pysol import write_pysol
from solistats.engine.formats.programs.solvitaire import write_solvitaire
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import deck_text

FORMATS = ("text", "deck", "digits", "solvitaire", "pysol", "minimal-klondike", "fc-solve")


def write_deal(parsed: ParsedDeal, game: Moment, text_format: str) -> str:
    if text_format not in FORMATS:
        raise unknown_name("--format", text_format, FORMATS)
    board, rules = game.board, game.rules
    if text_format == "text":
        return write_typed(board, rules, game.score)
    if text_format != "deck" and (text_format != "digits" or rules.has_copies):
        need_small_game(f"--format {text_format}", rules)
    if text_format == "fc-solve":
        return write_fc_solve(board, rules)
    if text_format in ("pysol", "minimal-klondike"):
        need_klondikes_layout(f"--format {text_format}", rules)
    if text_format == "solvitaire":
        if rules.cells or rules.rest == "reserve":
            raise InputError("--format solvitaire writes no cells or reserve; --format text does")
        if board.recycles and rules.passes:
            raise InputError("Solvitaire JSON cannot hold the passes used; only --format text can")
        if board.has_unknown_cards:
            raise InputError(
                "Solvitaire needs every card, and this board has ??; only --format text can hold that"
            )
        return write_solvitaire(board)
    deck = parsed.whole_deck()
    if text_format == "pysol":
        return write_pysol(board)
    return deck_text(deck) if text_format == "deck" else write_digits(deck)
