"""Boards as other programs print and save them."""

import json
import re
from itertools import zip_longest

from solistats.engine.formats.programs.solvitaire import solvitaire_json
from solistats.engine.rules.cards import CARD_NAMES, RANKS, card_names, suit_of

RANK_WORDS = re.findall(r"\w+", "ace two three four five six seven eight nine ten jack queen king")
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def homes(board):
    return [[card for card in board.home if suit_of(card) == suit] for suit in range(4)]


def marked(board, down, up):
    return [
        [(down if row < hidden else up).format(name) for row, name in enumerate(card_names(column))]
        for column, hidden in zip(board.columns, board.face_down, strict=True)
    ]


def klondike_solver(board):
    waste, stock, *home = (
        [f"{name} " for name in card_names(pile)] for pile in (board.waste, board.stock[::-1], *homes(board))
    )
    piles = [waste, *marked(board, "-{}", "{} "), stock, *home]
    return (
        "".join(f"{n:2}: {''.join(pile[::-1])}\n" for n, pile in enumerate(piles)) + "Minimum Moves Needed: 9"
    )


def klondike_solver_pysol(board):
    tops = " ".join(f"{name[1]}-{name[0]}" for name in card_names(board.foundation_tops))
    talon = [*card_names(board.waste[::-1]), "==>", *card_names(board.stock), "<=="]
    columns = [" ".join([":", *column]) for column in marked(board, "<{}>", "{}")]
    return "\n".join([f"Foundations: {tops}", " ".join(["Talon:", *talon]), *columns])


def minimal_klondike(board):
    tops = [f" {CARD_NAMES[pile[-1]]}" if pile else "   " for pile in (board.waste, (), (), *homes(board))]
    rows = map("".join, zip_longest(*marked(board, " {}", "+{}"), fillvalue="   "))
    talon = [
        "".join(mark + name for name in card_names(pile[start : start + 7]))
        for mark, pile in ((" ", board.stock), ("+", board.waste[-2::-1]))
        for start in range(0, len(pile), 7)
    ]
    return "\n".join(
        ["  A        B  C  D  E", "".join(tops), "  F  G  H  I  J  K  L", *rows, "", *talon, "Moves: @"]
    )


def solvitaire(board):
    def table(piles):
        rows = zip_longest(*(pile or ["[]"] for pile in piles), fillvalue="")
        return "\n".join("\t".join(row).rstrip().replace("T", "10") for row in rows)

    return (
        f"--- Foundations ---------\n{table(card_names(pile[-1:]) for pile in homes(board))}\n"
        f"--- Tableau Piles -------\n{table(marked(board, '##', '{}'))}\n"
        f"--- Stock | Waste -------\n{table(map(card_names, (board.stock[::-1], board.waste)))}\n{'=' * 35}"
    )


def nested_json(board):
    return json.dumps(
        json.loads(solvitaire_json(board)) | {"foundations": list(map(card_names, homes(board)))}
    )


def ksolve(board):
    talon, *columns = (
        " ".join(name[::-1].lower().replace("??", "?") for name in card_names(pile))
        for pile in (board.stock, *(column[::-1] for column in board.columns))
    )
    return "\n".join([f"naloT: {talon}", *columns])


def kpat(*boards, current=-1):
    """Each state lists the cards that changed, and turns only those that were turned."""
    states, last = [], {}
    for index, board in enumerate(boards):
        piles = [("talon", board.stock[::-1], 24), ("pile", board.waste, 0)]
        piles += [(f"play{n}", board.columns[n], board.face_down[n]) for n in range(7)]
        piles += [(f"target{n}", pile, 0) for n, pile in enumerate(homes(board))]
        now = {card: (name, row, row < down) for name, pile, down in piles for row, card in enumerate(pile)}
        states.append('<state current="true">' if index == current % len(boards) else "<state>")
        for card, (name, row, down) in now.items():
            if now[card] != last.get(card):
                rank, suit = CARD_NAMES[card]
                turn = "" if last and last[card][2] == down else f' turn="face-{"down" if down else "up"}"'
                element = f'<card suit="{SUIT_WORDS[suit]}" rank="{RANK_WORDS[RANKS.index(rank)]}"{turn}/>'
                states.append(f'<move pile="{name}" position="{row}">{element}</move>')
        states.append("</state>")
        last = now
    start = '<?xml version="1.0" encoding="UTF-8"?>\n<kpat-game game-type="klondike" game-type-options="3">'
    return "\n".join([start, *states, "</kpat-game>"])


SHOWING_EVERY_CARD = [klondike_solver, klondike_solver_pysol, minimal_klondike, nested_json, kpat]
