"""What `replay` and `solve` return."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from solistats.engine.drawing.replay import line_page
from solistats.engine.explaining.explanation import Reason, reason_for_loss
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.judging.checking import Judgement, check
from solistats.engine.judging.choice_outcomes import first_choice
from solistats.engine.judging.choices import Choice
from solistats.engine.judging.standard_moves import in_standard_notation
from solistats.engine.limits import MAX_SEED
from solistats.engine.notation.move_text import parse_move
from solistats.engine.options import whole
from solistats.engine.players.result import Result
from solistats.engine.positions.base import BasePosition
from solistats.engine.positions.game import Game, View
from solistats.engine.results.figures.intervals import interval_text
from solistats.engine.results.provenance import Combination, PlayerRecord
from solistats.engine.results.reviews import TRIALS
from solistats.engine.rules.decks import deck_text

_HINDSIGHT_NODES = 200_000  # for each of the dozen searches that find the losing move for `html`
_VERDICTS = {"won": "it can be won", "unwinnable": "it is unwinnable", "unknown": "the verdict is unknown"}


@dataclass(frozen=True)
class Replay:
    """One deal as it was played or solved: its outcome, score and line of moves."""

    outcome: str
    score: int
    line: list[str]
    proved_best: bool | None
    start: Game = field(repr=False)
    differences: list[str] | None = field(repr=False)  # from the stored row, if there is one
    _player: PlayerRecord = field(repr=False)
    _result: Result = field(repr=False, compare=False)
    choices: list[Choice] | None = field(default=None, repr=False)
    grade: str | None = field(default=None, repr=False)
    fair_win_rate: float | None = field(default=None, repr=False)
    graded_by: str | None = field(default=None, repr=False)
    # If the draw was guessed: the other `draw` and its `outcome`, when that differs.
    other_draw: dict[str, Any] | None = field(default=None, repr=False)

    @property
    def won(self) -> bool:
        return self.outcome == "won"

    @property
    def player(self) -> str:
        return self._player.name

    @property
    def matches_stored(self) -> bool | None:
        return None if self.differences is None else not self.differences

    @cached_property
    def why_lost(self) -> Reason | None:
        """For an unwinnable deal, the best reason that a short search finds. It is sought on first use."""
        return reason_for_loss(self.start) if self.outcome == "unwinnable" else None

    def board(self, moves: int = 0) -> Game:
        """The position after the first `moves` moves of the line. Jupyter shows it as a picture."""
        return self.start.after(*self.line[: whole("moves", moves, -MAX_SEED, MAX_SEED)])

    def words(self) -> list[str]:
        game, words = self.start, []
        for move in self.line:
            words.append(game.words(move))
            game = game.after(move)
        return words

    def standard_notation(self) -> str:
        """The line as FreeCell's players write it, which `--format standard` prints."""
        return in_standard_notation(self.start, self.line)

    def html(self) -> str:
        """The page that `--format html` writes."""
        end = self.start.after(*self.line)
        ending, lost_at = f"Played by {self.player}. {self}", 0
        why = None if self.other_draw else self.why_lost  # as in the ending
        if self.outcome == "lost":
            judged = check(self.start, self.line, node_limit=_HINDSIGHT_NODES)
            ending, lost_at = f"{self._defeat(end)}\n{_hindsight(judged)}", judged.lost_at or 0
            why = judged.why_lost
        return line_page(end._origin, ending, end._start, end._line, lost_at=lost_at, why_lost=why)

    def _defeat(self, end: Game) -> str:
        if self._result.looped:
            why = "It was stopped for going round in circles"
        else:
            why = "It gave up, seeing no useful move" if end.legal_moves else "No legal move was left"
        return f"The player {self.player} lost.\n{why}, with {self._result.reached(end.rules)}."

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        played = self._result._asdict() | {"won": self.won, "line": self.line}
        checked = {} if self.differences is None else {"matches_stored": self.matches_stored}
        played |= {key: getattr(self, key) for key in ("grade", "fair_win_rate", "graded_by") if self.grade}
        played |= {"other_draw": self.other_draw} if self.other_draw else {}
        played |= {"why_lost": str(self.why_lost)} if self.why_lost else {}
        return _facts(self.start._origin, self.start, self._player) | played | checked | _listed(self.choices)

    def __str__(self) -> str:
        words = self._result.in_words(self.start.rules)
        if self.grade:
            words += (
                f"\nGrade: {self.grade}. {self.graded_by} won {self.fair_win_rate:.0%} of {TRIALS} tries."
            )
        if self.other_draw:
            draw, verdict = self.other_draw["draw"], _VERDICTS[self.other_draw["outcome"]]
            words += (
                f"\nThat is at draw {self.start.rules.draw}, but the deal does not say which you played. "
                f"At draw {draw} {verdict}: add --draw {draw}."
            )
        elif self.why_lost:
            words += f"\n{self.why_lost}"
        return words


@dataclass(frozen=True)
class Advice:
    """What to play on a board with unknown cards, where there can be no verdict."""

    line: list[str]
    chance: float
    chance_low: float
    chance_high: float
    start: View = field(repr=False)
    _origin: ParsedDeal = field(repr=False, compare=False)
    _player: PlayerRecord = field(repr=False)
    choices: list[Choice] | None = field(default=None, repr=False)
    outcome = score = proved_best = None

    @property
    def recommended_move(self) -> str | None:
        return self.line[0] if self.line else None

    @property
    def title(self) -> str:
        return self._origin.title

    @property
    def whose_rules(self) -> str | None:
        return self._origin.whose_rules(self.start.rules)

    @property
    def player(self) -> str:
        return self._player.name

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        keys = ("outcome", "score", "line", "recommended_move", "chance", "chance_low", "chance_high")
        advice = {key: getattr(self, key) for key in keys} | _listed(self.choices)
        return _facts(self._origin, self.start, self._player) | advice

    def __str__(self) -> str:
        plan = "No move was found that would show a new card."
        if self.line:
            view = self.start._moment
            first = Choice(view, first_choice(view, list(map(parse_move, self.line))))
            plan = f"Recommended move: {first} ({first.words})\nThe whole plan: {' '.join(self.line)}"
        interval = interval_text(self.chance_low, self.chance_high, places=0)
        chance = f"Estimated chance of winning: {self.chance:.0%} (95% interval {interval})"
        return f"Some cards are not known, so there is no verdict.\n{plan}\n{chance}"


def _hindsight(judged: Judgement) -> str:
    """Say, as far as is proved, whether a lost game could have been won, and which move lost it."""
    winnable, lost = judged._proved
    if judged.lost_at == 0:
        return f"No play could have won this deal. {judged.why_lost or ''}".strip()
    could = "With every card known, the deal could be won"
    if judged.winnable:
        return f"{could}, even from here."
    if judged.lost_at and judged.kept:
        better = min(judged.kept, key=lambda choice: len(choice.line)).words
        return f"{could}. Move {lost} lost it. This would have kept the win: {better}."
    known = "A short search could not tell whether the deal could be won."
    if winnable >= 0:
        until = f", and still after move {winnable}" * (winnable > 0)
        known = f"{could}{until}. A short search did not find a losing move."
    return known + f" No win was left after move {lost}." * (lost <= len(judged.line))


def _listed(choices: list[Choice] | None) -> dict[str, Any]:
    return {} if choices is None else {"choices": [each.as_dict() for each in choices]}


def _facts(origin: ParsedDeal, start: BasePosition, player: PlayerRecord) -> dict[str, Any]:
    return Combination(start.rules, player).columns | {
        "seed": origin.seed,
        "source": origin.number,
        "deck": None if origin.deck is None else deck_text(origin.deck),
        "board": write_typed(start._board, start.rules, start.score),
    }
