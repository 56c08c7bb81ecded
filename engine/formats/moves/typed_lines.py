"""Which notation a line of moves is in, judged from the whole text: `2h` is a card, and also a move home."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.moves.fc_solve_solution import (
    moves_between_boards,
    read_sentences,
    without_boards,
)
from solistats.engine.formats.moves.standard_notation import Step, looks_standard, read_standard
from solistats.engine.formats.moves.typed_moves import line_in_json, split_moves
from solistats.engine.formats.text import plain
from solistats.engine.referee.moves import LONGEST_LINE
from solistats.engine.rules.rules import Rules

Notation: TypeAlias = Literal["cards", "standard"]

_DEAL_SIGN = re.compile(r"\b(game|deal|seed|freecell) ?#(?=[0-9])", re.IGNORECASE)  # it starts no comment


class TypedLine(NamedTuple):
    notation: str  # cards, standard or fc-solve
    moves: Sequence[str | Step]


def check_notation(notation: object) -> None:
    if notation not in (None, "cards", "standard"):
        raise unknown_name("notation", notation, ("cards", "standard"))


def typed_lines(text: str, rules: Rules, notation: Notation | None = None) -> list[TypedLine]:
    """Each line that the text could be, the likeliest first."""
    check_notation(notation)
    text = without_boards(_DEAL_SIGN.sub(r"\1 ", line_in_json(plain(text))))
    has_places = bool(rules.cells) or not rules.cards_left_over
    if printed := _limited(read_sentences(text)) or _limited(moves_between_boards(text)):
        if not has_places:
            raise _wrong_game("a solution by fc-solve", rules)
        return [TypedLine("fc-solve", printed)]
    lines: dict[str, TypedLine] = {}
    refusals: dict[str, InputError] = {}
    for name in [notation] if notation else ["cards", "standard"]:
        try:
            moves = split_moves(text, rules) if name == "cards" else _limited(read_standard(text, rules))
            lines[name] = TypedLine(name, moves)
        except InputError as refusal:
            refusals[name] = refusal
    likelier = notation or ("standard" if has_places and looks_standard(text, rules) else "cards")
    if not lines:
        raise refusals[likelier]
    if "cards" in lines and not rules.cells:
        return [lines["cards"]]
    if not has_places:
        raise _wrong_game("standard notation", rules)
    return sorted(lines.values(), key=lambda line: line.notation != likelier)


def _limited(moves: Iterable[str | Step]) -> Sequence[str | Step]:
    listed = list(islice(moves, LONGEST_LINE + 1))
    if len(listed) > LONGEST_LINE:
        raise InputError(f"a line may have at most {LONGEST_LINE:,} moves")
    return listed


def _wrong_game(what: str, rules: Rules) -> InputError:
    pile = "stock" if rules.has_stock else "reserve"
    return InputError(f"{what} is not for {rules.variant}, which has a {pile}; try --variant freecell")
