"""Answers for a person at the table: what to play, the chance of winning, and where a game was lost."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise

from solistats.engine.compiled import Box, kernel
from solistats.engine.families import planner_class
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.watching import play_watched, watched
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import IllegalMove, Moment
from solistats.engine.referee.moves import DRAW, Move, move_to, moved_card, named_source, target_pile
from solistats.engine.referee.position import HOME
from solistats.engine.rules.cards import NO_CARD, Card, Cards
from solistats.engine.solvers.one_pack.moves.safe import safe_cards

_FEWEST_PLAYOUTS, _MOST_PLAYOUTS = 30, 200  # fewer would give no figure worth printing
_MOST_SHARES = 4  # several openings share at most this many times the node limit
_WASTE_GUESSES = 7
_MOST_UNKNOWN = 3  # searches that may reach the node limit, in looking for the losing move


@kernel
def _safe_cards(game: Box, home: Cards) -> Cards:
    return safe_cards(game[0].rules, home)


def is_safe(game: Moment, card: Card) -> bool:
    """Whether a card is home or next to go, and no win needs it in a column. False unless `is_small`."""
    return game.rules.is_small and bool(
        _safe_cards(game.box, sum(1 << each for each in game.board.home)) >> card & 1
    )


def safe_move(view: Moment) -> Move | None:
    """A move home that cannot lose the game. Above draw 1, never a waste card: that shifts later draws."""
    regroups = view.board.waste if view.rules.draw > 1 else ()
    for move in sorted(view.legal_moves()):
        card = moved_card(move)
        if move < DRAW and target_pile(move) == HOME and card not in regroups and is_safe(view, card):
            return move
    return None


def _player_with_budget(most_states: int) -> MonteCarlo:
    player = MonteCarlo()
    player.most_states = most_states
    return player


def recommended_moves(view: Moment, node_limit: int) -> list[Move]:
    """The plan of `montecarlo` until a new card shows, knowing only what the view shows, without detours."""
    if NO_CARD in view.board.waste and planner_class(view.rules).needs_known_waste:
        line = watched(lambda: _commonest_plan(_player_with_budget(node_limit // _WASTE_GUESSES), view))
    else:
        line = watched(lambda: _player_with_budget(node_limit).next_moves(view))
    return without_detours(view, with_safe_cards_home(view, line) or line)


def with_safe_cards_home(view: Moment, line: Sequence[Move]) -> list[Move]:
    """The line changed so that each safe card goes home and stays there. Empty if that makes it illegal."""
    mended = []
    for move in line:
        if move < DRAW and is_safe(view, card := moved_card(move)):
            if card in view.board.home:
                continue
            move = move_to(card, HOME) if view.then(move_to(card, HOME)) else move
        if not (after := view.then(move)):
            return []
        view = after
        mended.append(move)
    return mended


def without_detours(view: Moment, line: list[Move]) -> list[Move]:
    """A line that reaches the same position, with no return to an earlier one and no needless move of a card.

    Every draw is kept, as a look through the stock shows cards even if it ends where it began.
    """
    while True:
        boards = boards_along(view, line)
        for shorter in _shortcuts(line, boards):
            with suppress(IllegalMove):
                if view.after(shorter).board.as_key(view.rules) == boards[-1]:
                    line = shorter
                    break
        else:
            return line


def boards_along(view: Moment, line: Sequence[Move]) -> list[Board]:
    """The position before a line and after each of its moves, each as a key that can be compared."""
    moments = accumulate(line, lambda moment, move: moment.after([move]), initial=view)
    return [moment.board.as_key(view.rules) for moment in moments]


def _shortcuts(line: list[Move], boards: list[Board]) -> Iterator[list[Move]]:
    """Shorter lines that might do as well as `line`. They need not be legal."""
    last_visit = {board: played for played, board in enumerate(boards)}
    for first, move in enumerate(line):
        if move >= DRAW:
            continue
        before, back = line[:first], last_visit[boards[first]]
        if back > first and max(line[first:back]) < DRAW:
            yield before + line[back:]
        for second in range(first + 1, len(line)):
            if moved_card(line[second]) == moved_card(move):
                between, after = line[first + 1 : second], line[second + 1 :]
                direct = move_to(moved_card(move), target_pile(line[second]), named_source(move))
                yield before + between + after
                yield [*before, direct, *between, *after]
                yield [*before, *between, direct, *after]


def _commonest_plan(player: MonteCarlo, view: Moment) -> list[Move]:
    """Plan for several guesses at the unknown waste cards, and return the plan chosen most often.

    Each plan is cut off where a guessed card would show.
    """
    board, rng = view.board, random.Random(0)
    plans: Counter[tuple[Move, ...]] = Counter()
    for _ in range(_WASTE_GUESSES):
        waste = view.guessed(rng).board.waste
        guess = Moment.from_board(view.rules, replace(board, waste=waste), view.score)
        if plan := _until_shown(set(waste) - set(board.waste), guess, player.next_moves(guess)):
            plans[tuple(plan)] += 1
    return list(plans.most_common(1)[0][0]) if plans else []


def _until_shown(cards: set[Card], game: Moment, line: list[Move]) -> list[Move]:
    """The line up to the first move that shows one of `cards` on the waste; all of it if none does."""
    for played, move in enumerate(line, 1):
        before, game = game.board.waste, game.after([move])
        waste = game.board.waste
        if cards.intersection(waste[len(before) :] or waste[-1:]):
            return line[:played]
    return line


def playouts(view: Moment, node_limit: int, openings: Sequence[Sequence[Move]] = ((),)) -> list[list[bool]]:
    """Estimate the chance of winning after each of the `openings`, which are moves to be played first.

    The unseen cards are guessed many times, with the same guesses for every opening. Returns, for each
    opening, whether `montecarlo` on a small budget won each guess.
    """
    player, rng = _player_with_budget(node_limit // _MOST_PLAYOUTS // 2), random.Random(0)
    won: list[list[bool]] = [[] for _ in openings]
    most_states = node_limit * min(len(openings), _MOST_SHARES)

    def play_out() -> None:
        for played in range(_MOST_PLAYOUTS):
            if played >= _FEWEST_PLAYOUTS and player.states_searched >= most_states:
                return
            world = view.guessed(rng)
            for opening, wins in zip(openings, won, strict=True):
                game = world.after(opening)
                wins.append(game.after(player.play(game).line).won)

    watched(play_out, lambda: player.states_searched)
    return won


def turning_point(
    solver: Exhaustive, start: Moment, line: Sequence[Move], budget: float
) -> tuple[int, int, float]:
    """Find where a line lost the game, by bisection with the solver. No search starts once `budget` is spent.

    Returns the most moves after which the game is proved winnable (or -1), the fewest after which it is
    proved lost (or len(line) + 1), and the states left in the budget. The first two are one apart unless a
    search, or the budget, ran out.
    """
    winnable, lost, moves = -1, len(line) + 1, len(line)  # the end first
    unknown: list[int] = []
    while len(unknown) < _MOST_UNKNOWN and budget > 0:
        result = play_watched(solver, start.after(line[:moves]))
        budget -= result.nodes
        winnable = moves if result.outcome == "won" else winnable
        lost = moves if result.outcome == "unwinnable" else lost
        unknown += [moves] * (result.outcome == "unknown")
        # The neighbours of an unknown position are as hard, so halve the longest stretch not yet tried.
        tried = sorted(each for each in (winnable, lost, *unknown) if winnable <= each <= lost)
        low, high = max(pairwise(tried), key=lambda ends: ends[1] - ends[0])
        if (moves := (low + high + 1) // 2) == high:
            break
    return winnable, lost, budget
