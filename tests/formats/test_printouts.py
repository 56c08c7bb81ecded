import json
import random
import re
from dataclasses import replace

import printouts
import pytest
from examples import BOARD, KLONDIKE, WHITEHEAD, dealt

from solistats.engine import deal
from solistats.engine.errors import InputError
from solistats.engine.formats.programs.solvitaire import solvitaire_json
from solistats.engine.formats.reading import parse_deal
from solistats.engine.judging.advice import recommended_moves
from solistats.engine.referee.moment import Moment
from solistats.engine.rules.cards import NO_CARD, card_names
from solistats.engine.rules.decks import seeded_deck


def board_of(text):
    return parse_deal(text).game(KLONDIKE).board


def random_play(seed):
    rng, games = random.Random(seed), [dealt(KLONDIKE, seed)]
    while len(games) < 120 and (legal := games[-1].legal_moves()):
        games.append(games[-1].then(rng.choice(legal)))
    return [game.board for game in games]


def face_down_unknown(board):
    columns = zip(board.columns, board.face_down, strict=True)
    return replace(board, columns=tuple((NO_CARD,) * down + cards[down:] for cards, down in columns))


@pytest.mark.parametrize("printed", [*printouts.SHOWING_EVERY_CARD, printouts.ksolve])
def test_an_opening_is_a_whole_deal(printed):
    assert list(parse_deal(printed(dealt(KLONDIKE, 0).board)).deck) == list(seeded_deck(0))


@pytest.mark.parametrize("seed", range(4))
def test_games_in_progress(seed):
    for board in (replace(each, recycles=0) for each in random_play(seed)[::9]):
        for printed in printouts.SHOWING_EVERY_CARD:
            assert board_of(printed(board)) == board
        text = printouts.solvitaire(board)
        assert board_of(text) == board_of(text.expandtabs(4)) == face_down_unknown(board)


def test_a_kpat_save_stands_at_its_current_state():
    boards = random_play(1)
    parsed = parse_deal(printouts.kpat(*boards, current=100))
    assert (parsed.game(KLONDIKE).board, parsed.draw) == (boards[100], 3) and boards[100].recycles


def test_solvitaires_piles_longest_first():
    for board in (dealt(KLONDIKE, 0).board, board_of(BOARD)):
        mirrored = replace(board, columns=board.columns[::-1], face_down=board.face_down[::-1])
        assert board_of(solvitaire_json(mirrored)) == board
        assert board_of(printouts.solvitaire(mirrored)) == face_down_unknown(board)
        hidden = re.sub(r'"\w\w?[cdhs]"', '"##"', solvitaire_json(mirrored))
        assert board_of(json.dumps({"waste": ""} | json.loads(hidden))) == face_down_unknown(board)


def test_ksolves_question_marks_leave_named_cards_face_down():
    board = dealt(KLONDIKE, 0).board
    board = replace(board, columns=(*board.columns[:6], (NO_CARD, NO_CARD, *board.columns[6][2:])))
    assert board_of(printouts.ksolve(board)) == board


def test_what_is_written_suits_the_program():
    board, digits = dealt(KLONDIKE, 0).board, deal("0", format="minimal-klondike")
    assert re.fullmatch("[0-9]{156}", digits)
    names = card_names([*(card for column in board.columns for card in column), *board.stock[::-1]])
    assert board_of(f"Deal: {digits}") == board_of(f"minimal-klondike: {' '.join(names)}") == board
    assert deal("0", variant=WHITEHEAD, format="pysol") == deal("0", variant=KLONDIKE, format="pysol")
    with pytest.raises(InputError, match="needs every card"):
        deal(BOARD.replace("[9C 3D]", "? ?"), variant=KLONDIKE, format="solvitaire")


@pytest.mark.parametrize(
    ("printed", "damage", "cause"),
    [
        (printouts.klondike_solver, lambda text: f"{text}\n{text}", "give one"),
        (printouts.minimal_klondike, lambda text: f"{text}\n{text}", "give one"),
        (printouts.solvitaire, lambda text: f"{text}\n{text}", "give one"),
        (printouts.minimal_klondike, lambda text: text.replace("   +", " +"), "spacing"),
        (printouts.solvitaire, lambda text: re.sub("\t+", " ", text), "tabs"),
        (printouts.kpat, lambda text: text.replace("klondike", "spider"), "no game of ours"),
        (printouts.kpat, lambda text: text[:-20], "not valid XML"),
        (printouts.kpat, lambda text: text.replace('"5"', '"9"'), "a gap"),
        (printouts.kpat, lambda text: text.replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>'), "DOCTYPE"),
        (printouts.kpat, lambda text: text.replace("<card", "<card>" * 999), "no <card> here"),
        (printouts.klondike_solver_pysol, lambda text: text + "\n:", "7 columns, not 8"),
    ],
)
def test_damage_is_named(printed, damage, cause):
    with pytest.raises(InputError, match=cause):
        board_of(damage(printed(board_of(BOARD))))


def test_advice_holds_whatever_the_unknown_waste_is():
    board = face_down_unknown(dealt(KLONDIKE, 0).board)
    waste = (NO_CARD,) * 17 + board.stock[17:18]
    view = Moment.from_board(KLONDIKE, replace(board, stock=board.stock[18:], waste=waste))
    line = recommended_moves(view, 100_000)
    assert line
    for guess in range(20):
        view.guessed(random.Random(guess)).after(line)
