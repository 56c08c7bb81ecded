"""FreeCell lines as players and fc-solve write them, against a replay that shares no code with the engine."""

import json
import re
import shutil
import subprocess
import time
from contextlib import suppress
from functools import cache

import pytest

from solistats.engine import Game, InputError, check, deal, solve
from solistats.engine.formats.moves.typed_lines import typed_lines

needs_fc_solve = pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")
FIVE = Game(5, variant="freecell")
OPENING = ["AD-F", "AS-F", "KH-C", "AH-F", "2H-F", "2S-F", "JD-C", "7D-C"]
FORMS = ["", "-p", "-p -t -c", "-m", "-m -sn", "-m -snx", "-sam", "-sam -p -t", "-sam -sn", "-sam -snx -p"]
GAMES = {
    "freecell": "freecell",
    "bakers-game": "bakers_game",
    "eight-off": "eight_off",
    "seahaven": "seahaven",
}
SENDS = {
    "microsoft": lambda rank, other, twin: rank <= 2 or min(other) >= rank - 1,
    "strict": lambda rank, other, twin: min(other) >= rank - 1,
    "raymond": lambda rank, other, twin: (
        min(other) >= rank - 1 or (min(other) >= rank - 2 and twin >= rank - 3)
    ),
}


class Replayer:
    """One card at a time, by places."""

    def __init__(self, game):
        self.piles = {str(number): list(column) for number, column in enumerate(game.columns, 1)}
        self.piles |= {name: [card] * bool(card) for name, card in zip("abcdefgk", game.cells, strict=False)}
        self.home, self.rules = dict(game.foundations), game.rules

    def play(self, move):
        source, target, size = re.fullmatch(r"(10|\w)(10|\w)(v1)?", move).groups()
        card = self.piles[source].pop()
        if target == "h":
            self.home[card.suit] += 1
            assert self.home[card.suit] == card.rank
            return
        if pile := self.piles[target]:
            fits = (
                card.suit == pile[-1].suit
                if self.rules.build == "same-suit"
                else card.colour != pile[-1].colour
            )
            assert target.isdigit() and fits and pile[-1].rank == card.rank + 1
        elif target.isdigit():
            assert self.rules.gap == "any" or card.rank == 13
            under = self.piles[source][-1:]
            if self.rules.variant == "freecell" and under and not size:
                assert under[0].rank != card.rank + 1 or under[0].colour == card.colour
        pile.append(card)

    def automatic(self, sends):
        for name, pile in self.piles.items():
            if pile and pile[-1].rank == self.home[pile[-1].suit] + 1:
                card = pile[-1]
                own, other = ("DH", "CS") if card.suit in "DH" else ("CS", "DH")
                if sends(card.rank, [self.home[suit] for suit in other], self.home[own.strip(card.suit)]):
                    self.play(f"{name}h")
                    return [card, *self.automatic(sends)]
        return []


def wins(game, written):
    replayer = Replayer(game)
    for move in written.split():
        replayer.play(move)
    return sum(replayer.home.values()) == 52


@cache
def solved(seed, variant="freecell"):
    return solve(seed, variant=variant)


def without_automatic_moves(game, line, sends):
    """The line as someone would write it whose program sends cards home: by places, and by cards."""
    replayer, by_places, by_cards = Replayer(game), [], []
    for move in line:
        name, target = move.split("-")
        source = next((key for key, pile in replayer.piles.items() if pile and str(pile[-1]) == name), None)
        if source:
            free = [cell for cell in "abcd" if not replayer.piles[cell]]
            by_places.append(source + (free[-1] if target == "C" else target.replace("F", "h")))
            by_cards.append(move)
            replayer.play(by_places[-1] + "v1")
            replayer.automatic(sends)
    return by_places, by_cards


def fc_solve(game, form):
    """By its default search, or a preset where that is slow."""
    for search in ("-mi 100000", "-l lg"):
        command = ["fc-solve", "--game", GAMES[game.rules.variant], *f"{search} {form} -".split()]
        printed = subprocess.run(command, input=deal(game, format="fc-solve"), capture_output=True, text=True)
        if "is solveable" in printed.stdout:
            break
    return printed.stdout


@pytest.mark.parametrize(
    "typed",
    [
        "2h 2h 7a 7h 2h 2h 6b 6c",
        "2H,2H,7A,7H,2H,2H,6B,6C.",
        "2h2h7a7h2h2h6b6c",
        "FreeCell game 24, by A. Player\r\n=====\r\n\r\n2h 2h 7a 7h\r\n2h 2h 6b 6c\r\n\r\n(8 moves)\r\nHave fun!",
        "#12 Ann Other\n2h 2h 7a 7h 2h 2h 6b 6c\n12 moves in all",
        "Game: 24\nMoves: 52\nSolution: 2h 2h 7a 7h 2h 2h 6b 6c",
        "Deal #24: 2h 2h 7a 7h 2h 2h 6b 6c",
        "11. 2h 12. 2h 13) 7a 14: 7h\n15.2h (16) 2h 17-18: 6b 6c",
        "Move 1 2h 2h 7a 7h\nMove 15: 2h 2h 6b 6c",
        "1 2h 2h 7a 7h\n15 2h 2h 6b 6c",
        "2-h 2->h 7 to a 7F 2h (frees the two) 2h 6b 6c  # so far",
        "> 2h 2h 7a 7h\n> 2h 2h 6b 6c",
        '{"line": ["2h", "2h", "7a", "7h", "2h", "2h", "6b", "6c"]}',
        ["2h", "2h", "7a", "7h", "2h", "2h", "6b", "6c"],
        "8S KS 4S 9H 6C 6D 5D 9S\nJH 7H 6H TS 2C 9C TC 2D\nAC QS 7S 9D 3S 6S KC 8C\nTH 2S 8D 8H TD QD 5S KD\n\n"
        "2h 2h 7a 7h 2h 2h 6b 6c",
    ],
    ids=repr,
)
def test_a_solution_as_it_is_posted(typed):
    judged = check(FIVE, typed, node_limit=1)
    assert (judged.legal, judged.notation, judged.line, judged.moves) == (True, "standard", OPENING, 8)


def test_the_whole_text_decides_the_notation(cli):
    assert "Read as standard notation" in str(check(FIVE, "2h 2h"))
    judged = json.loads(
        cli("check 5 2h 2h --variant freecell --notation cards --format json", status=1).stdout
    )
    assert (judged["notation"], judged["illegal_at"]) == ("cards", 1)
    assert (check(FIVE, "ad, 3d").notation, check(FIVE, "ad, 3d").line) == ("cards", ["AD-F", "3D-C"])
    assert check(FIVE, "Seed 5, my solution\nAD-F AS-F").line == OPENING[:2]
    assert check(5, "2h 2h").notation == "cards"


@pytest.mark.parametrize(
    ("typed", "at", "reason"),
    [
        ("7a 6a", 2, "6a is not a legal move: cell a holds K♥"),
        ("7a b1", 2, "cell b is empty"),
        ("7a 19", 2, "there is no column 9"),
        ("7e", 1, "there is no cell e"),
        ("7a 13", 2, "13 is not a legal move: 3♣ cannot go on J♠"),
        ("7a 13v9", 2, "column 1 does not have 9 cards"),
        ("AS-F", 1, "A♠ is covered"),
        ("AD-F AD-F", 2, "home already"),
    ],
)
def test_an_illegal_move_is_named_as_typed(typed, at, reason):
    judged = check(FIVE, typed, node_limit=1)
    assert judged.illegal_at == at and reason in judged.reason


@pytest.mark.parametrize(
    ("typed", "variant", "cause"),
    [
        ("2h 2h 7a\n7h 2x 2h", "freecell", "line 2: '2x' is not a move; standard notation"),
        ("2h 2h 7a\n7b oops", "freecell", "'oops' is not a move"),
        ("2h 7a\n12 34 56 oops", "freecell", "'oops' is not a move"),
        ("I could not solve this game.\n", "freecell", "fc-solve found no solution"),
        ("Move a card from stack 1 to nowhere", "freecell", "not a move as fc-solve prints one"),
        ("3a 32", "klondike", "try --variant freecell"),
        ("7a a7 " * 5001, "freecell", "at most 10,000"),
    ],
    ids=lambda each: each[:20],
)
def test_what_is_not_a_solution(typed, variant, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        check(5, typed, variant=variant)


def ending(cells):
    """A run of four in column 1, a black ten to take it, and two gaps."""
    rest = " ".join(card for card in ["8H", "8D", "8C", "7S", "7D", "7C"] if card not in cells)
    columns = ["KH KS 9H 8S 7H 6S", "KD KC TS", "6H 6D 6C QH QS QD QC", "5S JH JS JD JC", "TH TD TC 9S 9D 9C"]
    columns += [rest, "", ""]
    rows = "\n".join(f": {column}" for column in columns)
    return Game(f"Foundations: H-5 C-5 D-5 S-4\nFreecells: {' '.join(cells)}\n{rows}", variant="freecell")


def test_a_run_moves_whole_only_if_there_is_room():
    full = ending(["8H", "8D", "8C", "7S"])
    for typed in ("12", "9H-2", "9h on ts", "9h"):
        judged = check(full, typed, node_limit=1)
        assert (judged.moves, len(judged.line)) == (1, 9)
        assert str(full.after(*judged.line).columns[1][3:]) == "(9H, 8S, 7H, 6S)"
    assert "too few free cells" in check(full, "17v3", node_limit=1).reason
    assert check(full, "47 12", node_limit=1).illegal_at == 2


def test_a_run_to_a_gap_is_the_longest_that_the_rest_of_the_line_allows():
    game = ending(["8H", "8D", "8C"])
    for typed, left in [("17", "(9H, 8S, 7H, 6S)"), ("17v2", "(7H, 6S)"), ("17 12", "(8S, 7H, 6S)")]:
        judged = check(game, typed, node_limit=1)
        assert judged.legal and str(game.after(*judged.line).columns[6]) == left


@pytest.mark.parametrize("program", SENDS)
def test_automatic_moves_may_be_left_out(program):
    for seed in range(4):
        start, line = solved(seed).start, solved(seed).line
        for typed in without_automatic_moves(start, line, SENDS[program]):
            judged = check(start, typed)
            assert judged.won and judged.moves == len(typed) and judged.automatic > 0
            assert start.after(*judged.line).won and "automatic" in str(judged)


def test_a_line_may_name_some_automatic_moves_and_not_others():
    line = [move for move in solved(5).line if move != "AD-F"]
    judged = check(FIVE, line)
    assert (judged.won, judged.moves, judged.automatic) == (True, len(line), 1)


def test_the_losing_move_is_numbered_as_typed():
    lost = 0
    for seed in (9, 31, 91):
        start = solved(seed).start
        typed = without_automatic_moves(start, solved(seed).line, SENDS["microsoft"])[1][:6]
        while parked := [
            m for m in start.after(*check(start, typed, node_limit=1).line).legal_moves if m.target == "cell"
        ]:
            typed.append(str(parked[0]))
        judged = check(start, typed)
        if judged.lost_at and judged.automatic:
            lost += 1
            assert check(start, typed[: judged.lost_at]).winnable is False
            assert check(start, typed[: judged.lost_at - 1]).winnable
            assert f"Move {judged.lost_at} threw the game away: {typed[judged.lost_at - 1]}" in str(judged)
    assert lost


@pytest.mark.parametrize("variant", GAMES)
def test_what_solve_writes_is_a_win(variant):
    won = [answer for seed in range(3) if (answer := solved(seed, variant)).won]
    assert won
    for answer in won:
        assert wins(answer.start, answer.standard_notation())
        assert check(answer.start, answer.standard_notation()).line == answer.line


def test_the_command_writes_only_moves(cli):
    assert wins(FIVE, cli("solve 5 --variant freecell --format standard").stdout)
    with pytest.raises(InputError, match="has no stock"):
        solve(3).standard_notation()


@pytest.mark.parametrize("filler", [" ", "(", "{ ", "1", "1-", "a ", "Move ", "H-", "2h", "\n", "game "])
def test_long_text_takes_linear_time(filler):
    began = time.process_time()
    with suppress(InputError):
        typed_lines("7a " + filler * (200_000 // len(filler)) + " ?", FIVE.rules)
    assert time.process_time() - began < 3


@needs_fc_solve
@pytest.mark.parametrize("variant", GAMES)
def test_every_form_that_fc_solve_prints(variant):
    game = next(answer.start for seed in range(5, 9) if (answer := solved(seed, variant)).won)
    judged = [check(game, fc_solve(game, form)) for form in FORMS]
    assert all(each.won and not each.automatic for each in judged)
    assert len({each.moves for each in judged}) == 1


@needs_fc_solve
@pytest.mark.peers
@pytest.mark.parametrize("number", range(1, 201))
def test_both_ways_with_fc_solve(number):
    game = Game(f"ms-freecell:{number}")
    for form in ("-m -sn", "-m -snx", FORMS[number % len(FORMS)]):
        judged = check(game, fc_solve(game, form), node_limit=1)
        assert judged.won and not judged.automatic, form
    assert wins(game, solve(game).standard_notation())
