"""Boards and lines in the shapes that other solvers print and their users type, made from our own seeds."""

import json
import re
import shutil
import subprocess

import pytest

from solistats.engine import Game, InputError, check, solve
from solistats.engine.formats.programs.solvitaire import solvitaire_json
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.writing import write_deal
from solistats.engine.rules.cards import NO_CARD, card_names
from solistats.engine.rules.variants import find_variant

CLEARING = ["pyramid", "tripeaks", "golf", "black-hole"]


def played(variant, moves, seed=3):
    """The game after some moves, with a draw only where nothing else is legal."""
    game = Game(seed, variant=variant)
    for _ in range(moves):
        game = game.after(min(game.legal_moves, key=lambda move: str(move) in ("draw", "recycle")))
    return game


def names(cards):
    return " ".join(card_names(cards))


def bare_lines(game):
    """The rows or columns without labels or brackets. Rows are centred."""
    lines = [line for line in str(game).split("\n") if re.match(r"row|[0-9]", line)]
    width = 40 * bool(game.rules.places)
    return [re.sub(r"[][]", "", line.partition(": ")[2]).center(width) for line in lines]


def board_of(text, variant):
    return parse_deal(text).game(find_variant(variant)).board


def without_suits(text):
    return re.sub(r"\b([2-9ATJQK])[CDHS]\b", r"\1", text)


@pytest.mark.parametrize("variant", ["pyramid", "tripeaks"])
@pytest.mark.parametrize("moves", [0, 9])
def test_bare_rows_above_labelled_piles(variant, moves):
    game = played(variant, moves)
    rest = [line for line in str(game).split("\n") if not line.startswith("row")]
    assert Game("\n".join(bare_lines(game) + rest)) == game


@pytest.mark.parametrize("variant", ["pyramid", "tripeaks"])
@pytest.mark.parametrize("gap", ["\n", "     "])
def test_a_lone_card_after_the_stock_is_in_doubt(variant, gap):
    game = Game(4, variant=variant)
    lone, *stock = game._board.cleared + game._board.stock
    with pytest.raises(InputError, match=f"lone {names([lone])} could be part of the stock, or be on the"):
        Game("\n".join([*bare_lines(game), names(stock[::-1]) + gap + names([lone])]))


def test_a_stray_word_under_bare_rows_is_named():
    with pytest.raises(InputError, match="line 5: 'oops' is not a card"):
        Game("\n".join([*bare_lines(Game(3, variant="tripeaks")), "9C oops"]))


def test_bare_rows_with_unknown_cards():
    game = Game(5, variant="tripeaks")
    *covered, lowest = bare_lines(game)
    piles = [lowest, names(game._board.cleared), names(game._board.stock)]
    board = board_of("\n".join([re.sub(r"\w\w", "??", row) for row in covered] + piles), "tripeaks")
    assert board.columns == ((NO_CARD,),) * 18 + game._board.columns[18:]
    assert (board.stock, board.cleared) == (game._board.stock, game._board.cleared)


@pytest.mark.parametrize("variant", ["klondike", "whitehead", "king-albert", "spiderette"])
def test_bare_columns_need_their_game(variant):
    game = Game(4, variant=variant)
    text = "\n".join([*bare_lines(game), names(game._board.stock + game._board.reserve)])
    assert Game(text, variant=variant) == game
    assert Game(f"deck: {text}") == Game("".join(text.split()))
    with pytest.raises(InputError, match="--variant klondike or --variant pyramid"):
        Game(text)


@pytest.mark.parametrize("variant", CLEARING)
def test_a_board_of_ranks_alone(variant):
    for game in (played(variant, 0), played(variant, 2)):
        read = Game(without_suits(str(game)))
        assert (read.rules, without_suits(str(read))) == (game.rules, without_suits(str(game)))
        assert (read._origin.deck is None) == bool(game.line)


def test_ranks_alone_are_refused_where_they_cannot_do():
    with pytest.raises(InputError, match="suits matter in klondike"):
        Game(without_suits(str(Game(3))))
    with pytest.raises(InputError, match="more than four cards of rank Q"):
        Game(without_suits(str(Game(3, variant="golf"))).replace("K", "Q"))


@pytest.mark.parametrize("variant", ["pyramid", "tripeaks", "golf"])
def test_cards_that_have_left_need_not_be_typed_beside_unknown_ones(variant):
    view = played(variant, 12).view()
    text = re.sub(r"removed:.*|(?<=chain:).*(?= )", "", str(view))
    board, whole = board_of(text, variant), view._board
    assert (board.columns, board.stock, board.waste) == (whole.columns, whole.stock, whole.waste)
    assert len(board.cleared) == len(whole.cleared) > board.cleared.count(NO_CARD) - 1 > 0


def test_rows_that_have_left_need_not_be_typed():
    game = Game("row 1: KS\nrow 2: 7H 6S")
    assert game.rules.variant == "pyramid"
    assert game.after("7H+6S", "KS-F").won
    with pytest.raises(InputError, match="cards leave in pairs"):
        board_of("row 1: 2S\nrow 2: 7H 5S\nstock: KS ?? ??", "pyramid")


@pytest.mark.parametrize(
    "variant",
    ["spider", "spider-1-suit", "forty-thieves", "scorpion", "canfield", "king-albert", "eight-off"],
)
def test_solvitaires_json_of_other_games(variant):
    for game in (played(variant, 0), played(variant, 8)):
        board = game._board
        extra = {"reserve": card_names(board.reserve + board.heel), "cells": card_names(board.in_cells)}
        text = json.dumps(json.loads(solvitaire_json(board)) | extra)
        assert Game(text, variant=variant) == game


@pytest.mark.parametrize("variant", ["golf", "black-hole"])
def test_solvitaires_hole_is_the_chain(variant):
    game = Game(4, variant=variant)
    stored = json.loads(solvitaire_json(game._board))
    (stored["hole"],) = stored.pop("foundations")
    assert Game(json.dumps(stored)) == game


def test_solvitaire_lists_every_card_home_of_two_decks():
    empty = "".join(f"{number}:\n" for number in range(3, 11))
    game = Game(f"1: KH QH\n2: KH\n{empty}foundations: JH KS KS KC KC KD KD QH")
    assert Game(solvitaire_json(game._board)) == game


def test_pysols_text_of_two_decks():
    game = Game(4, variant="forty-thieves")
    assert Game("\n".join([f"Talon: {names(game._board.stock)}", *bare_lines(game)])) == game


def test_a_whole_suit_on_the_table_leaves():
    spades, hearts = (" ".join(rank + suit for rank in "KQJT98765432A") for suit in "SH")
    empty = "".join(f"{number}:\n" for number in range(3, 11))
    game = Game(f"Simple Simon\n1: {spades[-2:]} {hearts}\n2: {spades[:-3]}\n{empty}foundations: KC KD")
    assert (game.rules.variant, game.cards_home) == ("simple-simon", 39)
    assert game.after("AS-2").won


def test_numbers_as_programs_show_them():
    assert Game("#24") == Game("pysolfc #24") == Game("pysolfc:#24") == Game("pysolfc:24")
    assert Game("#98804-26219-91426-45760") == Game("pysolfc:98804262199142645760")
    assert Game("ms-freecell #617") == Game("ms-freecell:617")
    with pytest.raises(InputError, match=f"as in pysolfc:{10**19}"):
        Game(10**19)


@pytest.mark.parametrize(("variant", "seed"), [("golf", 2), ("black-hole", 1)])
def test_black_hole_solvers_solution(variant, seed):
    game, line, printed = Game(seed, variant=variant), solve(seed, variant=variant).line, ["Solved!"]
    for move in line:
        if move == "draw":
            printed.append("Deal talon")
        else:
            stack = [names(column[-1:]) for column in game._board.columns].index(move[:2])
            printed.append(f"Move a card from stack {stack} to the foundations")
        game = game.after(move)
        printed.append(f"Info: Card moved is {names(game._board.cleared[-1:])}\n\n{'=' * 20}")
    judged = check(seed, "\n\n".join(printed), variant=variant)
    assert (judged.won, judged.line, judged.notation) == (True, line, "black-hole-solver")


@pytest.mark.parametrize(("variant", "verb"), [("pyramid", "Remove"), ("tripeaks", "Play")])
def test_moves_in_words(variant, verb):
    line = played(variant, 12).line
    words = [re.sub(r"^(?=\w\w[-+])", f"{verb} ", move).replace("+", " and ") for move in line]
    text = "\n".join([*words, "Solved!"]).replace("-F", "")
    assert check(3, text, variant=variant, node_limit=1).line == line


def test_moves_by_rank():
    golf = "1: 9C 5H\n2: 9D 4S\n3: 4D\n4:\n5:\n6:\n7:\nstock: TC\nchain: 6C"
    assert check(golf, "5, 4S, draw, 9.", variant="golf").line == ["5H-F", "4S-F", "draw"]
    assert "say which: 9" in check(golf, "5 4S draw, 9", variant="golf").reason
    assert check(golf, "draw, 10", variant="golf").reason.endswith("no T can leave now")
    assert check("row 1: KS\nrow 2: 7H 6S", "6+7 K").won
    with pytest.raises(InputError, match="write 'draw x3' or 'draw, 3'"):
        check(golf, "draw 3", variant="golf")


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")
@pytest.mark.parametrize("form", ["-m", "-m -snx", "-sam -p -t", "-p -t"])
def test_simple_simon_with_fc_solve(form):
    game = Game(6, variant="simple-simon")
    text = write_deal(parse_deal("6"), game._moment, "fc-solve")
    assert Game(text) == game
    command = ["fc-solve", "-g", "simple_simon", *form.split()]
    judged = check(game, subprocess.run(command, input=text, text=True, capture_output=True).stdout)
    assert judged.won
    assert len(judged.line) > judged.moves  # some runs of mixed suits moved in parts
