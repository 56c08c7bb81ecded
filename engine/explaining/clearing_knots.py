"""Knots in games of pairs and chains: some cards that have too few partners or neighbours between them.

Each card of the tableau needs a card of its own to pair with, or to follow on the chain. Both are called its
*mate* here. docs/explaining.md has the argument.
"""

from collections.abc import Sequence
from functools import cached_property

from solistats.engine.explaining.argument import (
    ASIDE,
    Argument,
    Placed,
    grouped,
    places_on,
    sentence,
    the,
)
from solistats.engine.notation.move_text import card_label
from solistats.engine.notation.narration import listing
from solistats.engine.rules.cards import KING, PACK, Card, rank_of


class ClearingArgument(Argument):
    def suspects(self) -> list[Placed]:
        cards = [*self.tableau, *self._chain_top]
        short = self._chain_top if self._cannot_start(cards) else self._short_of_mates(cards)
        return [each for each in cards if any(each == card or self._match(card, each.card) for card in short)]

    def proves_loss(self, knot: Sequence[Placed]) -> bool:
        return self._cannot_start(knot) or bool(self._short_of_mates(knot))

    def in_words(self, knot: Sequence[Placed]) -> tuple[str, list[str]]:
        if self._cannot_start(knot):
            covered = listing(card_label(each.card) for each in sorted(knot) if each.column != ASIDE)
            why = f"that is left is {self._covered}: {covered}" if covered else "has been played"
            reason = sentence(
                f"no card can follow {self._chain_top[0]} on the chain, because every neighbour in rank {why}"
            )
            return reason, [reason]
        short, is_chain = self._short_of_mates(knot), self.rules.goal == "chain"
        usable = sorted({mate for each in short for mate in self._mates(each, knot)})
        needs = "a neighbour in rank to follow on the chain" if is_chain else "a partner"
        if usable:
            lack = f"each need {needs}, and between them they have only {listing(map(the, usable))}"
        else:
            lack = f"needs {needs}, and can have none"
        sentences = [sentence(f"{listing(short)} {lack}")]
        for card in short:
            bars = {each: self._bar(card, each) for each in sorted(knot) if self._match(card, each.card)}
            if barred := list(
                map(", which ".join, grouped({each: bar for each, bar in bars.items() if bar}))
            ):
                verb = "follow" if is_chain else "pair with"
                sentences.append(sentence(f"{card} cannot {verb} {listing(barred, ', or ')}"))
        if any(self._match(card, gone) for card in short for gone in self._gone):
            sentences.append("The other cards that would do have been played already.")
        return sentences[0], sentences

    def _cannot_start(self, knot: Sequence[Placed]) -> bool:
        """Whether there is no stock to draw from, and no card could follow the top card of the chain."""
        covered = {each.card for each in knot if self._is_out_of_reach(each)} | self._gone
        return not self.board.stock and any(
            top in knot and all(card in covered for card in range(PACK) if self._match(top, card))
            for top in self._chain_top
        )

    def _is_out_of_reach(self, card: Placed) -> bool:
        """Whether more cards lie over it than the empty cells can take."""
        return len(self._over.get(card, ())) > self.board.cells.count(None)

    @property
    def _covered(self) -> str:
        return "covered" + " by more cards than the cells can take" * bool(self.rules.cells)

    def _short_of_mates(self, knot: Sequence[Placed]) -> list[Placed]:
        """Some of these cards that have fewer mates between them than their number, or else none.

        Mates are given out one at a time, and a card gives its mate up if it can find another. When a card
        gets none, it and all the cards that were asked to give way are one mate short.
        """
        needy = [each for each in knot if each.column != ASIDE]
        needy = [each for each in needy if self.rules.goal == "chain" or rank_of(each.card) != KING]
        mates = {each: self._mates(each, knot) for each in needy}
        owners: dict[Card, Placed] = {}

        def finds_mate(card: Placed, asked: set[Card]) -> bool:
            for mate in mates[card]:
                if mate not in asked:
                    asked.add(mate)
                    if mate not in owners or finds_mate(owners[mate], asked):
                        owners[mate] = card
                        return True
            return False

        for card in needy:
            if not finds_mate(card, asked := set[Card]()):
                return sorted([card, *(owners[mate] for mate in asked)])
        return []

    def _mates(self, card: Placed, knot: Sequence[Placed]) -> list[Card]:
        barred = {each.card for each in knot if self._bar(card, each)} | self._gone
        return [other for other in range(PACK) if self._match(card, other) and other not in barred]

    def _match(self, card: Placed, other: Card) -> bool:
        if self.rules.goal == "pairs":
            return rank_of(card.card) + rank_of(other) == KING - 1
        return abs(rank_of(card.card) - rank_of(other)) in ((1, KING) if self.rules.wrap else (1,))

    def _bar(self, card: Placed, other: Placed) -> str:
        """Where `other` lies, if that stops it from being the mate of `card`. Otherwise an empty text."""
        if other.column == ASIDE:
            return f"on the chain now, while {card} is still {self._covered}" * self._is_out_of_reach(card)
        if self.rules.cells:  # by way of a cell, a card can be played after those that it lies over
            return ""
        if card in self._over[other]:
            return "under it"
        if self.rules.goal == "pairs":
            return "over it" * (other in self._over[card])
        return "over it with other cards between" * any(
            other in self._over[each] for each in self._over[card]
        )

    @cached_property
    def _chain_top(self) -> list[Placed]:
        """The card that the next one must follow. There is none in a game of pairs, or in one that is won."""
        return (
            [Placed(self.board.cleared[-1], ASIDE, 0)] if self.rules.goal == "chain" and self.tableau else []
        )

    @cached_property
    def _gone(self) -> set[Card]:
        """The cards that have left play. The top card of a chain can still be followed."""
        return set(self.board.cleared[:-1] if self.rules.goal == "chain" else self.board.cleared)

    @cached_property
    def _over(self) -> dict[Placed, set[Placed]]:
        """For each card of the tableau, all the cards that must leave before it can."""
        over: dict[Placed, set[Placed]] = {}
        for card in reversed(self.tableau):
            places = places_on(card, self.rules)
            nearest = [each for each in over if each[1:] in places]
            over[card] = set(nearest).union(*(over[each] for each in nearest))
        return over
