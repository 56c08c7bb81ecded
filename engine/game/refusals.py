"""Why a move is illegal, in a player's words that give away no hidden card."""

from itertools import pairwise

from solistats.engine.game.board import Board
from solistats.engine.game.cards import KING, NO_CARD, Card, rank_of, suit_of
from solistats.engine.game.choices import BUILDS, GAPS
from solistats.engine.game.legality import PART_OF_A_RUN
from solistats.engine.game.moment import Moment
from solistats.engine.game.moves import DRAW, RECYCLE, Move, move_to, moved_card, target_pile
from solistats.engine.game.notation import card_label
from solistats.engine.game.position import CELL, HOME
from solistats.engine.game.rules import Rules


def why_illegal(game: Moment, move: Move) -> str:
    board, rules = game.as_seen().board, game.rules
    if move >= DRAW and not rules.has_stock:
        return "this game has no stock"
    if move == RECYCLE and board.stock:
        return "the stock is not empty yet"
    if move >= DRAW and not board.waste:
        return "there is nothing more to draw"
    if move >= DRAW:
        return "the stock is empty" if game.then(RECYCLE) else "no pass through the stock is left"
    card, target = moved_card(move), target_pile(move)
    label, run = card_label(card), run_from(board, card)
    if card in board.home and target == HOME:
        return f"{label} is home already"
    if reason := _why_out_of_reach(board, rules, card):
        return reason
    if target == HOME:
        wanted = card_label(4 * board.foundations[suit_of(card)] + suit_of(card))
        return f"{label} is covered" if wanted == label else f"{label} cannot go home before {wanted}"
    if target == CELL and not rules.cells:
        return "this game has no free cells"
    if target == CELL and card in board.cells:
        return f"{label} is in a cell already"
    if target == CELL and card in board.home:
        return "a card cannot go from its foundation to a cell"
    if target == CELL and (run[1:] or None not in board.cells):
        return f"{label} is covered, and a cell holds one card" if run[1:] else "no cell is free"
    if target != CELL and target >= len(board.columns):
        return f"there is no column {target + 1}"
    if target != CELL and card in board.columns[target]:
        return f"{label} is in column {target + 1} already"
    return (
        _why_held(game, run)
        or why_misfit(board, rules, card, target)
        or f"{label} cannot move with what lies on it, as cards move one at a time"
    )


def why_nowhere(game: Moment, card: Card) -> str:
    """For a card that fits no place that a tap would send it to."""
    board, rules, label = game.as_seen().board, game.rules, card_label(card)
    run = run_from(board, card)
    if reason := _why_out_of_reach(board, rules, card) or _why_held(game, run):
        return reason
    fills_gap, reasons = _fills_gap(rules, card), []
    if fills_gap and run in board.columns and (rank_of(card) == KING or () in board.columns):
        reasons.append("it is at the base of a column already")
    if parents := _parents(rules, card):
        reasons.append(f"no other column ends in {' or '.join(map(card_label, parents))}")
    if fills_gap and run not in board.columns:
        reasons.append("no column is empty")
    elif not fills_gap and (() in board.columns or not parents):
        reasons.append(f"an empty column takes {GAPS[rules.gap]}")
    if not run[1:] and card not in board.home:
        if rules.cells and card not in board.cells:
            reasons.append("no cell is free")
        reasons.append(f"it cannot go home before {card_label(card - 4)}")
    return f"{label} has nowhere to go: {'; '.join(reasons)}"


def why_misfit(board: Board, rules: Rules, card: Card, column: int) -> str | None:
    if not board.columns[column]:
        return None if _fills_gap(rules, card) else f"an empty column takes {GAPS[rules.gap]}"
    if (top := board.columns[column][-1]) == NO_CARD:
        return f"the top card of column {column + 1} is not known yet"
    if top in _parents(rules, card):
        return None
    return f"{card_label(card)} cannot go on {card_label(top)}, as a card goes on {BUILDS[rules.build]}"


def run_from(board: Board, card: Card) -> tuple[Card, ...]:
    """The card, and whatever lies on it in a column."""
    return next((column[column.index(card) :] for column in board.columns if card in column), (card,))


def break_in(rules: Rules, run: tuple[Card, ...]) -> tuple[Card, Card] | None:
    """The first two cards that are not built one on the other."""
    return next((pair for pair in pairwise(run) if pair[0] not in _parents(rules, pair[1])), None)


def _why_out_of_reach(board: Board, rules: Rules, card: Card) -> str | None:
    if card in board.home and not rules.worry_back:
        return "these rules do not let a card leave its foundation"
    if card in board.home and card not in board.foundation_tops:
        return f"{card_label(card)} is covered on its foundation"
    if card in board.waste[:-1]:
        return f"{card_label(card)} cannot move now, as only the top card of the waste can"
    if card in board.stock or card not in board.cards:
        return f"{card_label(card)} cannot move now, as it is not face up"
    return None


def _why_held(game: Moment, run: tuple[Card, ...]) -> str | None:
    """Why a card cannot leave for any column, with what lies on it."""
    rules, label = game.rules, card_label(run[0])
    if rules.unit != "group" and (pair := break_in(rules, run)):
        under, over = map(card_label, pair)
        return f"{label} is covered, and {over} on {under} does not make a run"
    if rules.unit == "same-suit" and len(set(map(suit_of, run))) > 1:
        return f"{label} heads a run of more than one suit, and only a run of one suit moves together"
    if rules.unit == "whole-run" and game.faults(move_to(run[0], CELL))[1] == PART_OF_A_RUN:
        return f"{label} is part of a run, which moves only whole"
    return None


def _parents(rules: Rules, card: Card) -> list[Card]:
    return [] if rank_of(card) == KING else sorted((card + 4) ^ kinship for kinship in rules.kinships)


def _fills_gap(rules: Rules, card: Card) -> bool:
    return rules.gap == "any" or (rules.gap == "king" and rank_of(card) == KING)
