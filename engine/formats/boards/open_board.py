"""A board of FreeCell or its kin, with every card face up, as programs print it and players post it.

Each line may be a column, or a row as on a screen. The text seldom says which, so both readings are tried
against the rules.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from solistats.engine.errors import InputError
from solistats.engine.formats.boards import typed_board
from solistats.engine.formats.boards.board_checks import fits
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.boards.completing import check_one_pack, has_room
from solistats.engine.formats.boards.grids import columns_of_rows
from solistats.engine.formats.boards.own_game import named_in
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.deck_strings import SeparateNames, read_pack
from solistats.engine.formats.layouts import KLONDIKE
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.programs.pysol import read_foundations
from solistats.engine.formats.text import NO_CARD_HERE, DealText, lines_with_blanks
from solistats.engine.limits import FEWEST_COLUMNS, MOST_CELLS
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import PACK, RANKS, SUITS, card_names
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import GUESSED_FIRST, GUESSED_LAST, find_variant

_MOST_LINES, _LONGEST_LINE = 200, 1000
_CARD = re.compile(r"<?(?:10|[1-9ATJQK])[CDHS]>?", re.IGNORECASE)
_ONE_FOR_ACE = re.compile(r"\b1(?=[CDHS]\b)|(?<=\b[CDHS]-)1\b", re.IGNORECASE)
_LABEL = re.compile(r"\b(?:(free ?cells|cells|fc)|found(?:ation)?s?|home)\s*+:", re.IGNORECASE)
_PRINTED_HOME = re.compile(r"(?:\b[CDHS]-(?:10|\w)\s*+){4}$", re.IGNORECASE)
_UNDER_CELLS = re.compile(r"\s*+(?:---(?: |$)){2,}+\s*+")
_RULE = re.compile(r"(?=.*?[-=_]{4})[-=_+|:\s]++|\s*+(?:-=)++-?")
_NEXT_BOARD = re.compile(r"^={20}$", re.MULTILINE)  # in fc-solve's solution, which opens with -=-=-=
_BY_COLUMNS = "give each column a line that starts with a colon, even an empty one"


def matches(text: DealText) -> bool:
    """Whether the text is such a board. Lines of equal length count only if they could be FreeCell's."""
    if not (board := find_board(text)):
        return False
    if not _are_of_one_length(text):
        return True
    rules = find_variant("freecell")
    return len(board.filled[0][1].split()) == 8 or any(fits(each, rules) for each in board.readings(rules))


def read(text: DealText) -> ParsedDeal:
    deal = read_board(text)
    if _are_of_one_length(text):  # so in a pyramid or peaks, they are still a deck
        with suppress(InputError):
            return SeparateNames(deal.title, names=read_pack(text.joined), as_board=deal)
    return deal


def read_board(text: DealText) -> BoardDeal:
    if not (board := find_board(text)):
        raise InputError("this is no board of FreeCell or its kin")
    check_one_pack(piles := board.likeliest())
    title = "fc-solve's board" if board.has_colons or len(board.filled) == len(piles.columns) else "Board"
    return BoardDeal(title, piles=piles, piles_for=board.piles, named=named_in(board.title, piles))


def _are_of_one_length(text: DealText) -> bool:
    """Whether the lines are equally long in words (the last may be shorter), and none has : or <."""
    *full, last = (len(line.split()) for _, line in text.lines)
    return len(set(full)) == 1 and last <= full[0] and not re.search("[:<]", text.joined)


@dataclass
class OpenBoard:
    """A board's numbered lines, sorted by what they hold."""

    title: str = ""
    lines: list[tuple[int, str]] = field(default_factory=list)  # of the columns or rows, blank ones too
    home: list[tuple[int, str]] = field(default_factory=list)
    cells: list[tuple[int, str]] = field(default_factory=list)
    cell_marks: int = 0  # how many cells fc-solve has underlined
    is_pysols: bool = False  # it has PySolFC's label `FC:`, so its lines are columns

    @property
    def filled(self) -> list[tuple[int, str]]:
        return [(number, line) for number, line in self.lines if line]

    @property
    def has_colons(self) -> bool:
        return any(line.lstrip().startswith(":") for _, line in self.lines)

    def likeliest(self) -> Piles:
        """The reading to take while no game is chosen: a whole deal, or else a position of some game."""
        ways = self._ways(GUESSED_FIRST)
        if not any(likelihood[0] for likelihood, _ in ways):
            ways += [(likelihood, piles) for likelihood, piles in self._ways(GUESSED_LAST) if likelihood[0]]
        return max(ways, key=lambda way: way[0])[1] if ways else self.readings(KLONDIKE)[0]

    def _ways(self, games: tuple[str, ...]) -> list[tuple[tuple[bool, ...], Piles]]:
        """Each reading for these games, after its likelihood, whose first part says whether it fits."""
        return [
            (self._likelihood(piles, rules), piles)
            for rules in filter(_is_open, map(find_variant, games))
            for piles in self.readings(rules)
            if has_room(rules, piles) and self._suggests(len(rules.columns), piles)
        ]

    def _likelihood(self, piles: Piles, rules: Rules) -> tuple[bool, ...]:
        count, is_usual = len(rules.columns), rules.goal == "foundations"
        return fits(piles, rules), is_usual, piles.is_opening(rules), count == len(self.lines), count == 8

    def piles(self, rules: Rules) -> Piles:
        """The one reading that fits the rules, or the likeliest if none does. Raises if two fit."""
        readings = self.readings(rules)
        fitting = [piles for piles in readings if fits(piles, rules)]
        fitting = [piles for piles in fitting if piles.is_opening(rules)] or fitting
        if len({tuple(column.cards for column in piles.columns) for piles in fitting}) > 1:
            raise InputError(
                f"the lines could be columns or rows; {_BY_COLUMNS}, or write -- in the rows for no card"
            )
        if not fitting and self._is_spaced_out() and not columns_of_rows(self.filled, len(rules.columns)):
            raise InputError(
                f"the rows do not line up in {len(rules.columns)} columns; "
                f"write -- where a column has no card, or {_BY_COLUMNS}"
            )
        return (fitting or readings)[0]

    def readings(self, rules: Rules) -> list[Piles]:
        """The ways to read the lines for this game: as columns, as rows, or both, the likelier first."""
        count, filled = len(rules.columns), self.filled
        columns = [_pile(number, line.strip().removeprefix(":")) for number, line in self._spread(rules)]
        is_marked = self.has_colons or any("<" in line for _, line in filled)
        rows = columns_of_rows(filled, count) if filled and not is_marked else None
        if rows is None:
            ways = [columns]
        elif self._is_spaced_out():
            ways = [rows]
        elif self.is_pysols and len(self.lines) == count:
            ways = [columns]
        else:
            ways = [columns, rows] if len(filled) == count else [rows, columns]
        return [self._with(way) for way in ways]

    def _spread(self, rules: Rules) -> list[tuple[int, str]]:
        """A line for each column. Blank lines stand for empty columns, and any lost at the end are added."""
        count, filled = len(rules.columns), self.filled
        if len(filled) >= count or not _is_open(rules):
            return filled
        places = [place for place, (_, line) in enumerate(self.lines) if line] or [0]
        start = max(0, places[-1] + 1 - count)
        if start > places[0] or (self.has_colons and len(self.lines) < count):
            return filled
        return [*self.lines[start:], *[(0, "")] * count][:count]

    def _suggests(self, count: int, piles: Piles) -> bool:
        """Whether the text itself shows `count` columns, as any board could be padded with empty ones."""
        shown = any(column.cards for column in piles.columns[min(count, 9) - 1 :]) or len(self.lines) == count
        return shown or (count == 8 and (bool(self.cells) or len(self.filled) != 7))

    def _is_spaced_out(self) -> bool:
        """Whether some line leaves a place blank between or before its cards, as only a row does."""
        if self.has_colons:
            return False
        if any(NO_CARD_HERE.search(line) and line.split()[1:] for _, line in self.filled):
            return True
        starts = [[card.start() for card in _CARD.finditer(line.expandtabs())] for _, line in self.filled]
        steps = [right - left for row in starts for left, right in pairwise(row)]
        skips = [*steps, *(row[0] + min(steps, default=3) for row in starts if row)]
        never_grow = all(len(upper) >= len(lower) for upper, lower in pairwise(starts))
        return max(skips, default=0) >= 2 * min(steps, default=3) and never_grow

    def _with(self, columns: list[Pile]) -> Piles:
        """The board with these columns. As in fc-solve, only the last cells or foundations line counts."""
        home, cells, free = Pile("the foundations"), Pile("the cells"), []
        for number, line in self.home[-1:]:
            home = read_foundations(number, NO_CARD_HERE.sub("", line))
        for number, line in self.cells[-1:]:
            cells = _pile(number, line)
            places = NO_CARD_HERE.sub("-", line).replace(",", " ").split()
            free = [place for place, word in enumerate(places) if word == "-"]
        return Piles(columns, foundations=home, cells=cells, free_cells=tuple(free))


def find_board(text: DealText) -> OpenBoard | None:
    """Sort the text's lines into a board, or give None. Of fc-solve's solution, the first board is taken."""
    if "\n" not in text.whole.removesuffix("\n") or typed_board.matches(text):
        return None
    is_solution = text.whole.lstrip().startswith("-=-=")
    first = _NEXT_BOARD.split(text.whole, maxsplit=1)[0] if is_solution else text.whole
    kept = [(number, _ONE_FOR_ACE.sub("A", line)) for number, line in lines_with_blanks(first, _MOST_LINES)]
    if any(len(line) > _LONGEST_LINE for _, line in kept):
        return None
    margin = min((len(line) - len(line.lstrip()) for _, line in kept if line.strip()), default=0)
    board = OpenBoard()
    for (number, line), (_, below) in pairwise([*kept, (0, "")]):
        _add_line(board, number, line[margin:], bool(_UNDER_CELLS.fullmatch(below)))
    _take_top_row(board)
    words = [re.findall(r"[^\s,;|]+", NO_CARD_HERE.sub("", line)) for _, line in board.filled]
    if any(word.endswith(":") and word != ":" for line in words for word in line[:2]):
        return None
    of_cards = sum(
        line[:1] == [":"] or all(_CARD.fullmatch(word.lstrip(":")) for word in line) for line in words
    )
    if board.home or board.cells:
        return board if of_cards or (board.home and board.cells and not words) else None
    return board if of_cards >= max(FEWEST_COLUMNS, len(words) - 1) else None


def _add_line(board: OpenBoard, number: int, line: str, is_cells: bool) -> None:
    """Sort a line into the cells, foundations, title or columns. Blank lines above a label are dropped."""
    whole, line = line, line.rstrip()
    has_cards = any(_CARD.search(line) for _, line in board.lines)
    words = re.findall(r"\w+", NO_CARD_HERE.sub("", line))
    if _LABEL.match(line.lstrip()):
        labels = list(_LABEL.finditer(line))
        for label, end in zip(labels, [*(each.start() for each in labels[1:]), None], strict=True):
            listed = whole[label.end() : end].replace("|", " ")
            (board.cells if label[1] else board.home).append((number, _with_free_cells(listed)))
            board.is_pysols |= label[1] == "FC"
    elif (home := _PRINTED_HOME.search(line)) or (is_cells and line):
        cells = line[: home.start()] if home else line
        board.home += [(number, home[0])] if home else []
        if is_cells or cells.strip():
            earlier = "".join(listed for _, listed in board.cells[-1:])
            board.cells.append((number, f"{earlier} {_with_free_cells(f' {cells}'.rstrip())}"))
    elif _UNDER_CELLS.fullmatch(line) and board.cells:  # one mark to a cell
        board.cell_marks += line.count("---")
        above, listed = board.cells[-1]
        board.cells[-1] = above, listed + " -" * (board.cell_marks - len(listed.split()))
    elif _RULE.fullmatch(line):
        pass
    elif 2 * sum(bool(_CARD.fullmatch(word)) for word in words) >= len(words) or line.lstrip()[0] == ":":
        board.lines.append((number, line))
        return
    elif not has_cards:
        board.title += f" {line}"
    elif _CARD.search(line) and len(words) < 3:
        board.lines.append((number, line))
    if not has_cards and not board.has_colons:
        board.lines.clear()


def _take_top_row(board: OpenBoard) -> None:
    """On a board without labels, read a first row that a blank line follows as the cells and foundations."""
    lines = [line for _, line in board.lines]
    while lines and not lines[-1]:
        lines.pop()
    start = next((place for place, line in enumerate(lines) if line), 0)
    top, *rest = lines[start:] or [""]
    if board.home or board.cells or board.has_colons or not rest or rest[0] or not all(rest[1:]):
        return
    places = NO_CARD_HERE.sub("-", top).replace("|", " ").split()
    halves = (
        [" ".join(places[:4]), " ".join(places[4:])] if len(places) == 8 else re.split(r"\s{3,}", top.strip())
    )
    is_whole_deck = "-" not in places and len(_CARD.findall(" ".join(lines))) == PACK
    if len(halves) == 2 and not (is_whole_deck and len(places) == 8):
        number = board.lines[start][0]
        board.cells, board.home = [(number, halves[0])], [(number, halves[1])]
        del board.lines[: start + 2]


def _with_free_cells(listed: str) -> str:
    """Write `-` for each empty cell that fc-solve left blank. It gives each cell four characters."""
    listed = listed if len(listed) == 4 * MOST_CELLS else listed.rstrip()
    cells = [listed[start : start + 4] for start in range(0, len(listed), 4)]
    is_printed = all(len(cell) == 4 and (cell.isspace() or _CARD.fullmatch(cell.lstrip())) for cell in cells)
    return (
        " ".join(cell.strip() or "-" for cell in cells) if is_printed and len(cells) <= MOST_CELLS else listed
    )


def _pile(number: int, line: str) -> Pile:
    return Pile.read(number, NO_CARD_HERE.sub("", line).replace("|", " "))


def _is_open(rules: Rules) -> bool:
    return rules.deal == "open" and not (rules.cards_left_over or rules.clears or rules.has_copies)


def write_fc_solve(board: Board, rules: Rules) -> str:
    """Write Freecell Solver's board: lines for the foundations and any cells, then one for each column."""
    if not _is_open(rules) or rules.heel or rules.base != "ace":
        raise InputError(
            "fc-solve's text holds no stock, reserve or face-down card, and only one pack "
            f"that is built up from the aces or in whole suits, so not {rules.variant}"
        )
    tops = (f"{suit}-{('0' + RANKS)[board.foundations[SUITS.index(suit)]]}" for suit in "HCDS")
    lines = [
        f"Foundations: {' '.join(tops)}",
        *[f"Freecells: {typed_board.cells_text(board)}"] * bool(board.cells),
    ]
    return "\n".join([*lines, *(" ".join([":", *card_names(column)]) for column in board.columns)])
