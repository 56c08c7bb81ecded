"""`solve`, `deal`, `play` and deals from elsewhere, through the installed command."""

import json

import click
import model
import pandas as pd
from examples import BOARD, KLONDIKE, as_table, dealt, replay_in_model

from solistats.cli.terminal.board_text import board_text
from solistats.engine import Game
from solistats.engine.formats.boards.typed_board import write_typed
from solistats.engine.notation.move_text import card_label, move_text
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.heuristic import Heuristic
from solistats.engine.players.result import referee


def test_solve_shows_the_board_the_line_and_the_verdict(cli):
    shown = cli("solve 3").stdout
    assert shown.startswith("Seed 3: klondike, draw 3") and "Foundations" in shown and "Outcome: won" in shown
    assert "Outcome: unwinnable" in cli("solve https://greenfelt.net/klondike?game=4").stdout
    assert "draw 1" in cli("solve greenfelt.net/klondike?game=4 --variant klondike").stdout
    assert "only one" in cli.refusal("solve 3 --draw 1 --draw 3")
    assert "not proved best" in cli("solve 3 --optimize moves --node-limit 20000").stdout
    assert "missing: AD" in cli.refusal("solve -", typed=BOARD.removesuffix("AD"))


def test_a_half_played_game_is_solved_from_where_it_stands(cli):
    game = dealt(KLONDIKE, 3)
    game = game.after(Exhaustive().play(game).line[:40])
    solved = json.loads(cli("solve - --format json", typed=write_typed(game.board)).stdout)
    assert (solved["outcome"], solved["deck"]) == ("won", None)
    assert model.is_won(replay_in_model(KLONDIKE, as_table(game), solved["line"]))


def test_unknown_cards_get_advice_and_no_verdict(cli):
    game = dealt(KLONDIKE, 3)
    game = game.after(Heuristic().play(game).line[:70])
    (cli.folder / "board.txt").write_text(write_typed(game.as_seen().board))
    advice = json.loads(cli("solve board.txt --format json").stdout)
    assert advice["outcome"] is None and 0 < advice["chance_low"] <= advice["chance"] <= advice["chance_high"]
    replay_in_model(KLONDIKE, as_table(game), advice["line"])
    assert advice["recommended_move"] == advice["line"][0]
    assert "??" in cli.refusal("replay --deal board.txt")


def test_deals_from_elsewhere_are_recorded_and_found_again(cli):
    (cli.folder / "mine.txt").write_text(f"7\ngreenfelt:4\n{cli('deal 9 --format digits').stdout}")
    cli("simulate --from mine.txt --workers 1 --out list.parquet")
    rows = pd.read_parquet(cli.folder / "list.parquet")
    assert list(rows.source) == ["mine.txt:1", "greenfelt:4", "mine.txt:3"]
    assert list(rows.seed.isna()) == [False, True, True]
    for deal in ("--seed 7", "--deal greenfelt:4", "--deal mine.txt:3", "--deal 9"):
        assert "matches" in cli(f"replay list.parquet {deal}").stderr

    cli("simulate --numbering pysolfc --seed 31999 --deals 3 --workers 1 --out numbered.parquet")
    found = json.loads(cli("replay numbered.parquet --seed 32001 --format json").stdout)
    assert (found["source"], found["deck"]) == (
        "pysolfc:32001",
        cli("deal pysolfc:32001 --format deck").stdout.strip(),
    )

    (cli.folder / "mine.txt").write_text("7\noops\n")
    assert "mine.txt: line 2" in cli.refusal("simulate --from mine.txt --out never.parquet")
    assert not list(cli.folder.glob("never*"))


def test_play_to_a_win_with_slips_undo_and_restart(cli):
    won = referee(Exhaustive(), dealt(KLONDIKE, 3))
    typed = [
        "nonsense",
        "kc 1",
        "d",
        "undo",
        "undo",
        "redo",
        "redo",
        "",
        "restart",
        "winnable",
        *map(move_text, won.line.tolist()),
    ]
    shown = cli("play 3 --save game.html", typed="\n".join(typed)).stdout
    for words in (
        "not a move",
        "cannot move now",
        "nothing to take back",
        "nothing to redo",
        "can still be won",
    ):
        assert words in shown
    assert f"Won in {won.moves} moves, with a score of {won.score}" in shown
    assert "Won in" in (cli.folder / "game.html").read_text(encoding="utf-8")
    assert "--overwrite" in cli.refusal("play 3 --save game.html")


def test_play_shows_no_hidden_card_and_hints_without_them(cli):
    shown = cli("play 0", typed="hint\nmoves\nq\n").stdout
    assert "Hint: AD-F (" in shown and "never have been won" in shown
    assert "10♣" in shown and "J♥" not in shown and "Q♥" not in shown and "24 unseen" in shown


def test_the_board_fits_an_ordinary_terminal():
    lines = click.unstyle(board_text(Game(0))).splitlines()
    assert max(map(len, lines)) <= 80
    assert " ".join(lines[1:3]).split()[1:25] == [card_label(card) for card in dealt(KLONDIKE, 0).board.stock]


def test_giving_up_names_the_move_that_lost_the_game(cli):
    solver = Exhaustive()
    game, line = next(
        (game, line)
        for game in (dealt(KLONDIKE, seed) for seed in range(3, 50))
        if referee(solver, game).outcome == "won"
        and referee(solver, game.after(line := Heuristic().play(game).line.tolist())).outcome == "unwinnable"
    )
    fatal = next(
        moves for moves in range(len(line) + 1) if referee(solver, game.after(line[:moves])).outcome != "won"
    )
    (cli.folder / "board.txt").write_text(write_typed(game.board))
    shown = cli("play board.txt", typed="\n".join([*map(move_text, line), "give up"])).stdout
    assert f"Move {fatal} threw the game away: {move_text(line[fatal - 1])}" in shown
