"""Moves as people type them, one at a time or in a list. The refusals give away no hidden card."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from solistats.engine.errors import InputError, located
from solistats.engine.formats.text import content_lines, plain, scan_cards
from solistats.engine.game.cards import CARD_NAMES, Card
from solistats.engine.game.gestures import dragged
from solistats.engine.game.moment import Moment
from solistats.engine.game.moves import DRAW, LONGEST_LINE, RECYCLE, Move, move_to, moved_card, target_pile
from solistats.engine.game.notation import card_label, move_text
from solistats.engine.game.position import CELL, HOME
from solistats.engine.game.refusals import why_illegal

_CARD = r"(?:10|[2-9atjqk])[cdhs]"
_TO = r"[ \t]*+(?:-?>|-|→|(?:to|onto|on)\b)?[ \t]*+"
_HOME = r"f|(?:its |the )?foundations?|home"
_CELL = r"c|(?:a )?(?:free ?)?cell"
# A card that has a place of its own after it starts the next move, as does a number such as "2." or "2)".
_ONTO = rf"(?P<onto>{_CARD})\b(?![ \t]*+[->→])"
_COLUMN = r"(?:col(?:umn)? ?)?(?P<column>[0-9]{1,2})(?![.):] )"
_PLACE = rf"{_ONTO}|(?P<home>{_HOME})|(?P<cell>{_CELL})|(?P<gap>(?:a )?gap)|{_COLUMN}"
_MOVE = rf"(?P<stock>draw|recycle|redeal|d)\b|(?P<card>{_CARD})(?:{_TO}(?:{_PLACE})\b|\b(?!-))"
_ONE_MOVE = re.compile(_MOVE)
_BETWEEN = r"[\s,;.\"'\[\]*-]++|[0-9]{1,5}[.):]"
_TIMES = r"[ \t]*+[x*\u00d7][ \t]*+(?P<times>[0-9]{1,4})\b"
_LISTED = re.compile(rf"{_BETWEEN}|(?P<move>{_MOVE})(?:{_TIMES})?|(?P<other>\S+)")
_PRINTED = re.compile(
    r"(?m)^ *+[0-9]++  (draw(?: x[0-9]++)?|recycle|\w\w-\w++) ++-?[0-9]++  [A-Z]"
)  # by `solve` and `replay`
_TITLE = re.compile(r"\W*+(?:[a-z']++ ){0,3}(?:game|deal|seed|solution|freecell|moves)\b[^:]*+:?")
_EXAMPLES = "moves look like draw, recycle, 7H-3, 7H-F or 7H-C"


def read_move(typed: str, game: Moment) -> Move:
    """The legal move that is meant."""
    move = _meant(typed, game)
    with located(_not_legal(typed)):
        if not game.then(move):
            raise InputError(why_illegal(game, move))
    return move


def read_turn(typed: str, game: Moment) -> list[Move]:
    """The legal move that is meant or, for a run where cards move singly, the moves that shift it."""
    move = _meant(typed, game)
    if move >= DRAW:
        return [read_move(typed, game)]
    with located(_not_legal(typed)):
        return dragged(game, moved_card(move), target_pile(move))


def card_sent_home(typed: str) -> str | None:
    """The name of the card, if the move sends one home or gives it no place."""
    found = _ONE_MOVE.fullmatch(typed.lower())
    is_home = found and found.lastgroup in ("home", "card")
    return CARD_NAMES[_card(found["card"])] if found and is_home else None


def _not_legal(typed: str) -> str:
    return f"{' '.join(typed.split())[:30]} is not a legal move"


def _meant(typed: str, game: Moment) -> Move:
    found = _ONE_MOVE.fullmatch(plain(typed).strip().lower().replace(",", " "))
    if not found:
        raise InputError(f"{typed[:30]!r} is not a move; {_EXAMPLES}")
    if word := found["stock"]:
        return DRAW if word == "draw" or (word == "d" and game.then(DRAW)) else RECYCLE
    with located(_not_legal(typed)):
        return _card_move(found, game)


def _card_move(found: re.Match[str], game: Moment) -> Move:
    card, columns = _card(found["card"]), game.board.columns
    if found["home"]:
        return move_to(card, HOME)
    if found["cell"]:
        return move_to(card, CELL)
    if found["gap"]:
        if () not in columns:
            raise InputError("no column is empty")
        return move_to(card, columns.index(()))
    if found["column"]:
        if not 1 <= int(found["column"]) <= len(columns):
            raise InputError(f"there is no column {found['column']}")
        return move_to(card, int(found["column"]) - 1)
    if found["onto"]:
        tops, onto = [column[-1] if column else None for column in columns], _card(found["onto"])
        if onto not in tops:
            raise InputError(f"{card_label(onto)} is not on top of a column")
        return move_to(card, tops.index(onto))
    moves = [move for move in game.legal_moves() if move < DRAW and moved_card(move) == card]
    moves = moves or list(_shifts(game, card))
    if not moves:
        raise InputError(f"{card_label(card)} cannot move now")
    if move_to(card, HOME) in moves:
        return move_to(card, HOME)
    onto_cards = [move for move in moves if target_pile(move) != CELL and columns[target_pile(move)]]
    if len(onto_cards) > 1:
        raise InputError(f"say where {card_label(card)} goes: {' or '.join(map(move_text, moves))}")
    return (onto_cards or moves)[0]


def _shifts(game: Moment, card: Card) -> Iterator[Move]:
    for column in range(len(game.rules.columns)):
        with suppress(InputError):
            dragged(game, card, column)
            yield move_to(card, column)


def _card(name: str) -> Card:
    return scan_cards(name)[0][0]


def split_moves(text: str) -> list[str]:
    """Each move of a list, as text for `read_move`. The list may also be what `solve` prints."""
    text = line_in_json(plain(text))
    if printed := _PRINTED.findall(text):
        text = ",".join(printed)
    moves: list[str] = []
    for move in _moves_in(text):
        moves.append(move)
        if len(moves) > LONGEST_LINE:
            raise InputError(f"a line may have at most {LONGEST_LINE:,} moves")
    return moves


def line_in_json(text: str) -> str:
    """The `line` of a JSON object; any other text as it is."""
    if not text.lstrip().startswith("{"):
        return text
    try:
        line = json.loads(text)["line"]
        return line if isinstance(line, str) else ",".join(line)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('moves in JSON are a list, or an object with the key "line"') from None


def _moves_in(text: str) -> Iterator[str]:
    lines = list(content_lines(text.lower()))
    for number, line in lines:
        title = _TITLE.match(line) if number == lines[0][0] else None
        if title and (lines[1:] or line[title.end() :]) and not re.search(rf"\b(?:{_CARD}|draw)\b", title[0]):
            line = line[title.end() :]
        for token in _LISTED.finditer(line):
            if token["other"]:
                where = f"line {number}: " if "\n" in text.strip() else ""
                raise InputError(f"{where}{token['other'][:30]!r} is not a move; {_EXAMPLES}")
            if token["move"]:
                yield from [token["move"]] * int(token["times"] or 1)
