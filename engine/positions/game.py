"""A position to hold and step through: a `Game` with all its cards, or a player's `View` of one."""

import random
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from solistats.engine.drawing.replay import line_page
from solistats.engine.errors import InputError, notes
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.reading import parse_deal, read_deal
from solistats.engine.formats.row_deals import as_row, deal_of_row
from solistats.engine.notation.move_text import move_text
from solistats.engine.options import FilePath, as_text, from_pandas
from solistats.engine.positions.base import BasePosition, play_one
from solistats.engine.positions.pieces import Move
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.programs import rules_for
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import Passes, Variant, find_variant

_IN_PLAY = ParsedDeal("A game in progress")


class Game(BasePosition):
    """A position with every card known. It never changes; `after` gives a new one.

    Two games are equal when their rules and positions are, however they were reached.
    """

    _origin: ParsedDeal
    _start: Moment
    _line: tuple[int, ...]

    def __init__(
        self,
        deal: "AnyDeal",
        *,
        variant: Variant | None = None,
        draw: int | None = None,
        passes: Passes | None = None,
        worry_back: bool | None = None,
        set: AnySettings | None = None,
    ) -> None:
        origin, moment = take_deal(deal, variant, draw, passes, worry_back, set)
        if moment.board.has_unknown_cards:
            raise InputError(
                "a board with ?? cannot be played out; `solistats solve` recommends a move for it"
            )
        vars(self).update(_origin=origin, _start=moment, _moment=moment, _line=())

    @classmethod
    def from_text(cls, text: str, *, usual: Variant | None = None, **rules: Any) -> "Game":
        """As `Game(text)`, but safe for untrusted text, which is never taken for a file's name.

        Where no `variant` is given, `usual` is played unless the text belongs to another game.
        """
        parsed = parse_deal(as_text("the deal", text))
        if usual is not None and rules.get("variant") is None:
            rules["variant"], _ = parsed.own_game(find_variant(usual))
        return cls(parsed, **rules)

    @property
    def title(self) -> str:
        """Where the deal came from, such as "Seed 3"."""
        return self._origin.title

    @property
    def whose_rules(self) -> str | None:
        """Words such as "PySolFC's rules", if the deal came from another program."""
        return self._origin.whose_rules(self.rules)

    @property
    def line(self) -> list[str]:
        """The moves that led here, in notation."""
        return list(map(move_text, self._line))

    def after(self, *moves: Move | str) -> "Game":
        moment, line = self._moment, list(self._line)
        for move in moves:
            code, moment = play_one(moment, move)
            line.append(code)
        return game_after(self._origin, self._start, tuple(line), moment)

    def view(self) -> "View":
        """What a fair player would be shown."""
        return View(self._moment.as_seen())

    def html(self, caption: str = "") -> str:
        """A page that steps through `line`."""
        return line_page(self._origin, caption, self._start, self._line)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        return self.rules, self._board.as_key(self.rules)

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Game cannot be changed; `after` gives a new one")


class View(BasePosition):
    """A position as the player knows it. None stands for a card that it has not seen."""

    def __init__(self, moment: Moment, rng: random.Random | None = None) -> None:
        self._moment = moment
        if rng:
            self.rng = rng

    @cached_property
    def rng(self) -> random.Random:
        """Random numbers for a player. They are seeded by the view, so they repeat and reveal nothing."""
        return random.Random(self._board.as_seed())

    def after(self, move: Move | str) -> "View":
        """The view if this move were made. A card that it would turn or draw stays unknown."""
        return View(play_one(self._moment, move)[1], self.rng)

    def sample(self) -> Game:
        """A game that agrees with this view, its unseen cards guessed by `rng`."""
        return game_at(self._moment.guessed(self.rng))


AnyDeal: TypeAlias = int | FilePath | Game | Mapping[str, Any] | Any  # the last, for a row as pandas gives it


def game_at(moment: Moment, origin: ParsedDeal = _IN_PLAY) -> Game:
    return game_after(origin, moment, (), moment)


def game_after(origin: ParsedDeal, start: Moment, line: tuple[int, ...], moment: Moment) -> Game:
    game = object.__new__(Game)
    vars(game).update(_origin=origin, _start=start, _moment=moment, _line=line)
    return game


def take_deal(
    deal: AnyDeal,
    variant: Variant | None,
    draw: int | None,
    passes: Passes | None,
    worry_back: bool | None,
    set: AnySettings | None = None,
) -> tuple[ParsedDeal, Moment]:
    """Turn a typed deal, Game, View or results row into a position. Options override its rules."""
    if isinstance(deal, BasePosition):
        origin = deal._origin if isinstance(deal, Game) and not deal._line else _IN_PLAY
        variant = deal.rules if variant is None else variant
        rules = rules_for(origin.program, variant, draw, passes, worry_back, set)
        is_one_card_short = deal._moment.board.has_unknown_cards and str(deal).count("??") == 1
        if rules == deal.rules and not is_one_card_short:  # parsing the board deduces its one unknown card
            return origin, deal._moment
        score = deal.score if rules.points_table == deal.rules.points_table else None
        parsed = parse_deal(write_typed(deal._board, deal.rules, score)) if origin is _IN_PLAY else origin
        return parsed.under(rules), parsed.game(rules)
    row = None
    if isinstance(deal, ParsedDeal):
        parsed = deal
    elif (row := as_row(deal)) is not None:
        parsed = deal_of_row(row)
        variant = Rules.from_columns(row) if variant is None else variant
    else:
        parsed = read_deal(str(from_pandas(deal)))
    variant, guess = parsed.own_game() if variant is None else (variant, None)
    draw = parsed.draw if draw is None and "draw" not in one_combination(set) else draw
    rules = rules_for(parsed.program, variant, draw, passes, worry_back, set)
    parsed, moment = parsed.under(rules), parsed.game(rules)
    borrowed = parsed.numbering.note(rules) if parsed.numbering and row is None else None
    for note in filter(None, [guess, borrowed, parsed.note]):
        notes.warning("Note: %s.", note)
    return parsed, moment
