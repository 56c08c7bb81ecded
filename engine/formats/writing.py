"""Writing a game in the formats of `solistats deal --format`. `reading.py` reads each of them back."""

from solistats.engine.errors import unknown_name
from solistats.engine.formats.boards.open_board import write_fc_solve
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.deck_strings import write_digits
from solistats.engine.formats.layouts import need_klondikes_layout, need_usual_piles
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.programs.pysol import write_pysol
from solistats.engine.formats.programs.solvitaire import write_solvitaire
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.decks import deck_text

FORMATS = ("text", "deck", "digits", "solvitaire", "pysol", "minimal-klondike", "fc-solve")


def write_deal(parsed: ParsedDeal, game: Moment, text_format: str) -> str:
    """The game as text. A format that cannot hold all of it is refused."""
    if text_format not in FORMATS:
        raise unknown_name("--format", text_format, FORMATS)
    board, rules, option = game.board, game.rules, f"--format {text_format}"
    if text_format == "text":
        return write_typed(board, rules, game.score)
    if text_format == "deck":
        return deck_text(parsed.whole_deck())
    if text_format == "fc-solve":
        return write_fc_solve(board, rules)
    if text_format != "digits" or rules.has_copies:
        need_usual_piles(option, rules)
    if text_format == "solvitaire":
        return write_solvitaire(board, rules)
    if text_format != "digits":
        need_klondikes_layout(option, rules)
    deck = parsed.whole_deck()
    return write_pysol(board) if text_format == "pysol" else write_digits(deck)
