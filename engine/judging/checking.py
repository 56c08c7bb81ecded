"""`check`: whether a person's line is legal, what it scores, and which move lost the game."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from itertools import accumulate, islice
from math import inf
from pathlib import Path
from typing import Any

from solistats.engine.drawing.replay import line_page
from solistats.engine.errors import InputError, located
from solistats.engine.explaining.explanation import Reason, reason_for_loss
from solistats.engine.files import decode, exists, read_file, read_limited
from solistats.engine.formats.moves.typed_lines import Notation, TypedLine, typed_lines
from solistats.engine.judging.advice import turning_point
from solistats.engine.judging.choice_outcomes import first_choice
from solistats.engine.judging.choices import Choice, solved_choices
from solistats.engine.judging.line_meanings import Reading, best_reading
from solistats.engine.judging.mistakes import mistake_of
from solistats.engine.notation.move_text import line_text, move_text
from solistats.engine.notation.narration import move_in_words
from solistats.engine.options import FilePath
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import solver
from solistats.engine.players.watching import play_watched
from solistats.engine.positions.game import AnyDeal, Game, game_after, game_at
from solistats.engine.positions.pieces import Move
from solistats.engine.referee.moves import LONGEST_LINE
from solistats.engine.results.reviews import GAVE_UP, NOT_SETTLED
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.variants import Passes, Variant

_LARGEST_FILE_MB = 1
_NOTATIONS = {
    "cards": "moves of named cards",
    "standard": "standard notation",
    "fc-solve": "fc-solve's solution",
    "black-hole-solver": "black-hole-solver's solution",
}


@dataclass(frozen=True)
class Judgement:
    """What `check` found. Moves are numbered as typed, from 1. Only those before an illegal one count."""

    legal: bool
    illegal_at: int | None
    reason: str | None  # why that move is illegal
    won: bool
    score: int
    winnable: bool | None  # after the last move; None if the node limit was reached first
    lost_at: int | None  # the move after which no win was left; 0 if there never was one
    instead: str | None  # a move that would have kept the win, in place of that one
    kept: list[Choice]  # all the choices there that are proved to keep it
    mistake: str | None  # what kind of move lost the game, or that it was given up
    line: list[str]  # with each run shifted card by card, and any automatic moves
    notation: str
    moves: int  # how many of the typed moves were played
    automatic: int  # how many automatic moves home were added, as they were not typed
    start: Game = field(repr=False)
    _end: Game = field(repr=False)
    _proved: tuple[int, int] = field(repr=False)  # last move proved winnable, and first proved lost
    _reading: Reading = field(repr=False, compare=False)

    @cached_property
    def why_lost(self) -> Reason | None:
        """If there never was a win, the best reason that a short search finds. It is sought on first use."""
        return reason_for_loss(self.start) if self.lost_at == 0 else None

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        keys = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return keys | {"kept": [each.line for each in self.kept]}

    def html(self) -> str:
        """A page that steps through the line."""
        end = self._end
        return line_page(end._origin, str(self), end._start, end._line, why_lost=self.why_lost)

    def __str__(self) -> str:
        if self.notation == "cards" and not self.start.rules.cells:
            return self._verdict()
        added = f"{self.automatic} automatic move{'s' * (self.automatic != 1)} home"
        left_out = f", leaving out {added} ({self._reading.autoplay})" if self.automatic else ""
        return f"{self._verdict()}\nRead as {_NOTATIONS[self.notation]}{left_out}."

    def _verdict(self) -> str:
        played = f"{self.moves} move{'s' * (self.moves != 1)}, with a score of {self.score}."
        if not self.legal:
            return f"Move {self.illegal_at}: {self.reason}.\nBefore it: {played}\n{self._prospects()}"
        return f"Won in {played}" if self.won else f"The line is legal: {played}\n{self._prospects()}"

    def _prospects(self) -> str:
        winnable, lost = self._proved
        if self.winnable:
            return "The game is won." if self.won else "The game can still be won."
        if self.lost_at == 0:
            return f"This could never have been won, so no move was to blame.\n{self.why_lost or ''}".strip()
        if self.lost_at and self.instead:
            *earlier, turn = self._reading.turns[:lost]
            before = self.start._moment.after([move for each in earlier for move in each.line])
            words = (
                f"played as {line_text(turn.line)}" if turn.line[1:] else move_in_words(before, turn.line[0])
            )
            kept = (f"{each} would have kept it ({each.words})." for each in self.kept)
            return "\n".join([f"Move {lost} threw the game away: {turn.name} ({words}).", *kept])
        known = [f" It could be won after move {winnable}."] * (winnable >= 0)
        known += [f" It was lost after move {lost}."] * (lost <= self.moves)
        return f"The search reached its node limit before it found a losing move.{''.join(known)}"


def check(
    deal: AnyDeal,
    moves: FilePath | Iterable[Move | str],
    *,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    node_limit: int | None = None,
    notation: Notation | None = None,
) -> Judgement:
    """Is a line legal, what does it score, and which move lost it? `moves` is text, a file or a list."""
    if isinstance(deal, str) and isinstance(moves, str) and deal == moves == "-":
        raise InputError("the deal and the moves cannot both come from standard input")
    exhaustive = solver(node_limit)
    given = Game(deal, variant=variant, draw=draw, passes=passes, worry_back=worry_back, set=set)
    start = game_at(given._moment, given._origin)
    with located(str(moves)) if _is_file(moves) else nullcontext():
        lines = typed_lines(_text_of(moves), start.rules, notation)
    return judge(start, lines, exhaustive)


def judge(start: Game, lines: list[TypedLine], exhaustive: Exhaustive, budget: float = inf) -> Judgement:
    """Judge a typed line by its likeliest meaning. `lines` is its text, parsed in each notation that fits.

    Once the searches have visited `budget` states in all, what is not yet proved may be left unsettled.
    """
    reading = best_reading(start._moment, lines)
    line = [move for turn in reading.turns for move in turn.line]
    reason, played = reading.reason, len(reading.turns)
    end = game_after(start._origin, start._moment, tuple(line), start._moment.after(line))
    winnable, lost = played, played + 1
    ends = [0, *accumulate(len(turn.line) for turn in reading.turns)]  # where in `line` each typed move ends
    if not end.won:
        last_won, first_lost, budget = turning_point(exhaustive, start._moment, line, budget)
        winnable, lost = bisect_right(ends, last_won) - 1, bisect_left(ends, first_lost)
    lost_at = lost if lost == winnable + 1 <= played else None
    instead, kept, mistake = None, [], GAVE_UP if winnable == played and not (end.won or reason) else None
    if lost_at:
        before = start._moment.after(line[: ends[winnable]])
        solved, turn = play_watched(exhaustive, before), reading.turns[winnable]
        choices = solved_choices(exhaustive, before, solved, budget - solved.nodes)
        kept = [each for each in choices if each.outcome == "won"]
        if solved.outcome == "won":
            instead = move_text(int(solved.line[0]))
            kept = kept or [Choice(before, first_choice(before, solved.line.tolist()), "won")]
        # Where a run was shifted card by card, judge the middle move, which moves the run's bottom card.
        chief = ends[winnable] + len(turn.before) + len(turn.own) // 2
        name = partial(mistake_of, start._moment.after(line[:chief]), line[chief])
        better = {each._moves[-1] for each in kept}
        perhaps = {each._moves[-1] for each in choices if each.outcome == "unknown"} - {line[chief]}
        mistake = name(better) if name(better) == name(better | perhaps) else NOT_SETTLED
    return Judgement(
        legal=reason is None,
        illegal_at=None if reason is None else played + 1,
        reason=reason,
        won=end.won,
        score=end.score,
        winnable=True if winnable == played else False if lost <= played else None,
        lost_at=lost_at,
        instead=instead,
        kept=kept,
        mistake=mistake,
        line=end.line,
        notation=reading.notation,
        moves=played,
        automatic=reading.left_out,
        start=start,
        _end=end,
        _proved=(winnable, lost),
        _reading=reading,
    )


def _is_file(moves: Any) -> bool:
    return isinstance(moves, Path) or (isinstance(moves, str) and moves != "-" and exists(Path(moves)))


def _text_of(moves: Any) -> str:
    if _is_file(moves):
        return decode(read_file(Path(moves), _LARGEST_FILE_MB, "a list of moves"))
    if isinstance(moves, str):
        if moves == "-":
            return decode(read_limited(sys.stdin.buffer, _LARGEST_FILE_MB, "a list of moves"))
        if re.fullmatch(r"\S+\.[a-zA-Z]{2,5}", moves):
            raise InputError(f"{moves[:60]!r} is not a file or a list of moves")
        return moves
    if not isinstance(moves, Iterable):
        raise InputError(f"moves are text, a file or a list, not {moves!r:.80}")
    return ",".join(map(str, islice(moves, LONGEST_LINE + 1)))
