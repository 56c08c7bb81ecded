"""Why a move is refused, in a player's words. Only cards already seen are used, so none is given away."""

from itertools import pairwise

from solistats.engine.notation.move_text import card_label, named_cards
from solistats.engine.referee import legality
from solistats.engine.referee.fitting import fits
from solistats.engine.referee.legality import LEGAL, Fault
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import (
    ANYWHERE,
    DRAW,
    PAIR,
    RECYCLE,
    Move,
    move_to,
    moved_card,
    named_source,
    target_pile,
)
from solistats.engine.referee.position import CELL, HOME, TALON
from solistats.engine.rules.cards import KING, NO_CARD, PACK, Card, rank_of
from solistats.engine.rules.keys import BUILDS, GAPS
from solistats.engine.rules.shapes import first_covers

_OF_THE_STOCK = {
    LEGAL: "the stock is empty",  # but a recycle is legal
    legality.COLUMN_IS_EMPTY: "the stock cannot be dealt while a column is empty",
    legality.STOCK_IS_NOT_EMPTY: "the stock is not empty yet",
    legality.WASTE_IS_EMPTY: "there is nothing more to draw",
    legality.NO_PASS_LEFT: "no pass through the stock is left",
}
_OF_A_CELL = {
    legality.ALREADY_THERE: "{} is in a cell already",
    legality.HOME_TO_CELL: "a card cannot go from its foundation to a cell",
    legality.NOT_ALONE: "{} is covered, and a cell holds one card",
    legality.NO_FREE_CELL: "no cell is free",
}
_PLACES = {ANYWHERE: "", TALON: " on the waste", CELL: " in a cell", HOME: " on a foundation"}
NO_PAIRS = "cards do not leave in pairs in this game"


def why_illegal(game: Moment, move: Move) -> str:
    view, rules = game.as_seen(), game.rules
    if move >= DRAW:
        return _why_no_draw(view, move)
    card, source, target = moved_card(move), named_source(move), target_pile(move)
    label, land = card_label(card), view.faults(move)[1]
    if target >= PAIR and rules.goal != "pairs":
        return NO_PAIRS
    if target == HOME and land == legality.ALREADY_THERE and not rules.clears and card in view.board.home:
        return f"{label} is home already"
    if reason := _why_out_of_reach(view, card, source):
        return reason
    if target >= PAIR:
        return _why_out_of_reach(view, named_cards(move)[1], source) or NO_PAIRS
    if target == HOME:
        return f"{label} is covered" if land in (LEGAL, legality.NOT_ALONE) else _why_not_home(view, card)
    if rules.clears and not (target == CELL and rules.cells):
        return "cards only leave the tableau in this game, and do not move within it"
    if target == CELL and not rules.cells:
        return "this game has no free cells"
    if target == CELL and land in _OF_A_CELL:
        return _OF_A_CELL[land].format(label)
    if target != CELL and target >= len(rules.columns):
        return f"there is no column {target + 1}"
    if land == legality.ALREADY_THERE:
        return f"{label} is in column {target + 1} already"
    return _why_held(view, card, source) or _why_not_on_column(view, card, target, land)


def why_nowhere(game: Moment, card: Card, source: int) -> str:
    """Why a tap on this card found no place for it."""
    view, rules, label = game.as_seen(), game.rules, card_label(card)
    if reason := _why_out_of_reach(view, card, source) or _why_held(view, card, source):
        return reason
    if rules.goal == "pairs":
        return f"{label} has no partner: no free card adds to 13 with it"
    if rules.goal == "chain":
        is_for_cell = rules.cells > 0 and card not in view.board.cells
        return _why_not_home(view, card) + "; no cell is free" * is_for_cell
    board, reasons = view.board, []
    kind, column, row = board.pile_of(card, source)
    parents = [card_label(each) for each in range(PACK) if fits(rules, card, each)]
    is_for_gap, has_gap = fits(rules, card, None), () in board.columns
    if is_for_gap and row == 0 and (not parents or has_gap):
        reasons.append("it is at the base of a column already")
    if parents:
        ends = f"any {parents[0][:-1]}" if len(parents) == 4 else " or ".join(parents)
        reasons.append(f"no other column ends in {ends}")
    if is_for_gap and row != 0:
        reasons.append("no column is empty")
    elif not is_for_gap and (has_gap or not parents):
        reasons.append(f"an empty column takes {GAPS[rules.gap]}")
    if kind != "foundation" and (kind != "column" or row == len(board.columns[column]) - 1):
        if rules.cells and kind != "cell":
            reasons.append("no cell is free")
        if rules.goal == "foundations":
            reasons.append(f"it cannot go home before {card_label((card - 4) % PACK)}")
    return f"{label} has nowhere to go: {'; '.join(reasons)}"


def why_not_showing(view: Moment, card: Card, source: int) -> str:
    label = card_label(card)
    if len(view.rules.columns) <= source < HOME:
        return f"there is no column {source + 1}"
    if source in (ANYWHERE, TALON) and card in view.board.waste[:-1]:
        return f"{label} cannot move now, as only the top card of the waste can"
    return f"{label} cannot move now, as it is not face up{_PLACES.get(source, f' in column {source + 1}')}"


def _why_no_draw(view: Moment, move: Move) -> str:
    if not view.rules.has_stock:
        return "this game has no stock"
    if move == RECYCLE and not view.rules.has_waste:
        return "this game has no waste to turn over"
    fault = view.faults(move)[0]
    return _OF_THE_STOCK[view.faults(RECYCLE)[0] if fault == legality.STOCK_IS_EMPTY else fault]


def _why_out_of_reach(view: Moment, card: Card, source: int) -> str | None:
    board, rules, label = view.board, view.rules, card_label(card)
    lift = view.faults(move_to(card, HOME, source))[0]
    if lift == legality.NOT_SHOWING or (source == HOME and card not in board.home):
        return why_not_showing(view, card, source)
    if lift == legality.STAYS_HOME:
        if rules.goal == "foundations":
            return "these rules do not let a card leave its foundation"
        return f"{label} is on the chain already" if rules.goal == "chain" else f"{label} has left the game"
    kind, column, _ = board.pile_of(card, source)
    if lift == legality.COVERED and kind == "column":
        first = first_covers(rules.shape)[column]
        covers = [card_label(each) for place in board.columns[first : first + 2] for each in place]
        return f"{label} is covered by {' and '.join(covers).replace('??', 'a face-down card')}"
    if lift == legality.NOT_A_UNIT and rules.clears:
        return f"{label} is covered by {card_label(board.columns[column][-1])}"
    return f"{label} is covered on its foundation" if lift == legality.COVERED else None


def _why_not_home(view: Moment, card: Card) -> str:
    board, rules, label = view.board, view.rules, card_label(card)
    if rules.goal == "whole-suits":
        return "cards leave only as a whole suit, from king to ace, which goes by itself"
    if rules.goal == "pairs":
        return f"{label} leaves only with a card that adds to 13 with it; a king alone leaves by itself"
    if rules.goal == "chain":
        if (top := board.cleared[-1]) == NO_CARD:
            return "the top card of the chain is not known yet"
        ends = ", and king and ace are not neighbours" * ({rank_of(card), rank_of(top)} == {0, KING})
        return f"{label} cannot go on {card_label(top)}, as the chain takes a card one rank up or down{ends}"
    lower = [(card - 4 * step) % PACK for step in range(1, (rank_of(card) - board.base) % 13 + 1)]
    missing = (each for each in lower[::-1] if board.home.count(each) <= board.home.count(card))
    wanted = next(missing, (card - 4) % PACK)
    return f"{label} cannot go home before {card_label(wanted)}"


def _why_held(view: Moment, card: Card, source: int) -> str | None:
    """Why a card cannot move to any column, given the cards on it and under it; or None."""
    label, (lift, land) = card_label(card), view.faults(move_to(card, CELL, source))
    if lift == legality.NOT_A_UNIT:
        _, column, row = view.board.pile_of(card, source)
        for pair in pairwise(view.board.columns[column][row:]):
            if not fits(view.rules, pair[1], pair[0]):
                under, over = map(card_label, pair)
                return f"{label} is covered, and {over} on {under} does not make a run"
        if view.rules.unit == "top-or-column":
            return f"{label} is in the middle of its column, and only the top card or the whole column moves"
        if view.rules.unit == "same-suit":
            return f"{label} heads a run of more than one suit, and only a run of one suit moves together"
    return f"{label} is part of a run, which moves only whole" if land == legality.PART_OF_A_RUN else None


def _why_not_on_column(view: Moment, card: Card, column: int, land: Fault) -> str:
    label, rules = card_label(card), view.rules
    if land == LEGAL:
        return f"{label} cannot move with what lies on it, as cards move one at a time"
    if land == legality.NOT_FOR_A_GAP:
        return f"an empty column takes {GAPS[rules.gap]}"
    if (top := view.board.columns[column][-1]) == NO_CARD:
        return f"the top card of column {column + 1} is not known yet"
    return f"{label} cannot go on {card_label(top)}, as a card goes on {BUILDS[rules.build]}"
