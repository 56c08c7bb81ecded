"""`replay`, `solve`, `explain`, `hint` and `deal`: one deal, in this process."""

from dataclasses import replace
from typing import Any, Literal

from solistats.engine.api.answers import Advice, Replay
from solistats.engine.errors import InputError
from solistats.engine.explaining.explanation import Explanation, explain_game
from solistats.engine.formats.programs.their_rules import UNTOLD
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.formats.row_deals import as_row
from solistats.engine.formats.writing import write_deal
from solistats.engine.judging import advice
from solistats.engine.judging.choices import guessed_choices, solved_choices
from solistats.engine.judging.grading import check_grader, grade_of
from solistats.engine.judging.stored import rows_again
from solistats.engine.notation.move_text import move_text
from solistats.engine.options import FilePath, flag
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.montecarlo import MonteCarlo
from solistats.engine.players.plugins.stored_player import Confirm
from solistats.engine.players.registry import AnyPlayer, chosen_node_limit, find_player, solver
from solistats.engine.players.result import Result
from solistats.engine.players.watching import play_watched, watched
from solistats.engine.positions.game import AnyDeal, Game, View, game_at, take_deal
from solistats.engine.referee.moment import Moment
from solistats.engine.results.figures.intervals import wilson
from solistats.engine.results.foreign.cells import plain_row
from solistats.engine.results.provenance import PlayerRecord
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import VARIANTS, Passes, Variant, choose_rules
from solistats.engine.table.hinting import HintedLine, new_plan

_SHORT_EFFORT = 800_000


def replay(
    deal: AnyDeal,
    *,
    file: FilePath | None = None,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    player: AnyPlayer | None = None,
    node_limit: int | None = None,
    confirm: Confirm | None = None,
) -> Replay:
    """Play one deal. For a results row, the settings are the row's, and the result is checked against it.

    With `file`, the deal's row is looked up in that file; if it has several, the other options choose one.
    `confirm` is asked before running a plug-in that the row names and the caller did not.
    """
    deal = plain_row(deal)
    row, rule_options = as_row(deal), (variant, draw, passes, worry_back, set)
    if file is not None:
        # These need pyarrow, which is slow to import.
        from solistats.engine.judging.stored.finding_rows import find_row
        from solistats.engine.results.selection import Selection

        row, stored_limit = find_row(file, deal, Selection(*rule_options, player))
        deal, rule_options, node_limit = row, (None,) * 5, stored_limit if node_limit is None else node_limit
    if row and "player" in row and rows_again.is_played_by(row, player):
        parsed, moment = take_deal(deal, *rule_options)
        if moment.rules == Rules.from_columns(row):
            return _replay(parsed, moment, *rows_again.play_again(row, moment, player, node_limit, confirm))
        chosen = rows_again.player_of(row, player, node_limit, confirm)
    else:
        chosen = find_player(player, node_limit)
        parsed, moment = take_deal(deal, *rule_options)
    return _replay(parsed, moment, chosen.record, play_watched(chosen, moment))


def solve(
    deal: AnyDeal,
    *,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    optimize: Literal["score", "moves"] | None = None,
    effort: int | None = None,
    short: bool = False,
    each_move: bool = False,
    grade: bool = False,
    graded_by: str | None = None,
    node_limit: int | None = None,
) -> Replay | Advice:
    """Find whether a deal can be won, and how. For a board with unknown cards, recommend a move instead.

    `optimize` searches `effort` more states, by default the node limit, for the best line. `short` makes a
    quick search for a shorter one. `each_move` adds `choices`, and `grade` grades a deal that can be won.
    """
    each_move, grade = flag("each_move", each_move), flag("grade", grade) or graded_by is not None
    graded_by = check_grader(graded_by)
    settings: dict[str, Any] = {} if effort is None else {"effort": effort}
    if optimize is not None:
        settings = {"optimize": optimize, "effort": chosen_node_limit(node_limit)} | settings
    chosen = solver(node_limit, **settings)
    parsed, moment = take_deal(deal, variant, draw, passes, worry_back, set)
    if moment.board.has_unknown_cards:
        if optimize or grade:
            raise InputError(
                f"--{'optimize' if optimize else 'grade'} needs every card, and this board has ??"
            )
        return _advice(parsed, moment, chosen.node_limit // 2, each_move)
    if short and not optimize:
        result = play_watched(solver(node_limit, optimize="moves", effort=_SHORT_EFFORT), moment)
        result = result._replace(proved_best=None)
    else:
        result = play_watched(chosen, moment)
    answer = _replay(parsed, moment, Exhaustive().record, result)
    if _draw_is_a_guess(deal, parsed, moment.rules, variant, draw, set):
        at_draw_1 = parsed.game(choose_rules(variant, 1, passes, worry_back, set))
        if (outcome := play_watched(solver(node_limit), at_draw_1).outcome) != answer.outcome:
            answer = replace(answer, other_draw={"draw": 1, "outcome": outcome})
    if grade and answer.won:
        answer = replace(answer, **watched(lambda: grade_of(moment, graded_by)))
    if each_move:
        answer = replace(answer, choices=solved_choices(solver(node_limit), moment, result))
    return answer


def _advice(parsed: ParsedDeal, moment: Moment, node_limit: int, each_move: bool) -> Advice:
    line = list(map(move_text, advice.recommended_moves(moment, node_limit)))
    (won,) = advice.playouts(moment, node_limit)
    choices = guessed_choices(moment, node_limit) if each_move else None
    low, high = wilson(sum(won), len(won))
    return Advice(line, sum(won) / len(won), low, high, View(moment), parsed, MonteCarlo().record, choices)


def _draw_is_a_guess(
    deal: AnyDeal, parsed: ParsedDeal, rules: Rules, variant: Variant | None, draw: Any, settings: Any
) -> bool:
    """Whether another program's deal is played at draw 3 only because nothing says which draw it had."""
    is_untold = parsed.program is UNTOLD and parsed.draw is None and parsed.deck is not None
    is_chosen = isinstance(deal, Game) or draw is not None or "draw" in one_combination(settings)
    return is_untold and not is_chosen and str(variant or "klondike").lower() in VARIANTS and rules.draw == 3


def hint(
    position: AnyDeal,
    *,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    node_limit: int | None = None,
) -> HintedLine:
    """A safe move home, or else `montecarlo`'s moves until a new card shows. Empty if it gives up.

    The position is any deal or board, a `Game` or a `View`. Only the cards that have been seen are used.
    """
    limit = chosen_node_limit(node_limit)
    view = take_deal(position, variant, draw, passes, worry_back, set)[1].as_seen()
    safe = advice.safe_move(view)
    return HintedLine(view, new_plan(view, limit) if safe is None else [safe])


def explain(
    deal: AnyDeal,
    *,
    file: FilePath | None = None,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    node_limit: int | None = None,
) -> Explanation:
    """Say why a deal cannot be won: by a knot of cards, and by the changes of rule and swaps that win it.

    With `file`, the deal is played by the rules of its row there; if it has several, the options choose one.
    """
    limit, rule_options = chosen_node_limit(node_limit), (variant, draw, passes, worry_back, set)
    if file is not None:
        from solistats.engine.judging.stored.finding_rows import find_row  # these need pyarrow
        from solistats.engine.results.selection import Selection

        deal, rule_options = find_row(file, deal, Selection(*rule_options), any_player=True)[0], (None,) * 5
    parsed, moment = take_deal(deal, *rule_options)
    if moment.board.has_unknown_cards:
        raise InputError("to explain a loss every card must be known, and this board has ??")
    return explain_game(game_at(moment, parsed), limit)


def deal(
    deal: AnyDeal,
    *,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    format: str = "text",
) -> str:
    """Write a deal as text, in our format or another program's."""
    return write_deal(*take_deal(deal, variant, draw, passes, worry_back, set), format)


def _replay(
    parsed: ParsedDeal,
    moment: Moment,
    player: PlayerRecord,
    result: Result,
    differences: list[str] | None = None,
) -> Replay:
    line, start = list(map(move_text, result.line.tolist())), game_at(moment, parsed)
    return Replay(result.outcome, result.score, line, result.proved_best, start, differences, player, result)
