"""A game saved by KPat: XML in which each state puts some cards in new places."""

import re
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from solistats.engine.errors import InputError
from solistats.engine.formats.own_game import has_room
from solistats.engine.formats.piles import Pile, Piles
from solistats.engine.game.cards import CARD_NAMED, RANKS, Card, rank_of, suit_of
from solistats.engine.game.rules import Rules
from solistats.engine.game.variants import find_variant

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
_STOCK, _WASTE, _CHAIN = "talon", "pile", "waste"
_PILE = re.compile(r"talon|pile|waste|target[0-3]|(?:play|stack|store|freecell)1?[0-9]")

# A save names only its family. Which game of it was played has to be told from the deal and the moves.
_FAMILIES = {
    "klondike": ("klondike",),
    "yukon": ("yukon",),
    "freecell": ("freecell", "bakers-game", "eight-off", "seahaven"),
    "castle": ("beleaguered-castle",),
    "golf": ("golf",),
}
_COLUMNS_CALLED = {"klondike": "play", "golf": "stack"}  # in any other family, they are stores
_WITH_OPTIONS = ("freecell", "castle")  # KPat has more games in these than we do


class _Place(NamedTuple):
    pile: str
    row: int
    face_down: bool


def read_kpat(text: str) -> tuple[Piles, tuple[str, ...], int | None]:
    """Where play stands, the built-in games that it may be, and Klondike's draw count."""
    save = _parse_xml(text)
    if (family := save.get("game-type", "")) not in _FAMILIES:
        known = ", ".join(game for games in _FAMILIES.values() for game in games)
        raise InputError(f"KPat's {family[:30]!r} is no game of ours; its saves are read for {known}")
    draw = save.get("game-type-options", "") if family == "klondike" else None
    if draw not in (None, "1", "3"):
        raise InputError(f"a KPat save draws 1 or 3 cards, not {draw!r:.20}")
    games = [find_variant(game) for game in _FAMILIES[family]]
    columns = _names(_COLUMNS_CALLED[family], 7) if family in _COLUMNS_CALLED else _used("store", save, 7)
    places: dict[Card, _Place] = {}
    recycles = 0
    for state in save:
        recycles += bool(places) and any(move.get("pile") == _STOCK for move in state)
        before = places.copy() if len(state) else places
        for move in state:
            _move_cards(move, places)
        if family in _WITH_OPTIONS and len(state) and before:
            games = [rules for rules in games if _allows(rules, before, places)]
        elif family in _WITH_OPTIONS and len(state):
            dealt = _piles(places, columns, _used("freecell", state, 0))
            games = [rules for rules in games if dealt.is_opening(rules) and has_room(rules, dealt)]
        if state.get("current") == "true":  # later states were undone
            break
    piles = _piles(places, columns, _used("freecell", save, 0), recycles)
    return (
        piles,
        tuple(rules.variant for rules in games if has_room(rules, piles)),
        int(draw) if draw else None,
    )


def _names(kind: str, count: int) -> list[str]:
    return [f"{kind}{index}" for index in range(count)]


def _used(kind: str, part: Element, least: int) -> list[str]:
    """The piles of a kind, up to the last that any move names."""
    named = {move.get("pile") for move in part.iter("move")}
    return _names(kind, max([least, *(at for at, name in enumerate(_names(kind, 20), 1) if name in named)]))


def _allows(rules: Rules, before: dict[Card, _Place], after: dict[Card, _Place]) -> bool:
    """Whether the rules let each card that has changed piles lie where it does in a column."""
    card_at = {(place.pile, place.row): card for card, place in after.items()}
    for card, (pile, row, _) in after.items():
        if pile.startswith("store") and pile != before.get(card, after[card]).pile:
            if (parent := card_at.get((pile, row - 1))) is None:
                if rules.gap == "king" and RANKS[rank_of(card)] != "K":
                    return False
            elif suit_of(parent ^ card) not in rules.kinships:
                return False
    return True


def _piles(places: dict[Card, _Place], columns: list[str], cells: list[str], recycles: int = 0) -> Piles:
    def together(where: str, names: list[str]) -> Pile:
        return Pile(where, tuple(card for name in names for card in _pile(name, places).cards))

    return Piles(
        [_pile(name, places) for name in columns],
        Pile(f"pile {_STOCK}", _pile(_STOCK, places).cards[::-1]),
        _pile(_WASTE, places),
        together("the foundations", _names("target", 4)),
        recycles,
        together("the cells", cells),
        free_cells=tuple(at for at, name in enumerate(cells) if not _pile(name, places).cards),
        all_turned=not any(place.face_down for place in places.values() if place.pile in columns),
        chain=_pile(_CHAIN, places),
    )


def _move_cards(move: Element, places: dict[Card, _Place]) -> None:
    pile, first = move.get("pile", ""), move.get("position", "")
    if not _PILE.fullmatch(pile) or not first.isdecimal() or len(first) > 2:
        raise InputError(f"a KPat game of one pack has no position {first[:20]!r} in a pile {pile[:20]!r}")
    for row, element in enumerate(move, int(first)):
        rank, suit = element.get("rank", ""), element.get("suit", "")
        if (card := _CARD_CALLED.get((rank, suit))) is None:
            raise InputError(f"the {rank[:20]!r} of {suit[:20]!r} is not a card")
        turn = element.get("turn")
        stays_down = not turn and card in places and places[card].face_down
        places[card] = _Place(pile, row, turn == "face-down" or stays_down)


def _pile(name: str, places: dict[Card, _Place]) -> Pile:
    cards = sorted((place.row, card, place.face_down) for card, place in places.items() if place.pile == name)
    if [row for row, _, _ in cards] != [*range(len(cards))]:
        raise InputError(f"pile {name} has a gap, or two cards in one position")
    return Pile.of(f"pile {name}", [(card, down) for _, card, down in cards])


def _parse_xml(text: str) -> Element:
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
