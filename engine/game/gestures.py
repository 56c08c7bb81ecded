"""What a person means by a tap or a drag, as plain moves."""

from solistats.engine.errors import InputError
from solistats.engine.game.cards import Card, suit_of
from solistats.engine.game.moment import Moment
from solistats.engine.game.moves import DRAW, RECYCLE, Move, move_to, moved_card, target_pile
from solistats.engine.game.position import CELL, HOME
from solistats.engine.game.refusals import break_in, run_from, why_illegal, why_misfit, why_nowhere


class _NoRoom(InputError):
    """A run fits, but cannot be shifted."""


def dragged(game: Moment, card: Card, pile: int) -> list[Move]:
    """One move or, where cards move singly, the moves that shift a run by way of the cells and gaps."""
    if game.then(move_to(card, pile)):
        return [move_to(card, pile)]
    board, rules = game.as_seen().board, game.rules
    run = run_from(board, card)
    is_run = rules.unit == "single" and len(run) > 1 and not break_in(rules, run)
    if not is_run or pile >= len(board.columns) or why_misfit(board, rules, card, pile):
        raise InputError(why_illegal(game, move_to(card, pile)))
    gaps = [index for index, column in enumerate(board.columns) if not column and index != pile]
    if line := _shift(run, pile, board.cells.count(None), gaps if rules.gap == "any" else []):
        return line
    room = " and ".join(["free cells"] * bool(rules.cells) + ["empty columns"] * (rules.gap == "any"))
    raise _NoRoom(
        f"too few {room} to move {len(run)} cards" if room else why_illegal(game, move_to(card, pile))
    )


def _shift(run: tuple[Card, ...], pile: int, cells: int, gaps: list[int]) -> list[Move] | None:
    if len(run) > (cells + 1) << len(gaps):
        return None
    if len(run) <= cells + len(gaps) + 1:
        aside = map(move_to, run[:0:-1], [*[CELL] * cells, *gaps])
        return [*aside, *(move_to(card, pile) for card in run)]
    lower, upper = run[: len(run) // 2], run[len(run) // 2 :]
    parts = [(upper, gaps[0]), (lower, pile), (upper, pile)]
    return [move for part, target in parts for move in _shift(part, target, cells, gaps[1:]) or []]


def tapped(game: Moment, card: Card) -> list[Move]:
    """Home; or onto a card, of its own suit for choice; or into a gap; or into a cell."""
    columns = game.as_seen().board.columns
    source = next((index for index, column in enumerate(columns) if card in column), -1)
    onward = [(source + step) % len(columns) for step in range(1, len(columns) + 1)]
    onto_cards = sorted(
        (pile for pile in onward if columns[pile]), key=lambda pile: suit_of(columns[pile][-1] ^ card) != 0
    )
    is_base = source >= 0 and columns[source][0] == card
    no_room = None
    for pile in [HOME, *onto_cards, *(pile for pile in onward if not (columns[pile] or is_base)), CELL]:
        try:
            return dragged(game, card, pile)
        except _NoRoom as refusal:
            no_room = str(refusal)
        except InputError:
            continue
    raise InputError(no_room or why_nowhere(game, card))


def finishing_moves(game: Moment) -> list[Move]:
    """The win, if every card has been seen and it takes only moves home and draws that cost nothing."""
    if game.as_seen().board.has_unknown_cards:
        return []
    line: list[Move] = []
    may_recycle = is_free = game.rules.points_table.at_recycle(game.rules.draw) >= 0
    while not game.won:
        legal = game.legal_moves()
        if homeward := [move for move in legal if move < DRAW and target_pile(move) == HOME]:
            move, may_recycle = min(homeward, key=moved_card), is_free
        elif DRAW in legal:
            move = DRAW
        elif RECYCLE in legal and may_recycle:
            move, may_recycle = RECYCLE, False
        else:
            return []
        game = game.after([move])
        line.append(move)
    return line
