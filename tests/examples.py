"""Rule sets and positions for tests, and the bridge between the engine and the model."""

from dataclasses import replace

import model

from solistats.engine.game.board import Board
from solistats.engine.game.cards import card_names
from solistats.engine.game.choices import BUILDS, DEALS, GAPS, SCORINGS, UNITS
from solistats.engine.game.decks import seeded_deck
from solistats.engine.game.moment import Moment
from solistats.engine.game.notation import move_text
from solistats.engine.game.rules import Rules
from solistats.engine.game.variants import VARIANTS, find_variant

KLONDIKE, WHITEHEAD = find_variant("klondike"), find_variant("whitehead")
LAYOUTS = [rules for rules in map(find_variant, VARIANTS) if rules.is_small and not rules.is_classic]
FEATURES = {*UNITS, "cells", "reserve", "one pass", "several passes", "face down"}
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
    return Moment.dealt(rules, seeded_deck(seed))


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
        unit=rng.choice(list(UNITS)),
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
        home=frozenset(card_names(board.home)),
        recycles=board.recycles,
        score=game.score,
        cells=frozenset(card_names(board.in_cells)),
        reserve=frozenset(card_names(board.reserve)),
        parked=frozenset(
            card_names(
                card
                for cell, card in enumerate(board.cells)
                if card is not None and not game.position.unlaid >> cell & 1
            )
        ),
    )


def replay_in_model(rules, table, line):
    """Moves may be the engine's integers or text."""
    for move in line:
        text = move if isinstance(move, str) else move_text(int(move))
        assert text in model.legal_moves(rules, table)
        table = model.play(rules, table, text)
    return table
