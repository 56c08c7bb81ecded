"""Gathering the evidence for why a deal is lost, and putting it into words. All of it is proved."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from solistats.engine.explaining.argument import Placed
from solistats.engine.explaining.changes import Change, changes_of_rule, swaps
from solistats.engine.explaining.knots import Knot, find_knot
from solistats.engine.notation.narration import listing
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import solver
from solistats.engine.players.result import referee
from solistats.engine.players.watching import play_watched, watched
from solistats.engine.positions.game import Game
from solistats.engine.rules.cards import card_names

_SHORT_LOOK, _LONG_LOOK = 20_000, 200_000  # states for one change
_FOR_A_REASON = 200_000  # states for the changes of rule, and as many again for the swaps
_MOST_SWAPS_NAMED = 3


@dataclass(frozen=True)
class Swap:
    """Two neighbouring cards, and the winnable deck in which they have changed places."""

    cards: list[str]
    deck: str


@dataclass(frozen=True)
class Explanation:
    """Why a deal is lost. For any other outcome, there is no evidence."""

    start: Game = field(repr=False)
    outcome: str
    words: str
    knot: list[str] | None = None
    rule_changes: list[str] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        evidence = {"knot": self.knot, "rule_changes": self.rule_changes}
        return {
            "outcome": self.outcome,
            **evidence,
            "swaps": list(map(asdict, self.swaps)),
            "words": self.words,
        }

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Reason:
    """One sentence on why a deal is lost."""

    words: str
    _cards: Sequence[Placed] = field(repr=False)

    @property
    def cards(self) -> list[str]:
        """The cards of the knot or the swap that it tells of. A change of rule has none."""
        return _names(self._cards)

    def __str__(self) -> str:
        return self.words


class _Search(NamedTuple):
    won: list[Change]
    unsettled: int
    node_limit: int


def explain_game(start: Game, node_limit: int) -> Explanation:
    """Solve a game that has had no move, unless a knot proves it lost, and explain a loss."""
    game, deck = start._moment, start._origin.deck
    this, knot = f"This {'position' if deck is None else 'deal'}", find_knot(game)
    outcome = "unwinnable" if knot else play_watched(solver(node_limit), game).outcome
    if outcome == "won":
        return Explanation(start, outcome, f"{this} can be won, so there is no loss to explain.")
    if outcome == "unknown":
        return Explanation(start, outcome, f"{this} was not proved won or lost in {node_limit:,} states.")
    rule_changes, all_swaps = list(changes_of_rule(game)), list(swaps(game.rules, deck))
    # A swap that leaves a knot's cards where they are is lost too.
    in_knot = _names(knot.cards) if knot else None
    hopeful = [each for each in all_swaps if not in_knot or set(in_knot) & set(_names(each.cards))]
    by_rule = watched(lambda: _search(rule_changes, [_LONG_LOOK], node_limit))
    by_swap = watched(lambda: _search(hopeful, [_SHORT_LOOK, _LONG_LOOK], node_limit))
    is_bare = not (knot or by_rule.won or by_swap.won)
    paragraphs = [
        f"{this} cannot be won." + " A complete search proves it, but no simple reason was found." * is_bare,
        _knot_in_words(knot),
        _rules_in_words(by_rule, rule_changes),
        _swaps_in_words(by_swap, len(all_swaps)),
    ]
    return Explanation(
        start,
        outcome,
        "\n\n".join(filter(None, paragraphs)),
        in_knot,
        [each.setting for each in by_rule.won],
        [Swap(_names(each.cards), each.deck) for each in by_swap.won],
    )


def reason_for_loss(start: Game) -> Reason | None:
    """The first evidence that a short search finds: a knot, or else a change of rule, or else a swap."""
    game, deck = start._moment, start._origin.deck
    if knot := find_knot(game):
        return Reason(knot.reason, knot.cards)
    for changes, look in (changes_of_rule(game), _FOR_A_REASON // 2), (swaps(game.rules, deck), _SHORT_LOOK):
        exhaustive, states = Exhaustive(node_limit=look), 0
        for change in changes:
            result = referee(exhaustive, change.game)
            if result.outcome == "won":
                return Reason(f"It could be won {change.words}.", change.cards)
            if (states := states + result.nodes) >= _FOR_A_REASON:
                break
    return None


def _search(changes: list[Change], looks: list[int], node_limit: int) -> _Search:
    """Solve each change. If none is won, the unsettled ones get the next look. Every win is refereed."""
    for look in looks:
        exhaustive = Exhaustive(node_limit=min(look, node_limit))
        outcomes = [(each, referee(exhaustive, each.game).outcome) for each in changes]
        won, changes = ([each for each, outcome in outcomes if outcome == one] for one in ("won", "unknown"))
        if won or not changes or look >= node_limit:
            break
    return _Search(won, len(changes), exhaustive.node_limit)


def _names(cards: Iterable[Placed]) -> list[str]:
    return card_names(each.card for each in cards)


def _knot_in_words(knot: Knot | None) -> str:
    if not knot:
        return "No knot was found. (A knot is a few cards that lose the game wherever the others lie.)"
    cards_lose = f"{len(knot.cards)} cards lose" if knot.cards[1:] else "one card loses"
    return " ".join([f"A knot: {cards_lose} the game, wherever the others lie.", *knot.sentences])


def _rules_in_words(search: _Search, tried: list[Change]) -> str:
    def each_of(changes: Iterable[Change]) -> str:
        return listing((f"{each.words} (--set {each.setting})" for each in changes), ", or ")

    if search.won:
        return f"One rule away: it can be won {each_of(search.won)}.{_unsettled(search, 'other change')}"
    if not tried:
        return ""
    found = "No win was found" if search.unsettled else "It is still lost"
    return f"{found} {listing((each.words for each in tried), ', or ')}.{_unsettled(search, 'change')}"


def _swaps_in_words(search: _Search, tried: int) -> str:
    if not search.won:
        found = "was found to give a win" if search.unsettled else "gives a win"
        none = f"None of the {tried} swaps" if tried > 1 else "No swap"
        words = f"{none} of two neighbouring cards {found}.{_unsettled(search, 'swap')}"
        return words if tried else ""
    first, *others = search.won
    named = listing((each.words for each in search.won[:_MOST_SWAPS_NAMED]), ", or ")
    more = f" In all, {len(search.won)} swaps were found to give a win." * (len(others) >= _MOST_SWAPS_NAMED)
    return (
        f"One swap away: it can be won {named}.{more}{_unsettled(search, 'other swap')} "
        f"This is the deck with {'the first' if others else 'that'} swap made:\n{first.deck}"
    )


def _unsettled(search: _Search, what: str) -> str:
    were = f"{what} was" if search.unsettled == 1 else f"{what}s were"
    return f" {search.unsettled} {were} not settled in {search.node_limit:,} states." * bool(search.unsettled)
