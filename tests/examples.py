"""Rule sets and positions for tests, and the bridge between the engine and the model."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import model
from plain_search import Plain

from solistats.engine.errors import InputError
from solistats.engine.notation.move_text import move_text, parse_move
from solistats.engine.referee.board import Board
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import CARD_NAMED, CARD_NAMES, RANKS, card_names
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.keys import BUILDS, DEALS, GAPS, GOALS, SCORINGS, UNITS
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import VARIANTS, find_variant

KLONDIKE, WHITEHEAD = find_variant("klondike"), find_variant("whitehead")
LAYOUTS = [rules for rules in map(find_variant, VARIANTS) if rules.is_small and rules.layout]
LARGE_VARIANTS = [rules for rules in map(find_variant, VARIANTS) if not rules.is_small]
SMALL_UNITS = [unit for unit in UNITS if unit != "top-or-column"]
FEATURES = {*SMALL_UNITS, "cells", "reserve", "one pass", "several passes", "face down"}
LARGE_FEATURES = {*GOALS, "pyramid", "peaks", "wrap", "decks", "suits", "heel", "base", "deals onto columns"}
LARGE_FEATURES |= {"top-or-column", "clear_stock", "kings_sink", "a chain with cells", "eight aces home"}
BOARD = """\
1: 8S
2: [JH] TC
3: [9C 3D] 8C
4: [2S AC] QS
5: [2D JC KH 5C] 4S 3H
6: [QD 7C 5H AH TD] 8H
7: [6S 9H 2C 6C 5D] 8D
stock: JD 3S 4D 2H 9D 3C KD AS 7S 9S 7D JS 6H KS 4C 7H 5S 6D 4H KC TH
waste: QH TS QC
foundations: AD"""


def dealt(rules, seed):
    return Moment.dealt(rules, seeded_deck(seed, rules))


def with_random_options(rules, rng):
    return rules.adjusted(
        draw=rng.choice([1, 1, 1, 2, 3, 3, 4, rng.randint(5, 13)]),
        passes=rng.choice(["unlimited", "unlimited", 1, 2, 3]),
        worry_back=rng.random() < 0.6,
    )


def random_rules(rng):
    """On Klondike's layout."""
    build, unit, gap, deal, scoring = (
        rng.choice(list(each))
        for each in (list(BUILDS)[:-1], ["run", "same-suit", "single"], GAPS, DEALS, SCORINGS)
    )
    return with_random_options(Rules("random", build, unit, gap, deal, 1, None, True, scoring), rng)


def random_endgame(rules, rng, cards_left):
    """Some high cards, dealt so that low ones tend to lie deep: such endings are often lost."""
    foundations = [13] * 4
    for _ in range(cards_left):
        foundations[rng.choice([suit for suit in range(4) if foundations[suit]])] -= 1
    cards = [4 * rank + suit for suit in range(4) for rank in range(foundations[suit], 13)]
    rng.shuffle(cards)
    size = rng.randint(0, min(8, cards_left // 2))
    talon, columns = cards[:size], [[] for _ in range(7)]
    first = rng.choice([0, 3]) if rules.gap != "any" and cards_left - size <= 22 else 0
    for index, card in enumerate(sorted(cards[size:], key=lambda card: card + rng.gauss(0, 12))):
        roomy = [column for column in range(first, 7) if len(columns[column]) <= column]
        columns[index if index < 7 and rules.gap == "any" else rng.choice(roomy)].append(card)
    waste = rng.randint(0, size)
    board = Board(
        columns=tuple(map(tuple, columns)),
        face_down=tuple(max(0, len(column) - 1) * (rules.deal == "face-down") for column in columns),
        stock=tuple(talon[waste:]),
        waste=tuple(talon[:waste]),
        foundations=tuple(foundations),
    )
    return Moment.from_board(rules, board)


def random_layout(rng):
    aces_home, cells = rng.random() < 0.25, rng.choice([0, 0, 0, 1, 1, 2, rng.randint(3, 8)])
    cells_dealt = rng.choice([0, rng.randint(0, cells)])
    columns, most = [0] * rng.choice([4, 5, rng.randint(4, 13), 13]), 52 - 4 * aces_home - cells_dealt
    used = rng.sample(range(len(columns)), len(columns) - rng.choice([0, 0, 1, 2]))
    for _ in range(rng.choice([most, rng.randint(20, most), rng.randint(20, most), rng.randint(0, 3) ** 2])):
        columns[rng.choice(used)] += 1
    return replace(
        random_rules(rng),
        unit=rng.choice(SMALL_UNITS),
        columns=tuple(columns),
        face_down=rng.choice([None, tuple(rng.randrange(cards or 1) for cards in columns)]),
        cells=cells,
        cells_dealt=cells_dealt,
        rest=rng.choice(["stock", "stock", "reserve"]),
        aces_home=aces_home,
    )


def counted_layout(rng):
    return replace(
        random_layout(rng),
        build=rng.choice(["opposite-colour", "same-colour", "any-suit"]),
        unit="group",
        gap=rng.choice(["king", "nothing"]),
        columns=rng.choice([(13,) * 4, (10, 10, 10, 11, 11), (7,) * 6 + (10,)]),
        face_down=None,
        cells=0,
        cells_dealt=0,
        aces_home=False,
    )


def layout_endgame(rules, rng, cards_left):
    """As `random_endgame`, for any layout. Its columns may be longer than a deal's."""
    foundations = [13] * 4
    for _ in range(cards_left):
        foundations[rng.choice([suit for suit in range(4) if foundations[suit] > rules.aces_home])] -= 1
    cards = [4 * rank + suit for suit in range(4) for rank in range(foundations[suit], 13)]
    rng.shuffle(cards)
    cells = [cards.pop() if len(cards) > 3 and rng.random() < 0.6 else None for _ in range(rules.cells)]
    size = rng.randint(0, min(rules.cards_left_over, len(cards) // 2))
    talon, columns = cards[:size], [[] for _ in rules.columns]
    used = len(columns) if rules.gap == "any" else rng.randint(2, len(columns))
    for index, card in enumerate(sorted(cards[size:], key=lambda card: card + rng.gauss(0, 12))):
        columns[index if index < used else rng.randrange(used)].append(card)
    hidden = rng.choice([0.5, 1]) * (rules.deal == "face-down")
    waste = rng.randint(0, size)
    board = Board(
        columns=tuple(map(tuple, columns)),
        face_down=tuple(int(len(column[:-1]) * hidden) for column in columns),
        stock=tuple(talon[waste:]) if rules.has_stock else (),
        waste=tuple(talon[:waste]) if rules.has_stock else (),
        foundations=tuple(foundations),
        cells=tuple(cells),
        reserve=() if rules.has_stock else tuple(talon),
    )
    return Moment.from_board(rules, board)


def random_keys(rng):
    """A rule file's settings, drawn from every key. Some mixes are refused."""

    def sometimes(chance, **keys):
        return {key: rng.choice(list(values)) for key, values in keys.items() if rng.random() < chance}

    goal = rng.choice(["foundations", "whole-suits", *GOALS])
    keys = {"name": "random", "goal": goal, "deal": rng.choice(list(DEALS))}
    in_columns, in_clearing = (0.02, 1) if goal in ("chain", "pairs") else (1, 0.02)
    keys |= sometimes(0.8 * in_columns, build=[*BUILDS, "any-suit"], unit=UNITS, gap=[*GAPS, "any"])
    keys |= sometimes(0.6 * in_columns, rest=["reserve", "columns", "columns"], draw=[1, 2, 3, 13])
    keys |= sometimes(0.25 * in_columns, decks=[2], suits=[2, 1], cells=[1, 2, 8], heel=[1, 3, 13])
    keys |= sometimes(0.2 * in_columns, base=["dealt"], aces_home=[True], worry_back=[False])
    keys |= sometimes(0.4 * in_clearing, shape=["pyramid", "peaks"], chain_start=["AS"])
    keys |= sometimes(0.3, wrap=[True], passes=[1, 2, 3], scoring=["vegas"])
    keys |= sometimes(0.4 if keys.get("rest") == "columns" else 0.01, deal_onto_gaps=[False])
    keys |= sometimes(0.4 if goal == "pairs" else 0.01, clear_stock=[True])
    keys |= sometimes(0.5, cells_dealt=range(keys.get("cells", 0) + 1))
    if rng.random() < 0.5:
        events = [event for event in model.EVENTS.split() if event not in ("start", "floor")]
        keys["points"] = {event: rng.randint(-30, 30) for event in events if rng.random() < 0.8}
        keys["points"] |= {"start": rng.randint(0, 50), "floor": rng.choice(["none", 0, -20])}
    if "shape" not in keys or rng.random() < 0.03:
        aside = (
            keys.get("heel", 0)
            + keys.get("cells_dealt", 0)
            + 4 * keys.get("decks", 1) * ("aces_home" in keys)
        )
        most = 52 * keys.get("decks", 1) - aside - (goal == "chain" or "base" in keys)
        columns = [0] * rng.choice([3, 18, rng.randint(3, 10), rng.randint(3, 18)])
        for _ in range(rng.choice([most, rng.randint(1, most), rng.randint(1, most)])):
            columns[rng.randrange(len(columns))] += 1
        keys |= {"columns": columns} | sometimes(0.3, face_down=[[rng.randrange(n or 1) for n in columns]])
    rng = random.Random(str(keys))  # a generator of their own, so that the other keys stay as seeded
    keys |= sometimes(0.05, passes_at_draw_1=[2])
    keys |= sometimes(0.3 if keys["deal"] == "open" else 0.01, kings_sink=[True])
    keys |= sometimes(0.4 * (goal == "chain"), cells=[1, 1, 1, 2, 3, 8])
    has_room = "decks" in keys and sum(keys.get("columns", [])) + keys.get("cells_dealt", 0) <= 96
    keys |= sometimes(0.4 * (goal == "foundations" and has_room), aces_home=[True])
    return keys


def any_rules(rng, wanted=lambda rules: True):
    """Random rules over every key, of those that are `wanted`."""
    while True:
        with suppress(InputError):
            if wanted(rules := find_variant(random_keys(rng))):
                return rules


def large_rules(rng):
    return any_rules(rng, lambda rules: not rules.is_small)


def any_endgame(rules, rng, cards_left):
    """A position of any rules, with about that many cards still in play. It may be won or lost."""
    opening = model.deal(rules, model.seeded_deck(rng.randrange(2**32), rules.decks, rules.suits))
    table = (_cleared_down if rules.clears else _built_down)(rules, opening, rng, cards_left)
    last_pass = (rules.passes or 2) - 1 if rules.has_waste else 0
    return as_game(rules, model.settle(rules, table._replace(recycles=rng.randint(0, last_pass)))[0])


def _cleared_down(rules, table, rng, cards_left):
    """The places that are left get cards that could leave in turn, and then a few of those are swapped."""
    while sum(map(len, table.columns)) > max(2, cards_left * 2 // 3):
        card, source = rng.choice([each for each in model.free_cards(rules, table) if each[1] != "S"])
        table = model.settle(rules, model.move_card(rules, table, card, str(source), "F")[0])[0]
    size, others = min(len(table.stock), cards_left // 3), rng.sample(model.CARDS, 52)
    places = sorted((row, i) for i, column in enumerate(table.columns) for row in range(len(column)))
    cards = [others.pop()]
    while len(cards) <= len(places) + size:
        last = model.rank(cards[-1])
        ranks = [last - 1, last + 1] if rules.goal == "chain" else [13 - last] * (len(cards) % 2 == 0)
        cards.append(next((card for card in others if model.rank(card) in ranks), others[0]))
        others.remove(cards[-1])
    first = cards.pop(0)
    for _ in range(rng.choice([0, 1, 2, 8])):
        i, j = rng.randrange(len(cards)), rng.randrange(len(cards))
        cards[i], cards[j] = cards[j], cards[i]
    rest, waste = tuple(cards[len(places) :]), rng.randint(0, size) * rules.has_waste
    card_at = dict(zip(reversed(places), cards, strict=False))
    table = table._replace(
        columns=tuple(
            tuple(card_at[row, i] for row in range(len(column))) for i, column in enumerate(table.columns)
        ),
        stock=rest[waste:],
        waste=rest[:waste],
        home=model.plus(others, first),
        chain=table.chain and first,
    )
    for _ in range(rng.randint(0, rules.cells) if rules.cells else 0):
        if lifts := [move for move in model.legal_moves(rules, table) if move.endswith("-C")]:
            table = model.play(rules, table, rng.choice(lifts))
    return table


def _built_down(rules, table, rng, cards_left):
    """The cards that go home last are left, some in runs and the rest with low ones tending to lie deep."""
    order = RANKS[RANKS.index(table.base) :] + RANKS[: RANKS.index(table.base)]
    suits = [card[1] for card in model.seeded_deck(0, rules.decks, rules.suits) if card[0] == "A"]
    piles, runs = [[rank + suit for rank in order] for suit in suits], []
    if rules.goal == "whole-suits":
        for _ in range(min(len(piles), max(1, round(cards_left / 13)))):
            cards = piles.pop(rng.randrange(len(piles)))[::-1]
            cuts = sorted(rng.sample(range(1, 13), rng.randint(2, 7)))
            runs += [cards[start:stop] for start, stop in zip([0, *cuts], [*cuts, 13], strict=True)]
        rng.shuffle(runs)
    else:
        runs = [[rng.choice([pile for pile in piles if pile[1:]]).pop()] for _ in range(cards_left)]
        runs.sort(key=lambda run: order.index(run[0][0]) + rng.gauss(0, 3))

    def take(most):
        cards = []
        for _ in range(rng.randint(0, most)):
            run = rng.choice(runs)
            cards += [run.pop()] if sum(map(len, runs)) > 3 else []
            runs[:] = filter(None, runs)
        return tuple(cards)

    cells, heel, rest = take(rules.cells), take(min(4, rules.heel)), take(min(6, rules.cards_left_over))
    columns = [()] * len(rules.columns)
    used = len(columns) if rules.gap == "any" and rng.random() < 0.7 else rng.randint(2, min(5, len(columns)))
    for index, run in enumerate(runs):
        columns[index if index < used else rng.randrange(used)] += tuple(run)
    hidden = rng.choice([0, 0.5, 1]) * (rules.deal == "face-down")
    waste = rng.randint(0, len(rest)) * rules.has_waste
    return table._replace(
        columns=tuple(columns),
        face_down=tuple(int(len(column[:-1]) * hidden) for column in columns),
        stock=rest[waste:] if rules.has_stock else (),
        waste=rest[:waste],
        home=model.plus(card for pile in piles for card in pile),
        cells=model.plus(cells),
        reserve=() if rules.has_stock else model.plus(rest),
        heel=heel,
    )


def large_features(rules):
    """For a test to show that it met each of LARGE_FEATURES."""
    met = {
        rules.goal,
        rules.shape,
        rules.unit,
        *rules.layout,
        rules.rest == "columns" and "deals onto columns",
        rules.goal == "chain" and rules.cells and "a chain with cells",
        rules.decks == 2 and rules.aces_home and "eight aces home",
    }
    return met & LARGE_FEATURES


def features(rules):
    """For a test to show that it met each of FEATURES."""
    met = {
        "cells": rules.cells,
        "reserve": rules.rest == "reserve",
        "one pass": rules.passes == 1,
        "several passes": rules.has_stock and rules.passes != 1,
        "face down": rules.deal == "face-down",
    }
    return {rules.unit, *(name for name in met if met[name])}


def as_table(game):
    board = game.board
    return model.Table(
        columns=tuple(tuple(card_names(column)) for column in board.columns),
        face_down=board.face_down,
        stock=tuple(card_names(board.stock)),
        waste=tuple(card_names(board.waste)),
        home=model.plus(card_names(board.home)),
        recycles=board.recycles,
        score=game.score,
        cells=model.plus(card_names(board.in_cells)),
        reserve=model.plus(card_names(board.reserve)),
        filled=tuple(
            (cell, CARD_NAMES[card], not game.position.unlaid >> cell & 1)
            for cell, card in enumerate(board.cells)
            if card is not None
        ),
        heel=tuple(card_names(board.heel)),
        chain=card_names(board.cleared)[-1] if game.rules.goal == "chain" else "",
        base=RANKS[board.base],
    )


def as_game(rules, table):
    """The inverse of `as_table`, but that it forgets the score and where the cards in cells came from."""

    def codes(cards):
        return tuple(CARD_NAMED[card] for card in cards)

    home, heights = Counter(() if rules.clears else codes(table.home)), []
    for suit in rules.foundation_suits:
        pile = [card for card in +home if card % 4 == suit]
        heights.append(len(pile))
        home.subtract(pile)
    board = Board(
        columns=tuple(map(codes, table.columns)),
        face_down=table.face_down,
        stock=codes(table.stock),
        waste=codes(table.waste),
        foundations=tuple(heights),
        recycles=table.recycles,
        cells=codes(table.cells) + (None,) * (rules.cells - len(table.cells)),
        reserve=codes(table.reserve),
        heel=codes(table.heel),
        cleared=codes(sorted(table.home, key=table.chain.__eq__)) if rules.clears else (),
        suits=rules.foundation_suits,
        base=RANKS.index(table.base),
    )
    return Moment.from_board(rules, board)


def eager_move(rules, table, rng):
    """Of a few random moves and those home, mostly the one that gets furthest."""

    def progress(move):
        after = model.play(rules, table, move)
        joins = sum(
            a[1] == b[1] and model.is_one_below(rules, b, a)
            for column in after.columns
            for a, b in pairwise(column)
        )
        return 2 * len(after.home) + joins - sum(after.face_down) - len(after.heel) + rng.gauss(0, 0.7)

    legal = model.legal_moves(rules, table)
    if not legal or rng.random() < 0.2:
        return rng.choice(legal or [None])
    return max(rng.sample(legal, min(4, len(legal))) + [m for m in legal if m[-1] == "F"][:1], key=progress)


def walk(rules, seed, moves, searched=False):
    """Each position of a game from its deal and of one from an endgame, with the model's and the next move.

    If `searched`, play begins with the best line of a short search.
    """
    rng, deck = random.Random(seed), model.seeded_deck(seed, rules.decks, rules.suits)
    ending = any_endgame(rules, rng, 14 if searched else 20)
    for game, table in (dealt(rules, seed), model.deal(rules, deck)), (ending, as_table(ending)):
        line = map(move_text, Plain(3000).solve(game).line.tolist() if searched else [])
        for _ in range(moves):
            move = next(line, None) or eager_move(rules, table, rng)
            yield game, table, move
            if move is None or game.won:
                break
            game, table = game.after([parse_move(move)]), model.play(rules, table, move)


def replay_in_model(rules, table, line):
    """Moves may be the engine's integers or text."""
    for move in line:
        text = move if isinstance(move, str) else move_text(int(move))
        assert text in model.legal_moves(rules, table)
        table = model.play(rules, table, text)
    return table


def rules_with_few_passes(rng, **keys):
    """Klondike's layout, with building by colour and a limit on passes: where deadlocks depend on timing."""
    chosen = {
        "build": rng.choice(["opposite-colour", "same-colour"]),
        "unit": rng.choice(["run", "same-suit", "same-suit", "single", "whole-run"]),
        "gap": rng.choice(["king", "any"]),
        "deal": rng.choice(["face-down", "open"]),
        "draw": rng.choice([1, 1, 2, 3, 4]),
        "passes": rng.randint(1, 3),
        "worry_back": rng.random() < 0.7,
    }
    return replace(KLONDIKE, **chosen | keys)
