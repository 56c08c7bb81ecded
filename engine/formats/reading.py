"""From whatever was given as DEAL to a game. Where the format is in doubt, it is refused, never guessed."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from solistats.engine.errors import InputError, located
from solistats.engine.files import decode, exists, read_file, read_limited
from solistats.engine.formats.boards.board_checks import board_of, fits
from solistats.engine.formats.boards.completing import by_elimination, completed, with_aces_home
from solistats.engine.formats.boards.open_board import OpenBoard, find_open_board
from solistats.engine.formats.boards.own_game import (
    games_dealt,
    games_of_board,
    games_of_deck,
    has_room,
    is_dealt_like,
    is_of_large_game,
    layout_of,
)
from solistats.engine.formats.boards.piles import Piles
from solistats.engine.formats.boards.titles import named_in
from solistats.engine.formats.boards.typed_board import is_typed, read_typed, split_title
from solistats.engine.formats.deck_strings import read_digits, read_minimal_klondike, read_names
from solistats.engine.formats.layouts import KLONDIKE, need_klondikes_layout, need_small_game
from solistats.engine.formats.packs import deck_under, is_deck_of
from solistats.engine.formats.programs.black_hole_solver import (
    game_of,
    is_all_in_a_row,
    read_chain_board,
    refuse_lost_columns,
)
from solistats.engine.formats.programs.chung import (
    could_be_columns,
    game_in_rows,
    is_one_line_pack,
    without_title,
)
from solistats.engine.formats.programs.klondike_solver import is_klondike_solver, read_klondike_solver
from solistats.engine.formats.programs.kpat import read_kpat
from solistats.engine.formats.programs.minimal_klondike import COLUMN_LETTERS, read_minimal_klondike_board
from solistats.engine.formats.programs.numberings import NUMBERINGS, Numbering, read_number
from solistats.engine.formats.programs.pysol import FOUNDATIONS, TALON, read_pysol
from solistats.engine.formats.programs.solvitaire import read_solvitaire
from solistats.engine.formats.programs.solvitaire_printout import TABLEAU_HEADING, read_solvitaire_printout
from solistats.engine.formats.programs.their_rules import KPAT, UNTOLD
from solistats.engine.formats.text import content_lines, plain
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.decks import Deck, as_deck, seeded_deck
from solistats.engine.rules.programs import Program
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import parts_of_name
from solistats.engine.rules.variants import VARIANTS, find_variant, list_variants

LARGEST_BOARD_MB = 1

_GREEN_FELT = re.compile(
    r"(?:https?://)?(?:www\.)?greenfelt\.net/([\w-]*)/?\?(?:\S*&)?game=([^&\s]*+)\S*+", re.I
)
_GREEN_FELT_DRAWS = {"klondike": 1, "klondike3": 3}
_PYSOLFC_SAVE = re.compile(rb"\x80.{,15}PySolFC", re.DOTALL)  # a pickle, which could run any code
_PREFIXED = re.compile(r"([a-z][a-z-]+)\s*:(.*)", re.IGNORECASE | re.DOTALL)
_CARDS_ONLY = re.compile(r"(?:(?:10|\w)[CDHS][\s,;]*+){8}", re.IGNORECASE)
_SOME_CARDS = re.compile(r"(?:\b(?:10|[2-9ATJQK])[CDHS]\b\W{1,4}+){3}", re.IGNORECASE)
_OUR_LAYOUT = (
    "type a line for each pile, as in '1: 8S', '2: [JH] TC', '3: ?? ?? 8C', ... 'stock: QH TS ...'; "
    "`solistats deal 0 > my-board.txt` gives a template"
)
_WHICH_ORDER = (
    f"{PACK} separate card names could be in dealing order, or in MinimalKlondike's order by columns; "
    "put 'deck:' or 'minimal-klondike:' in front, or for Chung's list give --variant pyramid or tripeaks"
)
_ALL_IN_A_ROW = (
    "this is laid out as All in a Row, which solistats does not play; "
    "black-hole-solver's boards are read for golf and black-hole"
)
_CHAIN_BOARD = "black-hole-solver's board"
_MOST_LINES = 1000
_LONGEST_ADDRESS = 2000
_LONGEST_SEED = 40  # more digits than this were meant for a digit string


@dataclass(frozen=True)
class ParsedDeal:
    """A deal, or a position in play."""

    title: str
    deck: Deck | None = None  # if it is a whole deal before its first move; see `under`
    piles: Piles | None = None
    seed: int | None = None
    number: str | None = None  # such as `pysolfc:24`
    draw: int | None = None  # if the deal's address names one
    program: Program | None = None  # that dealt it, and whose rules it plays
    games: tuple[str, ...] | None = None  # those that its source allows, likeliest first; None if any
    dealt_for: Rules | None = None  # what a number's deck was worked out for
    note: str | None = None
    by_columns: bool = False  # the deck was worked out from Klondike's columns
    either_way: Piles | None = None  # as listed, if that may have been from right to left
    open_board: OpenBoard | None = None  # whose piles depend on the number of columns
    named: str | None = None  # the game in a board's title
    names: Deck | None = None  # bare ones, whose order is certain only in a game with a shape
    shape: str | None = None  # in whose rows the names are laid out
    as_chain: Piles | None = None  # the same text, with its one foundation card as the top of a chain

    @property
    def numbering(self) -> Numbering | None:
        return NUMBERINGS.get((self.number or "").partition(":")[0])

    def own_game(self, usual: Rules | None = None) -> tuple[str | Rules | None, str | None]:
        """The game to play where none is asked for, and a note if that is a guess.

        `usual` is kept wherever the deal may be one of its own, but by its name alone if the deal's program
        has its own rules for that game. None is Klondike.
        """
        if self.games == ():
            raise InputError(f"this {self.title} is of no built-in game; give its rules with --variant FILE")
        if self.as_chain and not (usual and self.piles and fits(self.piles, usual)):
            if is_all_in_a_row(self.as_chain):
                raise InputError(_ALL_IN_A_ROW)
            if game := game_of(self.as_chain):
                return game.variant, None
        if self.named and (self.named not in VARIANTS or find_variant(self.named).is_small):
            return self.named, None
        if usual and not self.named and self._suits(usual):
            name = parts_of_name(usual.variant)[0]
            return name if self.program and name in self.program.games else usual, None
        games = self.games or (games_of_board(self.piles, self.named) if self.piles else ())
        if games == (self.named,):
            return self.named, None
        if not games:
            return None, None
        is_usual = games[0] in ("klondike", "freecell") and is_dealt_like(find_variant(games[0]), games[-1:])
        doubt = len(games) > 1 if self.games else not is_usual
        likeness = "is laid out as" if self.piles else "has the cards of"
        guess = f"it {likeness} {' or '.join(games)}, and is played as {games[0]}; --variant overrules"
        return games[0], guess if doubt else None

    def whose_rules(self, rules: Rules) -> str | None:
        """None unless the deal came from another program."""
        return self.program.whose(rules) if self.program else None

    def _suits(self, rules: Rules) -> bool:
        if self.games or not self.piles:
            return not self.games or rules.variant in self.games
        if not rules.is_small:
            return fits(self.piles, rules)
        if not fits(self.piles, rules) and is_of_large_game(self.piles):
            return False
        dealt = games_dealt(self.piles)
        return is_dealt_like(rules, dealt) if dealt else has_room(rules, self.piles)

    def under(self, rules: Rules) -> "ParsedDeal":
        """As these rules read it. Until then, a board has a deck only if it is an opening one of Klondike."""
        if self.seed is not None:
            is_dealt = self.deck is not None and is_deck_of(self.deck, rules)
            return self if is_dealt else replace(self, deck=seeded_deck(self.seed, rules))
        if self.names is not None and (rules.places or not self.piles):
            return self._in_dealing_order(self.names, rules)
        if self.as_chain:
            if is_all_in_a_row(self.as_chain) and (
                rules.clears or len(rules.columns) != len(self.as_chain.columns)
            ):
                raise InputError(_ALL_IN_A_ROW)
            if rules.goal == "chain":
                return ParsedDeal(_CHAIN_BOARD, piles=self.as_chain).under(rules)
        if self.by_columns:
            need_klondikes_layout(self.title, rules)
        if self.dealt_for and self.number and (numbering := self.numbering):
            if layout_of(rules) == layout_of(self.dealt_for):
                return self
            _, number = read_number(numbering.name, self.number.partition(":")[2])
            deck = deck_under(numbering.deck(number, rules), rules)
            piles = with_aces_home(deck, rules) if numbering.dealing(rules).aces_leave else None
            return replace(self, deck=piles.deck(rules) if piles else deck, piles=piles, dealt_for=rules)
        if not self.piles:
            if (deck := deck_under(self.whole_deck(), rules)) is self.deck:
                return self
            return replace(self, deck=deck, note=f"the deck's suits are merged, as {rules.variant} has fewer")
        if self.piles.tops is None and not (self.open_board or self.games):
            need_small_game(self.title, rules)
        if self.games and not is_dealt_like(rules, self.games):
            raise InputError(
                f"this {self.title} is of {' or '.join(self.games)}, and {rules.variant} is dealt "
                f"another way; choose --variant {self.games[0]}"
            )
        parsed = replace(self, piles=self.open_board.piles(rules)) if self.open_board else self
        if self.either_way and rules.layout:
            parsed = _from_solvitaire(self.title, self.either_way, rules)
        piles, found = by_elimination(completed(parsed.piles or self.piles, rules), rules)
        note = "; ".join(filter(None, [parsed.note, found])) or None
        return replace(parsed, piles=piles, deck=piles.deck(rules), note=note)

    def _in_dealing_order(self, names: Deck, rules: Rules) -> "ParsedDeal":
        if rules.places and self.shape in (None, rules.shape):
            return ParsedDeal("Deck" if self.piles else self.title, deck_under(names, rules))
        if self.games:
            raise InputError(
                f"these cards are laid out as {self.games[0]}, and {rules.variant} is dealt another way; "
                f"choose --variant {self.games[0]}, or put 'deck:' in front"
            )
        if rules.is_small:
            raise InputError(_WHICH_ORDER)
        raise InputError(
            f"separate card names do not tell how {rules.variant} is dealt; "
            "if they are in dealing order, put 'deck:' in front"
        )

    def game(self, rules: Rules) -> Moment:
        parsed = self.under(rules)
        if parsed.deck is not None:
            return Moment.dealt(rules, parsed.deck)
        assert parsed.piles
        score, floor = parsed.piles.score, rules.points_table.floor
        if score is not None and floor is not None and score < floor:
            raise InputError(f"the score is {score}, but in {rules.variant} it never falls below {floor}")
        return Moment.from_board(rules, board_of(parsed.piles, rules), score)

    def whole_deck(self) -> Deck:
        if self.deck is None and self.names is not None:
            raise InputError(_WHICH_ORDER)
        if self.deck is None:
            raise InputError(
                "a whole deal before its first move is needed here, not a game in progress or one with ??"
            )
        return self.deck


def read_deal(argument: str) -> ParsedDeal:
    """A seed, `-` for standard input, a file, or the text itself."""
    if argument == "-":
        return _parse_file(read_limited(sys.stdin.buffer, LARGEST_BOARD_MB, "a board"))
    if argument.isdigit() or not exists(Path(argument)):
        return parse_deal(argument)
    with located(argument):
        parsed = _parse_file(read_file(Path(argument), LARGEST_BOARD_MB, "a board"))
    return replace(parsed, title=f"{parsed.title} in {Path(argument).name}")


def _parse_file(content: bytes) -> ParsedDeal:
    if _PYSOLFC_SAVE.match(content):
        raise InputError(
            "PySolFC's saves are not read; give the game's number, as in pysolfc:24, with --variant"
        )
    return parse_deal(decode(content))


def parse_deal(text: str) -> ParsedDeal:
    text = plain(text)
    if text.lstrip().startswith(("<?xml", "<kpat", "<!")):
        piles, games, draw = read_kpat(text.lstrip())
        return replace(_board("KPat save", piles), games=games, draw=draw, program=KPAT)
    if TABLEAU_HEADING.search(text):
        return _from_solvitaire("Solvitaire's printout", read_solvitaire_printout(text))
    if COLUMN_LETTERS.search(text):
        return _board("MinimalKlondike's board", read_minimal_klondike_board(text))
    lines = list(islice(content_lines(text), _MOST_LINES + 1))
    if not lines:
        raise InputError("there is no deal: the text is empty")
    if lines[0][1].startswith(("{", '["', "[[", "[{")) or lines[0][1] == "[":
        return _parse_json("\n" * (lines[0][0] - 1) + text.split("\n", lines[0][0] - 1)[-1])
    if any(FOUNDATIONS.match(line) for _, line in lines) and (chained := read_chain_board(text)):
        return _from_chain_board(chained, text, lines)
    return _parse_lines(text, lines)


def _from_chain_board(piles: Piles, text: str, lines: list[tuple[int, str]]) -> ParsedDeal:
    """PySol's text and fc-solve's boards look the same while one foundation is started, and come first."""
    game = game_of(piles)
    try:
        other = _parse_lines(text, lines)
    except InputError:
        if is_all_in_a_row(piles):
            raise InputError(_ALL_IN_A_ROW) from None
        if game or (piles.chain.cards and not piles.cards_amiss(None)):
            return ParsedDeal(_CHAIN_BOARD, piles=piles, games=(game.variant,) if game else None)
        refuse_lost_columns(piles)
        raise
    return other if _is_position(other) else replace(other, as_chain=piles)


def _is_position(parsed: ParsedDeal) -> bool:
    """Whether the board could be of a built-in game."""
    return parsed.piles is not None and any(fits(parsed.piles, rules) for rules in list_variants())


def _parse_lines(text: str, lines: list[tuple[int, str]]) -> ParsedDeal:
    board = None if is_typed(lines) else find_open_board(text)
    listed = without_title(lines)
    if len(lines) > 1 and is_one_line_pack(listed):
        return ParsedDeal("Deck", names=_pack_named(listed))
    if shaped := game_in_rows(listed):
        with suppress(InputError):
            if board and _is_position(parsed := _from_open_board(board)):
                return parsed
        games = None if could_be_columns(text, listed, shaped) else (shaped.variant,)
        return ParsedDeal("Deck", games=games, names=_pack_named(listed), shape=shaped.shape)
    if board and not _is_wrapped_deck(lines):
        return _from_open_board(board)
    if board and board.is_dealt_in_rows():
        parsed = _from_open_board(board)
        with suppress(InputError):
            return replace(parsed, names=_pack_named(lines))
        return parsed
    if len(lines) > _MOST_LINES:
        raise InputError(f"one deal cannot have over {_MOST_LINES:,} lines; a list of deals is for --from")
    if any(TALON.match(line) for _, line in lines):
        return replace(_board("PySol text", read_pysol(lines)), program=UNTOLD)
    joined = "\n".join(line for _, line in lines).strip("\"'")
    if string := _parse_string(joined):
        return string
    if len(lines) == 1:
        raise InputError(
            f"{joined[:60]!r} is not a file, a seed, a deck or a deal number such as greenfelt:4"
            + (f"; {_OUR_LAYOUT}" if _SOME_CARDS.search(joined) else "")
        )
    if is_klondike_solver(lines):
        return _board("Klondike-Solver's board", read_klondike_solver(lines))
    if is_typed(lines):
        title, lines = split_title(lines)
        return replace(_board("Typed board", read_typed(lines)), named=named_in(title))
    raise InputError(f"line {lines[0][0]}: {lines[0][1][:30]!r} starts no known layout; {_OUR_LAYOUT}")


def _pack_named(lines: list[tuple[int, str]]) -> Deck:
    return as_deck(read_names(" ".join(line for _, line in lines)).tolist())


def _board(title: str, piles: Piles, rules: Rules = KLONDIKE) -> ParsedDeal:
    return ParsedDeal(title, piles.deck(rules), piles)


def _from_open_board(board: OpenBoard) -> ParsedDeal:
    piles = board.likeliest()
    title = "fc-solve's board" if board.has_colons or len(board.filled) == len(piles.columns) else "Board"
    return ParsedDeal(title, piles=piles, open_board=board, named=named_in(board.title))


def _from_solvitaire(title: str, piles: Piles, rules: Rules = KLONDIKE) -> ParsedDeal:
    if not piles.is_mirrored(rules):
        return replace(_board(title, piles, rules), either_way=piles)
    note = "the piles come longest first, as Solvitaire prints them, so its last pile is column 1 here"
    return replace(_board(title, piles.mirrored(), rules), note=note, either_way=piles)


def _parse_json(text: str) -> ParsedDeal:
    parsed = _from_solvitaire("Solvitaire JSON", read_solvitaire(text))
    if parsed.piles and parsed.piles.is_opening(KLONDIKE) and parsed.piles.is_unmarked:
        all_up = (
            "no card is marked face down (a lower-case suit), so Solvitaire would deal them all face up; "
            "here the variant decides"
        )
        return replace(parsed, note="; ".join(filter(None, [parsed.note, all_up])))
    return parsed


def _parse_string(text: str) -> ParsedDeal | None:
    if len(text) <= _LONGEST_ADDRESS and (address := _GREEN_FELT.fullmatch(text)):
        if address[1].lower() not in _GREEN_FELT_DRAWS:
            raise InputError(f"Green Felt's {address[1]!r} is not Klondike")
        return replace(_numbered("greenfelt", address[2]), draw=_GREEN_FELT_DRAWS[address[1].lower()])
    if prefixed := _PREFIXED.fullmatch(text):
        name = prefixed[1].lower()
        if name == "deck":
            return _deck(prefixed[2])
        if name == "minimal-klondike":
            return ParsedDeal(
                "MinimalKlondike's deck", read_minimal_klondike(prefixed[2]), by_columns=True, program=UNTOLD
            )
        if name == "deal" and (digits := _digits(prefixed[2])):  # MinimalKlondike's label
            return ParsedDeal("Digit string", read_digits(digits), program=UNTOLD)
        if name in NUMBERINGS or ("\n" not in text and not _SOME_CARDS.search(text)):
            return _numbered(name, prefixed[2])
    if re.fullmatch(rf"-?[0-9]{{1,{_LONGEST_SEED}}}", text):
        return ParsedDeal(f"Seed {int(text)}", seeded_deck(int(text)), seed=int(text))
    if len(digits := _digits(text)) > _LONGEST_SEED:
        if len(digits) <= len(str(NUMBERINGS["microsoft"].most)):
            raise InputError(
                f"{len(digits)} digits are too many for a seed and too few for a 156-digit string; "
                f"if it is from Microsoft Solitaire Collection, write microsoft:{digits}"
            )
        return ParsedDeal("Digit string", read_digits(digits), program=UNTOLD)
    if _CARDS_ONLY.match(text) and ":" not in text and not _is_ragged(text):
        if len(re.split(r"[\s,;]+", text)) > 20 and games_of_deck(names := read_names(text)) is None:
            return ParsedDeal("Deck", names=names)
        return _deck(re.sub(r"[\n\"']", "", text))
    return None


def _deck(text: str) -> ParsedDeal:
    deck = read_names(text)
    return ParsedDeal("Deck", deck, games=games_of_deck(deck))


def _digits(text: str) -> str:
    """The digits, however they are wrapped or quoted. Empty if there is anything else."""
    digits = "".join(text.split()).replace('"', "").replace("'", "")
    return digits if digits.isascii() and digits.isdigit() else ""


def _is_wrapped_deck(lines: list[tuple[int, str]]) -> bool:
    """Whether the lines are bare names, all full but the last, with no sign that they are columns."""
    *full, last = (len(line.split()) for _, line in lines)
    return len(set(full)) == 1 and last <= full[0] and not any(re.search("[:<]", line) for _, line in lines)


def _is_ragged(text: str) -> bool:
    """Whether the lines differ in length as piles do, and not as a wrapped deck's do."""
    lengths = [len(line) for line in text.split("\n")[1:-1]]
    return bool(lengths) and max(lengths) - min(lengths) > 6


def _numbered(name: str, text: str) -> ParsedDeal:
    numbering, number = read_number(name, text)
    title, rules = f"{numbering.name}:{number}", find_variant(numbering.variant)
    games = None if numbering.dealings[1:] else (numbering.variant,)
    deck = numbering.deck(number, rules)
    return ParsedDeal(title, deck, number=title, program=numbering.program, games=games, dealt_for=rules)
