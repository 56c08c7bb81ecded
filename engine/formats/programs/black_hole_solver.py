"""black-hole-solver's boards: the chain's top card as `Foundations:`, any `Talon:`, and the columns."""

import re
from itertools import dropwhile

from solistats.engine.errors import InputError, located
from solistats.engine.formats.boards.piles import Pile, Piles
from solistats.engine.formats.programs.pysol import FOUNDATIONS, TALON
from solistats.engine.formats.text import CARD_NAME, scan_cards, without_comment
from solistats.engine.limits import SMALL_COLUMNS
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import list_variants

_CHAIN = re.compile(rf"{FOUNDATIONS.pattern}[\s,;]*+(?:-|({CARD_NAME.pattern}))[\s,;]*+", re.IGNORECASE)
_BARE = re.compile(rf":?[\s,;]*+(?:{CARD_NAME.pattern}[\s,;]*+)*+", re.IGNORECASE)
_MOST_LINES = 200


def read_chain_board(text: str) -> Piles | None:
    """None if the text is of another kind. Of a printed solution, the first board is taken."""
    typed = text.partition("[END BOARD]")[0].removesuffix("\n").split("\n", _MOST_LINES)
    if any(line.strip() for line in typed[_MOST_LINES:]):
        return None
    kept = [
        (f"line {number}", content)
        for number, line in enumerate(typed, 1)
        if (content := without_comment(line).strip()) or not line.strip()
    ]
    lines = list(dropwhile(lambda each: not (CARD_NAME.search(each[1]) or _is_label(each[1])), kept))
    chains = [(where, top[1] or "") for where, line in lines if (top := _CHAIN.fullmatch(line))]
    talons = [(where, line[label.end() :]) for where, line in lines if (label := TALON.match(line))]
    columns = [(where, line) for where, line in lines if not (_CHAIN.fullmatch(line) or TALON.match(line))]
    if len(chains) != 1 or talons[1:] or not all(_BARE.fullmatch(line) for _, line in columns + talons):
        return None
    columns = _without_spare_blanks(columns, _game_with(bool(talons)))
    return Piles(
        [_pile(where, line.removeprefix(":")) for where, line in columns],
        _pile(*talons[0]) if talons else Pile("the stock"),
        chain=_pile(*chains[0]),
        tops=Pile("the foundations"),
    )


def game_of(piles: Piles) -> Rules | None:
    """The built-in game whose columns could have come to these. Of very many, some may have been lost."""
    for rules in _games():
        counts = len(rules.columns), len(piles.columns)
        if (counts[0] == counts[1] or min(counts) > SMALL_COLUMNS) and _tallest(piles) <= max(rules.columns):
            return rules
    return None


def refuse_lost_columns(piles: Piles) -> None:
    """Blank lines stand for empty columns, and are easily dropped or doubled."""
    rules = _game_with(bool(piles.stock.cards))
    if 0 < len(piles.columns) < len(rules.columns) and _tallest(piles) <= max(rules.columns):
        raise InputError(
            f"{rules.variant} has {len(rules.columns)} columns, not {len(piles.columns)}; "
            "write each empty one as a colon on a line of its own"
        )


def is_all_in_a_row(piles: Piles) -> bool:
    """Thirteen columns of four, with nothing on the chain at first."""
    return len(piles.columns) == 13 and _tallest(piles) <= 4 and not piles.stock.cards


def lines_of_deal(first: list[str]) -> int | None:
    """How many lines an opening board has, from its first two. None if they start no such board."""
    if not any((top := _CHAIN.fullmatch(line)) and top[1] for line in first):
        return None
    has_talon = any(TALON.match(line) for line in first)
    return 1 + has_talon + len(_game_with(has_talon).columns)


def _games() -> list[Rules]:
    return [rules for rules in list_variants() if rules.goal == "chain" and not rules.places]


def _game_with(stock: bool) -> Rules:
    return next(rules for rules in _games() if rules.has_stock == stock)


def _tallest(piles: Piles) -> int:
    return max((len(column.cards) for column in piles.columns), default=0)


def _is_label(line: str) -> bool:
    return bool(TALON.match(line) or FOUNDATIONS.match(line))


def _without_spare_blanks(lines: list[tuple[str, str]], rules: Rules) -> list[tuple[str, str]]:
    """A blank line is an empty column only where that makes up a board of the game."""
    count = len(rules.columns)
    could_be = all(len(CARD_NAME.findall(line)) <= max(rules.columns) for _, line in lines)
    if could_be and len(lines) >= count and not any(line for _, line in lines[count:]):
        return lines[:count]
    return [(where, line) for where, line in lines if line]


def _pile(where: str, listed: str) -> Pile:
    with located(where):
        return Pile.of(where, scan_cards(listed))
