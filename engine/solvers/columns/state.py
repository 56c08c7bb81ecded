"""A position of a column game as its search holds it, and what each *step* does to it.

A step is a move with the draws that lead to it. Its source and target are piles, HOME or TALON:

    bits  18        10-17   5-9     0-4
          recycles  amount  target  source

The amount depends on the source. From a pile, it is how many cards move; from HOME, which foundation the card
leaves; from TALON, the size of the waste when the card is on top.
"""

from typing import TypeAlias

import numpy as np

from solistats.engine.compiled import Record, helper, inlined, record_type
from solistats.engine.compiled.intrinsics import scratch
from solistats.engine.limits import MOST_PILES
from solistats.engine.referee.position import HOME, TALON, Position, recycles_left
from solistats.engine.referee.rulebook import NO_LIMIT, WHOLE_SUITS
from solistats.engine.rules.cards import ALL_CARDS, KING, NO_CARD, PACK, Card, rank_of, suit_of
from solistats.engine.solvers.columns.stacks import GAP, Stacks, put_on
from solistats.engine.solvers.common.key_set import KeySet, key_word

State: TypeAlias = Record
ColumnStep: TypeAlias = int

DEAL = TALON | TALON << 5  # onto the columns
STATE = record_type(
    piles=(np.int32, MOST_PILES),  # a stack for each column, then for the heel, then for each cell
    taken=(np.int64, 2),  # a bit for each card of the starting talon, set once it has been played
    foundations=np.int64,  # four bits for the height of each
    home=np.int8,
    talon=np.int8,  # how many cards are in it
    waste=np.int8,
    recycles=np.int8,  # since the start, if they are limited
)
MOST_WORDS = MOST_PILES // 2 + 3
KEY = record_type(words=(np.int64, MOST_WORDS))
_CARDS = record_type(cards=(np.int8, 2 * PACK))


@helper
def step_of(source: int, target: int, amount: int, recycles: int = 0) -> ColumnStep:
    return source | target << 5 | amount << 10 | recycles << 18


@helper
def parts_of(step: ColumnStep) -> tuple[int, int, int]:
    return step & 31, step >> 5 & 31, step >> 10 & 255


@helper
def pile_count(start: Position) -> int:
    return start.rules.piles + start.rules.cells


@helper
def deals_to_come(start: Position, state: State) -> bool:
    return start.rules.deals_columns and state.talon > 0


@helper
def order_matters(start: Position, state: State) -> bool:
    """Whether a known card is still to be dealt to a column. If not, the columns are interchangeable."""
    return deals_to_come(start, state) and start.talon[start.talon_size - state.talon] != NO_CARD


@helper
def cells_are_columns(start: Position) -> bool:
    """Whether a column, like a cell, holds any one card and no more. The two are then interchangeable."""
    rules = start.rules
    if rules.build or rules.gap_takes != ALL_CARDS or rules.deals_columns or rules.piles > rules.columns:
        return False
    tallest = 0
    for column in range(rules.columns):
        tallest = max(tallest, start.heights[column])
    return tallest <= 1


@helper
def next_deal_is_known(start: Position, state: State) -> bool:
    dealt = start.talon_size - state.talon
    for index in range(dealt, min(dealt + start.rules.columns, start.talon_size)):
        if start.talon[index] == NO_CARD:
            return False
    return True


@helper
def shows_new_card(stacks: Stacks, state: State) -> bool:
    """Whether a card that is unknown in a fair player's view has come to the top of a pile."""
    for pile in range(stacks.start.rules.piles):
        if state.piles[pile] != GAP and stacks.each[state.piles[pile]].top == NO_CARD:
            return True
    return False


@helper
def height_of(state: State, foundation: int) -> int:
    return state.foundations >> 4 * foundation & 15


@helper
def card_at(start: Position, foundation: int, height: int) -> Card:
    return 4 * ((start.base + height) % 13) + start.rules.suits[foundation]


@helper
def is_taken(state: State, index: int) -> bool:
    return state.taken[index >> 6] >> (index & 63) & 1 != 0


@helper
def read_start(stacks: Stacks, state: State) -> None:
    start = stacks.start
    for pile in range(MOST_PILES):
        state.piles[pile] = GAP
    for pile in range(start.rules.piles):
        for row in range(start.heights[pile]):
            on_face_down = 0 < row <= start.face_down[pile]
            state.piles[pile] = put_on(stacks, state.piles[pile], start.rows[row, pile], on_face_down)
    for cell in range(start.rules.cells):
        if start.cells[cell] >= 0:
            state.piles[start.rules.piles + cell] = put_on(stacks, GAP, start.cells[cell], False)
    state.taken[0] = state.taken[1] = state.foundations = state.recycles = 0
    for foundation in range(start.rules.foundations):
        state.foundations |= start.foundations[foundation] << 4 * foundation
    state.home, state.talon, state.waste = start.home, start.talon_size, start.waste


@inlined
def make_step(stacks: Stacks, state: State, step: ColumnStep) -> Card:
    """Make a step, and return the card that moves. In a run, that is the bottom card."""
    start, (source, target, amount), lifted = stacks.start, parts_of(step), scratch(_CARDS).cards
    if step == DEAL:
        for column in range(min(start.rules.columns, state.talon)):
            card = start.talon[start.talon_size - state.talon]
            state.piles[column] = put_on(stacks, state.piles[column], card, False)
            state.talon -= 1
        amount = 0
    elif source == TALON:
        lifted[0], amount = _take_from_talon(start, state, amount, step >> 18), 1
    elif source == HOME:
        lifted[0] = card_at(start, amount, height_of(state, amount) - 1)
        state.foundations, state.home, amount = state.foundations - (1 << 4 * amount), state.home - 1, 1
    else:
        for place in range(amount - 1, -1, -1):
            stack = stacks.each[state.piles[source]]
            lifted[place], state.piles[source] = stack.top, stack.under
    if target == HOME:
        _send_home(start, state, lifted[0])
    else:
        for place in range(amount):
            state.piles[target] = put_on(stacks, state.piles[target], lifted[place], False)
    _make_automatic_moves(stacks, state)
    return lifted[0]


@helper
def _take_from_talon(start: Position, state: State, waste: int, recycles: int) -> Card:
    state.talon, state.waste, state.recycles = state.talon - 1, waste - 1, state.recycles + recycles
    index = -1
    while waste:
        index += 1
        waste -= not is_taken(state, index)
    state.taken[index >> 6] |= 1 << (index & 63)
    if start.rules.reserve or recycles_left(start) == NO_LIMIT:
        state.recycles = 0
        if start.rules.reserve or state.waste % start.rules.draw == 0 or state.waste == state.talon:
            state.waste = 0  # draws lead from there to here and back, so the two are one position
    return start.talon[index]


@helper
def _send_home(start: Position, state: State, card: Card) -> None:
    foundation, height = 0, (rank_of(card) - start.base) % 13
    while start.rules.suits[foundation] != suit_of(card) or height_of(state, foundation) != height:
        foundation += 1
    state.foundations, state.home = state.foundations + (1 << 4 * foundation), state.home + 1


@inlined
def _make_automatic_moves(stacks: Stacks, state: State) -> None:
    """Make the automatic moves: a whole suit leaves, and the heel fills a gap."""
    rules = stacks.start.rules
    for column in range(rules.columns if rules.goal == WHOLE_SUITS or rules.piles > rules.columns else 0):
        while rules.goal == WHOLE_SUITS and stacks.each[state.piles[column]].suited > KING:
            for _ in range(13):
                state.piles[column] = stacks.each[state.piles[column]].under
            state.home += 13
        if state.piles[column] == GAP and rules.piles > rules.columns and state.piles[rules.columns] != GAP:
            heel = stacks.each[state.piles[rules.columns]]
            state.piles[column], state.piles[rules.columns] = put_on(stacks, GAP, heel.top, False), heel.under


# Keys


@helper
def key_words(start: Position) -> int:
    return (
        (pile_count(start) + 1) // 2 + 1 + (0 if start.rules.deals_columns else (start.talon_size + 63) // 64)
    )


@inlined
def write_key(start: Position, state: State, key: Record) -> None:
    """Write a state's key, after sorting its cells, and its columns too unless their order matters."""
    alike = pile_count(start) if cells_are_columns(start) else start.rules.columns
    _sort(state, 0, 0 if order_matters(start, state) else alike)
    _sort(state, start.rules.piles, pile_count(start))
    words = (pile_count(start) + 1) // 2
    for word in range(words):
        key.words[word] = state.piles[2 * word] | state.piles[2 * word + 1] << 32
    counts = state.home | state.talon << 8 | state.waste << 16 | state.recycles << 24
    key.words[words] = state.foundations | counts << 32
    key.words[words + 1], key.words[words + 2] = state.taken[0], state.taken[1]


@inlined
def _sort(state: State, first: int, stop: int) -> None:
    for pile in range(first + 1, stop):
        stack, place = state.piles[pile], pile
        while place > first and state.piles[place - 1] < stack:
            state.piles[place] = state.piles[place - 1]
            place -= 1
        state.piles[place] = stack


@inlined
def read_key(start: Position, known: KeySet, number: int, state: State) -> None:
    words = (pile_count(start) + 1) // 2
    for word in range(words):
        pair = key_word(known, number, word)
        state.piles[2 * word], state.piles[2 * word + 1] = pair & 0xFFFFFFFF, pair >> 32
    counts = key_word(known, number, words)
    state.foundations, state.home, state.talon = counts & 0xFFFFFFFF, counts >> 32 & 255, counts >> 40 & 255
    state.waste, state.recycles = counts >> 48 & 255, counts >> 56
    for word in range(2):
        is_kept = words + 1 + word < key_words(start)
        state.taken[word] = key_word(known, number, words + 1 + word) if is_kept else 0
