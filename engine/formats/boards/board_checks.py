"""From piles to a board, with the checks that play could have reached it, as far as that is certain."""

from collections import Counter
from itertools import pairwise

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.completing import by_elimination, completed
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.referee.board import Board
from solistats.engine.referee.rulebook import follows, rulebook
from solistats.engine.rules.cards import CARD_NAMES, KING, NO_CARD, PACK, RANKS, Card, rank_of, suit_of
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.shapes import first_covers


def fits(piles: Piles, rules: Rules) -> bool:
    try:
        board_of(by_elimination(completed(piles, rules), rules)[0], rules)
    except InputError:
        return False
    return True


def board_of(piles: Piles, rules: Rules) -> Board:
    """The piles must have been `completed`."""
    _check_stock(piles, rules)
    _check_open_cards(piles, rules)
    foundations = _foundations(piles, rules)
    if rules.aces_home and not rules.worry_back and 0 in foundations:
        piles.home.refuse(f"in {rules.variant} the aces start on the foundations, and stay there")
    if rules.places:
        face_down = _places_face_down(piles, rules)
    else:
        face_down = tuple(_face_down(piles, index, rules) for index in range(len(piles.columns)))
    _check_settled(piles, face_down, rules)
    if rules.clears:
        _check_cleared(piles, rules)
    else:
        _check_building(piles, face_down, rules)
    return Board(
        columns=tuple(column.cards for column in piles.columns),
        face_down=face_down,
        stock=piles.stock.cards,
        waste=piles.waste.cards,
        foundations=foundations,
        recycles=piles.recycles,
        cells=_cells(piles, rules),
        reserve=piles.reserve.cards,
        heel=piles.heel.cards,
        cleared=piles.chain.cards + piles.removed.cards,
        suits=rules.foundation_suits,
        base=piles.base or 0,
    )


def _check_stock(piles: Piles, rules: Rules) -> None:
    talon = piles.stock.cards + piles.waste.cards
    if not rules.has_stock and (talon or piles.recycles):
        hint = "; list those cards after reserve:" if talon and rules.rest == "reserve" else ""
        raise InputError(f"{rules.variant} has no stock, waste or passes{hint}")
    if len(talon) > rules.cards_left_over:
        piles.stock.refuse(
            f"the stock and the waste cannot hold more than {rules.cards_left_over} cards between them"
        )
    if piles.waste.cards and not rules.has_waste:
        piles.waste.refuse(f"{rules.variant} has no waste")
    if rules.rest == "columns" and talon and (rules.cards_left_over - len(talon)) % len(rules.columns):
        piles.stock.refuse(
            f"the stock starts with {rules.cards_left_over} cards and deals {len(rules.columns)} at a time, "
            f"so it cannot hold {len(talon)}"
        )
    if rules.goal == "pairs" and NO_CARD in piles.stock.cards[:1]:
        piles.stock.refuse("the top card of the stock, which is listed first, is face up and cannot be ??")
    if NO_CARD in piles.waste.cards[-1:]:
        piles.waste.refuse("the top card of the waste, which is listed last, is face up and cannot be ??")
    if rules.passes is not None and piles.recycles >= rules.passes:
        raise InputError(f"{piles.recycles} passes are used up, but the rules allow {rules.passes} in all")


def _check_open_cards(piles: Piles, rules: Rules) -> None:
    in_reserve = rules.cards_left_over * (rules.rest == "reserve")
    for name, pile, most in (("cells", piles.cells, rules.cells), ("reserve", piles.reserve, in_reserve)):
        if pile.cards and not most:
            pile.refuse(
                f"{rules.variant} has no {name}; list every column, even an empty one, or give --variant"
            )
        if len(pile.cards) > most:
            pile.refuse(f"the {name} of {rules.variant} can hold {most}, not {len(pile.cards)} cards")
        if NO_CARD in pile.cards:
            pile.refuse(f"a card in the {name} is face up, and cannot be ??")


def _cells(piles: Piles, rules: Rules) -> tuple[Card | None, ...]:
    cells: list[Card | None] = list(piles.cells.cards)
    for place in piles.free_cells[: rules.cells - len(cells)]:
        cells.insert(place, None)
    return (*cells, *[None] * (rules.cells - len(cells)))


def _foundations(piles: Piles, rules: Rules) -> tuple[int, ...]:
    if NO_CARD in piles.home.cards:
        piles.home.refuse("a foundation card cannot be ??")
    left, heights, wanted = Counter(piles.home.cards), [], {}
    for suit in rules.foundation_suits:
        height = 0
        while height <= KING and left[card := 4 * (((piles.base or 0) + height) % len(RANKS)) + suit]:
            left[card] -= 1
            height += 1
        heights.append(height)
        wanted[suit] = card
    for card in sorted(+left):
        piles.home.refuse(f"{CARD_NAMES[card]} cannot be home before {CARD_NAMES[wanted[suit_of(card)]]}")
    if rules.goal == "whole-suits" and not set(heights) <= {0, len(RANKS)}:
        piles.home.refuse(f"in {rules.variant} only whole suits leave; list the king of each")
    if rules.base == "dealt" and not rules.worry_back and not any(heights):
        piles.home.refuse(f"in {rules.variant} one card starts on the foundations, and stays there")
    return tuple(heights)


def _places_face_down(piles: Piles, rules: Rules) -> tuple[int, ...]:
    """A card lies as it was dealt until it comes free."""
    face_down = []
    for place, cover, dealt in zip(
        piles.columns, first_covers(rules.shape), rules.dealt_face_down, strict=True
    ):
        is_covered = cover > 0 and any(each.cards for each in piles.columns[cover : cover + 2])
        if is_covered and not place.cards:
            place.refuse("a card cannot have gone while another overlaps its place")
        face_down.append(dealt * is_covered)
        if NO_CARD in place.cards and not face_down[-1]:
            place.refuse("a card that is face up cannot be ??")
    return tuple(face_down)


def _check_settled(piles: Piles, face_down: tuple[int, ...], rules: Rules) -> None:
    """Nothing may be left undone that follows by itself."""
    if len(piles.heel.cards) > rules.heel:
        piles.heel.refuse(
            f"the heel of {rules.variant} can hold {rules.heel}, not {len(piles.heel.cards)} cards"
        )
    if NO_CARD in piles.heel.cards[-1:]:
        piles.heel.refuse("the top card of the heel, which is listed last, is face up and cannot be ??")
    for column, down in zip(piles.columns, face_down, strict=True):
        if piles.heel.cards and not column.cards:
            column.refuse("the heel fills a gap at once; move its top card here")
        run = column.cards[down:][: -len(RANKS) - 1 : -1]
        if rules.goal == "whole-suits" and run and run == tuple(range(suit_of(run[0]), PACK, 4)):
            column.refuse("a whole suit leaves at once; list its king after foundations: instead")


def _check_cleared(piles: Piles, rules: Rules) -> None:
    for column, dealt in zip(piles.columns, rules.columns, strict=True):
        if len(column.cards) > dealt:
            column.refuse(
                f"this column is dealt {dealt} cards and takes no more, so it cannot have {len(column.cards)}"
            )
    if NO_CARD in piles.chain.cards[-1:]:
        piles.chain.refuse("the top card of the chain, which is listed last, is face up and cannot be ??")
    if NO_CARD in piles.removed.cards:
        piles.removed.refuse("a removed card cannot be ??")
    gone = Counter(map(rank_of, piles.removed.cards))
    for rank in range(KING):
        if gone[rank] != gone[partner := KING - 1 - rank]:
            raise InputError(
                f"cards leave in pairs, but {gone[rank]} of rank {RANKS[rank]} have gone "
                f"and {gone[partner]} of rank {RANKS[partner]}; check the cards"
            )


def _face_down(piles: Piles, index: int, rules: Rules) -> int:
    column, dealt = piles.columns[index], rules.dealt_face_down[index]
    if rules.deal == "open":
        if NO_CARD in column.cards:
            column.refuse(f"{rules.variant} deals every column face up, so none of its cards can be ??")
        return 0
    down = dealt if piles.is_unmarked and piles.is_opening(rules) else sum(column.face_down)
    if any(column.face_down[down:]):
        column.refuse("a face-down card lies on a face-up one; list a column from its most buried card")
    if column.cards and down == len(column.cards):
        column.refuse(f"the last card of column {index + 1} must be face up")
    if down > dealt:
        column.refuse(f"column {index + 1} is dealt {dealt} face-down cards, so it cannot have {down}")
    return down


def _check_building(piles: Piles, face_down: tuple[int, ...], rules: Rules) -> None:
    """Only a deal puts a card on a face-up one that it does not fit. A group may carry both off."""
    dealt = list(zip(rules.columns, rules.dealt_face_down, strict=True))
    from_stock = (rules.cards_left_over - len(piles.stock.cards)) * (rules.rest == "columns")
    may_move = rules.unit == "group" or from_stock > 0
    movable = from_stock + may_move * sum(max(0, cards - down - 1) for cards, down in dealt)
    build = int(rulebook(rules)[0].build)
    hint = (
        "; check the cards, or give --variant"
        if rules.deal == "open"
        else "; are the face-down cards marked?"
    )
    misfits = 0
    for column, down, (cards, dealt_down) in zip(piles.columns, face_down, dealt, strict=True):
        first = max(0, cards - 1) if down == dealt_down and not movable else down
        for parent, child in pairwise(column.cards[first:]):
            if not follows(child, parent + PACK * (rules.wrap and rank_of(child) == KING), build):
                misfits += 1
                if not movable:
                    column.refuse(
                        f"{CARD_NAMES[child]} cannot lie on {CARD_NAMES[parent]} in {rules.variant}{hint}"
                    )
    if misfits > movable:
        raise InputError(
            f"{misfits} cards lie on face-up cards that they do not fit, "
            f"and {rules.variant} deals at most {movable} so{hint}"
        )
