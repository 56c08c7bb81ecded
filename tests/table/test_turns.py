"""A person's game: turns, gestures and the finish."""

import random
import re

import pytest

from solistats.analysis import export, find_seed, load
from solistats.engine import Game, InputError, Table, list_variants, replay, simulate, solve

RUN = """
foundations: 9C 9D 9H 9S
1: KS QH JS TH
2: KC
3: TS TC TD JC JD JH QS QC QD KD KH
"""


def test_undo_redo_and_restart():
    table = Table(Game(3))
    for move in ("AD-F", "draw", "draw"):
        table.play(move)
    end = table.game
    table.undo()
    assert table.game.line == ["AD-F", "draw"]
    table.restart()
    assert table.game == table.start and Table(table.start, table.turns, table.played).game == table.start
    table.undo()
    assert table.game.line == ["AD-F", "draw"]
    table.restart()
    table.place("AD")
    table.redo()
    table.redo()
    assert (table.game, table.game.score, table.game.line) == (end, end.score, end.line)
    with pytest.raises(InputError, match="nothing to redo"):
        table.redo()
    table.restart()
    table.play("draw")
    assert table.turns == [["draw"]]


@pytest.mark.parametrize(("cells", "columns", "moves"), [(2, 4, 5), (1, 4, 5), (0, 5, 5), (0, 4, None)])
def test_a_run_shifts_by_the_cells_and_gaps_in_one_turn(cells, columns, moves):
    rules = {"columns": [13, 13, 13, 13, 0][:columns], "cells": cells}
    board = RUN + "".join(f"{number}:\n" for number in range(4, columns + 1))
    table = Table(
        Game(board, variant=rules | {"deal": "open", "unit": "single", "gap": "any"}), finishes=False
    )
    if moves is None:
        with pytest.raises(InputError, match="too few empty columns to move 3 cards"):
            table.place("QH", "2")
        return
    table.play("qh 2")
    assert str(table.game.columns[1]) == "(KC, QH, JS, TH)" and not any(table.game.cells)
    assert (table.played, len(table.game.line), len(table.frames(whole_turn=True))) == (1, moves, moves)


@pytest.mark.parametrize("variant", ["klondike", "whitehead", "freecell"])
def test_a_won_game_finishes_itself_without_losing_points(variant):
    table, win = Table(Game(3, variant=variant)), solve(3, variant=variant, short=True)
    for move in win.line:
        table.play(move)
        if table.game.won:
            break
    assert (
        table.game.won
        and len(table.turns[-1]) > 5
        and table.game.recycles <= win.board(999).recycles + 9 * (variant == "klondike")
    )
    table.undo()
    assert not table.game.won


def test_no_frame_page_or_refusal_tells_of_an_unseen_card():
    rng, taps = random.Random(0), 0
    for rules in list_variants():
        table = Table(Game(1, variant=rules), finishes=False)
        for _ in range(30):
            face_up = [name for _, name, *_ in table.frames()[0] if name]
            try:
                table.place(rng.choice(face_up)) if rng.random() < 0.8 else table.play("draw")
                taps += 1
            except InputError:
                pass
        game, view = table.game, table.game.view()
        piles = zip([*game.columns, game.stock], [*view.columns, view.stock], strict=True)
        unseen = [card for real, seen in piles for card, known in zip(real, seen, strict=True) if not known]
        if rules.has_copies:  # another copy may have been seen
            unseen = [card for card in unseen if unseen.count(card) == 4 * rules.decks // rules.suits]
        shown = str(table.frames()) + table.svg() + table.html(secret=True)
        if rules.base == "dealt":  # an empty foundation is marked with the card that it waits for
            shown = re.sub('<text aria-hidden="true"[^>]*>[^<]*', "", shown)
        assert not [card for card in unseen if re.search(rf"['\"]{card}['\"]|{card.label}", shown)]
        page = table.html()
        assert all(f'"{card}"' in page for card in unseen)
        refusals = set()
        for card in unseen:
            with pytest.raises(InputError) as refused:
                table.place(str(card), "1")
            refusals.add(str(refused.value).replace(card.label, ""))
        assert len(refusals) <= 1
    assert taps > 100


def test_text_is_never_a_file(tmp_path):
    (tmp_path / "deal.txt").write_text("3")
    assert Game.from_text("3", draw=1) == Game(tmp_path / "deal.txt", draw=1)
    for text in (str(tmp_path / "deal.txt"), "-"):
        with pytest.raises(InputError, match="is not a"):
            Game.from_text(text)


def test_a_seed_found_for_a_grade_is_exported_with_it(tmp_path):
    rows = load(simulate(player="exhaustive", deals=14, workers=1, out=tmp_path / "r.parquet"))
    firsts = export(rows, winnable=True, workers=1).groupby("grade", observed=True)["seed"].min()
    assert len(firsts) > 2 and firsts.to_dict() == {grade: find_seed(grade) for grade in firsts.index}
    assert find_seed() == firsts.min()


@pytest.mark.parametrize(
    ("turns", "played"),
    [
        *[
            (turns, None)
            for turns in (None, 3, "draw", {"a": 1}, ["draw"], [[]], [[1]], [[["draw"]]], [["x"]])
        ],
        *[([["draw"]], played) for played in (-1, 2, "1", 1.0, True)],
        ([["draw"], ["KS-F"]], 1),
        ([["draw", "recycle"]], None),
    ],
)
def test_a_damaged_game_is_refused(turns, played):
    with pytest.raises(InputError):
        Table(Game(3), turns, played)


def test_a_turn_is_told_in_words():
    rules = {"columns": [13] * 4, "cells": 2, "deal": "open", "unit": "single", "gap": "any"}
    table = Table(Game(RUN + "4:\n", variant=rules), finishes=False)
    assert (table.last_turn, table.undone) == ([], 0)
    words = "Move Q♥ (with J♠ 10♥) from column 1 onto K♣ in column 2, shifting the run card by card"
    assert table.place("QH", "2") == words and table.last_turn == table.game.line
    table.undo()
    assert (table.last_turn, table.undone, table.redo()) == ([], 1, words)


@pytest.mark.parametrize(
    ("rules", "card", "pile", "reason"),
    [
        ({}, "QH", None, "too few free cells to move 3 cards"),
        ({}, "QH", "3", "Q♥ cannot go on K♥"),
        ({}, "JS", "4", "an empty column takes a king"),
        ({}, "TS", None, "10♠ is covered, and 10♣ on 10♠ does not make a run"),
        ({}, "KC", "F", "K♣ cannot go home before 10♣"),
        ({"cells": 0}, "KC", None, "it is at the base of a column already"),
        ({"unit": "same-suit"}, "QH", None, "a run of more than one suit"),
        ({"unit": "whole-run"}, "QH", None, "moves only whole"),
        ({"unit": "run"}, "JS", None, "no other column ends in Q♦ or Q♥; an empty column takes a king"),
        ({}, "8C", None, "8♣ is covered on its foundation"),
        ({}, "KH", "stock", "a card cannot be put there"),
    ],
)
def test_a_refusal_gives_its_real_reason(rules, card, pile, reason):
    rules = {"columns": [13] * 4, "cells": 1, "deal": "open", "unit": "single", "gap": "king"} | rules
    with pytest.raises(InputError, match=reason):
        Table(Game(RUN + "4:\n", variant=rules)).place(card, pile)


def test_a_refused_draw_gives_its_real_reason():
    table = Table(Game(3, passes=1), [["draw"]] * 8)
    for draw in ("d", "draw", "recycle"):
        with pytest.raises(InputError, match=r"^no pass through the stock is left$"):
            table.play(draw)


def test_a_game_is_stuck_only_if_it_is_lost_and_the_stock_has_been_seen():
    stuck = []
    for seed in range(8):
        table = Table(Game(seed), finishes=False)
        for move in replay(seed, player="greedy").line:
            table.play(move)
            if table.is_stuck():
                assert all(table.game.view().stock) and solve(table.game).outcome == "unwinnable"
                stuck.append(len(table.game.legal_moves))
    assert min(stuck) == 1 < max(stuck)  # with only a draw left, and with moves to and fro as well
