"""A game saved by KPat: where its cards lie, and which of our games it can be."""

from xml.etree.ElementTree import Element

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.completing import has_room
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.programs.kpat_xml import Places, move_cards, parse_xml, pile_named
from solistats.engine.formats.programs.their_rules import KPAT
from solistats.engine.formats.text import DealText
from solistats.engine.rules.cards import KING, rank_of, suit_of
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

_STOCK, _WASTE, _CHAIN = "talon", "pile", "waste"

# A save names only its family. Which game of it was played has to be told from the deal and the moves.
_FAMILIES = {
    "klondike": ("klondike",),
    "yukon": ("yukon",),
    "freecell": ("freecell", "bakers-game", "eight-off", "seahaven"),
    "castle": ("beleaguered-castle",),
    "golf": ("golf",),
    "spider": ("spider", "spider-2-suits", "spider-1-suit"),
    "simplesimon": ("simple-simon",),
}
_COLUMNS_CALLED = {"klondike": "play", "golf": "stack", "spider": "stack"}  # in the other families, "store"
_WITH_OPTIONS = ("freecell", "castle")  # KPat has more games in these than we do


def read(text: DealText) -> BoardDeal:
    """Read a save by replaying it up to its current state, ruling out games that forbid any of its moves."""
    save = parse_xml(text.whole.lstrip())
    if (family := save.get("game-type", "")) not in _FAMILIES:
        known = ", ".join(game for games in _FAMILIES.values() for game in games)
        raise InputError(f"KPat's {family[:30]!r} is no game of ours; its saves are read for {known}")
    options = save.get("game-type-options", "")
    draw = options if family == "klondike" else None
    if draw not in (None, "1", "3"):
        raise InputError(f"a KPat save draws 1 or 3 cards, not {draw!r:.20}")
    games = [find_variant(game) for game in _FAMILIES[family]]
    if family == "spider" and not (games := [rules for rules in games if str(rules.suits) == options]):
        raise InputError(f"KPat's Spider in {options[:20]!r} suits is no game of ours, which have 1, 2 or 4")
    usual, called = games[0], _COLUMNS_CALLED.get(family)
    columns = _names(called, len(usual.columns)) if called else _used("store", save, 7)
    places: Places = {}
    recycles = 0
    for state in save:
        recycles += bool(places) and any(move.get("pile") == _STOCK for move in state)
        before = places.copy() if len(state) else places
        for move in state:
            move_cards(move, places, usual.has_copies)
        if family in _WITH_OPTIONS and len(state) and before:
            games = [rules for rules in games if _allows(rules, before, places)]
        elif family in _WITH_OPTIONS and len(state):
            dealt = _piles(places, usual, columns, _used("freecell", state, 0))
            games = [rules for rules in games if dealt.is_opening(rules) and has_room(rules, dealt)]
        elif family == "spider" and len(state) and not before and _are_face_up(places, columns):
            games = []  # an option that only the deal shows
        if state.get("current") == "true":  # later states were undone
            break
    piles = _piles(places, usual, columns, _used("freecell", save, 0), recycles)
    names = tuple(rules.variant for rules in games if has_room(rules, piles))
    return BoardDeal.of(piles, games=names, draw=int(draw) if draw else None, program=KPAT)


def _names(kind: str, count: int) -> list[str]:
    return [f"{kind}{index}" for index in range(count)]


def _used(kind: str, part: Element, least: int) -> list[str]:
    """The names of the piles of one kind, up to the last that any move uses, and at least `least` of them."""
    named = {move.get("pile") for move in part.iter("move")}
    return _names(kind, max([least, *(at for at, name in enumerate(_names(kind, 20), 1) if name in named)]))


def _allows(rules: Rules, before: Places, after: Places) -> bool:
    """Whether each card that moved to a column suits its gap or its parent's suit, under these rules."""
    card_at = {(place.pile, place.row): copy.card for copy, place in after.items()}
    for copy, (pile, row, _) in after.items():
        if pile.startswith("store") and pile != before.get(copy, after[copy]).pile:
            if (parent := card_at.get((pile, row - 1))) is None:
                if rules.gap == "king" and rank_of(copy.card) != KING:
                    return False
            elif suit_of(parent ^ copy.card) not in rules.kinships:
                return False
    return True


def _are_face_up(places: Places, columns: list[str]) -> bool:
    return not any(place.face_down for place in places.values() if place.pile in columns)


def _piles(places: Places, rules: Rules, columns: list[str], cells: list[str], recycles: int = 0) -> Piles:
    def together(where: str, names: list[str], step: int = 1) -> Pile:
        return Pile(where, tuple(card for name in names for card in pile_named(name, places).cards[::step]))

    tableau = [pile_named(name, places) for name in columns]
    stock, home = together(f"pile {_STOCK}", [_STOCK], -1), together("the foundations", _names("target", 4))
    if rules.has_copies:
        stock, home = together("the stock", _names("redeals", 5), -1), together(home.where, _names("legs", 8))
        home = Pile(home.where, tuple(card for card in home.cards if rank_of(card) == KING))
    return Piles(
        tableau,
        stock,
        pile_named(_WASTE, places),
        home,
        recycles=recycles,
        cells=together("the cells", cells),
        free_cells=tuple(at for at, name in enumerate(cells) if not pile_named(name, places).cards),
        all_turned=not any(any(column.face_down) for column in tableau),
        chain=pile_named(_CHAIN, places),
    )
