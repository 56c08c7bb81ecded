"""Knots in games of columns: cards that can never move, as each waits for a card that one of them covers.

docs/explaining.md has the argument.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from solistats.engine.explaining.argument import ASIDE, Argument, Placed, grouped, sentence, the
from solistats.engine.notation.move_text import card_label
from solistats.engine.notation.narration import listing
from solistats.engine.referee.board import Board
from solistats.engine.rules.cards import KING, PACK, RANK_NAMES, Card, parent_of, rank_of, suit_of
from solistats.engine.rules.decks import pack_of
from solistats.engine.rules.rules import Rules


class ColumnArgument(Argument):
    def suspects(self) -> list[Placed]:
        rules, board = self.rules, self.board
        if rules.cells or rules.base == "dealt":  # any card can go to a cell; a shuffle changes the base
            return []
        aside = (*board.waste, *board.reserve, *board.stock) if rules.rest != "columns" else ()
        cards = [*self.tableau, *(Placed(card, ASIDE, row) for row, card in enumerate(aside))]
        possible = _Possibilities(rules, board, cards)
        return [each for each in cards if not possible.is_free(each)] if possible.never_moved else []

    def proves_loss(self, knot: Sequence[Placed]) -> bool:
        return bool(_Possibilities(self.rules, self.board, knot).never_moved)

    def in_words(self, knot: Sequence[Placed]) -> tuple[str, list[str]]:
        possible = _Possibilities(self.rules, self.board, knot)
        stuck = list(filter(possible.can_lift, possible.never_moved))
        unplayed = sorted(each for each in knot if each.column == ASIDE)
        sentences = [
            *(f"{_why_not_home(possible, each)} It {_needs(possible, each)}." for each in stuck),
            *(
                sentence(f"{each} can never be played to a column. It {_needs(possible, each)}")
                for each in unplayed
            ),
        ]
        if any(possible.fills_gap(each.card) for each in (*stuck, *unplayed)):
            sentences.append("No column can be emptied, since each holds a card that is stuck.")
        return _reason(possible, stuck, unplayed), sentences


class _Possibilities:
    """All that could ever happen to a knot's cards, if no move spoiled another and the rest all helped."""

    def __init__(self, rules: Rules, board: Board, knot: Sequence[Placed]) -> None:
        self.rules, self.board, self.knot, self.parents = rules, board, knot, _parents(rules)
        self.covers: dict[Placed, Placed] = {}  # for a card, the nearest one that must move to uncover it
        self.lowest: list[Placed] = []  # the cards that must move to empty their columns
        for below, above in pairwise([Placed(0, ASIDE, 0), *sorted(knot, key=lambda each: each[1:])]):
            if above.column == below.column != ASIDE and self._stays_over(above, below.row):
                self.covers[below] = above
            elif above.column != below.column and self._stays_over(above, -1):
                self.lowest.append(above)
        self.at_hand = set(Counter(pack_of(rules)) - Counter(each.card for each in knot))  # could go home
        self.bare = set(self.at_hand)  # could be the top card of a column
        self.moved: set[Placed] = set()  # could leave the card that it lies on, or be played to a column
        self._grow()
        self.never_moved = [each for each in knot if each.column != ASIDE and each not in self.moved]

    def _stays_over(self, card: Placed, row: int) -> bool:
        """Whether a card covers a lower row till it moves. In a group, any face-up card can carry it off."""
        return self.rules.unit != "group" or card.row <= max(row + 1, self.board.face_down[card.column])

    def _grow(self) -> None:
        waiting, known = self.knot, None
        while known != (known := len(self.moved) + len(self.bare) + len(self.at_hand)):
            has_gap = len(set(self.lowest) - self.moved) < len(self.board.columns)
            for each in waiting:
                card, is_uncovered = each.card, self.is_uncovered(each)
                if not (is_uncovered or self.can_lift(each)):
                    continue
                has_place = not self.bare.isdisjoint(self.parents[card]) or (has_gap and self.fills_gap(card))
                if has_place or (is_uncovered and self._goes_home(each)):
                    self.moved.add(each)
                if is_uncovered:
                    self.at_hand.add(card)
                    if each.column != ASIDE or has_place:
                        self.bare.add(card)
            waiting = [each for each in waiting if each not in self.moved or each.card not in self.bare]

    def fills_gap(self, card: Card) -> bool:
        return self.rules.gap == "any" or (self.rules.gap == "king" and rank_of(card) == KING)

    def is_uncovered(self, card: Placed) -> bool:
        return card not in self.covers or self.covers[card] in self.moved

    def is_free(self, card: Placed) -> bool:
        return card in self.moved and self.is_uncovered(card)

    def can_lift(self, card: Placed) -> bool:
        """Whether a card could be picked up: alone, or with a run or a group on it."""
        if self.is_uncovered(card):
            return True
        if card.row < self.board.face_down[card.column] or self.rules.unit == "single":
            return False
        cover = self.covers[card]
        is_built = cover.row == card.row + 1 and card.card in self.parents[cover.card]
        return self.rules.unit == "group" or (is_built and self.can_lift(cover))

    def lower_out_of_reach(self, card: Card) -> list[Card]:
        return [each for each in range(suit_of(card), card, 4) if each not in self.at_hand]

    def may_be_carried(self, card: Placed) -> bool:
        """Whether a card might ride on one that lies under it, in a run or a group."""
        if card.row <= self.board.face_down[card.column]:
            return False
        below = Placed(self.board.columns[card.column][card.row - 1], card.column, card.row - 1)
        return self.rules.unit == "group" or below in self.moved

    def _goes_home(self, placed: Placed) -> bool:
        card, column, row = placed
        if column == ASIDE:  # that is no help to the cards that need it in a column
            return False
        if self.rules.goal == "foundations":
            return not self.lower_out_of_reach(card)
        parent = parent_of(card, 0)  # a whole suit leaves without moving, once each card is on its parent
        return parent >= PACK or parent in self.bare or Placed(parent, column, row - 1) in self.knot

    def where(self, card: Card, asking: Placed) -> str:
        """Words for what keeps a card, and any copy of it, from the card that waits for it."""
        places = []
        for each in (each for each in self.knot if each.card == card):
            if each.column == ASIDE:
                pile = "waste" if each.row < len(self.board.waste) else self.rules.rest
                places.append(f"in the {pile}")
                continue
            while not self.can_lift(each := self.covers[each]):
                pass
            places.append("under it" if each == asking else f"under {each}")
        copies = {1: "", 2: " (both copies)"}.get(len(places), f" (all {len(places)} copies)")
        return listing(dict.fromkeys(places)) + copies


@lru_cache(maxsize=16)
def _parents(rules: Rules) -> list[list[Card]]:
    """For each card, the cards of the game that it can be built on."""
    pack, round_trip = pack_of(rules), PACK if rules.wrap else 2 * PACK
    parents = [[parent_of(card, kinship) % round_trip for kinship in rules.kinships] for card in range(PACK)]
    return [[parent for parent in each if parent in pack] for each in parents]


def _reason(possible: _Possibilities, stuck: list[Placed], unplayed: list[Placed]) -> str:
    needed = {parent for each in (*stuck, *unplayed) for parent in possible.parents[each.card]}
    for each in filter(possible.is_uncovered, stuck):
        is_home_by_suit = possible.rules.goal == "whole-suits"
        needed.update(
            [parent_of(each.card, 0)] if is_home_by_suit else possible.lower_out_of_reach(each.card)
        )
    covered = sorted({each.card for each in possible.knot if not possible.is_uncovered(each)} & needed)
    if covered:
        cards = "the cards" if covered[1:] else "the card"
        why = f"they cover {cards} that they need" if stuck[1:] else f"it covers {cards} that it needs"
        why += f": {listing(map(card_label, covered))}"
    else:
        why = f"{'they have' if stuck[1:] else 'it has'} nowhere to go"
    move = "be played" if any(map(possible.may_be_carried, stuck)) else "move"
    return sentence(f"{listing(stuck)} can never {move}, because {why}")


def _why_not_home(possible: _Possibilities, stuck: Placed) -> str:
    if not possible.is_uncovered(stuck):
        return sentence(f"{stuck} cannot go home, because {possible.covers[stuck]} is stuck on it")
    if possible.rules.goal == "whole-suits":
        parent = parent_of(stuck.card, 0)
        if parent in possible.parents[stuck.card]:  # the next sentence says where it is
            return sentence(f"{stuck} has to move, to join its suit")
        where = possible.where(parent, stuck)
        return sentence(f"to join its suit, {stuck} must lie directly on {the(parent)}, which is {where}")
    lower = possible.lower_out_of_reach(stuck.card)[0]
    return sentence(f"{stuck} cannot go home before {the(lower)}, which is {possible.where(lower, stuck)}")


def _needs(possible: _Possibilities, stuck: Placed) -> str:
    """Words for the places that a card could be put, and why it cannot have them."""
    parents, gap = (
        sorted(possible.parents[stuck.card]),
        " or an empty column" * possible.fills_gap(stuck.card),
    )
    if not parents:
        return "needs an empty column" if gap else "can go on no card, and in no empty column"
    if not parents[1:]:
        return f"needs {the(parents[0])}, which is {possible.where(parents[0], stuck)}{',' * bool(gap)}{gap}"
    colours = {"red " if suit_of(each) > 1 else "black " for each in parents}
    kind = (colours.pop() if len(colours) == 1 else "") + RANK_NAMES[rank_of(parents[0])]
    kind += " of another suit" * (possible.rules.build == "other-suit")
    places = listing(
        map(" ".join, grouped({the(each): possible.where(each, stuck) for each in parents})), ", and "
    )
    return f"needs {'an' if kind[0] in 'ae' else 'a'} {kind}{gap}: {places}"
