"""Splitting a text into moves. The whole text decides its notation: `2h` is a card, and also a move home."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from solistats.engine.errors import InputError, unknown_name
from solistats.engine.formats.moves.fc_solve_solution import (
    moves_between_boards,
    read_sentences,
    without_boards,
)
from solistats.engine.formats.moves.standard_notation import PlaceMove, looks_standard, read_standard
from solistats.engine.formats.moves.typed_moves import split_moves
from solistats.engine.formats.text import plain
from solistats.engine.referee.moves import LONGEST_LINE
from solistats.engine.rules.rules import Rules

Notation: TypeAlias = Literal["cards", "standard"]

_DEAL_SIGN = re.compile(r"\b(game|deal|seed|freecell) ?#(?=[0-9])", re.IGNORECASE)  # it starts no comment
_READERS: dict[str, Callable[[str, Rules], Iterable[str | PlaceMove]]] = {
    "cards": split_moves,
    "standard": read_standard,
}


class TypedLine(NamedTuple):
    notation: str  # cards, standard, fc-solve or black-hole-solver
    moves: Sequence[str | PlaceMove]


def check_notation(notation: object) -> None:
    if notation not in (None, "cards", "standard"):
        raise unknown_name("notation", notation, _READERS)


def typed_lines(text: str, rules: Rules, notation: Notation | None = None) -> list[TypedLine]:
    """The moves of the text in each notation that it could be in, the likeliest notation first."""
    check_notation(notation)
    text = without_boards(_DEAL_SIGN.sub(r"\1 ", _line_in_json(plain(text))))
    has_places = bool(rules.cells) or not rules.cards_left_over  # the other notations know no stock
    if printed := _limited(read_sentences(text)) or _limited(moves_between_boards(text, rules)):
        if rules.goal == "chain" and not rules.places:
            return [TypedLine("black-hole-solver", printed)]
        if "draw" in printed:
            raise InputError(
                f"a solution by black-hole-solver is not for {rules.variant}; try --variant golf"
            )
        if not has_places:
            raise _wrong_game("a solution by fc-solve", rules)
        return [TypedLine("fc-solve", printed)]
    lines: dict[str, TypedLine] = {}
    refusals: dict[str, InputError] = {}
    for name in [notation] if notation else _READERS:
        try:
            lines[name] = TypedLine(name, _limited(_READERS[name](text, rules)))
        except InputError as refusal:
            refusals[name] = refusal
    if "cards" in lines and not rules.cells:
        return [lines["cards"]]
    likelier = notation or ("standard" if has_places and looks_standard(text, rules) else "cards")
    if not lines:
        raise refusals[likelier]
    if not has_places:
        raise _wrong_game("standard notation", rules)
    return sorted(lines.values(), key=lambda line: line.notation != likelier)


def _line_in_json(text: str) -> str:
    """The `line` of a JSON object, such as `solve` prints. Any other text is returned as it is."""
    if not text.lstrip().startswith("{"):
        return text
    try:
        line = json.loads(text)["line"]
        return plain(line if isinstance(line, str) else ",".join(line))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('moves in JSON are a list, or an object with the key "line"') from None


def _limited(moves: Iterable[str | PlaceMove]) -> Sequence[str | PlaceMove]:
    listed = list(islice(moves, LONGEST_LINE + 1))
    if len(listed) > LONGEST_LINE:
        raise InputError(f"a line may have at most {LONGEST_LINE:,} moves")
    return listed


def _wrong_game(what: str, rules: Rules) -> InputError:
    pile = "stock" if rules.has_stock else "reserve"
    return InputError(f"{what} is not for {rules.variant}, which has a {pile}; try --variant freecell")
