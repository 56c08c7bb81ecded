"""Boards of FreeCell and its kin, in the shapes that programs print and players post."""

import random
import re
import shutil
import subprocess
from itertools import zip_longest

import pytest

from solistats.engine import Game, InputError, deal, solve


def positions(variant, seeds=4):
    for seed in range(seeds):
        game, rng = Game(seed, variant=variant), random.Random(seed)
        yield game
        for step in range(1, 41):
            if game.legal_moves:
                game = game.after(rng.choice(game.legal_moves))
            if step % 20 == 0:
                yield game


def won_line():
    game = Game("ms-freecell:24")
    for move in solve(game).line[:-1]:
        game = game.after(move)
        yield game


@pytest.fixture(scope="module")
def freecells():
    return [*positions("freecell"), *list(won_line())[::-3]]


def parts(game):
    lines = deal(game, format="fc-solve").splitlines()
    return [line for line in lines if line[0] != ":"], [line.split()[1:] for line in lines if line[0] == ":"]


def in_rows(game, gap=" ", blank="  "):
    head, columns = parts(game)
    return "\n".join([*head, *(gap.join(row) for row in zip_longest(*columns, fillvalue=blank))]) + "\n"


def as_pysol_exports(game):
    head, columns = parts(game)
    head = [line.replace("Freecells", "FC").replace("Foundations", "Founds") for line in head]
    return "\n".join([*head, *map(" ".join, columns)]) + "\n"


def same(text, game, **rules):
    read = Game(text, **rules)
    assert (str(read), read.rules) == (str(game), game.rules), text


HABITS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r"),
    lambda text: "Game #617\n" + text.replace("T", "10"),
    lambda text: "FreeCell 5\n==========\n" + text.lower().replace("fc:", "FC:").replace("\n", "\r\n"),
    lambda text: re.sub(r"(?<=[2-9ATJQK])[CDHS]\b", lambda suit: "♣♦♥♠"["CDHS".index(suit[0])], text),
    lambda text: re.sub(r"(?m)[ \t]+$", "", text),
    lambda text: re.sub(r"(?m)^(?=.|\n)", "> ", text),
    lambda text: re.sub(r"(?m)^(?=.)", "    ", text),
]


@pytest.mark.parametrize("habit", HABITS)
def test_rows_and_blank_lines_read_as_the_position(habit, freecells):
    for game in freecells[HABITS.index(habit) :: len(HABITS)]:
        same(habit(as_pysol_exports(game)), game)
        same(habit(in_rows(game, blank="--")), game)
        for text in (in_rows(game), in_rows(game, "  "), in_rows(game, "\t", "")):
            if sum(map(len, parts(game)[1])) > 12:
                same(habit(text), game)


def test_cells_and_foundations_need_no_labels_above_rows():
    game = list(won_line())[40]
    cells = deal(game, format="fc-solve").splitlines()[1].removeprefix("Freecells: ")
    tops = str(game).rpartition("foundations: ")[2]
    same(f"{cells}     {tops}\n\n" + in_rows(game).split("\n", 2)[2], game)


def test_a_typed_board_may_be_titled_and_quoted():
    game = Game(7, variant="bakers-game")
    same(re.sub("(?m)^", "> ", f"Baker's Game: 7\n{game}"), game)


def test_a_bare_deal_in_rows_is_freecell():
    rows = in_rows(Game(7, variant="freecell")).split("\n", 2)[2]
    for text in (rows, rows.replace("\n", "\n\n"), rows.replace(" ", ", "), "1 2 3 4 5 6 7 8\n" + rows):
        same(text, Game(7, variant="freecell"))
    same(f"Baker's Game #7\n{rows}", Game(7, variant="bakers-game"))
    same(rows, Game(7, variant="bakers-game"), variant="bakers-game")
    same(f"Streets and Alleys 7\n{rows}", Game(7, variant="streets-and-alleys"))
    with pytest.raises(InputError, match="citadel"):
        Game(f"Citadel 7\n{rows}")


@pytest.mark.parametrize("variant", ["freecell", "eight-off", "seahaven", "beleaguered-castle", "somerset"])
def test_a_board_plays_its_own_game(variant):
    opening = Game(2, variant=variant)
    for shape in (str, in_rows, as_pysol_exports):
        same(shape(opening), opening)
        for game in positions(variant, 2):
            same(shape(game), game, variant=variant)
            if variant in ("eight-off", "seahaven"):
                same(shape(game), game)


def test_a_doubt_is_refused_with_a_way_forward():
    eight_off = as_pysol_exports(Game(2, variant="eight-off")).replace(" -", "")
    with pytest.raises(InputError, match="freecell or eight-off; say which with --variant"):
        Game(eight_off)
    same(eight_off, Game(2, variant="eight-off"), variant="eight-off")
    with pytest.raises(InputError, match="could be columns or rows"):
        Game("Foundations: H-J C-Q D-K S-K\nKH QH\nKC\n")
    rows = in_rows(Game(7, variant="freecell")).splitlines()
    with pytest.raises(InputError, match="do not line up"):
        Game("\n".join([*rows[:-1], "  " + rows[-1].replace(" ", "     ")]))


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="needs Freecell Solver")
@pytest.mark.parametrize("flags", [[], ["-t"], ["-p"], ["-p", "-t"]])
@pytest.mark.parametrize("variant", ["freecell", "eight-off", "seahaven"])
def test_every_board_that_fc_solve_prints(variant, flags):
    opening = Game(2, variant=variant)
    command = ["fc-solve", "-g", variant.replace("-", "_"), "-sam"]
    board = deal(opening, format="fc-solve") + "\n"
    printed, plain = (
        subprocess.run([*command, *more], input=board, capture_output=True, text=True, check=True).stdout
        for more in (flags, ["-p", "-t"])
    )
    same(printed, opening)
    states = list(zip(printed.split("=" * 20), plain.split("=" * 20), strict=True))[1:-1]
    assert states
    for state, plain_state in states[::-16]:
        game = Game(plain_state, variant=variant)
        same(state, game, variant=variant)
        same(re.sub(r"(?m) +$", "", state), game, variant=variant)
