"""Working out what a typed line means, where its notation, automatic moves or run sizes are left unsaid.

Each guess is played through the rules, the plainest first, so whatever is chosen is a legal line.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from solistats.engine.errors import InputError, located
from solistats.engine.formats.moves.standard_notation import PlaceMove
from solistats.engine.formats.moves.typed_lines import TypedLine
from solistats.engine.formats.moves.typed_moves import card_sent_home, read_turn
from solistats.engine.judging.autoplay import AUTOPLAYS, HORNE, Autoplay
from solistats.engine.judging.standard_moves import Cells, can_shift, meanings, shifted
from solistats.engine.notation.gestures import dragged
from solistats.engine.notation.move_text import move_named, move_text
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import Move, moved_card
from solistats.engine.rules.cards import Card

_MOST_RETRIED = 20_000  # moves of one line that may be played again to try other sizes of run


class Turn(NamedTuple):
    """What one typed move stands for: its `own` moves, and any automatic ones before and after them."""

    typed: str | PlaceMove
    own: Sequence[Move]
    before: Sequence[Move] = ()
    after: Sequence[Move] = ()

    @property
    def line(self) -> list[Move]:
        return [*self.before, *self.own, *self.after]

    @property
    def name(self) -> str:
        return (
            move_text(self.own[0]) if isinstance(self.typed, str) and len(self.own) == 1 else str(self.typed)
        )


class Reading(NamedTuple):
    """One meaning of a typed line, as far as it is legal."""

    notation: str
    turns: list[Turn]
    won: bool
    reason: str | None = None  # why the next move is illegal
    autoplay: str | None = None  # the name of the rule for its automatic moves, if it has any

    @property
    def typed_anyway(self) -> int:
        """How many of the automatic moves were typed too."""
        return sum(not turn.own for turn in self.turns) if self.notation == "cards" else 0

    @property
    def left_out(self) -> int:
        return sum(len(turn.before) + len(turn.after) for turn in self.turns) - self.typed_anyway


def best_reading(start: Moment, lines: list[TypedLine]) -> Reading:
    """The first reading that wins; or else the first that is legal; or else the one that gets furthest."""
    if plain := _in_our_notation(start, lines[0]):
        return plain
    readings = []
    for reading in _readings(start, lines):
        if reading.reason is None and (reading.won or (reading.notation == "cards" and not reading.autoplay)):
            return reading
        if not reading.typed_anyway:  # without a win, moving a card that is home already is likelier a slip
            readings.append(reading)
    if legal := [reading for reading in readings if reading.reason is None]:
        return min(legal, key=lambda reading: reading.autoplay is not None)
    return max(readings, key=lambda reading: len(reading.turns))


def _in_our_notation(start: Moment, line: TypedLine) -> Reading | None:
    """The fast path: read a legal line in our exact notation in one call. None for any other line."""
    named = [move_named(move) or move_named(move.upper()) for move in map(str, line.moves)]
    moves = [move for move in named if move is not None]
    if line.notation == "cards" and len(moves) == len(named):
        with suppress(IllegalMove):
            return Reading("cards", [Turn("", [move]) for move in moves], start.after(moves).won)
    return None


def _readings(start: Moment, lines: list[TypedLine]) -> Iterator[Reading]:
    """Each line as it stands, then with each rule for automatic moves, then with other letters for cells."""
    followers, cells = [_Follower(start, line) for line in lines], start.board.cells
    yield from (follower.follow(cells) for follower in followers)
    for follower in followers:
        for autoplay in AUTOPLAYS if cells and follower.line.notation != "fc-solve" else ():
            yield follower.follow(cells, autoplay)  # some programs send nothing home before move 1
            if opening := autoplay.moves(start):
                yield follower.follow(cells, autoplay, opening)
    for follower in followers:
        if any(isinstance(move, PlaceMove) for move in follower.line.moves):
            yield from (reading for reading in map(follower.follow, _other_letterings(cells)) if reading.won)


def _other_letterings(cells: Cells) -> Iterator[Cells]:
    """Each other way to spread the cards over the lettered cells, keeping their order.

    Programs differ in which cells they deal to, and a board need not say which of them are free.
    """
    cards = [card for card in cells if card is not None]
    for filled in combinations(range(len(cells)), len(cards)):
        other = tuple(cards[filled.index(cell)] if cell in filled else None for cell in range(len(cells)))
        if other != cells:
            yield other


class _Progress(NamedTuple):
    """How far one guess at a line has come."""

    game: Moment
    cells: Cells
    gone_home: frozenset[Card] = frozenset()  # cards sent home automatically; the line may still name them
    turns: tuple[Turn, ...] = ()

    def after(self, moves: Sequence[Move]) -> "_Progress":
        """The same, after some automatic moves home."""
        cards = set(map(moved_card, moves))
        cells = tuple(None if card in cards else card for card in self.cells)
        return _Progress(self.game.after(moves), cells, self.gone_home | cards, self.turns)


class _Follower:
    """Plays one line under several guesses, which share a limit on how many moves are tried again."""

    def __init__(self, start: Moment, line: TypedLine) -> None:
        self.start, self.line, self.retries_left = start, line, _MOST_RETRIED
        # If a line gives the size of some runs, a move without a size most likely means one card.
        self.gives_sizes = any(isinstance(move, PlaceMove) and (move.size or 0) > 1 for move in line.moves)

    def follow(self, cells: Cells, autoplay: Autoplay | None = None, opening: Sequence[Move] = ()) -> Reading:
        """Read the line with these cells and autoplay, backtracking over sizes of runs moved to gaps."""
        waiting, seen = [_Progress(self.start, cells)], set()
        best: Reading | None = None
        while waiting and (best is None or (self.retries_left > 0 and not best.won)):
            now, reason = waiting.pop(), None
            self.retries_left -= best is not None
            if (key := (len(now.turns), now.game.board.columns, now.cells)) in seen:
                continue
            seen.add(key)
            if len(now.turns) < len(self.line.moves):
                try:
                    waiting += reversed(self._onward(now, autoplay, () if now.turns else opening))
                    continue
                except InputError as error:
                    reason = str(error)
            elif self.line.notation == "standard" or autoplay:
                now = _finished(now)
            if best is None or (len(now.turns), now.game.won) > (len(best.turns), best.won):
                rule = (
                    (autoplay or HORNE).name if any(each.before or each.after for each in now.turns) else None
                )
                best = Reading(self.line.notation, list(now.turns), now.game.won, reason, rule)
        assert best
        return best

    def _onward(self, now: _Progress, autoplay: Autoplay | None, before: Sequence[Move]) -> list[_Progress]:
        """The progress after each possible meaning of the next typed move, the likeliest first."""
        typed, (game, cells, gone_home, turns) = self.line.moves[len(now.turns)], now.after(before)
        if isinstance(typed, PlaceMove):
            with located(f"{typed} is not a legal move"):
                moves, cells = meanings(typed, game, cells)
                moves = moves[::-1] if self.gives_sizes else moves
                legal = [move for move in moves if can_shift(game, move)] or moves[-1:]  # the last is refused
                ways = [shifted(game, move) for move in legal] or [[]]
        elif gone_home and (card := card_sent_home(typed)) in gone_home:
            ways, gone_home = [[]], gone_home - {card}
        else:
            ways = [read_turn(typed, game, dragged if self.line.notation == "cards" else shifted)]
        onward = []
        for own in ways:
            moved = game.after(own)
            turn = Turn(typed, own, before, autoplay.moves(moved) if autoplay else ())
            onward.append(_Progress(moved, cells, gone_home, (*turns, turn)).after(turn.after))
        return onward


def _finished(now: _Progress) -> _Progress:
    """Add the last automatic moves home, if they win the game. Players do not write those down."""
    rest = HORNE.moves(now.game)
    if not (now.turns and (end := now.after(rest)).game.won):
        return now
    *earlier, last = now.turns
    return end._replace(turns=(*earlier, last._replace(after=[*last.after, *rest])))
