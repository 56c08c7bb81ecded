"""The steps that a search of columns tries. docs/solvers/columns.md argues why the rest can be left out."""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import lowest, scratch
from solistats.engine.limits import MOST_COLUMNS
from solistats.engine.referee.position import HOME, TALON, Position, goes_on, recycles_left
from solistats.engine.referee.rulebook import FOUNDATIONS, NO_LIMIT, OTHER_SUIT, SAME_SUIT, fills_gap
from solistats.engine.rules.cards import (
    KING,
    KINGS,
    NO_CARD,
    PACK,
    Card,
    Cards,
    only,
    rank_of,
    suit_of,
    without_lowest,
)
from solistats.engine.solvers.columns.stacks import GAP, Stacks
from solistats.engine.solvers.columns.state import (
    DEAL,
    ColumnStep,
    State,
    card_at,
    deals_to_come,
    height_of,
    is_taken,
    next_deal_is_known,
    order_matters,
    pile_count,
    step_of,
)

Steps: TypeAlias = Record

UNUSUAL = 1 << 19  # marks a step that is put off
MOST_STEPS = 2 * PACK * (MOST_COLUMNS + 2) + 1
STEPS = record_type(
    # For the whole search
    children=(np.int64, PACK),  # by card
    splits_runs=np.bool_,  # whether the "Part runs" rule is switched off
    # For the position whose steps are being listed
    skips_parts=np.bool_,  # whether to list only the moves of whole runs, and just note that there are parts
    has_parts=np.bool_,
    length=np.int64,
    steps=(np.int32, MOST_STEPS),
    takes=(np.int64, MOST_COLUMNS),  # by column: the cards that it takes
    taken=np.int64,  # the cards that some column takes
    next_home=np.int64,
    gaps=np.int64,  # a set of columns
    cell=np.int64,  # the pile of a free cell, or 0
)
_NEAR = 4  # under a limit on passes, the usual talon cards are the first so many that can be played
_TALON = record_type(cards=(np.int8, 2 * PACK))


@helper
def note_children(start: Position, steps: Steps) -> None:
    for parent in range(PACK):
        steps.children[parent] = 0
        for child in range(4 * ((rank_of(parent) + KING) % 13), 4 * ((rank_of(parent) + KING) % 13) + 4):
            steps.children[parent] |= only(child) * goes_on(start, child, parent, start.rules.build)


@helper
def list_steps(stacks: Stacks, state: State, steps: Steps) -> None:
    start, rules = stacks.start, stacks.start.rules
    note_targets(stacks, state, steps)
    steps.has_parts = False
    for pile in range(pile_count(start) if steps.next_home else 0):
        top = stacks.each[state.piles[pile]].top
        if top != NO_CARD and steps.next_home & only(top) and _is_safe(start, state, top):
            _add(steps, step_of(pile, HOME, 1))
            return
    if _has_settled_parents(start) and _add_move_to_settled_parent(stacks, state, steps):
        return
    for pile in range(pile_count(start)):
        _list_from_pile(stacks, state, pile, steps)
    tops = 0
    for foundation in range(rules.foundations * rules.worry_back - 1, -1, -1):
        card = card_at(start, foundation, height_of(state, foundation) - 1)
        if height_of(state, foundation) and not tops & only(card):
            tops |= only(card)
            _land(start, steps, card, step_of(HOME, 0, foundation) | UNUSUAL, 0)
    if deals_to_come(start, state):
        if (rules.deals_onto_gaps or not steps.gaps) and next_deal_is_known(start, state):
            _add(steps, DEAL)
    elif state.talon:
        _list_from_talon(start, state, steps)


@inlined
def note_targets(stacks: Stacks, state: State, steps: Steps) -> None:
    start, rules = stacks.start, stacks.start.rules
    steps.length = steps.taken = steps.next_home = steps.gaps = steps.cell = 0
    for column in range(rules.columns):
        top = stacks.each[state.piles[column]].top
        steps.takes[column] = 0 if top == NO_CARD else steps.children[top]
        steps.taken |= steps.takes[column]
        steps.gaps |= (state.piles[column] == GAP) << column
    if not order_matters(start, state):
        steps.gaps &= -steps.gaps
    for cell in range(rules.piles, pile_count(start)):
        steps.cell = cell if state.piles[cell] == GAP else steps.cell
    for foundation in range(rules.foundations if rules.goal == FOUNDATIONS else 0):
        if height_of(state, foundation) <= KING:
            steps.next_home |= only(card_at(start, foundation, height_of(state, foundation)))


@helper
def _is_safe(start: Position, state: State, card: Card) -> bool:
    """Whether a card that goes home next is needed nowhere else. See "Safe moves" and "No child left"."""
    rules, height = start.rules, (rank_of(card) - start.base) % 13
    has_heel = rules.piles > rules.columns
    if rules.group or not rules.deals_onto_gaps or (rules.deals_columns and (has_heel or rules.whole_run)):
        return False
    all_are_ready = not (has_heel or rules.wrap or start.base or rules.whole_run or rules.top_or_column)
    no_child_is_left = height > 0 and not rules.worry_back
    for foundation in range(rules.foundations):
        kinship, behind = rules.suits[foundation] ^ suit_of(card), height - height_of(state, foundation)
        has_children = rules.build >> kinship & 1
        all_are_ready &= behind <= (
            0 if kinship == 0 else 1 if has_children else 2 if rules.build > 3 else PACK
        )
        no_child_is_left &= behind <= 0 or not (kinship == 0 or has_children)
    return all_are_ready or no_child_is_left


@helper
def _has_settled_parents(start: Position) -> bool:
    rules = start.rules
    is_plain = not (rules.has_copies or rules.cells or rules.wrap or rules.deals_columns or rules.whole_run)
    is_plain &= rules.goal == FOUNDATIONS and rules.piles == rules.columns and not start.base
    return is_plain and rules.build == SAME_SUIT and not (rules.unit or rules.gap_takes & ~KINGS)


@inlined
def _add_move_to_settled_parent(stacks: Stacks, state: State, steps: Steps) -> bool:
    """Add a move onto a card that can only ever go home, if there is one. See "A settled parent"."""
    columns, tops = stacks.start.rules.columns, 0
    for column in range(columns):
        tops |= only(stacks.each[state.piles[column]].top % PACK) * (
            stacks.each[state.piles[column]].lifts > 0
        )
    for target in range(columns):
        stack = stacks.each[state.piles[target]]
        is_settled = stack.suited > 1 or (stack.height == 1 and rank_of(stack.top) == KING)
        for source in range(columns if is_settled and steps.takes[target] & tops else 0):
            if stacks.each[state.piles[source]].top == stack.top - 4:
                _add(steps, step_of(source, target, 1))
                return True
    return False


@inlined
def _list_from_pile(stacks: Stacks, state: State, pile: int, steps: Steps) -> None:
    start, rules, whole = stacks.start, stacks.start.rules, stacks.each[state.piles[pile]]
    keeps_runs = not steps.splits_runs and _keeps_runs(start, state)
    stack, fewest = whole, 1
    if whole.lifts and steps.next_home & only(whole.top):
        _add(steps, step_of(pile, HOME, 1))
    if steps.skips_parts and whole.lifts > 1 and not (rules.group or rules.cells):
        stack, fewest, steps.has_parts = stacks.each[whole.run_start], whole.lifts, True
    for amount in range(fewest, whole.lifts + 1):
        card, stack, step = stack.top, stacks.each[stack.under], step_of(pile, 0, amount)
        is_part = amount < whole.lifts and not rules.group
        if is_part and (rules.whole_run or (keeps_runs and not steps.next_home & only(stack.top))):
            continue
        if rules.top_or_column and 1 < amount < whole.height:
            continue
        if amount == 1 and steps.cell and pile < rules.piles:
            _add(steps, step | steps.cell << 5)
        empties_column = amount == whole.height and pile < rules.columns
        step |= UNUSUAL * (is_part and stacks.costs.split > 0)
        _land(start, steps, card, step, UNUSUAL * (is_part or empties_column))


@helper
def _keeps_runs(start: Position, state: State) -> bool:
    rules = start.rules
    runs_move = rules.unit == rules.build != OTHER_SUIT and not (
        rules.group or rules.cells or rules.top_or_column
    )
    return runs_move and rules.goal == FOUNDATIONS and not deals_to_come(start, state)


@inlined
def _land(start: Position, steps: Steps, card: Card, step: ColumnStep, in_gap: int) -> None:
    """Add a step to each column that takes the card. Pass UNUSUAL as `in_gap` to put off a move to a gap."""
    columns = 0
    for column in range(start.rules.columns if steps.taken & only(card) else 0):
        columns |= (steps.takes[column] >> card & 1) << column
    columns &= ~(1 << (step & 31))
    while columns:
        _add(steps, step | lowest(columns) << 5)
        columns = without_lowest(columns)
    gaps: Cards = steps.gaps if fills_gap(start.rules, card) else 0
    while gaps:
        _add(steps, step | lowest(gaps) << 5 | in_gap)
        gaps, in_gap = without_lowest(gaps), UNUSUAL


@helper
def _list_from_talon(start: Position, state: State, steps: Steps) -> None:
    """Add each talon card's steps, using the fewest draws to show it. Stops on drawing an unknown card."""
    rules, cards, size = start.rules, scratch(_TALON).cards, 0
    for index in range(start.talon_size):
        cards[size] = start.talon[index]
        size += not is_taken(state, index)
    is_free = rules.reserve or recycles_left(start) == NO_LIMIT
    draw, first = (1, 0) if rules.reserve else (rules.draw, state.waste)
    near = 2 * PACK if is_free else _NEAR
    for recycles in range(1 + (first > 0 and (is_free or state.recycles < recycles_left(start)))):
        waste = 0 if recycles else first
        while True:
            was_shown = recycles and (waste == size or (waste >= first and (waste - first) % draw == 0))
            if waste and cards[waste - 1] == NO_CARD:
                if waste > first:
                    return
            elif waste and not was_shown:
                if (
                    draw == 1
                    and steps.next_home & only(cards[waste - 1])
                    and _is_safe(start, state, cards[waste - 1])
                ):
                    steps.length *= not (is_free or first <= waste <= first + 1)  # it is harmless
                    _add(steps, step_of(TALON, HOME, waste, recycles))
                    return
                length = steps.length
                _list_talon_card(
                    start, steps, cards[waste - 1], step_of(TALON, 0, waste, recycles), near <= 0
                )
                near -= steps.length > length
            if waste == size:
                break
            waste = min(waste + draw, size)


@inlined
def _list_talon_card(start: Position, steps: Steps, card: Card, step: ColumnStep, is_far: bool) -> None:
    step |= UNUSUAL * is_far
    if steps.next_home & only(card):
        _add(steps, step | HOME << 5)
    if steps.cell:
        _add(steps, step | steps.cell << 5)
    _land(start, steps, card, step, 0)


@inlined
def _add(steps: Steps, step: ColumnStep) -> None:
    steps.steps[steps.length] = step
    steps.length += 1
