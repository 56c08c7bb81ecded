"""Every card of any layout has a place of its own, on the drawn table and in the terminal."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import click
import pytest
from examples import random_keys, random_layout

from solistats.cli.terminal.board_text import board_text
from solistats.engine import Game, InputError, Table, list_variants
from solistats.engine.drawing.places import CARD_HEIGHT, CARD_WIDTH
from solistats.engine.drawing.svg import spots, table_size, table_svg
from solistats.engine.explaining.changes import swaps
from solistats.engine.explaining.explanation import Reason


def games(rng, mixes):
    rules = [*list_variants(), *(random_layout(rng) for _ in range(mixes))]
    for variant in [*rules, *(random_keys(rng) for _ in range(2 * mixes))]:
        with suppress(InputError):
            yield Game(0, variant=variant)


def played(game, rng, moves):
    while game.legal_moves and len(game.line) < moves:
        game = game.after(rng.choice(game.legal_moves))
    return game


def test_every_open_card_shows():
    rng = random.Random(2)
    for game in (each for start in games(rng, 40) for each in (start, played(start, rng, 20))):
        rules = game.rules
        laid = spots(game._board, rules)
        width, height = table_size(laid, rules)
        assert len(laid) == rules.deck_size == game._repr_svg_().count("data-card")
        assert all(spot.x + CARD_WIDTH < width and spot.y + CARD_HEIGHT < height for spot in laid)
        tops = {(spot.pile, spot.x, spot.y): spot for spot in laid if spot.face_up}
        for one, other in combinations(tops.values(), 2):
            if one.pile != other.pile and not rules.places:
                assert abs(one.x - other.x) >= CARD_WIDTH or abs(one.y - other.y) >= CARD_HEIGHT, rules
            elif one.pile != "waste":
                assert abs(one.x - other.x) >= CARD_WIDTH or abs(one.y - other.y) >= 29, rules
        for shown in (game, game.view()):
            text = click.unstyle(board_text(shown))
            assert max(map(len, text.splitlines())) <= 80, rules
            cards = [
                *shown.reserve,
                *shown.cells,
                *shown.heel[-1:],
                *shown.chain[-1:],
                *sum(shown.columns, ()),
            ]
            assert all(card.label in text for card in cards if card)
            assert ("Stock" in text, "Waste" in text) == (rules.has_stock, rules.has_waste)


def test_a_second_row_of_columns_gives_way_to_the_first():
    game = Game(1, variant="mrs-mop")
    board = game._board
    grown = replace(board, columns=(board.columns[0] + board.columns[1], (), *board.columns[2:]))
    for each in (board, grown):
        laid = spots(each, game.rules)
        first, second = ([spot.y for spot in laid if (int(spot.pile) > 7) == row] for row in (False, True))
        assert max(first) + CARD_HEIGHT < min(second)
        assert f'data-pile="8" x="{laid[56].x}" y="{min(second)}"' in table_svg(each, game.rules)


@pytest.mark.parametrize(
    ("variant", "moves", "lines"),
    [
        ("spider", ["draw"], ["Suits gone   0 of 8", "Deals left   4"]),
        ("scorpion", [], ["Deals left   1"]),
        ("pyramid", [], ["Stock        Q♣  (on 23 unseen)", " " * 21 + "7♦", " " * 18 + "9♣    4♦"]),
        ("black-hole", [], ["Cleared      0 of 51", "Chain        A♠"]),
        ("canfield", [], ["Foundations  -♣  -♠  -♦  4♥  (each starts from 4)"]),
    ],
)
def test_the_terminal_shows_what_each_family_needs(variant, moves, lines):
    text = click.unstyle(board_text(Game(1, variant=variant).after(*moves).view()))
    assert set(lines) <= set(text.splitlines())


def test_a_sprite_keeps_to_one_physical_card_through_undo_and_redo():
    rng = random.Random(3)
    for start in (game for game in games(rng, 25) if game.rules.has_copies):
        faces, line = [spot.card for spot in spots(start._board, start.rules)], played(start, rng, 25).line
        table = Table(start, [[move] for move in line], 0)
        frames = table.frames()
        assert [sprite[0] for sprite in frames[0]] == list(range(len(faces)))
        while table.undone:
            table.redo()
            frames += table.frames()
            now = spots(table.game._board, start.rules)
            assert [faces[sprite[0]] for sprite in frames[-1]] == [spot.card for spot in now]
            assert sorted(sprite[0] for sprite in frames[-1]) == list(range(len(faces)))
            was, is_now = (
                {(each[0], *each[5:]) for each in frame if each[5].isdigit()} for frame in frames[-2:]
            )
            assert len({each[1] for each in was - is_now}) <= 1 or table.game.cards_home  # the source alone
        assert Table(start, table.turns).frames() == frames[-1:]
        while table.played:
            table.undo()
            assert table.frames() == [frames[table.played]]


def test_numbers_tell_nothing_of_hidden_copies():
    """Whatever the faces are, the stock's sprites go to the same places."""
    tables = [Table(Game(seed, variant="spider-1-suit"), [["draw"]] * 5) for seed in range(4)]
    assert len({tuple(sprite[0] for sprite in table.frames()[0]) for table in tables}) == 1


def test_replay_gives_each_draw_onto_a_chain_a_line(cli):
    shown = cli("replay --seed 1 --variant golf --player random").stdout
    assert "draw x" not in shown and shown.count("  draw ") == 16


def test_play_offers_only_what_the_layout_has(cli):
    shown = cli("play ms-freecell:1 --node-limit 100", typed="\n6s c\nq\n").stdout
    assert "Cells        6♠  --  --  --" in shown and "7h c " in shown
    assert "draw" not in shown and "pass" not in shown


def test_a_mark_is_on_the_very_copy_that_a_swap_moves():
    two_decks = [Game(0, variant=each) for each in ("spider-1-suit", "forty-thieves")]
    for game in [
        *two_decks,
        *(Game(0, variant=each) for each in ("canfield", "pyramid", "lucas", "bakers-dozen")),
    ]:
        table, before = Table(game), spots(game._board, game.rules)
        for swap in swaps(game.rules, game._origin.deck):
            after = spots(swap.game.board, game.rules)
            changed = {number for number, spot in enumerate(before) if spot != after[number]}
            assert {number for number, _ in table.marks(Reason("", swap.cards))} == changed
