"""What reading a deal gives. Text is read before the rules are chosen, since it may help to choose them.

So a caller first asks `own_game` which game the deal belongs to, and then `game` for the position.
"""

from dataclasses import KW_ONLY, dataclass, replace

from solistats.engine.errors import InputError
from solistats.engine.formats.layouts import layout_of
from solistats.engine.formats.packs import deck_under, suits_in
from solistats.engine.formats.programs.numberings import NUMBERINGS, Numbering, read_number
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import SUITS, rank_of
from solistats.engine.rules.decks import Deck, seeded_deck
from solistats.engine.rules.programs import Program
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import GUESSED_FIRST, find_variant

OwnGame = tuple[str | Rules | None, str | None]  # a game, or None for Klondike; and a note if it is a guess


@dataclass(frozen=True, eq=False)
class ParsedDeal:
    """A deck in dealing order. Subclasses stand for seeds, deal numbers and boards."""

    title: str  # where it came from, such as "Seed 3"
    deck: Deck | None = None  # None for a game in progress, and where the deck depends on the rules
    _: KW_ONLY
    seed: int | None = None
    number: str | None = None  # such as `pysolfc:24`
    games: tuple[str, ...] | None = None  # the games that it can be of, likeliest first; None for any
    draw: int | None = None  # if its address or its save gives one
    program: Program | None = None  # the program that dealt it, whose rules are played
    note: str | None = None  # something to tell the user about how it was read

    @property
    def numbering(self) -> Numbering | None:
        return NUMBERINGS.get((self.number or "").partition(":")[0])

    def own_game(self, usual: Rules | None = None) -> OwnGame:
        """The game to play if none is asked for. `usual` is preferred if the deal could be of that game."""
        if self.games == ():
            raise InputError(f"this {self.title} is of no built-in game; give its rules with --variant FILE")
        if not (usual and self._could_be_of(usual)):
            return self._likeliest_game()
        name = parts_of_name(usual.variant)[0]  # a bare name stands for the program's own rules
        return name if self.program and name in self.program.games else usual, None

    def _could_be_of(self, rules: Rules) -> bool:
        return not self.games or rules.variant in self.games

    def _likeliest_game(self) -> OwnGame:
        if not self.games:
            return None, None
        return self.games[0], guess_note("has the cards of", self.games) if self.games[1:] else None

    def whose_rules(self, rules: Rules) -> str | None:
        """Words such as "PySolFC's rules", if the deal came from another program."""
        return self.program.whose(rules) if self.program else None

    def under(self, rules: Rules) -> "ParsedDeal":
        """The same deal, with the `deck` and the `note` that it has under these rules."""
        if (deck := deck_under(self.whole_deck(), rules)) is self.deck:
            return self
        return replace(self, deck=deck, note=f"the deck's suits are merged, as {rules.variant} has fewer")

    def game(self, rules: Rules) -> Moment:
        dealt = self.under(rules)
        return dealt._in_progress(rules) if dealt.deck is None else Moment.dealt(rules, dealt.deck)

    def _in_progress(self, rules: Rules) -> Moment:
        """The position of a deal that `under` leaves without a deck."""
        raise NotImplementedError

    def whole_deck(self) -> Deck:
        if self.deck is None:
            raise InputError(
                "a whole deal before its first move is needed here, not a game in progress or one with ??"
            )
        return self.deck


def guess_note(likeness: str, games: tuple[str, ...]) -> str:
    named = [game for game in games if (game in GUESSED_FIRST) == (games[0] in GUESSED_FIRST)]
    return f"it {likeness} {' or '.join(named)}, and is played as {games[0]}; --variant overrules"


class SeededDeal(ParsedDeal):
    """One of our seeds, which gives a deck for any game."""

    def under(self, rules: Rules) -> ParsedDeal:
        deck = self.whole_deck()
        if self.seed is None or (len(deck), suits_in(deck)) == (rules.deck_size, rules.suits):
            return self
        return replace(self, deck=seeded_deck(self.seed, rules))


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberedDeal(ParsedDeal):
    """Another program's deal number. A program deals each game its own way, so each has its own deck."""

    dealt_for: Rules  # the game that `deck` was worked out for

    @classmethod
    def read(cls, numbering_name: str, text: str) -> "NumberedDeal":
        numbering, number = read_number(numbering_name, text)
        title, rules = f"{numbering.name}:{number}", find_variant(numbering.variant)
        games = None if numbering.dealings[1:] else (numbering.variant,)
        deck = numbering.deck(number, rules)
        return cls(title, deck, number=title, games=games, program=numbering.program, dealt_for=rules)

    def under(self, rules: Rules) -> ParsedDeal:
        if layout_of(rules) == layout_of(self.dealt_for):
            return self
        numbering, deck = self._dealt(rules)
        has_moved = numbering.dealing(rules).aces_leave and 0 in map(rank_of, deck[: sum(rules.columns)])
        return replace(self, deck=None if has_moved else deck, dealt_for=rules)

    def _dealt(self, rules: Rules) -> tuple[Numbering, Deck]:
        numbering, number = read_number(*str(self.number).split(":", 1))
        return numbering, deck_under(numbering.deck(number, rules), rules)

    def _in_progress(self, rules: Rules) -> Moment:
        """The opening position in a program that sends each ace home as it is dealt to a column."""
        board = Moment.dealt(rules, self._dealt(rules)[1]).board
        columns = tuple(tuple(card for card in column if rank_of(card) > 0) for column in board.columns)
        home = tuple(int(any(ace in column for column in board.columns)) for ace in range(len(SUITS)))
        board = replace(board, columns=columns, face_down=(0,) * len(columns), foundations=home)
        return Moment.from_board(rules, board)
