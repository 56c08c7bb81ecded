"""black-hole-solver's boards: the chain's top card as `Foundations:`, any `Talon:`, and the columns.

PySol's text and fc-solve's boards look just the same while only one foundation has been started.
"""

import re
from dataclasses import dataclass, replace
from itertools import dropwhile

from solistats.engine.errors import InputError
from solistats.engine.formats.boards import open_board
from solistats.engine.formats.boards.board_checks import fits
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.completing import check_one_pack
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.parsed_deals import OwnGame, ParsedDeal
from solistats.engine.formats.programs import pysol
from solistats.engine.formats.text import CARD_NAME, DealText, lines_with_blanks
from solistats.engine.rules.cards import PACK
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

_CHAIN = re.compile(rf"{pysol.FOUNDATIONS.pattern}[\s,;]*+(?:-|({CARD_NAME.pattern}))[\s,;]*+", re.IGNORECASE)
_ONLY_CARDS = re.compile(rf":?[\s,;]*+(?:{CARD_NAME.pattern}[\s,;]*+)*+", re.IGNORECASE)
_MOST_LINES = 200


def matches(text: DealText) -> bool:
    return any(_CHAIN.fullmatch(line) for _, line in text.lines) and _read_piles(text) is not None


def read(text: DealText) -> ParsedDeal:
    piles, other = _read_piles(text), None
    assert piles
    try:
        board = pysol.read(text) if pysol.matches(text) else open_board.read_board(text)
        check_one_pack(board.piles)
        other = board
    except InputError:
        if not (_could_be_built_in(piles) or _is_all_in_a_row(piles) or len({*piles.cards}) == PACK):
            raise
    return other if other and other.fits_a_common_game else _ChainBoard("", piles=piles, other=other)


@dataclass(frozen=True, eq=False, kw_only=True)
class _ChainBoard(BoardDeal):
    other: BoardDeal | None  # the same text with foundations, which may suit a game from a rule file

    def own_game(self, usual: Rules | None = None) -> OwnGame:
        is_ours = _could_be_built_in(self.piles) or _is_all_in_a_row(self.piles)
        if self.other and (not is_ours or (usual and fits(self.other.piles, usual))):
            return self.other.own_game(usual)
        return usual if usual and fits(self.piles, usual) else _game_of(self.piles).variant, None

    def under(self, rules: Rules) -> ParsedDeal:
        count, wanted = len(self.piles.columns), len(rules.columns)
        if _is_all_in_a_row(self.piles) and (rules.clears or count != wanted or not self.other):
            raise InputError(
                "this is laid out as All in a Row, which solistats does not play; "
                "black-hole-solver's boards are read for golf and black-hole"
            )
        if rules.goal != "chain" and self.other:
            return replace(self.other.under(rules), title=self.other.title or "PySol text")
        if count < wanted:  # blank lines stand for empty columns, and are easily lost
            raise InputError(
                f"{rules.variant} has {wanted} columns, not {count}; "
                "write each empty one as a colon on a line of its own"
            )
        return super().under(rules)


def lines_of_deal(first: list[str]) -> int | None:
    """How many lines an opening board has, from its first two. None if they start no such board."""
    if not any((top := _CHAIN.fullmatch(line)) and top[1] for line in first):
        return None
    has_talon = any(map(pysol.TALON.match, first))
    return 1 + has_talon + len(_game_with(has_talon).columns)


def _read_piles(text: DealText) -> Piles | None:
    """The board's piles, or None for other text. From a printed solution, the first board is taken."""
    typed = lines_with_blanks(text.whole.partition("[END BOARD]")[0], _MOST_LINES)
    lines = list(dropwhile(lambda each: _is_title(each[1]), ((at, line.strip()) for at, line in typed)))
    chains = [(at, top[1] or "") for at, line in lines if (top := _CHAIN.fullmatch(line))]
    talons = [(at, line[label.end() :]) for at, line in lines if (label := pysol.TALON.match(line))]
    columns = [(at, line) for at, line in lines if not (_CHAIN.fullmatch(line) or pysol.TALON.match(line))]
    if len(chains) != 1 or talons[1:] or not all(_ONLY_CARDS.fullmatch(line) for _, line in columns + talons):
        return None
    columns = _without_spare_blanks(columns, _game_with(talons))
    return Piles(
        [Pile.read(at, line.removeprefix(":")) for at, line in columns],
        *(Pile.read(*talon) for talon in talons),
        chain=Pile.read(*chains[0]),
    )


def _is_title(line: str) -> bool:
    return not (CARD_NAME.search(line) or pysol.TALON.match(line) or pysol.FOUNDATIONS.match(line))


def _without_spare_blanks(lines: list[tuple[int, str]], rules: Rules) -> list[tuple[int, str]]:
    """Drop blank lines, unless reading them as empty columns gives the game's number of columns."""
    count = len(rules.columns)
    could_be = all(len(CARD_NAME.findall(line)) <= max(rules.columns) for _, line in lines)
    if could_be and len(lines) >= count and not any(line for _, line in lines[count:]):
        return lines[:count]
    return [(at, line) for at, line in lines if line]


def _game_with(stock: object) -> Rules:
    return find_variant("golf" if stock else "black-hole")


def _game_of(piles: Piles) -> Rules:
    """Golf if the board has a stock or seven columns, and otherwise Black Hole."""
    return _game_with(piles.stock.cards or len(piles.columns) == 7)


def _could_be_built_in(piles: Piles) -> bool:
    """Whether the board has columns, and none is longer than its game (Golf or Black Hole) deals."""
    return bool(piles.columns) and _tallest(piles) <= max(_game_of(piles).columns)


def _is_all_in_a_row(piles: Piles) -> bool:
    """Whether it is All in a Row, which we do not play: thirteen columns of up to four, and no stock."""
    return len(piles.columns) == 13 and _tallest(piles) <= 4 and not piles.stock.cards


def _tallest(piles: Piles) -> int:
    return max((len(column.cards) for column in piles.columns), default=0)
