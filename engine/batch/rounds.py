"""Playing a batch in *rounds*: one compiled call deals some games, one plays them, and one referees them."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from solistats.engine.compiled import kernel, record_type
from solistats.engine.notation.move_text import line_text
from solistats.engine.players.player import Player
from solistats.engine.players.result import illegal_move
from solistats.engine.referee.attempts import ATTEMPT, ENDINGS, NOT_MADE, NOT_OPTIMISED, WON
from solistats.engine.referee.moment import deal_each, position_type
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.position import is_won
from solistats.engine.referee.rulebook import rulebook
from solistats.engine.rules.decks import deck_texts
from solistats.engine.rules.rules import Rules
from solistats.engine.solvers.one_pack.lines.tidy import write_line
from solistats.engine.solvers.one_pack.moves.linked_moves import expand_links
from solistats.engine.solvers.one_pack.search.memory import Memory, new_memory, search_in
from solistats.engine.solvers.one_pack.search.visited import state_of

_ROUND = 128  # games
_OUTCOMES = np.array(ENDINGS, "S")
_ROW = record_type(
    nodes=np.int64,
    seconds=np.float64,
    score=np.int32,
    moves=np.int32,
    foundation_cards=np.int32,
    recycles=np.int32,
    outcome=np.int8,
    looped=np.bool_,
    proved_best=np.int8,
)


@kernel
def _referee(games: np.ndarray, attempts: np.ndarray, rows: np.ndarray) -> tuple[int, int]:
    """Replay each game's moves to fill in its row. Returns the rows filled, and an illegal move or -1."""
    for index in range(len(games)):
        game, attempt, row = games[index], attempts[index], rows[index]
        if attempt.ending == NOT_MADE:
            return index, -1
        row.moves = play_moves(game, attempt.line.moves[: attempt.line.length])
        if row.moves < attempt.line.length:
            return index, attempt.line.moves[row.moves]
        row.outcome = WON if is_won(game) else attempt.ending
        row.score, row.foundation_cards, row.recycles = game.score, game.home, game.recycles
        row.nodes, row.seconds = attempt.nodes, attempt.nanoseconds / 1e9
        row.looped, row.proved_best = attempt.looped, attempt.proved_best
    return len(games), -1


@kernel
def _name_late_helpers(memory: Memory, games: np.ndarray, attempts: np.ndarray) -> None:
    search = search_in(memory)
    if len(games) * 0:  # never true: the calls get compiled and cached, then optimised away
        write_line(search, 0, games[0], attempts[0].line, True)
        expand_links(search, state_of(search.nodes[0]), 0)


def compile_ahead(rules: Rules) -> None:
    """Compile the code that is needed last, while another worker is compiling the player's own kernel."""
    games, attempts = np.empty(0, position_type(rules)), np.empty(0, ATTEMPT)
    _referee(games, attempts, np.empty(0, _ROW))
    if rules.is_small:
        _name_late_helpers(new_memory(1), games, attempts)
    deal_each(games, rulebook(rules), np.empty((0, 0), np.int8))


class Rounds:
    """The games of one batch. If `play` raises an error, the rows before the failed deal are kept."""

    def __init__(self, rules: Rules, decks: np.ndarray, keeps_lines: bool) -> None:
        self.played = 0
        self.games = np.zeros(min(_ROUND, len(decks)), position_type(rules))  # as the last round ended
        self._rules, self._decks, self._rows = rules, decks, np.empty(len(decks), _ROW)
        self._lines: list[str] | None = [] if keeps_lines else None

    def play(self, player: Player, seconds: float) -> None:
        """Play until the decks or the seconds run out, but always at least one deal."""
        size = len(self.games)
        games, attempts = self.games, np.empty(size, ATTEMPT)
        deadline = time.perf_counter() + seconds
        while self.played < len(self._decks) and not (self.played and time.perf_counter() > deadline):
            decks = self._decks[self.played : self.played + size]
            deal_each(games, rulebook(self._rules), decks)
            attempts["ending"] = NOT_MADE
            try:
                patience = int(1e9 * (deadline - time.perf_counter()))
                player.play_all(self._rules, games[: len(decks)], attempts, patience)
            finally:
                count, illegal = _referee(games[: len(decks)], attempts, self._rows[self.played :])
                self.played += count
                if self._lines is not None:
                    self._lines += _line_texts(attempts[:count])
            if illegal >= 0:
                raise illegal_move(player, illegal)

    def columns(self) -> dict[str, Any]:
        rows = self._rows[: self.played]
        columns: dict[str, Any] = {name: np.ascontiguousarray(rows[name]) for name in _ROW.names or ()}
        proofs = [None if each == NOT_OPTIMISED else bool(each) for each in rows["proved_best"].tolist()]
        texts = {"deck": deck_texts(self._decks[: self.played]), "outcome": _OUTCOMES[rows["outcome"]]}
        return columns | texts | {"proved_best": proofs} | ({"line": self._lines} if self._lines else {})


def _line_texts(attempts: np.ndarray) -> Iterator[str]:
    for moves, length in zip(attempts["line"]["moves"], attempts["line"]["length"], strict=True):
        yield line_text(moves[:length].tolist())
