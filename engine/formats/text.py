"""Cleaning up text as people type and paste it, and finding the cards in it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from solistats.engine.errors import InputError
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD, PACK, Card

_PLAINER = str.maketrans("♣♦♥♠♧♢♡♤‘’“”–—−", "CDHSCDHS''\"\"---", "\ufeff\ufe0e\ufe0f\u200b\x1a")  # noqa: RUF001
_PASTED = re.compile(  # colours, code fences, // comments, a forum's quotation marks
    r"\x1b\[[0-9;]*m|^(?:```\w*|\[/?code\]|//.*)$|^(?:[ \t]*+>)++", re.MULTILINE
)
_COMMENT = re.compile(r"#(?:(?<!:#)(?<!: #)|(?![0-9]))")
_TOKEN = re.compile(
    r"(?P<open>[\[<(])|(?P<close>[\]>)])|(?P<unknown>\?\??(?:\s*+\*\s*+(?P<times>[0-9]{1,2})(?![0-9]))?)"
    r"|(?P<cards>(?:(?:10|[2-9ATJQK])[CDHS])++(?![\w]))|(?P<other>[^\s,;\[\]<>()]+)",
    re.IGNORECASE,
)
CARD_NAME = re.compile(r"(?:10|[2-9ATJQK])[CDHS]", re.IGNORECASE)
NO_CARD_HERE = re.compile(r"(?<![^\s,;|])(?:[-_.*]++|\[\s*+\]|\(?empty\)?|none)(?![^\s,;|])", re.IGNORECASE)
_LABEL = re.compile(r"([a-z][a-z-]++)\s*+:", re.IGNORECASE)
_MOST_LINES = 1000


class DealText:
    """The text of one deal, in the forms that the formats' tests and readers want."""

    def __init__(self, typed: str) -> None:
        self.whole = plain(typed)

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """The numbered lines that have content, up to one more than a deal may have."""
        lines = list(islice(content_lines(self.whole), _MOST_LINES + 1))
        if not lines:
            raise InputError("there is no deal: the text is empty")
        return lines

    @cached_property
    def joined(self) -> str:
        """The same lines as one string, without any quotation marks round it."""
        if len(self.lines) > _MOST_LINES:
            raise InputError(
                f"one deal cannot have over {_MOST_LINES:,} lines; a list of deals is for --from"
            )
        return "\n".join(line for _, line in self.lines).strip("\"'")

    @cached_property
    def label(self) -> str:
        """The word before a colon at the start, in lower case, as in `pysolfc:24`; or else ''."""
        return found[1].lower() if (found := _LABEL.match(self.lines[0][1].lstrip("\"'"))) else ""

    @property
    def after_label(self) -> str:
        return self.joined.partition(":")[2]


def plain(text: str) -> str:
    """The text with ASCII suits, quotes and dashes, one line ending, and no invisible marks or markup.

    Markup is colour codes, code fences and tags, lines that start with //, and a forum's leading >.
    """
    if not text.isascii():  # letter by letter, as normalizing a run of accents takes quadratic time
        simpler = {ord(each): unicodedata.normalize("NFKC", each).translate(_PLAINER) for each in set(text)}
        text = text.translate({code: each for code, each in simpler.items() if each.isascii()})
    text = re.sub(r"(?<!\r)\r++\n", "\n", text.translate(_PLAINER)).replace("\r", "\n")
    return _PASTED.sub("", text)


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without blank ones and comments. In `pysolfc:#24`, the # starts no comment."""
    for number, line in enumerate(text.split("\n"), 1):
        if line := without_comment(line).strip():
            yield number, line


def lines_with_blanks(text: str, most: int) -> list[tuple[int, str]]:
    """Numbered lines without comments, for boards where a blank line is an empty column.

    The list is empty if the text has content after its first `most` lines.
    """
    lines = text.removesuffix("\n").split("\n", most)
    if any(content_lines("".join(lines[most:]))):
        return []
    kept = ((number, line, without_comment(line)) for number, line in enumerate(lines[:most], 1))
    return [(number, content) for number, line, content in kept if content.strip() or not line.strip()]


def without_comment(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def scan_cards(text: str) -> list[tuple[Card, bool]]:
    """Each card, and whether it is face down (in brackets). `??` or `?` is unknown, and `??*5` is five."""
    found, bracketed = [], False
    for count, token in enumerate(_TOKEN.finditer(text)):
        if token["open"] or token["close"]:
            if bracketed == bool(token["open"]):
                raise InputError(f"the bracket {token[0]} has no partner")
            bracketed = not bracketed
        elif token["unknown"]:
            found += [(NO_CARD, True)] * int(token["times"] or 1)
        else:
            names = re.findall("..", token[0].upper().replace("10", "T"))
            if token["other"] or not set(names) <= CARD_NAMED.keys():
                raise InputError(f"{token[0][:20]!r} is not a card; cards look like AS, 10H or TD")
            found += [(CARD_NAMED[name], bracketed) for name in names]
        if len(found) > 2 * PACK or count > 6 * PACK:
            raise InputError(f"there are far more than {PACK} cards, and more than two packs hold")
    if bracketed:
        raise InputError("a bracket is not closed")
    return found
