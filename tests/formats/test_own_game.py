"""A number, board or save plays the game that it belongs to, as its program deals it."""

import asyncio
import random
import re
from contextlib import suppress

import printouts
import pyarrow.parquet as pq
import pytest

from solistats.cli.server.dealer import Dealer
from solistats.engine import Game, InputError, deal, simulate, solve
from solistats.engine.formats.boards import open_board, own_game
from solistats.engine.formats.programs import numberings
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.rules.cards import RANKS
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.variants import GUESSED_FIRST, GUESSED_LAST

# The last column, then the first card of the stock or reserve or the cards in the cells. From PySolFC's own
# dealing code for its game 32000.
PYSOLFC = {
    "klondike": "7S3D5S2S8STS9HAD",
    "whitehead": "7S3D5S2S8STS9HAD",
    "vegas": "7S3D5S2S8STS9HAD",
    "saratoga": "7S3D5S2S8STS9HAD",
    "trigon": "7S3D5S2S8STS9HAD",
    "thumb-and-pouch": "7S3D5S2S8STS9HAD",
    "smokey": "7S3D5S2S8STS9HAD",
    "yukon": "3H2C9C6S9STS5HAH7HKSAS",
    "russian": "3H2C9C6S9STS5HAH7HKSAS",
    "australian": "3DACTSQSAD",
    "westcliff": "3C9SQHTC",
    "thirty-six": "3H5S6SQDQHJHTD",
    "northwest-territory": "3D9D6S9H6H5HQSJHTD",
    "king-albert": "TH9CTS7DQHAH4SJHKSQC",
    "raglan": "JC6S6H4C3S2HKSQC",
    "somerset": "3C8S5HJD8CKS7CAS",
    "beleaguered-castle": "TH4H6H4S2DKC",
    "freecell": "TH2SQD4C8C5C",
    "bakers-game": "TH2SQD4C8C5C",
    "eight-off": "TH2SQD4C8C5C7C8HKCAS",
    "seahaven": "3C9SQH8C8HKCAS",
}


def last_cards(game):
    piles = dict(line.split(":") for line in re.sub(r"[][]| -", "", str(game)).split("\n"))
    rest = piles.get("stock", piles.get("reserve", "")).split()[:1] or piles.get("cells", "").split()
    return "".join([*piles[str(len(game.columns))].split(), *rest])


def run(tmp_path, **options):
    path = simulate(**options, player="random", workers=1, out=tmp_path / "run.parquet", overwrite=True)
    return pq.read_table(path).to_pylist()


def kpat_save(family, *games):
    """A state for each game, with the cards that have moved."""
    states, before = [], set()
    for game in games:
        piles = dict(line.split(":") for line in str(game).split("\n"))
        now = set()
        for number in range(len(game.columns)):
            down = piles[str(number + 1)].rpartition("]")[0].split()
            cards = re.findall(r"\w\w", piles[str(number + 1)])
            now |= {(f"store{number}", row, card, row < len(down)) for row, card in enumerate(cards)}
        now |= {(f"freecell{at}", 0, card, False) for at, card in enumerate(piles.get("cells", "").split())}
        for rank, suit in piles.get("foundations", "").split():
            home = f"target{'CDHS'.index(suit)}"
            now |= {(home, row, RANKS[row] + suit, False) for row in range(RANKS.index(rank) + 1)}
        moves = [
            f'<move pile="{pile}" position="{row}"><card suit="{printouts.SUIT_WORDS[card[1]]}" '
            f'rank="{printouts.RANK_WORDS[RANKS.index(card[0])]}" turn="face-{"down" if down else "up"}"/></move>'
            for pile, row, card, down in sorted(now - before)
            if card != "-"
        ]
        states.append(f"<state>{''.join(moves)}</state>")
        before = now
    return f'<kpat-game game-type="{family}">{"".join(states)}</kpat-game>'


def built_on(game):
    """The games up to the first move onto a card."""
    move = next(move for move in game.legal_moves if str(move)[-1].isdigit())
    return game, game.after(move)


@pytest.mark.parametrize("variant", PYSOLFC)
def test_a_pysolfc_number_is_its_deal_of_the_variant(variant):
    game = Game("pysolfc:32000", variant=variant)
    assert last_cards(game) == PYSOLFC[variant]
    assert Game(Game("pysolfc:32000"), variant=variant) == game


def test_kpat_fills_the_cells_first():
    assert last_cards(Game("kpat:16", variant="seahaven")) == "6S6C7DJSTC" + "THQC"
    assert "cells: JD 2D 9H JC" in deal("kpat:1", variant="eight-off")
    assert Game("kpat:1", variant="freecell") == Game("ms-freecell:1")


def test_numbers_as_people_write_them():
    assert Game("pysolfc:ms24", variant="freecell", worry_back=False) == Game("ms-freecell:24")
    for number in ("11,982", " #11 982", "11.982"):
        assert Game(f"ms-freecell:{number}").title == "ms-freecell:11982"
    with pytest.raises(InputError, match="not a ms-freecell deal number"):
        Game("ms-freecell:617,11982")


@pytest.mark.parametrize(
    ("number", "variant"),
    [
        ("ms-freecell:1", "klondike"),
        ("greenfelt:1", "yukon"),
        ("kpat:1", "raglan"),
        ("pysolfc:1", "wasp"),
        ("kpat:1", "fore-cell"),
    ],
)
def test_a_number_has_no_deal_of_a_layout_that_its_program_lacks(number, variant):
    with pytest.raises(InputError, match=f"no deal of {variant}"):
        Game(number, variant=variant)


def test_a_borrowed_layout_is_noted(caplog):
    assert Game("kpat:1", variant="russian").columns == Game("kpat:1", variant="yukon").columns
    assert caplog.messages == ["Note: kpat numbers give deals of yukon, played here by the rules of russian."]


@pytest.mark.parametrize("variant", ["yukon", "raglan", "beleaguered-castle", "eight-off", "seahaven"])
def test_an_opening_board_plays_its_game(variant):
    assert Game(deal(5, variant=variant)) == Game(5, variant=variant)


@pytest.mark.parametrize(
    ("family", "variant"),
    [
        *(("freecell", each) for each in ("freecell", "bakers-game", "eight-off", "seahaven")),
        *[("castle", "beleaguered-castle"), ("yukon", "yukon")],
    ],
)
def test_a_kpat_save_plays_its_game(family, variant):
    dealt = (Game(f"kpat:{number}", variant=variant) for number in range(1, 99))
    games = built_on(
        next(game for game in dealt if any(str(move)[-1].isdigit() for move in game.legal_moves))
    )
    assert Game(kpat_save(family, *games)) == games[-1]
    assert Game(kpat_save(family, games[0]), variant=variant) == games[0]


def test_a_kpat_save_of_another_game_is_refused():
    with pytest.raises(InputError, match="is of freecell or bakers-game, and eight-off"):
        Game(kpat_save("freecell", Game("ms-freecell:1")), variant="eight-off")
    forecell = {"columns": [6] * 8, "cells": 4, "cells_dealt": 4, "deal": "open", "unit": "single"}
    dealt = (Game(f"kpat:{number}", variant=forecell) for number in range(1, 99))
    games = built_on(
        next(game for game in dealt if any(str(move)[-1].isdigit() for move in game.legal_moves))
    )
    with pytest.raises(InputError, match="of no built-in game"):
        Game(kpat_save("freecell", *games))
    assert Game(kpat_save("freecell", *games), variant=forecell) == games[-1]


def test_a_lone_unknown_card_follows_by_elimination():
    for hidden in ("JH", "QH"):  # face down, and in the stock
        assert Game(deal(0).replace(hidden, "??")) == Game(0)
    game = Game(3, draw=1)
    for move in solve(game).line:
        game = game.after(move)
        if str(game.view()).count("??") == 1:
            break
    assert solve(game.view()).outcome == "won"


def test_a_list_plays_its_own_game(tmp_path):
    def games(deals, **options):
        return {(row["variant"], row["draw"]) for row in run(tmp_path, deals=deals, **options)}

    assert games(["ms-freecell:617", deal(5, variant="freecell")]) == {("freecell", 1)}
    assert games(["greenfelt.net/klondike?game=4"]) == {("klondike", 1)}
    assert games([Game(5, variant="whitehead")]) == {("whitehead", 1)}
    assert games(["ms-freecell:617", 5], variant="freecell") == {("freecell", 1)}
    for deals, cause in [
        (["ms-freecell:617", 5], "deal 2: this deal is of klondike.*--variant"),
        ([5, "greenfelt.net/klondike?game=4"], "deal 2: .*--draw"),
    ]:
        with pytest.raises(InputError, match=cause):
            games(deals)


def test_a_file_plays_the_game_that_it_names_or_holds(tmp_path):
    def rules_of(text):
        (tmp_path / "list").write_text(text)
        read_list(tmp_path / "list", choice=(choice := RuleChoice()))
        return [rules.variant for rules in choice.rule_sets]

    assert rules_of("seed,variant\n5,yukon\n6,Yukon\n") == ["yukon"]
    assert rules_of(deal(5, variant="seahaven", format="fc-solve")) == ["seahaven"]
    assert rules_of(kpat_save("castle", Game(5, variant="beleaguered-castle"))) == ["beleaguered-castle"]
    with pytest.raises(InputError, match="'raglan, yukon', not one built-in game"):
        rules_of("seed,variant\n5,yukon\n6,raglan\n")


def test_a_run_of_other_cards_is_not_extended(tmp_path, monkeypatch):
    options = {"numbering": "kpat", "variant": "seahaven", "player": "random", "workers": 1}
    simulate(deals=1, **options, out=tmp_path / "old.parquet")
    monkeypatch.setattr(numberings, "_conversion", lambda *_: ((), ()))
    with pytest.raises(InputError, match="has other cards"):
        simulate(deals=2, **options, out=tmp_path / "old.parquet")


def test_a_run_deals_numbers_as_solve_does(tmp_path):
    deck = deal("kpat:16", variant="seahaven", format="deck")
    for deals in ({"deals": ["kpat:16"]}, {"deals": 1, "seed": 16, "numbering": "kpat"}):
        (row,) = run(tmp_path, **deals, variant="seahaven")
        assert row["deck"] == deck
        assert Game(row, variant="freecell") == Game("kpat:16", variant="freecell")
        with pytest.raises(InputError, match="share no deck"):
            run(tmp_path, **deals, variant=["seahaven", "freecell"])
    with pytest.raises(InputError, match="positions and not decks"):
        run(tmp_path, deals=1, numbering="pysolfc", variant="thirty-six")


@pytest.mark.parametrize(
    ("text", "usual", "rules"),
    [
        ("5", "whitehead", "whitehead, draw 2"),
        (deal(5), "whitehead", "whitehead, draw 2"),
        ("pysolfc:5", "yukon", "yukon"),
        ("ms-freecell:5", "klondike", "freecell"),
        (deal(5, variant="freecell"), "klondike", "freecell"),
        (deal(5), "freecell", "klondike, draw 3"),
        ("greenfelt.net/klondike?game=4", "klondike", "klondike, draw 1"),
    ],
    ids=lambda value: value[:20],
)
def test_at_the_table_a_deals_own_game_outranks_the_one_shown(text, usual, rules):
    asked = {"deal": text, "usual": usual, "usual_draw": "2"}
    assert str(asyncio.run(Dealer(Game(0).rules, None, None, None).deal(asked)).rules).startswith(rules)


@pytest.mark.parametrize("variant", ["beleaguered-castle", "simple-simon"])
def test_an_unknown_card_does_not_count_against_a_game_dealt_face_up(variant):
    game = Game(3, variant=variant)
    assert Game(str(game).replace("6H", "??")) == game


def test_a_title_that_names_another_of_klondikes_kin_is_not_overruled():
    with pytest.raises(InputError, match="freecell has 8 columns, not 7"):
        Game(f"FreeCell\n{Game(3)}")


def test_a_board_in_play_that_fits_one_game_plays_it(caplog):
    game = Game(1, variant="somerset")
    game = game.after(game.legal_moves[0])
    assert Game(f"Somerset\n{game}") == game and not caplog.messages
    game = Game(1, variant="king-albert")
    game = game.after(next(move for move in game.legal_moves if move.target == "column"))
    assert Game(str(game)) == game and "laid out as king-albert" in caplog.text


def texts_of(variant):
    """A deal as a deck, and as boards before and during play, with and without a title."""
    game, rng = Game(2, variant=variant), random.Random(0)
    boards = [str(game)]
    with suppress(InputError):
        boards.append(deal(2, variant=variant, format="fc-solve"))
    while game.legal_moves and len(game.line) < 12:
        game = game.after(rng.choice(game.legal_moves))
    boards += [str(game), str(game.view()), f"{variant} fan club\n{game}", f"Lucas' carpet\n{game}"]
    return [deal(2, variant=variant, format="deck"), *boards]


def reading_of(text):
    try:
        return parse_deal(text).own_game()
    except InputError as refusal:
        return str(refusal)


def test_the_rarer_games_change_no_reading_of_a_common_games_deal(monkeypatch):
    texts = [text for variant in GUESSED_FIRST for text in texts_of(variant)]
    with_them = list(map(reading_of, texts))
    for module in (own_game, open_board):
        monkeypatch.setattr(module, "GUESSED_LAST", ())
    assert list(map(reading_of, texts)) == with_them
    note = "it has the cards of spider or forty-thieves, and is played as spider; --variant overrules"
    assert reading_of(deal(2, variant="gypsy", format="deck")) == ("spider", note)


@pytest.mark.parametrize("variant", GUESSED_LAST)
def test_a_rarer_games_board_is_read_by_its_title_and_gives_a_deck_of_that_deal(variant, caplog):
    game = Game(2, variant=variant)
    titled = f"{variant.replace('-', ' ').title()}\n{game}"
    assert Game(titled) == game and not caplog.messages
    assert Game(deal(titled, format="deck"), variant=variant) == game


@pytest.mark.parametrize(
    "variant", ["fan", "carpet", "lucas", "worm-hole", "bakers-dozen", "spanish-patience"]
)
def test_a_board_that_can_only_be_a_rarer_games_needs_no_title(variant):
    assert Game(deal(2, variant=variant)) == Game(2, variant=variant)
