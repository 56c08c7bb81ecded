"""Other programs' lists, numbers, boards and saves of Pyramid, TriPeaks, Golf and Black Hole."""

import textwrap
from dataclasses import replace
from itertools import islice

import pytest
from printouts import RANK_WORDS, SUIT_WORDS

from solistats.engine import Game
from solistats.engine.errors import InputError
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.rules.cards import RANKS, card_names
from solistats.engine.rules.decks import deck_text, seeded_deck
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.variants import find_variant

ROWS = {"pyramid": [1, 2, 3, 4, 5, 6, 7, 24], "tripeaks": [3, 6, 9, 10, 1, 23]}


def names(cards):
    return " ".join(card_names(cards))


def chungs(seed):
    return [name[0] + name[1].lower() for name in card_names(seeded_deck(seed).tolist())]


def in_rows(seed, lengths, width=0):
    cards = iter(chungs(seed))
    return "\n".join("  ".join(islice(cards, length)).center(width) for length in lengths)


def solvers_board(game, colon=""):
    board = game._board
    talon = [f"Talon: {names(board.stock)}"] * game.rules.has_stock
    columns = [colon + names(column) for column in board.columns]
    return "\n".join([*talon, f"Foundations: {names(board.cleared[-1:])}", *columns]) + "\n"


def played_out(variant):
    game = Game(3, variant=variant)
    while game.legal_moves:
        yield game
        game = game.after(min(game.legal_moves, key=lambda move: move == "draw"))


def on_show(game):
    return game.rules, game._board.columns, game._board.stock, game._board.cleared[-1:]


def listed(tmp_path, text, variant=None):
    (path := tmp_path / "deals.txt").write_text(text)
    choice = RuleChoice(variant)
    decks = read_list(path, choice=choice).decks
    return [Game(deck_text(deck), variant=choice.rule_sets[0])._board for deck in decks]


@pytest.mark.parametrize("variant", ROWS)
def test_chungs_list(variant, tmp_path):
    game, line = Game(5, variant=variant), " ".join(chungs(5))
    for text in (line, textwrap.fill(line, 24), textwrap.fill(line, 39), in_rows(5, ROWS[variant])):
        assert Game(text, variant=variant) == game
    assert Game(in_rows(5, ROWS[variant], 40)) == game
    assert listed(tmp_path, in_rows(5, ROWS[variant], 40)) == [game._board]
    assert listed(tmp_path, f"{line}\n{' '.join(chungs(6))}\n", variant) == [
        game._board,
        Game(6, variant=variant)._board,
    ]


@pytest.mark.parametrize("variant", ROWS)
def test_chungs_list_under_a_title(variant):
    game, title = Game(5, variant=variant), "This classic\n\n"
    assert Game(title + " ".join(chungs(5)), variant=variant) == game
    assert Game(title + in_rows(5, ROWS[variant], 40)) == game


def test_a_bare_list_in_doubt_is_refused(tmp_path):
    line = " ".join(chungs(5))
    for text, variant, fault in [
        (line, None, "'deck:' or 'minimal-klondike:'"),
        (line, "golf", "put 'deck:'"),
        (in_rows(5, ROWS["pyramid"]), None, "--variant pyramid"),
        (in_rows(5, ROWS["pyramid"], 40), "tripeaks", "tripeaks has rows of 3, 6, 9, 10"),
        (in_rows(5, ROWS["pyramid"]), "tripeaks", "tripeaks has 24 more cards, not 42"),
        (in_rows(5, [*ROWS["pyramid"][:-1], 23], 40), None, "24 more cards, not 23"),
    ]:
        with pytest.raises(InputError, match=fault):
            Game(text, variant=variant)
    with pytest.raises(InputError, match=r"line 1: .*'deck:'"):
        listed(tmp_path, line, ["pyramid", "klondike"])


@pytest.mark.parametrize(
    ("number", "variant", "first", "last", "chain"),
    [
        ("pysolfc:24", "pyramid", "4C", "5C", ""),
        ("pysolfc:98804262199142645760", "pyramid", "AH", "JS", ""),
        ("pysolfc:24", "tripeaks", "4C", "5C", "TC"),
        ("pysolfc:98804262199142645760", "tripeaks", "AH", "JS", "3C"),
        ("pysolfc:24", "golf", "4C 7S 5S KH TC", "AH JS TH 5C 3S", "JH"),
        ("pysolfc:98804262199142645760", "golf", "AH 8D QS 7H 3C", "JH 2C 3S JS KS", "3H"),
        ("pysolfc:24", "black-hole", "4C 3C 3S", "9C 3H 3D", "AS"),
        ("pysolfc:98804262199142645760", "black-hole", "AH QH 3H", "QC KS 7S", "AS"),
        ("kpat:1", "golf", "JD 5H KH AS 4H", "7C QC JS QH 4S", "TH"),
    ],
)
def test_numbers_deal_as_their_programs_do(number, variant, first, last, chain):
    board = Game(number, variant=variant)._board
    assert [names(pile) for pile in (board.columns[0], board.columns[-1], board.cleared)] == [
        first,
        last,
        chain,
    ]


def test_numbers_serve_only_layouts_that_are_dealt():
    relaxed = replace(find_variant("golf"), variant="relaxed", wrap=True)
    assert Game("pysolfc:24", variant=relaxed)._board == Game("pysolfc:24", variant="golf")._board
    for number, variant in [("kpat:1", "pyramid"), ("kpat:1", "black-hole"), ("pysol-old:1", "golf")]:
        with pytest.raises(InputError, match=f"no deal of {variant}"):
            Game(number, variant=variant)


@pytest.mark.parametrize("variant", ["golf", "black-hole"])
def test_black_hole_solvers_boards(variant, tmp_path):
    for game in played_out(variant):
        printed = f"Solved!\n\n[START BOARD]\n{solvers_board(game, ': ')}[END BOARD]\n\nMove a card"
        for text in (solvers_board(game), printed):
            assert on_show(Game(text)) == on_show(game)
    games = [Game(seed, variant=variant) for seed in range(60)]
    assert listed(tmp_path, "\n".join(map(solvers_board, games))) == [game._board for game in games]


@pytest.mark.parametrize("variant", ["golf", "black-hole"])
def test_boards_as_a_spreadsheet_saves_them(variant):
    for game in played_out(variant):
        for text in (solvers_board(game).replace(" ", ";"), solvers_board(game).replace("\n", ",,\n")):
            assert on_show(Game(text)) == on_show(game)


def test_boards_that_are_not_played():
    in_a_row = "Foundations: -\n" + in_rows(5, [4] * 13).upper()
    hole = solvers_board(Game(3, variant="black-hole")).splitlines()
    for text, variant, fault in [
        (in_a_row, None, "All in a Row"),
        (in_a_row, "black-hole", "All in a Row"),
        ("Foundations: " + in_rows(5, [1, 3, *[4] * 12]), None, "All in a Row"),
        ("\n".join(hole[:-1]), None, "17 columns, not 16"),
        ("\n".join([*hole[:-1], hole[1]]), None, "is repeated"),
        ("Talon: TC\nFoundations: QS\n3D 3H\n2C 6C 4S", None, "7 columns, not 2; .* colon"),
        ("\n".join(hole), "golf", "7 columns, not 17"),
    ]:
        with pytest.raises(InputError, match=fault):
            Game(text, variant=variant)


def test_kpats_save_of_golf():
    def move(pile, cards, position=0, turn="face-up"):
        tags = (
            f'<card suit="{SUIT_WORDS[suit]}" rank="{RANK_WORDS[RANKS.index(rank)]}" turn="{turn}"/>'
            for rank, suit in card_names(cards)
        )
        return f'<move pile="{pile}" position="{position}">{"".join(tags)}</move>'

    game = Game("kpat:1", variant="golf")
    board = game._board
    deal = "".join(move(f"stack{index}", column) for index, column in enumerate(board.columns))
    deal += move("talon", board.stock[::-1], turn="face-down") + move("waste", board.cleared)
    draw = move("waste", board.stock[:1], 1)
    save = (
        f'<kpat-game game-type="golf"><state>{deal}</state><state current="true">{draw}</state></kpat-game>'
    )
    assert on_show(Game(save)) == on_show(game.after("draw"))
    with pytest.raises(InputError, match="is of golf"):
        Game(save, variant="klondike")
