"""A whole deal as one string: a seed, a deal number, Klondike-Solver's 156 digits, or card names."""

import re
from dataclasses import dataclass, replace

from solistats.engine.errors import InputError
from solistats.engine.formats.layouts import has_usual_piles
from solistats.engine.formats.packs import any_deck, deck_under, games_of_deck
from solistats.engine.formats.parsed_deals import NumberedDeal, OwnGame, ParsedDeal, SeededDeal
from solistats.engine.formats.programs.numberings import NUMBERINGS
from solistats.engine.formats.programs.their_rules import UNTOLD
from solistats.engine.formats.text import DealText, scan_cards
from solistats.engine.rules.cards import CARD_NAMED, NO_CARD, PACK, RANKS
from solistats.engine.rules.decks import MAX_SEED, Deck, as_deck, seeded_deck
from solistats.engine.rules.rules import Rules

SOME_CARDS = re.compile(r"(?:\b(?:10|[2-9ATJQK])[CDHS]\b\W{1,4}+){3}", re.IGNORECASE)
_EIGHT_CARDS = re.compile(r"(?:(?:10|\w)[CDHS][\s,;]*+){8}", re.IGNORECASE)
_GREEN_FELT = re.compile(
    r"(?:https?://)?(?:www\.)?greenfelt\.net/([\w-]*)/?\?(?:\S*&)?game=([^&\s]*+)\S*+", re.I
)
_GREEN_FELT_DRAWS = {"klondike": 1, "klondike3": 3}
_LONGEST_ADDRESS = 2000
_LONGEST_SEED = 40  # more digits than this were meant for a digit string
SEED = re.compile(rf"-?[0-9]{{1,{_LONGEST_SEED}}}")
SIGNED_NUMBER = re.compile(r"\s*+(?:([a-z-]++) *+)?#((?:ms)?[0-9][0-9-]*+)\s*+", re.IGNORECASE)
_CARD_CODED = {
    f"{rank_number:02}{suit_number}": CARD_NAMED[rank + suit]
    for rank_number, rank in enumerate(RANKS, 1)
    for suit_number, suit in enumerate("CDHS", 1)
}
_CODE_OF = {card: code for code, card in _CARD_CODED.items()}


def read_seed(text: DealText) -> ParsedDeal:
    seed = int(text.joined)
    if seed > MAX_SEED:
        theirs = "pysolfc" if seed <= NUMBERINGS["pysolfc"].most else "microsoft"
        raise InputError(
            f"seed {seed} is out of range; seeds run from 0 to {MAX_SEED}. "
            f"If it is another program's number, name the program, as in {theirs}:{seed}"
        )
    return SeededDeal(f"Seed {seed}", seeded_deck(seed), seed=seed)


def is_deal_number(text: DealText) -> bool:
    """Whether it looks like `pysolfc:24`. Any label will do, so that a misspelt one gets the right error."""
    is_one_word = text.label and not text.lines[1:] and not SOME_CARDS.search(text.joined)
    return text.label in NUMBERINGS or bool(is_one_word)


def read_deal_number(text: DealText) -> ParsedDeal:
    return NumberedDeal.read(text.label, text.after_label)


def read_signed_number(text: DealText) -> ParsedDeal:
    """Read `kpat #24`, or a bare `#24` as PySolFC shows its numbers. Our own seeds have no #."""
    name, number = SIGNED_NUMBER.findall(text.whole)[0]
    note = None if name else f"#{number} is read as PySolFC's number; our own seeds have no #"
    return replace(NumberedDeal.read(name or "pysolfc", number), note=note)


def is_address(text: DealText) -> bool:
    return len(text.joined) <= _LONGEST_ADDRESS and bool(_GREEN_FELT.fullmatch(text.joined))


def read_address(text: DealText) -> ParsedDeal:
    game, number = _GREEN_FELT.findall(text.joined)[0]
    if game.lower() not in _GREEN_FELT_DRAWS:
        raise InputError(f"Green Felt's {game!r} is not Klondike")
    return replace(NumberedDeal.read("greenfelt", number), draw=_GREEN_FELT_DRAWS[game.lower()])


def is_digit_string(text: DealText) -> bool:
    return len(_digits(text)) > (0 if text.label else _LONGEST_SEED)


def _digits(text: DealText) -> str:
    """The text without spaces, quotes or MinimalKlondike's `Deal:`, if only digits remain; or else ''."""
    digits = "".join((text.after_label if text.label == "deal" else text.joined).split())
    digits = digits.replace('"', "").replace("'", "")
    return digits if digits.isascii() and digits.isdigit() else ""


def read_digit_string(text: DealText) -> ParsedDeal:
    digits = _digits(text)
    if not text.label and len(digits) <= len(str(NUMBERINGS["microsoft"].most)):
        raise InputError(
            f"{len(digits)} digits are too many for a seed and too few for a 156-digit string; "
            f"if it is from Microsoft Solitaire Collection, write microsoft:{digits}"
        )
    if len(digits) != 156:
        raise InputError(f"a digit string has 156 digits, not {len(digits)}")
    codes = re.findall("...", digits)
    for number, code in enumerate(codes, 1):
        if code not in _CARD_CODED:
            raise InputError(f"group {number} of the digit string, {code}, is not a card")
    return ParsedDeal("", as_deck([_CARD_CODED[code] for code in codes]), program=UNTOLD)


def write_digits(deck: Deck) -> str:
    return "".join(_CODE_OF[card] for card in deck.tolist())


def read_labelled_deck(text: DealText) -> ParsedDeal:
    return deal_of_deck(read_names(text.after_label))


def is_card_names(text: DealText) -> bool:
    """Whether the text is a deck of card names. Lines that differ much in length are piles instead."""
    if not _EIGHT_CARDS.match(text.joined) or ":" in text.joined:
        return False
    lengths = [len(line) for _, line in text.lines[1:-1]]
    return not lengths or max(lengths) - min(lengths) <= 6


def read_card_names(text: DealText) -> ParsedDeal:
    """Read a deck. Names that run together are in dealing order; separate ones may be in another order."""
    are_separate = len(re.split(r"[\s,;]+", text.joined)) > 20
    if are_separate and games_of_deck(names := read_names(text.joined)) is None:
        return SeparateNames("", names=names)
    return deal_of_deck(read_names(re.sub(r"[\n\"']", "", text.joined)))


def deal_of_deck(deck: Deck) -> ParsedDeal:
    return ParsedDeal("Deck", deck, games=games_of_deck(deck))


def read_names(text: str) -> Deck:
    """The named cards as a deck. They must make one or two whole packs, in any number of suits."""
    cards = [card for card, _ in scan_cards(text)]
    if NO_CARD in cards:
        raise InputError("a deck cannot hold ??; type a board instead, as `solistats deal 0` shows")
    return any_deck(cards)


def read_pack(text: str) -> Deck:
    """The cards that are named, which must make one ordinary pack."""
    return as_deck(read_names(text).tolist())


@dataclass(frozen=True, eq=False, kw_only=True)
class SeparateNames(ParsedDeal):
    """A pack as separate card names. Their order is certain only in a pyramid or peaks, dealt row by row."""

    names: Deck
    as_board: ParsedDeal | None = None  # what the same text means in a game of columns, if anything

    def own_game(self, usual: Rules | None = None) -> OwnGame:
        return self.as_board.own_game(usual) if self.as_board else super().own_game(usual)

    def under(self, rules: Rules) -> ParsedDeal:
        if rules.places:
            return ParsedDeal("Deck" if self.as_board else self.title, deck_under(self.names, rules))
        if self.as_board:
            return replace(self.as_board.under(rules), title=self.title)
        if has_usual_piles(rules):
            raise InputError(
                f"{PACK} separate card names could be in dealing order, or in MinimalKlondike's order by "
                "columns; put 'deck:' or 'minimal-klondike:' in front, or for Chung's list give "
                "--variant pyramid or tripeaks"
            )
        raise InputError(
            f"separate card names do not tell how {rules.variant} is dealt; "
            "if they are in dealing order, put 'deck:' in front"
        )
