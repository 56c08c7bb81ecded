"""A deal that was given as a board: an opening position, or a game in progress."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.formats.boards.board_checks import board_of, fits
from solistats.engine.formats.boards.completing import completed
from solistats.engine.formats.boards.own_game import COMMONEST, could_be_of, games_of_board
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.formats.layouts import KLONDIKE, is_dealt_like
from solistats.engine.formats.parsed_deals import OwnGame, ParsedDeal, guess_note
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import GUESSED_FIRST, find_variant


@dataclass(frozen=True, eq=False, kw_only=True)
class BoardDeal(ParsedDeal):
    """Until `under` gives it rules, a board has a `deck` only if it is an opening of Klondike."""

    piles: Piles  # the likeliest reading of the text
    piles_for: Callable[[Rules], Piles] | None = None  # reads it again, if the reading depends on the game
    named: str | None = None  # the game in its title

    @classmethod
    def of(cls, piles: Piles, **fields: Any) -> "BoardDeal":
        return cls("", piles.deck(KLONDIKE), piles=piles, note="; ".join(piles.notes) or None, **fields)

    @property
    def fits_a_common_game(self) -> bool:
        return any(fits(self.piles, find_variant(name)) for name in GUESSED_FIRST)

    def _could_be_of(self, rules: Rules) -> bool:
        return (
            super()._could_be_of(rules) if self.games else not self.named and could_be_of(self.piles, rules)
        )

    def _likeliest_game(self) -> OwnGame:
        if self.deck is not None and not (self.games or self.named):
            return "klondike", None  # as below, but quickly, since a list may hold a million such boards
        games = self.games or games_of_board(self.piles, self.named)
        is_sure = len(games) == 1 and (self.games or games[0] in (self.named, *COMMONEST))
        return games[0], None if is_sure else guess_note("is laid out as", games)

    def under(self, rules: Rules) -> ParsedDeal:
        if self.games and not is_dealt_like(rules, self.games):
            raise InputError(
                f"this {self.title} is of {' or '.join(self.games)}, and {rules.variant} is dealt "
                f"another way; choose --variant {self.games[0]}"
            )
        piles = self.piles_for(rules) if self.piles_for else self.piles
        whole = completed(piles, rules)
        return replace(self, piles=piles, deck=whole.deck(rules), note="; ".join(whole.notes) or None)

    def _in_progress(self, rules: Rules) -> Moment:
        score, floor = self.piles.score, rules.points_table.floor
        if score is not None and floor is not None and score < floor:
            raise InputError(f"the score is {score}, but in {rules.variant} it never falls below {floor}")
        game = Moment.from_board(rules, board := board_of(self.piles, rules), score)
        if board.has_unknown_cards and self.piles.is_opening(rules):  # so its cells are as they were dealt
            game.box["unlaid"] = sum(1 << cell for cell, card in enumerate(board.cells) if card is not None)
        return game
