"""Moves as people type them, one at a time or in a list. The refusals give away no hidden card."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from solistats.engine.errors import InputError, located
from solistats.engine.formats.text import content_lines, plain, scan_cards
from solistats.engine.notation.gestures import can_drag, dragged, move_meant, paired, sources_of, tapped
from solistats.engine.notation.move_text import SOURCE_NAMED, card_label, move_text, named_cards
from solistats.engine.notation.refusals import why_illegal
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import (
    ANYWHERE,
    DRAW,
    RECYCLE,
    Move,
    move_to,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import CELL, HOME
from solistats.engine.rules.cards import CARD_NAMES, Card
from solistats.engine.rules.rules import Rules

_RANK = r"(?:10|[2-9atjqk])"
_CARD = rf"{_RANK}[cdhs]"
_VERB = r"(?:(?:remove|play|move)[ \t]++)?"
_TO = r"[ \t]*+(?:-?>|-|→|(?:to|onto|on)\b)?[ \t]*+"
_HOME = r"f|(?:its |the )?foundations?|home|(?:the )?chain"
_CELL = r"c|(?:a )?(?:free ?)?cell"
# A second card is no destination if it starts a move of its own. Nor is a move's number, such as "2.".
_ONTO = rf"(?P<onto>{_CARD})\b(?![ \t]*+(?:[->→/+&]|from\b))"
_COLUMN = r"(?:col(?:umn)? ?)?(?P<column>[0-9]{1,2})(?![.):] )"
_PLACE = rf"{_ONTO}|(?P<home>{_HOME})|(?P<cell>{_CELL})|(?P<gap>(?:a )?gap)|{_COLUMN}"
_FROM = r"(?:[ \t]*+/[ \t]*+|[ \t]++from (?:the |its |a |col(?:umn)? ?)?)"
_SOURCE = r"(?P<source>[0-9]{1,2}|w(?:aste)?|c(?:ell)?|f(?:oundation)?)\b"
_PARTNER = rf"[ \t]*+(?:[+&]|and\b|with\b)[ \t]*+(?P<partner>{_CARD})\b"
_STOCK = r"(?P<stock>draw|deal|recycle|redeal|d)\b"
# In a list, these are a whole move even if a card comes next: any card in a chain game, a king in pairs.
_STANDS_ALONE = {"chain": rf"(?![ \t]++{_CARD}?\b)", "pairs": rf"(?!(?<=k.)[ \t]++{_CARD}?\b)"}
# Where suits do not matter, a card may be named by its rank alone.
_BY_RANK = {
    "chain": rf"|(?P<ranks>{_RANK})\b",
    "pairs": rf"|(?P<ranks>k|{_RANK}(?:[ \t]*+(?:[-+&]|and|with)[ \t]*+{_RANK}|[ \t]++{_RANK})?)\b",
}
_DRAW_AND_NUMBER = re.compile(r"\b(?:draw|deal|d)[ \t]++([2-9]|10)\b(?![.):] ?\w)")
_BETWEEN = r"[\s,;.\"'\[\]*-]++|[0-9]{1,5}[.):]|solved\b!?"
_TIMES = r"[ \t]*+[x*\u00d7][ \t]*+(?P<times>[0-9]{1,4})\b"
_PRINTED = re.compile(
    r"(?m)^ *+[0-9]++  ((?:draw|recycle|\w\w(?:/\w++)?[-+]\w++)(?: x[0-9]++)?) ++-?[0-9]++  [A-Z]"
)  # by `solve` and `replay`
_TITLE = re.compile(r"\W*+(?:[a-z']++ ){0,3}(?:game|deal|seed|solution|freecell|moves)\b[^:]*+:?")
_ONLY_DEALS = re.compile(rf"(?:{_TIMES}|[\s,;.\"'\[\]*-]|deal|d\b)*+")  # such as "deal x2", which is no title


def _move_pattern(stands_alone: str = "", by_rank: str = _BY_RANK["pairs"]) -> str:
    onward = rf"{_PARTNER}|{stands_alone}{_TO}(?:{_PLACE})\b|\b(?![-/+])"
    return rf"{_STOCK}|{_VERB}(?:(?P<card>{_CARD})(?:{_FROM}{_SOURCE})?(?:{onward}){by_rank})"


_ONE_MOVE = re.compile(_move_pattern())


@cache
def _listed(goal: str) -> re.Pattern[str]:
    move = _move_pattern(_STANDS_ALONE.get(goal, ""), _BY_RANK.get(goal, ""))
    return re.compile(rf"{_BETWEEN}|(?P<move>{move})(?:{_TIMES})?|(?P<other>\S+)")


def _examples(rules: Rules) -> str:
    card = "7H/5" if rules.has_copies else "7H"
    shown = {
        "draw": rules.has_stock,
        "recycle": rules.has_waste and rules.passes != 1,
        "7H+6S": rules.goal == "pairs",
        "KH-F": rules.goal == "pairs",
        f"{card}-3": not rules.clears,
        f"{card}-F": rules.goal in ("foundations", "chain"),
        f"{card}-C": rules.cells,
    }
    *others, last = (move for move, is_shown in shown.items() if is_shown)
    return f"moves look like {', '.join(others)}{' or ' * bool(others)}{last}"


def read_move(typed: str, game: Moment) -> Move:
    """The legal move that the text means."""
    move = _meant(typed, game)
    if not game.then(move):
        raise InputError(f"{_not_legal(typed)}: {why_illegal(game, move)}")
    return move


def read_turn(typed: str, game: Moment, expand: Callable[[Moment, Move], list[Move]] = dragged) -> list[Move]:
    """As `read_move`, but where cards move singly, a move of a whole run is expanded into single moves."""
    move = _meant(typed, game)
    with located(_not_legal(typed)):
        return expand(game, move)


def card_sent_home(typed: str) -> Card | None:
    """The card that the text names, if it sends that card home or gives no destination."""
    found = _ONE_MOVE.fullmatch(typed.lower())
    return _card(found["card"]) if found and found.lastgroup in ("home", "card") else None


def _not_legal(typed: str) -> str:
    return f"{' '.join(typed.split())[:30]} is not a legal move"


def _meant(typed: str, game: Moment) -> Move:
    found = _ONE_MOVE.fullmatch(plain(typed).strip().lower().replace(",", " "))
    if not found or (found["ranks"] and not game.rules.clears):
        raise InputError(f"{typed[:30]!r} is not a move; {_examples(game.rules)}")
    if word := found["stock"]:
        return RECYCLE if word in ("recycle", "redeal") or (word == "d" and game.then(RECYCLE)) else DRAW
    with located(_not_legal(typed)):
        return _rank_move(found["ranks"], game) if found["ranks"] else _card_move(found, game)


def _rank_move(typed: str, game: Moment) -> Move:
    """The one legal move that clears cards of just these ranks."""
    ranks = sorted(re.findall(rf"\b{_RANK}\b", typed.replace("10", "t")))
    moves = [
        move
        for move in game.legal_moves()
        if move < DRAW
        and target_pile(move) != CELL
        and sorted(CARD_NAMES[card][0].lower() for card in named_cards(move)) == ranks
    ]
    if moves[1:]:
        raise InputError(f"say which: {' or '.join(map(move_text, moves))}")
    if not moves:
        raise InputError(f"no {'+'.join(ranks).upper()} can leave now")
    return moves[0]


def _card_move(found: re.Match[str], game: Moment) -> Move:
    card, source = _card(found["card"]), _source(found["source"], game.rules)
    if other := found["partner"] or (game.rules.goal == "pairs" and found["onto"]):
        move = paired(game, card, _card(other))
        sources_of(game, card, source)  # it must lie where it is said to
        return move
    if piles := _piles_named(found, game):
        return move_meant(game, card, piles, source)
    return tapped(game, card, source)[0] if game.rules.clears else _only_move(game, card, source)


def _source(name: str | None, rules: Rules) -> int:
    if not name:
        return ANYWHERE
    return _column(name, rules) if name.isdigit() else SOURCE_NAMED[name[0].upper()]


def _column(number: str, rules: Rules) -> int:
    if rules.places:
        raise InputError(f"this game has no columns; {_examples(rules)}")
    if not 1 <= int(number) <= len(rules.columns):
        raise InputError(f"there is no column {number}")
    return int(number) - 1


def _piles_named(found: re.Match[str], game: Moment) -> list[int]:
    """The piles that the typed destination could mean: several, if copies of that card top several piles."""
    if found["home"] or found["cell"]:
        return [HOME if found["home"] else CELL]
    if found["column"]:
        return [_column(found["column"], game.rules)]
    if found["gap"]:
        if () not in (columns := game.board.columns):
            raise InputError("no column is empty")
        return [columns.index(())]
    if not found["onto"]:
        return []
    board, onto = game.as_seen().board, _card(found["onto"])
    is_chain = game.rules.goal == "chain"
    tops = {HOME: board.cleared} if is_chain else dict(enumerate(board.columns))
    if piles := [pile for pile, cards in tops.items() if cards[-1:] == (onto,)]:
        return piles
    raise InputError(f"{card_label(onto)} is not on top of {'the chain' if is_chain else 'a column'}")


def _only_move(game: Moment, card: Card, source: int) -> Move:
    """The move of a card typed with no destination: home, else onto a card, else to a gap or a cell.

    It is refused if two cards could take it, or if copies of it could move from different piles.
    """
    columns, sources = game.board.columns, sources_of(game, card, source)
    legal = (move for move in game.legal_moves() if move < DRAW)
    moves = [move for move in legal if moved_card(move) == card and named_source(move) in sources]
    shifts = (move_to(card, column, each) for each in sources for column in range(len(columns)))
    if not (moves := moves or [move for move in shifts if can_drag(game, move)]):
        raise InputError(f"{card_label(card)} cannot move now")
    home = [move for move in moves if target_pile(move) == HOME]
    onto_cards = [move for move in moves if target_pile(move) < HOME and columns[target_pile(move)]]
    if len(set(map(named_source, home or moves))) > 1:
        raise InputError(f"say which: {' or '.join(map(move_text, home or moves))}")
    if onto_cards[1:] and not home:
        raise InputError(f"say where {card_label(card)} goes: {' or '.join(map(move_text, moves))}")
    return (home or onto_cards or moves)[0]


def _card(name: str) -> Card:
    return scan_cards(name)[0][0]


def split_moves(text: str, rules: Rules) -> Iterator[str]:
    """Each move of a list, as text for `read_move`. The list may also be what `solve` prints."""
    text = ",".join(_PRINTED.findall(text)) or text
    lines = list(content_lines(text.lower()))
    for number, line in lines:
        title = _TITLE.match(line) if number == lines[0][0] else None
        if title and _ONLY_DEALS.fullmatch(title[0]):
            title = None
        if title and (lines[1:] or line[title.end() :]) and not re.search(rf"\b(?:{_CARD}|draw)\b", title[0]):
            line = line[title.end() :]
        if rules.clears and (both := _DRAW_AND_NUMBER.search(line)):
            raise InputError(
                f"{both[0]!r} could be several draws, or a draw and a card; "
                f"write 'draw x{both[1]}' or 'draw, {both[1]}'"
            )
        # In "draw, 5." the full stop ends the line, and does not make 5 a move's number.
        for token in _listed(rules.goal).finditer(line.removesuffix(".") if rules.clears else line):
            if token["other"]:
                where = f"line {number}: " if "\n" in text.strip() else ""
                raise InputError(f"{where}{token['other'][:30]!r} is not a move; {_examples(rules)}")
            if token["move"]:
                yield from [token["move"]] * int(token["times"] or 1)
