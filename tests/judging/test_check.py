import json
import re

import pytest

from solistats.engine import Game, InputError, check, replay, solve
from solistats.engine.formats.moves.typed_lines import typed_lines
from solistats.engine.judging.checking import judge
from solistats.engine.players.exhaustive import Exhaustive


@pytest.mark.parametrize(
    "typed",
    [
        "AD-F AH-F draw draw",
        "ad-f,ah-f,d,d",
        "1. A♦ → home\r\n2. ah to foundation  # the second ace\r\n3) Draw x2",
        "ad; ah f; DRAW * 2",
        '["AD-F", "AH-F", "draw", "draw"]',
        '{"line": ["AD-F", "AH-F", "draw", "draw"]}',
        "- AD\u2013F\n- AH->F\n- draw\n- draw\n",
        ["AD-F", Game(3).after("AD-F").legal_moves[0], "draw", "d"],
    ],
    ids=repr,
)
def test_moves_as_people_type_them(typed):
    judged = check(3, typed)
    assert (judged.legal, judged.line, judged.score) == (True, ["AD-F", "AH-F", "draw", "draw"], 25)


def test_what_solve_prints_is_read_back(cli):
    (cli.folder / "moves.txt").write_text(cli("solve 3").stdout, encoding="utf-8")
    judged = json.loads(cli("check 3 moves.txt --format json").stdout)
    assert (
        judged.items()
        >= {"legal": True, "illegal_at": None, "won": True, "lost_at": None, "instead": None}.items()
    )


def test_an_illegal_move_ends_the_line(cli):
    judged = json.loads(cli("check 3 - --format json", typed="AD-F KC-1 draw", status=1).stdout)
    assert (judged["legal"], judged["illegal_at"], judged["score"], judged["winnable"]) == (
        False,
        2,
        10,
        True,
    )
    assert "cannot move now" in judged["reason"]


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("draw\n7X-3", "line 2: '7x-3' is not a move"),
        ("gone.txt", "is not a file"),
        ("d x9999 d x2", "at most 10,000"),
    ],
)
def test_what_is_not_a_list_of_moves(moves, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        check(3, moves)


def test_the_losing_move_and_the_one_that_kept_the_win():
    kinds = set()
    for seed in range(2, 14):
        start, line = Game(seed), replay(seed).line
        judged = check(start, line)
        kinds.add(judged.lost_at and "thrown away")
        if judged.lost_at:
            before = start.after(*line[: judged.lost_at - 1])
            assert solve(before.after(line[judged.lost_at - 1])).outcome == "unwinnable"
            assert solve(before.after(judged.instead)).outcome == "won" and judged.instead in str(judged)
        else:
            assert solve(start if judged.lost_at == 0 else start.after(*line)).won == (judged.lost_at is None)
    assert kinds == {None, 0, "thrown away"}


def test_the_node_limit_proves_nothing():
    judged = check(3, "draw", node_limit=1)
    assert (judged.winnable, judged.lost_at) == (None, None) and "node limit" in str(judged)


def test_a_spent_budget_leaves_a_game_unsettled_and_never_misjudged():
    met = set()
    for seed in range(2, 14):
        start, line = Game(seed), replay(seed).line
        truth, lines = check(start, line), typed_lines(" ".join(line), start.rules, None)
        for limit, budget in [(200_000, 1), (300, 1200), (3000, 12_000)]:
            judged = judge(start, lines, Exhaustive(node_limit=limit), budget)
            assert judged.winnable in (None, truth.winnable) and judged.lost_at in (None, truth.lost_at)
            assert judged.mistake in (None, "not settled", truth.mistake)
            assert {str(each) for each in judged.kept} <= {str(each) for each in truth.kept}
            if truth.lost_at:
                met.add((budget == 1, judged.lost_at is None))
    assert met == {(True, True), (False, True), (False, False)}


def test_advice_counts_the_draws_and_says_where_the_card_goes():
    words = {str(each): each.words for each in solve(Game(3).after(*["draw"] * 7), each_move=True).choices}
    assert words["draw recycle draw x2 7H-7"] == "7♥ to column 7, after 1 draw, a recycle and 2 draws"
