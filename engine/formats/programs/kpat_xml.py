"""The XML of a KPat save, in which each state puts some cards in new places."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.piles import Pile
from solistats.engine.rules.cards import CARD_NAMED, RANK_NAMES, RANKS, Card

_NESTING = ["kpat-game", "state", "move", "card"]
_CARD_CALLED = {
    (word, suit): CARD_NAMED[rank + suit[0].upper()]
    for word, rank in zip(RANK_NAMES, RANKS, strict=True)
    for suit in ("clubs", "diamonds", "hearts", "spades")
}
_PILE = re.compile(
    r"talon|pile|waste|target[0-3]|redeals[0-4]|legs[0-7]|(?:play|stack|store|freecell)1?[0-9]"
)


class _Copy(NamedTuple):
    card: Card
    id: str  # KPat's own, which tells copies apart; empty in a game without copies


class _Place(NamedTuple):
    pile: str
    row: int
    face_down: bool


Places: TypeAlias = dict[_Copy, _Place]


def move_cards(move: Element, places: Places, has_copies: bool) -> None:
    """Record in `places` where a <move> element puts each of its cards."""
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
    """Parse a save, and refuse any other nesting than KPat's. A DOCTYPE could define entities to expand."""
    if "<!DOCTYPE" in text:
        raise InputError(
            "XML with a DOCTYPE is not read; if KPat saved it, save it again in KPat's current format"
        )
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    depth = 0
    try:
        parser.feed(text.encode(errors="replace").decode())
        for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            if event == "start" and [element.tag] != _NESTING[depth : depth + 1]:
                raise InputError(f"a KPat save has no <{element.tag[:30]}> here, {depth} levels deep")
            depth += 1 if event == "start" else -1
        parser.close()
    except ParseError as error:
        raise InputError(f"not valid XML ({error})") from None
    return element
