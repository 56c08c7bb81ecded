"""A slow, plain model of the rules, written apart from the engine so that each can check the other.

Cards are strings such as "TH". Moves are "draw", "recycle", "7H-3" (columns count from 1), "7H-F", "7H-C",
the pair "7H+6S" and, where cards have copies, "7H/5-3", "7H/W-3", "7H/C-3" and "7H/F-3".
`rules` is any object with the keys of a rule file as its attributes.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARDS = [rank + suit for suit in SUITS for rank in RANKS]
COLOUR = {"C": "black", "D": "red", "H": "red", "S": "black"}
BUILDS = {
    "opposite-colour": lambda a, b: COLOUR[a] != COLOUR[b],
    "same-colour": lambda a, b: COLOUR[a] == COLOUR[b],
    "same-suit": lambda a, b: a == b,
    "other-suit": lambda a, b: a != b,
    "any-suit": lambda a, b: True,
    "none": lambda a, b: False,
}
EVENTS = "start turn_over waste_to_column home worry_back recycle recycle_at_draw_1 floor move suit"
STANDARD_POINTS = {
    "foundations": (0, 5, 5, 10, -15, 0, -100, 0, 0, 0),
    "whole-suits": (500, 0, 0, 0, 0, 0, 0, None, -1, 100),
    "chain": (0, 5, 5, 10, -15, 0, 0, 0, 0, 0),
    "pairs": (0, 5, 5, 10, -15, 0, 0, 0, 0, 0),
}
VEGAS_POINTS = (-52, 0, 0, 5, -5, 0, 0, None, 0, 0)
PLAYED_AS = {4: {}, 2: {"C": "S", "D": "H"}, 1: dict.fromkeys(SUITS, "S")}
# For each place that is overlapped, the first of the two neighbours that overlap it.
OVERLAPS = {
    "columns": [],
    "pyramid": [(row + 1) * (row + 2) // 2 + i for row in range(6) for i in range(row + 1)],
    "peaks": [3 + 2 * i for i in range(3)] + [9 + i + i // 2 for i in range(6)] + [18 + i for i in range(9)],
}
WHOLE_SUITS = {tuple(rank + suit for rank in reversed(RANKS)) for suit in SUITS}


class Table(NamedTuple):
    columns: tuple  # tuples of cards, bottom first; in a pyramid or peaks, one for each place
    face_down: tuple  # how many cards of each column are face down
    stock: tuple  # next card first
    waste: tuple  # top last
    home: tuple  # sorted: the cards on the foundations or the chain, or that have left the table
    recycles: int
    score: int
    cells: tuple = ()  # sorted
    reserve: tuple = ()  # sorted
    filled: tuple = ()  # sorted: the number of each full cell, its card, and whether that came from a column
    heel: tuple = ()  # top last
    chain: str = ""  # its top card
    base: str = "A"  # the rank that starts a foundation


def plus(cards, *more):
    return tuple(sorted((*cards, *more)))


def minus(cards, card):
    """Without one copy of the card, if there is one."""
    at = cards.index(card) if card in cards else len(cards)
    return cards[:at] + cards[at + 1 :]


def rank(card):
    return RANKS.index(card[0]) + 1


def points_of(rules):
    named = VEGAS_POINTS if rules.scoring == "vegas" else STANDARD_POINTS[rules.goal]
    return dict(zip(EVENTS.split(), rules.points or named, strict=True))


def seeded_deck(seed, decks=1, suits=4):
    """Shuffle by Fisher-Yates, driven by SplitMix64."""
    deck, state = CARDS * decks, seed
    for i in range(len(deck) - 1, 0, -1):
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        j = (z ^ z >> 31) % (i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    return [card[0] + PLAYED_AS[suits].get(card[1], card[1]) for card in deck]


def deal(rules, deck):
    home = [card for card in deck if (rules.aces_home and card[0] == "A") or card == rules.chain_start]
    cards = (card for card in deck if card not in home)
    sizes = rules.columns if rules.shape == "columns" else [1] * 28
    columns = [()] * len(sizes)
    for row in range(max(sizes)):
        for i, size in enumerate(sizes):
            if row < size:
                columns[i] += (next(cards),)
    if rules.kings_sink:
        columns = list(map(with_kings_sunk, columns))
    cells = [next(cards) for _ in range(rules.cells_dealt)]
    heel = tuple(next(cards) for _ in range(rules.heel))
    if not home and (rules.goal == "chain" or rules.base == "dealt"):
        home = [next(cards)]
    rest = tuple(cards)
    covered = [len(column[:-1]) + (i < len(OVERLAPS[rules.shape])) for i, column in enumerate(columns)]
    table = Table(
        columns=tuple(columns),
        face_down=rules.face_down or tuple(cards * (rules.deal != "open") for cards in covered),
        stock=() if rules.rest == "reserve" else rest,
        waste=(),
        home=plus(home),
        recycles=0,
        score=points_of(rules)["start"],
        cells=plus(cells),
        filled=tuple((cell, card, False) for cell, card in enumerate(cells)),
        reserve=plus(rest) if rules.rest == "reserve" else (),
        heel=heel,
        chain=home[0] if rules.goal == "chain" else "",
        base=home[0][0] if rules.base == "dealt" else "A",
    )
    return fill_gaps(table)


def with_kings_sunk(column):
    cards = list(column)
    for row, card in enumerate(column):
        if card[0] == "K" and (others := [under for under in range(row) if cards[under][0] != "K"]):
            cards[row], cards[others[0]] = cards[others[0]], card
    return tuple(cards)


def clears(rules):
    return rules.goal in ("chain", "pairs")


def ends_with_tableau(rules):
    return clears(rules) and not rules.clear_stock


def is_won(table, rules=None):
    """Only a clearing game needs its rules."""
    others = table.stock, table.waste, table.reserve, table.heel
    return not (any(table.columns) or table.cells) and (
        (rules is not None and ends_with_tableau(rules)) or not any(others)
    )


def cards_home(rules, table):
    left = sum(map(len, table.columns)) + len(table.cells)
    return sum(rules.columns) - left if ends_with_tableau(rules) else len(table.home)


def as_seen(rules, table):
    """With "??" for each card that a fair player has not seen."""

    def hide(cards, start, stop):
        return tuple("??" if start <= i < stop else card for i, card in enumerate(cards))

    return table._replace(
        columns=tuple(
            hide(cards, 0, down) for cards, down in zip(table.columns, table.face_down, strict=True)
        ),
        stock=table.stock if table.recycles else hide(table.stock, rules.goal == "pairs", len(table.stock)),
        heel=hide(table.heel, 0, len(table.heel) - 1),
    )


def is_one_below(rules, card, other):
    return rank(other) - rank(card) == 1 or (rules.wrap and card[0] + other[0] == "KA")


def builds_on(rules, card, below):
    return is_one_below(rules, card, below) and BUILDS[rules.build](card[1], below[1])


def moves_as_unit(rules, face_up, row, face_down):
    """Whether the card at this row of a column's face-up cards may leave for a column or a cell."""
    cards = face_up[row:]
    is_run = all(builds_on(rules, card, below) for below, card in pairwise(cards))
    one_suit = all(card[1] == cards[0][1] for card in cards)
    return {
        "run": is_run,
        "same-suit": is_run and one_suit,
        "single": len(cards) == 1,
        "whole-run": is_run and not (row and builds_on(rules, cards[0], face_up[row - 1])),
        "top-or-column": is_run and (len(cards) == 1 or row == face_down == 0),
        "group": True,
    }[rules.unit]


def fits(rules, card, column):
    if column:
        return builds_on(rules, card, column[-1])
    return {"king": card[0] == "K", "any": True, "nothing": False}[rules.gap]


def is_overlapped(rules, columns, place):
    overlaps = OVERLAPS[rules.shape]
    return place < len(overlaps) and any(columns[overlaps[place] : overlaps[place] + 2])


def beside(card, step):
    return RANKS[(rank(card) - 1 + step) % 13] + card[1]


def goes_home(rules, table, card):
    if rules.goal == "foundations":
        return card[0] == table.base or table.home.count(beside(card, -1)) > table.home.count(card)
    if rules.goal == "chain":
        return is_one_below(rules, card, table.chain) or is_one_below(rules, table.chain, card)
    return rules.goal == "pairs" and card[0] == "K"


def foundation_tops(table):
    home = table.home
    return [c for c in home if beside(c, 1)[0] == table.base or home.count(c) > home.count(beside(c, 1))]


def free_cards(rules, table):
    """Each with where it lies: a column's number, or the Waste, Stock, Heel, Reserve or Cells."""
    columns = enumerate(table.columns)
    free = [
        (cards[-1], i + 1) for i, cards in columns if cards and not is_overlapped(rules, table.columns, i)
    ]
    others = {
        "W": table.waste[-1:],
        "S": table.stock[: rules.goal == "pairs"],
        "H": table.heel[-1:],
        "R": table.reserve,
        "C": table.cells,
    }
    return free + [(card, source) for source, cards in others.items() for card in cards]


def legal_moves(rules, table):
    """Every legal move, pointless or not: moves home, moves to columns and cells, then a draw or a recycle."""

    def text(card, source, target):
        return f"{card}/{source}-{target}" if rules.decks > 1 or rules.suits < 4 else f"{card}-{target}"

    free = free_cards(rules, table)
    moves = [text(card, source, "F") for card, source in free if goes_home(rules, table, card)]
    if rules.goal == "pairs":
        highest_first = sorted((card for card, _ in free), key=rank, reverse=True)
        moves += [f"{a}+{b}" for a, b in combinations(highest_first, 2) if rank(a) + rank(b) == 13]

    if not clears(rules):
        movable = [(card, source) for card, source in free if isinstance(source, str)]
        for number, (column, down) in enumerate(zip(table.columns, table.face_down, strict=True), 1):
            face_up = column[down:]
            movable += [
                (card, number) for i, card in enumerate(face_up) if moves_as_unit(rules, face_up, i, down)
            ]
        if rules.worry_back:
            movable += [(card, "F") for card in foundation_tops(table)]
        for card, source in movable:
            for number, column in enumerate(table.columns, 1):
                if number != source and fits(rules, card, column):
                    moves.append(text(card, source, number))
        if len(table.cells) < rules.cells:
            moves += [text(*each, "C") for each in movable if each in free and each[1] != "C"]
    elif len(table.cells) < rules.cells:
        moves += [text(card, source, "C") for card, source in free if source != "C"]

    if table.stock and (rules.deal_onto_gaps or all(table.columns)):
        moves.append("draw")
    elif table.waste and (rules.passes is None or table.recycles + 1 < rules.passes):
        moves.append("recycle")
    return list(dict.fromkeys(moves))


def locate(table, card):
    """The index of the card's column and the number of cards under it."""
    return next((i, column.index(card)) for i, column in enumerate(table.columns) if card in column)


def source_of(table, card):
    """Of a card that has no copies."""
    piles = {"W": table.waste, "S": table.stock, "H": table.heel, "R": table.reserve, "C": table.cells}
    piles |= {str(number): column for number, column in enumerate(table.columns, 1)}
    return next((source for source, cards in piles.items() if card in cards), "F")


def put(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def cell_with(table, card):
    """Of two copies in cells, the one further left is taken."""
    return next((cell for cell in table.filled if cell[1] == card), None)


def lift(table, card, source):
    """The table without the card and whatever lies on it, and those cards."""
    if source.isdigit():
        column = table.columns[int(source) - 1]
        under = max(row for row, each in enumerate(column) if each == card)
        return table._replace(columns=put(table.columns, int(source) - 1, column[:under])), column[under:]
    changes = {
        "W": {"waste": table.waste[:-1]},
        "S": {"stock": table.stock[1:]},
        "H": {"heel": table.heel[:-1]},
        "R": {"reserve": minus(table.reserve, card)},
        "C": {"cells": minus(table.cells, card), "filled": minus(table.filled, cell_with(table, card))},
        "F": {"home": minus(table.home, card)},
    }
    return table._replace(**changes[source]), (card,)


def move_card(rules, table, card, source, target):
    """The table after it, and the events that score."""
    source = source or source_of(table, card)
    is_new = source in ("W", "H", "R") or (source == "C" and not cell_with(table, card)[2])
    table, lifted = lift(table, card, source)
    if target == "F":
        return table._replace(home=plus(table.home, card), chain=table.chain and card), ["home"]
    if target == "C":
        free = min(set(range(rules.cells)) - {cell[0] for cell in table.filled})
        filled = plus(table.filled, (free, card, source.isdigit()))
        return table._replace(cells=plus(table.cells, card), filled=filled), []
    columns = put(table.columns, int(target) - 1, table.columns[int(target) - 1] + lifted)
    return table._replace(columns=columns), ["waste_to_column"] * is_new + ["worry_back"] * (source == "F")


def draw(rules, table):
    stock = table.stock
    if rules.goal == "chain":
        return table._replace(stock=stock[1:], home=plus(table.home, stock[0]), chain=stock[0])
    if rules.rest == "columns":
        columns = tuple(column + stock[i : i + 1] for i, column in enumerate(table.columns))
        return table._replace(stock=stock[len(columns) :], columns=columns)
    return table._replace(stock=stock[rules.draw :], waste=table.waste + stock[: rules.draw])


def fill_gaps(table):
    while table.heel and () in table.columns:
        columns = put(table.columns, table.columns.index(()), table.heel[-1:])
        table = table._replace(columns=columns, heel=table.heel[:-1])
    return table


def settle(rules, table):
    """What follows as part of a move: whole suits leave, cards turn over, and the heel fills gaps."""
    columns, face_down, home, events = list(table.columns), list(table.face_down), table.home, []
    for i in range(len(columns)):
        while rules.goal == "whole-suits" and columns[i][face_down[i] :][-13:] in WHOLE_SUITS:
            columns[i], home = columns[i][:-13], plus(home, *columns[i][-13:])
            events += ["suit"] + ["home"] * 13
        if 0 < len(columns[i]) == face_down[i] and not is_overlapped(rules, columns, i):
            face_down[i] -= 1
            events.append("turn_over")
    return fill_gaps(table._replace(columns=tuple(columns), face_down=tuple(face_down), home=home)), events


def play(rules, table, move):
    """The table after a move, which must be one of `legal_moves`."""
    if move == "draw":
        table, events = draw(rules, table), []
    elif move == "recycle":
        table = table._replace(stock=table.waste, waste=(), recycles=table.recycles + 1)
        events = ["recycle_at_draw_1" if rules.draw == 1 else "recycle"]
    elif "+" in move:
        events = ["home", "home"]
        for card in move.split("+"):
            table, _ = move_card(rules, table, card, "", "F")
    else:
        start, target = move.split("-")
        table, events = move_card(rules, table, start[:2], start[3:], target)
    table, more = settle(rules, table)
    points = points_of(rules)
    score = table.score + sum(points[event] for event in ["move", *events, *more])
    return table._replace(score=score if points["floor"] is None else max(score, points["floor"]))


def identity(rules, table):
    """What decides the rest of the game. The foundations hold whatever is not listed here."""
    columns = tuple(zip(table.columns, table.face_down, strict=True))
    if rules.shape == "columns" and not (rules.rest == "columns" and table.stock):
        columns = tuple(sorted(columns))
    others = table.stock, table.waste, table.cells, table.reserve, table.heel, table.chain
    return columns, *others, rules.passes and table.recycles


def can_win(rules, table, limit=None):
    """Search every move, unpruned. None means that more than `limit` positions were visited."""
    stack, visited = [table], set()
    while stack:
        table = stack.pop()
        if is_won(table, rules):
            return True
        key = identity(rules, table)
        if key in visited:
            continue
        visited.add(key)
        if limit is not None and len(visited) > limit:
            return None
        # The last pushed is the first tried: moves home go last, and moves from home first.
        moves = sorted(legal_moves(rules, table), key=lambda m: m.endswith("-F") - (m[:2] in table.home))
        stack += [play(rules, table, move) for move in moves]
    return False


def greedy_priority(rules, table, move):
    """Lower is better; None is never played. Each card move ranked here is progress that none undoes."""
    if move in ("draw", "recycle"):
        return 5
    card, target = move.split("-")
    if card in table.home:
        return None
    if card in table.waste:
        return 2 if target == "F" else 4
    source, under = locate(table, card)
    turns_a_card = 0 < under == table.face_down[source]
    if target == "F":
        return 1 if turns_a_card else 2
    frees_a_card = under > 0 and not builds_on(rules, card, table.columns[source][under - 1])
    return 3 if turns_a_card or frees_a_card else None


def play_greedily(rules, table):
    """Play the best-ranked move until there is none, or a whole pass has changed nothing."""
    worth_another_pass = bool(table.waste)  # a pass joined halfway is not a whole one
    while True:
        priorities = {move: greedy_priority(rules, table, move) for move in legal_moves(rules, table)}
        move = min((move for move in priorities if priorities[move]), key=priorities.get, default=None)
        if move is None or (move == "recycle" and not worth_another_pass):
            return table
        if move != "draw":
            worth_another_pass = move != "recycle"
        table = play(rules, table, move)
