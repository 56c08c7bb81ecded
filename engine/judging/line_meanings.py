"""What a typed line means. Its notation, its automatic moves and the size of a run may all be unsaid.

Each guess is played through the rules, the plainest first, so whatever is chosen is a legal line.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from solistats.engine.errors import InputError, located
from solistats.engine.formats.moves.standard_notation import Step
from solistats.engine.formats.moves.typed_lines import TypedLine
from solistats.engine.formats.moves.typed_moves import card_sent_home, read_turn
from solistats.engine.judging.autoplay import AUTOPLAYS, HORNE, Autoplay
from solistats.engine.judging.standard_moves import Cells, meanings
from solistats.engine.notation.move_text import move_named, move_text
from solistats.engine.positions.game import Game, game_at
from solistats.engine.referee.moment import IllegalMove

_SECOND_GUESSES = 20_000  # moves played again, over all the guesses at one line, with another size of run


class Turn(NamedTuple):
    """One typed move, and the automatic moves round it."""

    name: str
    own: list[str]
    before: list[str]
    after: list[str]

    @property
    def line(self) -> list[str]:
        return self.before + self.own + self.after

    def words(self, game: Game) -> str:
        if len(self.line) == 1:
            return game.words(self.line[0])
        return f"played as {' '.join(self.line)}"


class Reading(NamedTuple):
    notation: str
    turns: list[Turn]
    reason: str | None  # why the next move is illegal
    won: bool
    autoplay: str | None

    @property
    def line(self) -> list[str]:
        return [move for turn in self.turns for move in turn.line]

    @property
    def named_anyway(self) -> int:
        """How many of its automatic moves were typed too."""
        return sum(not turn.own for turn in self.turns) if self.notation == "cards" else 0

    @property
    def left_out(self) -> int:
        return sum(len(turn.before + turn.after) for turn in self.turns) - self.named_anyway


class _Place(NamedTuple):
    """How far one guess has come."""

    game: Game
    cells: Cells
    unsaid: frozenset[str] = frozenset()  # cards that went home by themselves, which a line may yet name
    played: int = 0
    came: "tuple[_Place, Turn] | None" = None

    @property
    def turns(self) -> list[Turn]:
        turns, place = [], self
        while place.came:
            place, turn = place.came
            turns.append(turn)
        return turns[::-1]


def best_reading(start: Game, lines: list[TypedLine]) -> Reading:
    """The first that wins; or else the first that is legal; or else the one that gets furthest."""
    if plain := _in_our_notation(start, lines[0]):
        return plain
    readings = []
    for reading in _readings(start, lines):
        if reading.reason is None and (reading.won or (reading.notation == "cards" and not reading.autoplay)):
            return reading
        if not reading.named_anyway:  # only a win shows that such a move was not just a slip
            readings.append(reading)
    legal = [reading for reading in readings if reading.reason is None]
    if legal:
        return min(legal, key=lambda reading: reading.autoplay is not None)
    return max(readings, key=lambda reading: len(reading.turns))


def _in_our_notation(start: Game, line: TypedLine) -> Reading | None:
    """A legal line that leaves nothing to guess, as programs write it, is played at one go."""
    named = [
        move_named(move if move in ("draw", "recycle") else move.upper()) for move in map(str, line.moves)
    ]
    moves = [move for move in named if move is not None]
    if line.notation == "cards" and len(moves) == len(named):
        with suppress(IllegalMove):
            turns = [Turn(name, [name], [], []) for name in map(move_text, moves)]
            return Reading("cards", turns, None, start._moment.after(moves).won, None)
    return None


def _readings(start: Game, lines: list[TypedLine]) -> Iterator[Reading]:
    followers = [_Follower(line) for line in lines]
    for follower in followers:
        yield follower.follow(start, start.cells)
    for follower in followers:
        if start.rules.cells and follower.line.notation != "fc-solve":
            for autoplay in AUTOPLAYS:  # some programs wait for the first move
                yield follower.follow(start, start.cells, autoplay)
                if opening := autoplay.moves(start):
                    yield follower.follow(start, start.cells, autoplay, opening)
    for follower in followers:
        if any(isinstance(move, Step) for move in follower.line.moves):
            for cells in _other_letterings(start.cells):
                if (reading := follower.follow(start, cells)).won:
                    yield reading


def _other_letterings(cells: Cells) -> Iterator[Cells]:
    """Programs differ in which cells they deal to, and a board need not say which of them are free."""
    cards = list(filter(None, cells))
    for filled in combinations(range(len(cells)), len(cards)):
        other = tuple(cards[filled.index(cell)] if cell in filled else None for cell in range(len(cells)))
        if other != cells:
            yield other


class _Follower:
    def __init__(self, line: TypedLine) -> None:
        self.line, self.guesses_left = line, _SECOND_GUESSES
        # A line that gives the size of some runs means one card where it gives none.
        self.gives_sizes = any(isinstance(move, Step) and (move.size or 0) > 1 for move in line.moves)

    def follow(
        self, start: Game, cells: Cells, autoplay: Autoplay | None = None, opening: list[str] | None = None
    ) -> Reading:
        """Depth first, going back to try another size for a run that was moved to a gap."""
        waiting, seen = [_Place(start, cells)], set()
        best: tuple[tuple[int, bool], _Place, str | None] | None = None
        while waiting and (best is None or self.guesses_left > 0):
            place, reason = waiting.pop(), None
            if best:
                self.guesses_left -= 1
            if (key := (place.played, place.game.columns, place.cells)) in seen:
                continue
            seen.add(key)
            if place.played < len(self.line.moves):
                try:
                    waiting += self._onward(place, autoplay, [] if place.played else opening or [])[::-1]
                    continue
                except InputError as error:
                    reason = str(error)
            elif self.line.notation == "standard" or autoplay:
                place = _finished(place)
            if best is None or (place.played, place.game.won) > best[0]:
                best = (place.played, place.game.won), place, reason
            if place.game.won:
                break
        assert best
        _, place, reason = best
        turns = place.turns
        name = (autoplay or HORNE).name if any(turn.before or turn.after for turn in turns) else None
        return Reading(self.line.notation, turns, reason, place.game.won, name)

    def _onward(self, place: _Place, autoplay: Autoplay | None, before: list[str]) -> list[_Place]:
        typed, game = self.line.moves[place.played], place.game.after(*before) if before else place.game
        cells, unsaid = _without(place.cells, before), place.unsaid | {move[:2] for move in before}
        if isinstance(typed, Step):
            with located(f"{typed} is not a legal move"):
                moves, cells = meanings(typed, game, cells)
                ways = _legal_ways(moves[::-1] if self.gives_sizes else moves, game)
        elif unsaid and (card := card_sent_home(typed)) in unsaid:
            ways, unsaid = [[]], unsaid - {card}
        else:
            ways = [_played(typed, game)]
        places = []
        for own in ways:
            moved = game_at(game.after(*own)._moment)
            after = autoplay.moves(moved) if autoplay else []
            name = own[0] if isinstance(typed, str) and len(own) == 1 else str(typed)
            places.append(
                _Place(
                    moved.after(*after) if after else moved,
                    _without(cells, after),
                    unsaid | {move[:2] for move in after},
                    place.played + 1,
                    (place, Turn(name, own, before, after)),
                )
            )
        return places


def _played(typed: str, game: Game) -> list[str]:
    return list(map(move_text, read_turn(typed, game._moment)))


def _legal_ways(moves: list[str], game: Game) -> list[list[str]]:
    """Those that can be played. If none can, the refusal of the last."""
    ways = []
    for move in moves:
        with suppress(InputError):
            ways.append(_played(move, game))
    if moves and not ways:
        try:
            _played(moves[-1], game)
        except InputError as error:
            raise InputError(str(error).partition(": ")[2]) from None
    return ways or [[]]


def _without(cells: Cells, sent_home: list[str]) -> Cells:
    return tuple(None if f"{card}-F" in sent_home else card for card in cells) if sent_home else cells


def _finished(place: _Place) -> _Place:
    """A player stops writing when the rest go home by themselves."""
    rest = HORNE.moves(place.game)
    if not (rest and place.came and (end := place.game.after(*rest)).won):
        return place
    earlier, turn = place.came
    return place._replace(game=end, came=(earlier, turn._replace(after=turn.after + rest)))
