"""FreeCell's standard notation: where a card is and where it goes, as in `3a`, `a7`, `7h` and `45v2`."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from solistats.engine.errors import InputError
from solistats.engine.formats.text import content_lines
from solistats.engine.rules.rules import Rules

CELL_LETTERS = "abcdefgk"  # h is home, so fc-solve calls the eighth k

_CARD = re.compile(r"(?:10|[2-9atjqk])[cdhs]")
_WORD = re.compile(r"[^\W\d_]{3}")
_REMARK = re.compile(r"\((?![0-9]{1,2}\))[^()]*+\)|\{[^{}]*+\}|^#.*|^(?:foundations?|free ?cells|fc) ?:.*")
_NUMBER = re.compile(
    r"^move [0-9]{1,5} |(?<![^\s,;|])(?:[0-9]{1,5}-)?[0-9]{1,5}[.):](?=\s*+\w)|(?<!\S)\([0-9]{1,5}\)"
)
_ARROW = re.compile(r"(?<=\w) ?(?:-?>|→| to ) ?(?=\w)")
_TOKEN = re.compile(r"[^\s,;.:!|\"'`\[\]*=_>-][^\s,;.:!|\"'`\[\]*=_]*+")
_EXAMPLES = "standard notation looks like 3a, a7, 7h or 45v2"


class PlaceMove(NamedTuple):
    """A move given by its places: a column's number (from 1), a cell's letter, or h for home."""

    text: str
    source: int | str
    target: int | str
    size: int | None = None  # how many cards move, if that is given

    def __str__(self) -> str:
        return self.text


def place_move(source: int | str, target: int | str, size: int | None, *, columns: int = 8) -> PlaceMove:
    """The move with its text. Past ten columns a hyphen separates the places, as 111 could be two moves."""
    sized = "" if size is None else f"v{size:x}" if size < 16 else f"v{size}"
    return PlaceMove(f"{source}{'-' * (columns > 10)}{target}{sized}", source, target, size)


def read_standard(text: str, rules: Rules) -> Iterator[PlaceMove]:
    """Read a solution as people post it: perhaps numbered, and under a title and a board."""
    pattern, lines = _move_pattern(rules), list(_tokens_by_line(text))
    is_numbered, has_begun = None, False
    for number, label, tokens in lines[_board_ends(lines) :]:
        found = [_moves_in(token, pattern, rules) for token in tokens]
        if _is_prose(tokens, found) or (label and len(tokens) == 1 and _is_a_fact(label, tokens[0])):
            continue
        if is_numbered is None:
            is_numbered = tokens[0] in ("1", "01", "001")
        skipped = int(is_numbered and tokens[0].isdigit())
        for token, moves in zip(tokens[skipped:], found[skipped:], strict=True):
            if not moves:
                where = f"line {number}: " if len(lines) > 1 else ""
                raise InputError(f"{where}{token[:30]!r} is not a move; {_EXAMPLES}")
            has_begun = True
            yield from moves
    if not has_begun:
        raise InputError(f"there are no moves; {_EXAMPLES}")


def looks_standard(text: str, rules: Rules) -> bool:
    """Whether the text has more words that can only be standard notation than words that name cards."""
    pattern, lead = _move_pattern(rules), 0
    for token in _TOKEN.findall(text[:10_000].lower()):
        lead += bool(pattern.fullmatch(token)) - bool(_CARD.match(token) or token == "draw")
    return lead > 0


def _move_pattern(rules: Rules) -> re.Pattern[str]:
    column = "1[0-3]|[0-9]" if len(rules.columns) > 10 else "10|[0-9]" if rules.columns[9:] else "[1-9]"
    size = r"(?:v(1[0-9]|[1-9a-f])|[/(]([1-9][0-9]?)\)?)?"
    return re.compile(rf"({column}|[a-gk])-?({column}|[a-hk]){size}")


def _moves_in(token: str, pattern: re.Pattern[str], rules: Rules) -> list[PlaceMove]:
    """The moves in one word, which may be several run together. Empty if the word is anything else."""
    if whole := pattern.fullmatch(token):
        found = [whole]
    else:
        found = [] if token.isdigit() or token.isalpha() else list(pattern.finditer(token))
        if "".join(move[0] for move in found) != token:
            return []
    moves = []
    for move in found:
        source, target = ((int(place) or 10) if place.isdigit() else place for place in move.group(1, 2))
        digits = move[3] or move[4]
        size = None if digits is None else int(digits, 10 if digits.isdigit() else 16)
        moves.append(PlaceMove(move[0], source, "h" if target == "f" and rules.cells < 6 else target, size))
    return moves


def _tokens_by_line(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, any label such as `Solution:`, and its words without remarks or numbering."""
    for number, line in content_lines(text.lower()):
        line = _REMARK.sub(" ", line)
        label, _, rest = line.partition(":")
        if not (rest and _WORD.match(label.lstrip("*>- "))):
            label, rest = "", line
        if tokens := _TOKEN.findall(_ARROW.sub("-", _NUMBER.sub(" ", rest))):
            is_titled = label and any(_WORD.match(token) for token in tokens)
            yield number, label, [label, *tokens] if is_titled else tokens


def _board_ends(lines: list[tuple[int, str, list[str]]]) -> int:
    """How many lines a board above the moves takes, or 0. A board names most of the pack, each card once."""
    cards: set[str] = set()
    end = 0
    for index, (number, _, tokens) in enumerate(lines):
        is_row = all(map(_CARD.fullmatch, tokens)) and len(cards | set(tokens)) == len(cards) + len(tokens)
        if is_row and (not cards or number == lines[end - 1][0] + 1):
            cards, end = cards | set(tokens), index + 1
        elif cards:
            break
    return end if len(cards) > 26 else 0


def _is_prose(tokens: list[str], found: list[list[PlaceMove]]) -> bool:
    """Whether a line is a title or remark, rather than moves with a typo. It may hold a number such as 24."""
    others = [token for token, moves in zip(tokens, found, strict=True) if not moves]
    if not any(map(_WORD.search, others)) or {"draw", "recycle"} & set(others):
        return False
    if any(map(_CARD.fullmatch, tokens)):
        return False
    moves = [move.text for in_token in found for move in in_token]
    together = max((len(list(run)) for is_move, run in groupby(map(bool, found)) if is_move), default=0)
    is_plain = all(move.isdigit() or move.isalpha() for move in moves)
    return is_plain and together < 3 and len(moves) <= len(others)


def _is_a_fact(label: str, value: str) -> bool:
    """Whether a line is one such as `Game: 24` or `Moves: 52`. fc-solve's `Move: 24` is a move."""
    return value.isdigit() and not re.fullmatch(r"move ?[0-9]*+", label.strip())
