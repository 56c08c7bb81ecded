"""The XML of a KPat save, in which each state puts some cards in new places."""

import re
from typing import NamedTuple, NoReturn, TypeAlias
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.piles import Pile
from solistats.engine.rules.cards import CARD_NAMED, RANKS, Card

_NESTING = ["kpat-game", "state", "move", "card"]
_RANK_WORDS = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)
_CARD_CALLED = {
    (word, suit): CARD_NAMED[rank + suit[0].upper()]
    for word, rank in zip(_RANK_WORDS, RANKS, strict=True)
    for suit in ("clubs", "diamonds", "hearts", "spades")
}
_PILE = re.compile(
    r"talon|pile|waste|target[0-3]|redeals[0-4]|legs[0-7]|(?:play|stack|store|freecell)1?[0-9]"
)


class _Copy(NamedTuple):
    card: Card
    id: str  # empty in a game without copies


class _Place(NamedTuple):
    pile: str
    row: int
    face_down: bool


Places: TypeAlias = dict[_Copy, _Place]


def move_cards(move: Element, places: Places, has_copies: bool) -> None:
    pile, first = move.get("pile", ""), move.get("position", "")
    if not _PILE.fullmatch(pile) or not first.isdecimal() or len(first) > 2:
        raise InputError(f"a KPat game has no position {first[:20]!r} in a pile {pile[:20]!r}")
    for row, element in enumerate(move, int(first)):
        rank, suit = element.get("rank", ""), element.get("suit", "")
        if (card := _CARD_CALLED.get((rank, suit))) is None:
            raise InputError(f"the {rank[:20]!r} of {suit[:20]!r} is not a card")
        copy, turn = _Copy(card, element.get("id", "") * has_copies), element.get("turn")
        if has_copies and not copy.id:
            raise InputError(f"the {rank} of {suit} in pile {pile} has no id to tell it from its copies")
        stays_down = not turn and copy in places and places[copy].face_down
        places[copy] = _Place(pile, row, turn == "face-down" or stays_down)


def pile_named(name: str, places: Places) -> Pile:
    cards = sorted((row, copy.card, down) for copy, (pile, row, down) in places.items() if pile == name)
    if [row for row, _, _ in cards] != [*range(len(cards))]:
        raise InputError(f"pile {name} has a gap, or two cards in one position")
    return Pile.of(f"pile {name}", [(card, down) for _, card, down in cards])


def parse_xml(text: str) -> Element:
    """Only KPat's own nesting gets through. Without a DOCTYPE, there are no entities to expand."""
    tree, parser, depth = TreeBuilder(), expat.ParserCreate("utf-8"), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if [tag] != _NESTING[depth : depth + 1]:
            raise InputError(f"line {parser.CurrentLineNumber}: a KPat save has no <{tag[:30]}> here")
        depth += 1
        tree.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(tag)

    def doctype(*_: object) -> NoReturn:
        raise InputError(
            "XML with a DOCTYPE is not read; if KPat saved it, save it again in KPat's current format"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise InputError(f"line {error.lineno}: not valid XML ({expat.ErrorString(error.code)})") from None
    return tree.close()
