"""A person's game, in the terminal or a browser: their turns, undo and redo, and what they may be shown."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral
from typing import Any

from solistats.engine.drawing.replay import line_page
from solistats.engine.drawing.sprites import Sprites
from solistats.engine.drawing.svg import table_svg
from solistats.engine.errors import InputError, located
from solistats.engine.explaining.explanation import Reason
from solistats.engine.formats.moves.typed_moves import read_turn
from solistats.engine.notation.gestures import (
    dragged,
    finishing_moves,
    free_cards,
    is_dead_end,
    move_meant,
    paired,
    tapped,
)
from solistats.engine.notation.move_text import TARGET_NAMED, move_named, move_text, parse_move
from solistats.engine.notation.narration import turn_in_words
from solistats.engine.notation.refusals import why_illegal
from solistats.engine.options import as_text
from solistats.engine.players.registry import chosen_node_limit
from solistats.engine.positions.game import Game, game_after
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import DRAW, LONGEST_LINE, RECYCLE, Move, moved_card, named_source
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES
from solistats.engine.table.hinting import Hint, Hinter, position_seen


class Table:
    """A game that a person plays in turns, with undo and redo.

    A *turn* is what one undo takes back: a move, a hint, or a run moved card by card, with any automatic
    moves that then finish the game. To restore an earlier table, give its `turns`, and how many of them were
    `played` and not undone.
    """

    def __init__(
        self,
        start: Game,
        turns: Iterable[Sequence[str]] = (),
        played: int | None = None,
        *,
        finishes: bool = True,
    ) -> None:
        if not isinstance(start, Game):
            raise InputError(f"a table starts from a Game, not {start!r:.80}")
        if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
            raise InputError(f"turns must be a list of lists of moves, not {turns!r:.80}")
        self.start, self._finishes, self._hinter = start, finishes, Hinter()
        self._sprites = Sprites(start._moment)
        self._turns: list[list[Move]] = []
        self._moments = [start._moment]  # before each turn, and after the last
        for number, turn in enumerate(turns, 1):
            with located(f"turn {number}"):
                self._add(_read_turn(turn), number - 1)
        played = len(self._turns) if played is None else played
        if (
            not isinstance(played, Integral)
            or isinstance(played, bool)
            or not 0 <= played <= len(self._turns)
        ):
            raise InputError(f"played must be from 0 to {len(self._turns)}, not {played!r:.80}")
        self._stand_at(int(played), tuple(chain.from_iterable(self._turns[:played])))

    @property
    def turns(self) -> list[list[str]]:
        return [list(map(move_text, turn)) for turn in self._turns]

    @property
    def played(self) -> int:
        return self._played

    @property
    def undone(self) -> int:
        """How many turns could be redone."""
        return len(self._turns) - self._played

    @property
    def before_restart(self) -> int:
        """If the last change was a restart, how many turns it took back, which undo restores. Or else 0."""
        return self._before_restart

    @property
    def last_turn(self) -> list[str]:
        return list(map(move_text, self._turns[self._played - 1])) if self._played else []

    @property
    def game(self) -> Game:
        return self._game

    @property
    def _now(self) -> Moment:
        return self._game._moment

    def play(self, move: str) -> str:
        """Make a typed move. Like each method that changes the game, this returns what happened in words."""
        word = as_text("a move", move)
        if word in ("d", "draw", "deal", "recycle"):
            turn = RECYCLE if word == "recycle" or (word == "d" and self._now.then(RECYCLE)) else DRAW
            if not self._now.then(turn):
                raise InputError(why_illegal(self._now, turn))
        return self._take(read_turn(word, self._now))

    def place(self, card: str, pile: str | None = None) -> str:
        """Move a card, with what lies on it, to `pile` as moves name it, or by default to its best place.

        Where cards have duplicates, add the card's pile: `7S/5` or `7H/W`. For a pair, `pile` is the partner.
        """
        if (home := move_named(f"{as_text('a card', card)}-F")) is None:
            raise InputError(f"{card[:30]!r} is not a card")
        now, face, source = self._now, moved_card(home), named_source(home)
        if pile is None:
            return self._take(tapped(now, face, source))
        if str(pile) in CARD_NAMED and now.rules.goal == "pairs":
            return self._take(dragged(now, paired(now, face, CARD_NAMED[str(pile)])))
        if str(pile) not in TARGET_NAMED:
            raise InputError("a card cannot be put there")
        return self._take(dragged(now, move_meant(now, face, [TARGET_NAMED[str(pile)]], source)))

    def hint(self, node_limit: int | None = None) -> Hint | None:
        """The next step, if one is found. This may be called from another thread while the table changes."""
        return self._hinter.hint(self._now, chosen_node_limit(node_limit))

    def follow(self, hint: Hint) -> str:
        """Play a hint as one turn."""
        if not isinstance(hint, Hint) or hint._position != position_seen(self._now):
            raise InputError("that hint is not for the cards as they lie now")
        return self._take(hint._moves)

    def _take(self, turn: list[Move]) -> str:
        if self._finishes:
            turn = turn + finishing_moves(_after(self._now, turn))
        if self._turns[self._played : self._played + 1] != [turn]:  # repeating an undone turn is a redo
            self._add(turn, self._played)
        return self.redo()

    def _add(self, turn: list[Move], played: int) -> None:
        """Put a turn after the first `played` turns, in place of any that were undone."""
        if self._moments[played].position["moves"] + len(turn) > LONGEST_LINE:
            raise InputError(f"a game may have at most {LONGEST_LINE:,} moves")
        self._moments[played + 1 :] = [_after(self._moments[played], turn)]
        self._turns[played:] = [turn]

    def _stand_at(self, played: int, line: tuple[Move, ...]) -> None:
        self._played, self._before_restart = played, 0
        self._game = game_after(self.start._origin, self.start._moment, line, self._moments[played])

    def redo(self) -> str:
        if not self.undone:
            raise InputError("There is nothing to redo")
        before, turn = self._now, self._turns[self._played]
        self._stand_at(self._played + 1, self._game._line + tuple(turn))
        return turn_in_words(before, turn)

    def undo(self) -> str:
        if played := self._before_restart:
            self._stand_at(played, tuple(chain.from_iterable(self._turns[:played])))
            return "The restart is taken back"
        self._need_a_turn()
        self._stand_at(self._played - 1, self._game._line[: -len(self._turns[self._played - 1])])
        return "Taken back"

    def restart(self) -> str:
        self._need_a_turn()
        played = self._played
        self._stand_at(0, ())
        self._before_restart = played
        return "Back to the start"

    def _need_a_turn(self) -> None:
        if not self._played:
            raise InputError("There is nothing to take back")

    def svg(self) -> str:
        """The table with blank cards, for a page to draw `frames` on."""
        return table_svg(self.start._board, self.start.rules, blank=True)

    def frames(self, *, whole_turn: bool = False) -> list[list[Any]]:
        """Where each card lies now, or after each move of the last turn. Only face-up cards are named."""
        line = self._game._line
        earlier = len(self._turns[self._played - 1]) - 1 if whole_turn and self._played else 0
        return list(self._sprites.frames(line, len(line) - earlier, secret=True))

    def marks(self, why_lost: Reason | None) -> list[tuple[int, str]]:
        """The number in `frames` and the name of each card, even a hidden one, that explains a lost deal."""
        return self._sprites.marks(why_lost._cards) if why_lost else []

    def free_cards(self) -> list[str]:
        """In a game of pairs or chains, the uncovered cards, which a page may offer to play."""
        return [CARD_NAMES[card] for card in free_cards(self._now)]

    def is_stuck(self) -> bool:
        """Whether the cards seen show that no moves can take the game any further."""
        return is_dead_end(self._now)

    def html(self, caption: str = "", *, secret: bool = False) -> str:
        """The game so far as a replay page. If `secret`, it holds no card that has not been shown."""
        return line_page(self.start._origin, caption, self.start._moment, self.game._line, secret=secret)


def _read_turn(turn: object) -> list[Move]:
    if not isinstance(turn, list | tuple) or not turn or not all(isinstance(move, str) for move in turn):
        raise InputError(f"a turn is a list of one or more moves, not {turn!r:.80}")
    return list(map(parse_move, turn))


def _after(game: Moment, turn: list[Move]) -> Moment:
    try:
        return game.after(turn)
    except IllegalMove as illegal:
        raise InputError(f"{move_text(illegal.move)} is not a legal move") from None
