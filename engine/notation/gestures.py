"""What a person means by a tap or a drag, as plain moves. The referee judges each guess."""

from collections.abc import Iterable, Sequence

from solistats.engine.errors import InputError
from solistats.engine.notation.move_text import card_label, move_text, named_cards, pair_of
from solistats.engine.notation.refusals import NO_PAIRS, why_illegal, why_not_showing, why_nowhere
from solistats.engine.referee.board import Board
from solistats.engine.referee.fitting import fits, run_length
from solistats.engine.referee.legality import LEGAL, NOT_A_UNIT, NOT_SHOWING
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
from solistats.engine.rules.cards import NO_CARD, Card, suit_of

_MOST_TABLEAUX, _MOST_POSITIONS = 6, 400  # `is_dead_end` runs after every move, so it looks no further


class _NoRoom(InputError):
    """The run fits where it is sent, but there are too few cells and gaps to move it card by card."""


def sources_of(game: Moment, card: Card, source: int) -> list[int]:
    """The piles that this card may move from: `source`, or each showing a copy. ANYWHERE if no copies."""
    if not game.rules.has_copies:
        if source != ANYWHERE and (view := game.as_seen()).position.pile[card] != source:
            raise InputError(why_not_showing(view, card, source))
        return [ANYWHERE]
    if source != ANYWHERE:
        return [source]
    view = game.as_seen()
    piles = [*range(len(game.rules.columns)), CELL, TALON, *[HOME] * (card in view.board.home)]
    if showing := [pile for pile in piles if view.faults(move_to(card, HOME, pile))[0] != NOT_SHOWING]:
        return showing
    raise InputError(why_not_showing(view, card, source))


def move_meant(game: Moment, card: Card, piles: Iterable[int], source: int) -> Move:
    """The only move that takes the card, or a copy, to one of the piles.

    If no such move is legal, this returns the one nearest to being legal, so that its refusal can be shown.
    """
    moves = [move_to(card, pile, each) for pile in piles for each in sources_of(game, card, source)]
    if not moves[1:]:
        return moves[0]
    able = list(filter(game.then, moves)) or [move for move in moves if can_drag(game, move)]
    if able[1:]:
        raise InputError(f"say which: {' or '.join(map(move_text, able))}")
    return able[0] if able else min(moves, key=lambda move: tuple(map(bool, game.faults(move))))


def paired(game: Moment, card: Card, other: Card) -> Move:
    if game.rules.goal != "pairs":
        raise InputError(NO_PAIRS)
    if (move := pair_of(card, other)) is None:
        raise InputError(f"{card_label(card)} and {card_label(other)} do not add to 13")
    return move


def can_drag(game: Moment, move: Move) -> bool:
    try:
        return bool(dragged(game, move))
    except InputError:
        return False


def dragged(game: Moment, move: Move) -> list[Move]:
    """The moves that a drag makes: one, or several that shift a run through free cells and empty columns."""
    if game.then(move):
        return [move]
    view, rules, pile = game.as_seen(), game.rules, target_pile(move)
    if rules.unit != "single" or pile >= HOME or view.faults(move) != (NOT_A_UNIT, LEGAL):
        raise InputError(why_illegal(view, move))
    board, source = view.board, named_source(move)
    _, column, row = board.pile_of(moved_card(move), source)
    run = board.columns[column][row:]
    if run_length(rules, run) < len(run):
        raise InputError(why_illegal(view, move))
    fills_gaps = all(fits(rules, card, None) for card in run)
    gaps = [gap for gap, cards in enumerate(board.columns) if fills_gaps and not cards and gap != pile]
    if steps := shift_steps(run, column, pile, board.cells.count(None), gaps):
        return [move_to(card, to, start if rules.has_copies else ANYWHERE) for card, start, to in steps]
    room = " and ".join(["free cells"] * bool(rules.cells) + ["empty columns"] * (rules.gap == "any"))
    raise _NoRoom(f"too few {room} to move {len(run)} cards" if room else why_illegal(view, move))


def shift_steps(
    run: Sequence[Card], source: int, pile: int, cells: int, gaps: list[int]
) -> list[tuple[Card, int, int]]:
    """The single moves that shift a run, each as a card, its source and its target. Empty if none do."""
    if len(run) > (cells + 1) << len(gaps):
        return []
    if len(run) <= cells + len(gaps) + 1:
        aside = list(zip(run[:0:-1], [*[CELL] * cells, *gaps], strict=False))
        back = [(card, spot, pile) for card, spot in [(run[0], source), *aside[::-1]]]
        return [(card, source, spot) for card, spot in aside] + back
    lower, upper = run[: len(run) // 2], run[len(run) // 2 :]
    parts = [(upper, source, gaps[0]), (lower, source, pile), (upper, gaps[0], pile)]
    return [step for part in parts for step in shift_steps(*part, cells, gaps[1:])]


def tapped(game: Moment, card: Card, source: int = ANYWHERE) -> list[Move]:
    """The moves that a tap on a card makes. It is refused if no copy, or more than one, could move."""
    turns, refusals = {}, []
    for each in sources_of(game, card, source):
        try:
            turns[each] = _tapped_copy(game, card, each)
        except InputError as refusal:
            refusals.append(refusal)
    if len(turns) > 1:
        names = (move_text(move_to(card, HOME, each)).removesuffix("-F") for each in turns)
        raise InputError(f"say which: {' or '.join(names)}")
    if not turns:
        raise refusals[0]
    return turns.popitem()[1]


def _tapped_copy(game: Moment, card: Card, source: int) -> list[Move]:
    """The moves for a tap on one particular copy of a card.

    It takes the first that is possible: a pair, home, onto a card (its own suit first), an empty column, a
    free cell.
    """
    legal_pairs = (move for move in game.legal_moves() if move < DRAW and target_pile(move) >= PAIR)
    if pairs := [move for move in legal_pairs if card in named_cards(move)]:
        if pairs[1:]:
            raise InputError(f"choose a partner for {card_label(card)}: {' or '.join(map(move_text, pairs))}")
        return pairs
    board = game.as_seen().board
    columns, (_, column, row) = board.columns, board.pile_of(card, source)
    onward = [(column + step) % len(columns) for step in range(1, len(columns) + 1) if not game.rules.clears]
    onto_cards = sorted(
        (pile for pile in onward if columns[pile]), key=lambda pile: suit_of(columns[pile][-1] ^ card) != 0
    )
    no_room = None
    for pile in [HOME, *onto_cards, *(pile for pile in onward if not columns[pile] and row != 0), CELL]:
        move = move_to(card, pile, source)
        try:
            if game.faults(move)[1] == LEGAL:
                return dragged(game, move)
        except _NoRoom as refusal:
            no_room = str(refusal)
        except InputError:
            continue
    raise InputError(no_room or why_nowhere(game, card, source))


def free_cards(game: Moment) -> list[Card]:
    """In a clearing game, the cards that could leave now if they had a partner or a neighbour."""
    if not game.rules.clears:
        return []
    view = game.as_seen()
    board = view.board
    tops = [*(card for column in board.columns for card in column[-1:]), *board.stock[:1], *board.waste[-1:]]
    tops += board.in_cells
    return [card for card in tops if card != NO_CARD and view.faults(move_to(card, HOME))[0] == LEGAL]


def is_dead_end(game: Moment) -> bool:
    """Whether no moves can send another card home or show a new one, as when the stock only goes round.

    Only the cards seen are used. The answer is False if there are too many positions to try them all.
    """

    def hidden(board: Board) -> tuple[int, ...]:
        return (*board.face_down, len(board.heel), board.stock.count(NO_CARD))

    view = game.as_seen()
    start, waiting = view.board, [view]
    positions, tableaux = {start.as_key(view.rules)}, {start.columns}
    for now in waiting:
        for move in now.legal_moves():
            board = (after := now.after([move])).board
            tableaux.add(board.columns)
            if after.cards_home > view.cards_home or hidden(board) != hidden(start):
                return False
            if len(tableaux) > _MOST_TABLEAUX or len(positions) > _MOST_POSITIONS:
                return False
            if (key := board.as_key(view.rules)) not in positions:
                positions.add(key)
                waiting.append(after)
    return not game.won


def finishing_moves(game: Moment) -> list[Move]:
    """The moves that finish a game automatically, or none if it cannot be finished so.

    Every card must have been seen, and it must be won by moves home and by draws that cost no points. A game
    without foundations is never finished so, because there the order in which cards leave is the whole game.
    """
    if game.rules.goal != "foundations" or game.as_seen().board.has_unknown_cards:
        return []
    line: list[Move] = []
    points = game.rules.points_table
    may_recycle = is_free = points.at_recycle(game.rules.draw) >= 0
    while not game.won:
        legal = game.legal_moves()
        if homeward := [move for move in legal if move < DRAW and target_pile(move) == HOME]:
            move, may_recycle = min(homeward, key=moved_card), is_free
        elif points.move < 0:
            return []
        elif DRAW in legal:
            move = DRAW
        elif RECYCLE in legal and may_recycle:
            move, may_recycle = RECYCLE, False
        else:
            return []
        game = game.after([move])
        line.append(move)
    return line
