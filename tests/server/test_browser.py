"""Whole visits to the table, in a real browser."""

import json
import random
import signal
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import sync_playwright
from visitors import (
    DESK,
    DOUBLE_TAP,
    IS_CHROMIUM,
    PHONE,
    PROGRAM,
    SIDEWAYS,
    Served,
    Tapper,
    Toucher,
    Typist,
    Visitor,
    card_in_words,
    expect,
    launch,
)

from solistats.cli.server.page_text import rules_line
from solistats.engine import Game, Table, check, deal, list_variants, replay, solve
from solistats.engine.drawing.svg import spots, table_size

pytestmark = pytest.mark.skipif(not PROGRAM, reason="the browser is not on the PATH")
ON_A_PHONE = Toucher if IS_CHROMIUM else Visitor
either_hand = pytest.mark.parametrize("hand", [Visitor, Toucher], ids=["mouse", "finger"])


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield launch(driver)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    server = Served(tmp_path_factory.mktemp("served"))
    yield server
    server.stop()


@pytest.fixture
def visit(browser, served):
    """Opens an address in a browser of its own. An error that the test has not asked for fails it."""
    visitors, earlier = [], served.errors()

    def opened(address, hand=Visitor, size=DESK, motion="reduce", home=None, **settings):
        if hand is Toucher and not IS_CHROMIUM:
            pytest.skip("only Chromium can be sent touches")
        phone = {"has_touch": True, "is_mobile": True} if issubclass(hand, Toucher) else {}
        viewport = {"width": size[0], "height": size[1]}
        context = browser.new_context(viewport=viewport, reduced_motion=motion, **phone, **settings)
        visitors.append(hand(context, home or served.address))
        return visitors[-1].open(address)

    yield opened
    for visitor in visitors:
        visitor.page.context.close()
    assert [each for visitor in visitors for each in visitor.faults + visitor.complaints] == []
    assert "Traceback" not in served.errors().removeprefix(earlier)


def is_told(visitor, words):
    """The one error that is due."""
    visitor.reads(words, "#words.refused")
    assert all(words in each for each in visitor.complaints), visitor.complaints
    visitor.complaints.clear()


def sits_out_a_restart(served, how, *visitors):
    sights = [visitor.sight() for visitor in visitors]
    served.stop(how)
    try:
        for visitor in visitors:
            visitor.reads("connection is down", "#words.refused")
    finally:
        served.start()
    for visitor, sight in zip(visitors, sights, strict=True):
        expect(visitor["#words.refused"]).to_have_count(0)
        visitor.until(sight.__eq__)
        assert all("connection is down" in each for each in visitor.complaints), visitor.complaints
        visitor.complaints.clear()


def room_link(player):
    player.press("Room")
    link = player["#link"].inner_text()
    player.press("Close", "#room")
    return link


def test_a_game_is_won_by_mouse_with_a_friend_watching_through_new_deals_and_a_crash(served, visit):
    player, line = visit("?deal=3"), solve(3, short=True).line
    player.sees(Game(3))
    player.reads("Klondike, draw 3", "#rules")
    game = player.play(Game(3), line[:6])
    friend = visit(room_link(player).removeprefix(served.address), size=PHONE)
    assert friend.sees(game).cards == player.sight().cards and not friend["#undo"].is_visible()

    player.page.reload()
    player.sees(game)
    player.choose("whitehead", "own", deal=222)
    player.sees(Game(222, variant="whitehead"))
    other = player.play(Game(222, variant="whitehead"), ["draw"])
    friend.sees(other)
    player.page.go_back()
    player.sees(game)
    friend.sees(game)
    player.page.go_forward()
    player.sees(other)
    friend.sees(other)

    sits_out_a_restart(served, signal.SIGKILL, player, friend)
    player.open().continue_game("Seed 3", 6)
    player.sees(game)
    friend.sees(game)
    won = player.finish(game, line[6:])
    player.reads("Won!", "#ending-title")
    assert player["#ending"].bounding_box()["height"] < DESK[1] / 2
    friend.reads(f"score of {won.score}")
    if not IS_CHROMIUM:
        return
    with player.page.expect_download() as saved:
        player.press("Save", "#ending")
    assert f"Won with a score of {won.score}" in saved.value.path().read_text(encoding="utf-8")


def test_the_keyboard_loses_a_game_is_shown_the_win_and_then_wins_it(served, visit):
    lost = (check(seed, replay(seed, player="greedy").line[:25]) for seed in range(99))
    seed, judged = next((seed, each) for seed, each in enumerate(lost) if 0 < (each.lost_at or 0) < 20)
    player, start = visit(f"?deal={seed}", Typist), Game(seed)
    player.sees(start)
    friend = visit(room_link(player).removeprefix(served.address))
    player.page.keyboard.press("w")
    player.reads("can still be won")
    game = player.finish(start, judged.line)
    player.press("Give up")
    player.reads(f"Move {judged.lost_at} threw the game away", "#ending-words")
    friend.reads("given up")

    player.push(player["#show-win"])
    expect(player["#back"]).to_be_visible()
    player.page.keyboard.press("r")
    player.page.evaluate("Array(160).fill({ do: 'redo' }).forEach(ask)")
    player.until(
        lambda sight: sum(label.startswith("king") and "foundation" in label for label in sight.cards) == 4
    )
    is_told(player, "nothing to redo")
    assert not player["#ending"].is_visible()
    friend.sees(game)
    friend.page.close()
    player.push(player["#back"])
    player.sees(game)
    player.page.goto("about:blank")  # for longer than a reload, so that the server forgets the room
    player.page.go_back()
    player.sees(game)
    if IS_CHROMIUM:
        with player.page.expect_download() as saved:
            player.press("Save")
        assert f'"{start.columns[6][0]}"' in saved.value.path().read_text(encoding="utf-8")

    player.press("Restart")
    player.sees(start)
    player.press("Undo")
    player.sees(game)
    player.press("Restart")
    player.sees(start)
    player.press("Redo")
    player.sees(start.after(game.line[0]))
    player.press("Undo")
    player.sees(start)
    player.finish(start, solve(seed, short=True).line)
    player.reads("Won!", "#ending-title")
    player.press("Close", "#ending")
    for button in ("Hint", "Give up"):
        player.press(button)
        player.reads("This game is won")
    assert not player["#ending"].is_visible()
    player.press("Games")
    player.continue_game(f"Seed {seed}", len(game.line))
    player.sees(game)


def test_arrows_space_and_enter_reach_and_move_the_cards(visit):
    player = visit("?deal=0", Typist)
    player.sees(game := Game(0))
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "Space", "ArrowLeft", "Space"):
        player.page.keyboard.press(key)
    is_told(player, "10♣ cannot go on 8♠")
    for key in ("Space", "Escape", *["ArrowRight"] * 6, "Enter"):
        player.page.keyboard.press(key)
    player.sees(game.after("AD-F"))
    assert player[".moved"].count() == player[".turned"].count() == 1


def test_microsofts_617_is_won_by_dragging_on_a_phone(served, visit):
    player, start = visit("?deal=0", ON_A_PHONE, PHONE), Game("ms-freecell:617", variant="freecell")
    line = solve(start, short=True).line
    player.sees(Game(0))
    player.choose("freecell", "microsoft", number=617)
    player.sees(start)
    game = player.play(start, line[:6])
    player.page.reload()
    player.sees(game)
    sits_out_a_restart(served, signal.SIGINT, player)
    game = player.play(game, line[6:9])
    player.choose("freecell", "microsoft", number=617)
    player.continue_game("617", 9)
    player.sees(game)
    player.finish(game, line[9:])
    player.reads("Won!", "#ending-title")


@either_hand
def test_an_unsteady_hand_makes_only_the_moves_that_it_means(visit, hand):
    player, game = visit("?deal=3&draw=1", hand, PHONE, motion="no-preference"), Game(3, draw=1)
    player.sees(game)
    spot = player.corner(player.card("AH"))
    player.tap_at(*spot)
    player.page.wait_for_timeout(100)
    player.tap_at(*spot)
    player.page.wait_for_timeout(DOUBLE_TAP * 1000)
    player.sees(game := game.after("AH-F"))

    home = player.corner(player.card("AD"))
    player.slide(home, (player.corner(player.pile("F"))[0], 2))  # off the table, above the foundations
    player.page.wait_for_timeout(DOUBLE_TAP * 1000)
    player.sees(game)
    assert player.corner(player.card("AD")) == pytest.approx(home, abs=1)
    player.slide(home, (home[0] + 7, home[1] + 3))
    player.sees(game := game.after("AD-F"))

    stock = player.corner(player.pile("stock"))
    for _ in range(3):
        player.tap_at(*stock)
        player.page.wait_for_timeout(15)  # so that the next tap meets the drawn card in flight
    player.sees(game := game.after("draw", "draw", "draw"))
    player.slide(player.corner(player.card("6S")), player.corner(player.pile("4")))
    is_told(player, "6♠ cannot go on J♦")
    player.sees(game)

    game = player.hurry(game, ["draw"] * (len(game.stock) - 1))
    player.pause()
    player.tap_twice(stock)
    player.reads("double tap")
    player.sees(game := game.after("draw"))
    player.play(game, ["recycle"])


@either_hand
def test_quick_taps_and_slips_are_read_as_they_are_meant_in_each_family(visit, hand):
    player = visit("?deal=1&variant=spider", hand, PHONE, motion="no-preference")
    player.sees(game := Game(1, variant="spider"))
    player.tap_twice(player.corner(player.pile("stock")))
    player.reads("double tap")
    player.sees(game := game.after("draw"))
    card, source = str(game.legal_moves[0]).partition("-")[0].split("/")
    x, y = player.corner(player.card(card, source))
    player.slide((x, y), (x + (19 if source == "1" else -19), y))  # most of the way to the next column
    player.until(lambda sight: sight.moves == "2")
    x, y = player.corner(player.pile("stock"))
    player.slide((x, y), (x, y + 19))
    player.until(lambda sight: sight.moves == "3")

    player.open("?deal=2&variant=pyramid").sees(game := Game(2, variant="pyramid"))
    player.tap_twice(player.corner(".draw"))
    player.sees(game := game.after("draw", "draw"))
    recycle_mark = player[f"{player.pile('stock')} + text"]
    expect(recycle_mark).to_be_visible()
    player.hurry(game, [*["draw"] * 22, "recycle", *["draw"] * 24, "recycle", "draw"])
    expect(recycle_mark).to_be_hidden()  # in the last pass

    game, line = next(
        (game, line)
        for game in (Game(seed, variant="golf") for seed in range(99))
        for line in ([f"{card}-F" for card in column[:-3:-1]] for column in game.columns)
        if line[0] in map(str, game.legal_moves) and line[1] in map(str, game.after(line[0]).legal_moves)
    )
    player.open(f"?deal={game.title.split()[1]}&variant=golf").sees(game)
    x, y = player.corner(player.card(line[0][:2]))
    player.tap_twice((x, y), (x, y - 12))
    player.sees(game.after(*line))


def test_canfield_answers_every_tap_and_says_when_the_stock_only_goes_round(visit):
    player, game = visit("?deal=7&variant=canfield", ON_A_PHONE, PHONE), Game(7, variant="canfield")
    player.sees(game)
    player.tap(player.pile("heel"))
    is_told(player, "face down")
    line, game = replay(game, player="greedy").line, player.play(game, ["draw"])
    x, y = player.corner(player.card(str(game.waste[-1])))
    player.tap_at(x - 30, y)
    is_told(player, "Only the top card of the waste")
    player.press("Undo")
    player.sees(game := Game(7, variant="canfield"))
    table = Table(game)
    while not table.is_stuck():
        table.play(line[table.played])
    game = player.hurry(game, table.game.line)
    player.reads("No useful move is left", "#ending-words")
    player.press("Close", "#ending")
    player.play(game, [str(game.legal_moves[-1])])
    assert not player["#ending"].is_visible()


@either_hand
def test_hints_are_played_by_asking_again_or_by_a_tap(visit, hand):
    player = visit("?deal=3&draw=1", hand, PHONE)
    player.sees(Game(3, draw=1))
    for moves in ("1", "2"):
        player.press("Hint")
        expect(player[".hinted"]).to_have_count(2)
        player.press("Hint")
        player.reads(moves, "#moves")
    player.sees(Game(3, draw=1).after("AD-F", "AH-F"))

    player.choose("freecell", "microsoft", number=617)
    player.sees(Game("ms-freecell:617", variant="freecell"))
    player.press("Hint")
    expect(player[".hinted"]).to_have_count(2)
    player.page.reload()
    player.sees(Game("ms-freecell:617", variant="freecell"))
    for taps_card in (False, True, False):
        before = player.sight()
        player.press("Hint")
        expect(player[".hinted"]).to_have_count(2)
        player.press("Hint")
        hinted = player.until(before.__ne__)
        player.press("Undo")
        player.until(before.__eq__)
        player.press("Hint")
        expect(player[".hinted"]).to_have_count(2)
        gone = {label.split(",")[0] for label in set(before.cards) - set(hinted.cards)}
        hinted_card = ", ".join(f'.hinted[aria-label^="{card},"]' for card in gone)
        player.tap(hinted_card if taps_card else f".hinted:not({hinted_card})")
        player.until(hinted.__eq__)

    player.page.set_viewport_size({"width": SIDEWAYS[0], "height": SIDEWAYS[1]})
    player.press("Winnable?")
    player.reads("more.")
    assert player.page.evaluate(_CUT_OFF, "#words") == [] and player["#words"].inner_text().count(";") == 3
    player.tap("[data-card].hinted")
    player.until(hinted.__ne__)


@pytest.mark.skipif(not IS_CHROMIUM, reason="it sets the browser's clock")
def test_a_pack_is_played_by_the_players_day_and_then_in_turn(visit, tmp_path):
    games = [Game(seed, worry_back=False) for seed in (4, 3, 5)]
    line = solve(games[1], short=True).line
    rows = [
        game.rules.as_columns
        | {"seed": seed, "deck": deal(game, format="deck").strip(), "grade": "very hard"}
        | {"par_moves": 100, "par_score": 1200, "par_moves_line": " ".join(line)}
        for seed, game in zip((4, 3, 5), games, strict=True)
    ]
    dated = [row | {"date": f"2031-05-0{day}"} for day, row in enumerate(rows, 1)]
    for name, pack in {"dated.jsonl": dated, "plain.jsonl": [rows[2], rows[0]]}.items():
        (tmp_path / name).write_text("".join(f"{json.dumps(row)}\n" for row in pack))
    server = Served(tmp_path, "dated.jsonl")
    try:
        player = visit("", Toucher, (375, 553), home=server.address, timezone_id="Pacific/Auckland")
        player.page.clock.set_system_time(datetime.fromisoformat("2031-04-29T13:00Z"))
        player.open().reads("The pack has no deal for 2031-04-30", "#new-words")
        player.push(player["#new .main"])
        player.sees(games[0])

        player.page.clock.set_system_time(datetime.fromisoformat("2031-05-01T13:00Z"))  # the 2nd, there
        player.open().sees(games[1])
        player.reads("2031-05-02", "#title")
        player.reads("Very hard · Par: 100 moves, 1,200 points", "#about")
        game, address = player.play(games[1], line[:3]), player.page.url.removeprefix(server.address)
        friend = visit(address, home=server.address)
        friend.sees(games[1])
        friend.page.context.close()
        player.page.reload()
        player.sees(game)

        player.page.clock.set_system_time(datetime.fromisoformat("2031-05-02T13:00Z"))
        player.press("New")
        player.push(player["#new .main"])
        player.sees(games[2])
        player.choose(None, "day", day="2031-05-01")
        player.sees(games[0])

        server.stop()
        server.deal = "plain.jsonl"
        server.start()
        player.open(address).reads("from another pack", "#new-words")
        player.push(player["#new .main"])
        player.reads("Deal 1", "#title")
        player.sees(games[2])
        player.press("New")
        player.push(player["#new .main"])
        player.reads("Deal 2", "#title")
        player.press("Games")
        player.continue_game("2031-05-02", 3)
        player.sees(game)
        won = player.finish(game, line[3:], by_hand=1)
        over, short = len(won.line) - 100, 1200 - won.score
        player.reads(
            f"{abs(over)} {'more' if over > 0 else 'fewer'} than the par of 100 moves", "#ending-words"
        )
        player.reads(f"and {short} fewer than the par of 1,200 points.", "#ending-words")
        player.complaints[:] = [each for each in player.complaints if "connection is down" not in each]
    finally:
        server.stop()
    assert "Traceback" not in server.errors()


def test_a_pasted_board_brings_its_own_game(visit):
    player, game = visit("?deal=222&variant=whitehead"), Game(5, variant="seahaven")
    player.sees(Game(222, variant="whitehead"))
    player.press("New")
    player["[name=kind]"].select_option("own")
    player["[name=deal]"].fill(str(game))
    player.push(player["#new .main"])
    player.sees(game)


def test_a_game_is_found_by_typing_and_the_arrow_keys(visit):
    player = visit("?deal=222&variant=whitehead", Typist, PHONE)
    player.sees(Game(222, variant="whitehead"))
    player.press("New")
    for key in [*"yuk", "Backspace", "Backspace", "Backspace", "ArrowDown", "ArrowDown"]:
        player.page.keyboard.press(key)
    player.reads("Russian", "#variants label:has(:checked)")
    for key in "fortune's":
        player.page.keyboard.press(key)
    expect(player["#variants label:visible"]).to_have_count(1)
    player.page.keyboard.press("Enter")
    player.reads("Fortune's Favor", "#rules")


def test_mistakes_get_their_reasons_and_cost_nothing(served, visit):
    player, game = visit("?deal=222&variant=whitehead"), Game(222, variant="whitehead")
    player.sees(game)
    player.tap(player.card("7S"))
    is_told(player, "suit")
    game = player.play(game, ["draw"])
    player.press("Help")
    player.reads("run of one suit", "#help-rules")
    assert player["#keys"].is_visible()
    player.press("Close", "#help")

    player.choose("klondike", "own", deal="<b>x</b>")
    player.reads("<b>x</b>", "#new-words")
    player.press("Cancel", "#new")
    player.choose("freecell", "expert")
    player.reads("Dealing", "#new-words")
    player.press("Cancel", "#new")

    friend = visit("?deal=1", size=PHONE)
    friend.sees(Game(1))
    friend.press("Room")
    friend["[name=code]"].fill("22222-22222")
    friend.press("Watch", "#room")
    friend.reads("code", "#room-words")
    friend["[name=code]"].fill(room_link(player))
    friend.press("Watch", "#room")
    friend.sees(game)
    friend.sees(game := player.play(game, ["draw"]))

    other_tab = Visitor(player.page.context, served.address).open()
    other_tab.continue_game("Seed 222", 2)
    other_tab.sees(game)
    other_tab.choose("klondike", "own", deal="Seed 12", draw=3)
    other_tab.sees(Game(12))
    other_tab.play(Game(12), ["draw"])
    friend.page.reload()
    friend.sees(game)
    other_tab.page.close()

    player.choose("klondike", "hard", draw=1)
    player.reads("Klondike, draw 1", "#rules")
    assert solve(player.sight().title.split()[1], draw=1).won


def test_a_damaged_game_gets_one_message_and_a_new_deal(served, visit):
    player = visit("?deal=4242")
    player.sees(Game(4242))
    player.play(Game(4242), ["draw"])
    address = player.page.url
    player.page.goto("about:blank")
    with closing(sqlite3.connect(served.games)) as games, games:
        assert games.execute("UPDATE games SET rules = '{' WHERE deal = '4242'").rowcount == 1
    player.page.go_back()
    assert player.page.url == address
    player.reads("damaged", "#new-words")
    player.push(player["#new .main"])
    player.until(lambda sight: sight.moves == "0" and sight.cards)


_CUT_OFF = """(selector) => [...document.querySelectorAll(selector)].filter((node) => {
    const box = node.getBoundingClientRect();
    return box.width && (box.left < 0 || box.top < 0 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1
        || node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1);
}).map((node) => node.textContent)"""


def extremes():
    """The games that are the widest, the tallest, the longest in name, and the fullest in their heading."""
    sizes = {
        rules: table_size(spots(Game(1, variant=rules)._board, rules), rules) for rules in list_variants()
    }
    measures = [
        lambda rules: sizes[rules],
        lambda rules: sizes[rules][::-1],
        lambda rules: (len(rules.columns), rules.has_waste),
        lambda rules: (rules.clears, sizes[rules][1]),
        lambda rules: len(rules_line(Game(1, variant=rules))),
    ]
    return sorted({max(sizes, key=measure).variant for measure in measures})


def test_the_largest_games_fit_a_phone_either_way_up(visit):
    player, start = visit("?deal=48&variant=yukon", ON_A_PHONE, PHONE), Game(48, variant="yukon")

    def fits(variant):
        for (width, height), least in ((SIDEWAYS, 38), (PHONE, 32)):
            player.page.set_viewport_size({"width": width, "height": height})
            player.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            assert player[player.pile("1")].bounding_box()["width"] >= least, variant
            assert player.page.evaluate(_CUT_OFF, "header, #words, nav button") == [], variant

    player.sees(start)
    player.play(start, ["8H-2", "7C-5"])  # ten cards at once
    player.reads("turning over 10♣")
    fits("yukon")
    player.press("Help")
    player.reads("in order or not", "#help-rules")
    assert player["#keys"].is_visible() != IS_CHROMIUM
    for variant in extremes():
        player.open(f"?deal=1&variant={variant}").sees(Game(1, variant=variant))
        fits(variant)


@either_hand
def test_cards_are_dragged_between_two_rows_of_columns_and_to_a_chains_cell(visit, hand):
    player = visit("?deal=3&variant=bakers-dozen", hand, PHONE)
    player.sees(game := Game(3, variant="bakers-dozen"))
    tops = set()
    for move in ("2S-5", "AD-5", "AS-10"):
        game = player.play(game, [move])
        (_, top), (_, card_top) = player.corners(player.pile("8"), player.card(str(game.columns[7][0])))
        assert abs(card_top - top) < 3
        tops.add(top)
    assert len(tops) > 1  # the second row gave way

    player.open("?deal=11&variant=worm-hole").sees(game := Game(11, variant="worm-hole"))
    line = solve(11, variant="worm-hole").line
    assert line[0].endswith("-C")
    assert player.finish(player.play(game, line[:2]), line[2:], by_hand=1).won


def test_each_family_is_played_by_dragging(visit):
    player = visit("?deal=1")
    for variant in ("pyramid", "tripeaks", "black-hole", "spider", "forty-thieves", "canfield"):
        player.open(f"?deal=1&variant={variant}").sees(game := Game(1, variant=variant))
        for turn in range(4 if game.rules.has_stock else 2):
            game = player.play(game, [str(game.legal_moves[-1 if turn == 2 else 0])])
        assert player["#passes"].is_visible() == game.rules.has_waste
        if variant == "forty-thieves":
            assert (
                player["#stock"].inner_text() == str(len(game.stock))
                and "↻" not in player["#table"].text_content()
            )
        if game.rules.rest == "columns":
            assert player[".deals"].text_content() == str(len(game.stock) // 10) != "5"


def test_spider_is_won_by_a_finger_with_long_columns_and_hints(served, visit):
    player = visit("?deal=1&variant=spider-2-suits", ON_A_PHONE, PHONE)
    player.sees(game := Game(1, variant="spider-2-suits"))
    line = solve(game).line
    last_deal = max(turn for turn, move in enumerate(line) if move == "draw")
    game = player.hurry(player.play(game, line[:3]), line[3:last_deal])
    player.page.reload()
    player.sees(game)
    game = player.play(game, line[last_deal : last_deal + 4])
    assert max(map(len, game.columns)) >= 12
    friend = visit(room_link(player).removeprefix(served.address))
    friend.sees(game)
    player.page.set_viewport_size({"width": 667, "height": 260})
    for scroll in (0, 9999):
        player["#table"].evaluate("(table, top) => (table.scrollTop = top)", scroll)
        player.press("Hint")
        expect(player[".hinted"].last).to_be_in_viewport()
        player.page.reload()
        player.sees(game)
    player.press("Winnable?")
    player.reads("can still be won")
    game = player.hurry(game, line[last_deal + 4 : -1])
    player.press("Hint")
    expect(player[".hinted"].first).to_be_visible()
    player.press("Hint")
    player.reads("Won!", "#ending-title")
    friend.reads(f"score of {game.after(line[-1]).score}")


@either_hand
def test_giving_up_names_the_move_that_lost_or_marks_the_cards_that_did(visit, hand):
    player = visit("?deal=4&variant=spiderette", hand, (375, 553))
    player.sees(game := Game(4, variant="spiderette"))
    judged = check(4, player.play(game, ["draw"] * 4).line, variant="spiderette", node_limit=200_000)
    player.reads("No useful move is left", "#ending-words")
    player.press("What went wrong?", "#ending")
    player.reads(f"Move {judged.lost_at} threw the game away", "#ending-words")

    for address, game, labels in (
        ("?deal=39", Game(39), ["3♠", "3♣", "7♠", "8♥", "8♦"]),
        ("?deal=4&variant=whitehead", Game(4, variant="whitehead"), []),
        ("?deal=0&variant=pyramid", Game(0, variant="pyramid"), []),
    ):
        player.open(address).sees(game)
        game, why_lost = player.play(game, ["draw"]), check(game, []).why_lost
        player.press("Give up")
        player.reads(why_lost.words)
        expect(player[".marked"]).to_have_count(len(why_lost.cards))
        assert sorted(each[:2] for each in player[".labels text"].all_text_contents()) == labels
        for card in player[".marked"].all():
            expect(card).to_be_in_viewport(ratio=0.99)
        table = player["#table"].bounding_box()
        assert table["y"] + table["height"] <= player["#words"].bounding_box()["y"]
        assert (
            not player["#ending"].is_visible() and player.page.evaluate(_CUT_OFF, "#words, nav button") == []
        )
        player.play(game, ["draw"])
        expect(player[".marked, .labels text"]).to_have_count(0)


def test_a_pyramid_is_won_by_taps_on_a_phone_through_a_reload_and_a_crash(served, visit):
    player, game = visit("?deal=2&variant=pyramid", Tapper, PHONE), Game(2, variant="pyramid")
    player.sees(game)
    for name, let_go in (("3H", player.tap), ("5S", lambda _: player.page.keyboard.press("Escape"))):
        player.tap(player.card(name))  # the first is the stock's
        expect(player[f"{player.card(name)}.held"]).to_be_visible()
        let_go(player.card(name))
        expect(player[".held"]).to_have_count(0)
    player.move("2S+4H")
    is_told(player, "2♠ and 4♥ do not add to 13")
    player.move("KH-F")
    is_told(player, "K♥ is covered by 7♠ and 3♣")
    player.draw()
    player.reads("1", "#moves")
    player.press("Undo")
    player.sees(game)

    line = solve(game, short=True).line
    assert any(move.startswith("K") for move in line[:12]) and "draw" in line[:12]
    game = player.play(game, line[:12])
    player.page.reload()
    player.sees(game)
    player.reads(str(len(game.stock)), "#stock")
    friend = visit(room_link(player).removeprefix(served.address))
    assert friend.sees(game).cards == player.sight().cards
    sits_out_a_restart(served, signal.SIGKILL, player, friend)
    game = player.hurry(game, line[12:-1])
    player.press("Hint")
    expect(player[".hinted"]).to_have_count(2)
    player.tap("[data-card].hinted")
    player.reads("Won!", "#ending-title")
    friend.reads(f"score of {game.after(line[-1]).score}")


def test_the_keyboard_pairs_cards_and_plays_a_chain_to_a_dead_end_and_a_win(visit):
    player, game = visit("?deal=2&variant=pyramid", Typist), Game(2, variant="pyramid")
    keys = player.page.keyboard
    player.sees(game)
    player[player.card("JH")].focus()
    for key in ("ArrowDown", "Enter", *["ArrowRight"] * 6, "Enter"):
        keys.press(key)
    player.sees(game.after("5S+8H"))
    assert player.focus() == "6 of spades, row 7, free"

    player.choose("black-hole", "own", deal=1)
    player.sees(start := Game(1, variant="black-hole"))
    player.press("Help")
    assert "on the chain" in (words := player["#help"].inner_text()) and "add to 13" not in words
    keys.press("Escape")

    def enter(game, line):
        for move in line:
            player[player.card(move[:2])].press("Enter")
            player.sees(game := game.after(move))
        return game

    lost = enter(start, replay(start, player="greedy").line)
    player.reads(f"No move is left, with {51 - lost.cards_home} cards to go", "#ending-words")
    keys.press("Enter")
    player.reads("threw the game away", "#ending-words")
    keys.press("Escape")
    assert f"{card_in_words(lost.line[-1][:2])}, the chain" in player.sight().cards
    player.press("Restart")
    line = solve(start).line
    enter(player.hurry(start, line[:-5]), line[-5:])
    player.reads("Won!", "#ending-title")


def test_a_finger_scrolls_a_tall_table_except_by_a_card(visit):
    player, game = visit("?deal=1&variant=yukon", Toucher, (667, 260)), Game(1, variant="yukon")
    player.sees(game)
    table = player["#table"]
    x, y = player.corner(player.card("7D"))
    player.slide((x, y + 20), (x, y - 40))
    assert table.evaluate("(table) => table.scrollTop") == 0
    player.slide((x, y + 150), (x, y + 20))
    player.until(lambda _: table.evaluate("(table) => table.scrollTop") > 0)
    player.sees(game)
    player.complaints.clear()


class Walk:
    """Random actions at the table. Every position on the way must stay within reach of Games and Redo."""

    DEALS = (("klondike", 3), ("klondike", 5), ("whitehead", 3), ("freecell", 3))

    def __init__(self, player, served, seed):
        self.player, self.served, self.chance = player, served, random.Random(seed)
        self.games, self.played_deals = {}, set()
        self.arrive(Game(3))

    def arrive(self, game):
        self.game, self.sight = game, self.player.sees(game)
        self.games[self.sight] = game

    def start(self):
        return Game(self.sight.title.split()[1], variant=self.game.rules)

    def move(self):
        self.played_deals.add(self.start())
        for _ in range(self.chance.randint(2, 4)):
            if moves := self.game.legal_moves:
                self.arrive(self.player.play(self.game, [str(self.chance.choice(moves))]))

    def undo_and_redo(self):
        if self.game.line:
            self.player.press("Undo")
            self.player.until(self.sight.__ne__)
            self.player.press("Redo")
            self.arrive(self.game)

    def restart(self):
        if self.game.line:
            self.player.press("Restart")
            self.arrive(self.start())

    def give_up(self):
        self.player.press("Give up")
        expect(self.player["#ending"]).to_be_visible()
        if self.player["#show-win"].is_visible():
            self.player.push(self.player["#show-win"])
            expect(self.player["#back"]).to_be_visible()
            self.player.press("Redo")
            self.player.push(self.player["#back"])
            expect(self.player["#back"]).to_be_hidden()
        else:
            self.player.press("Close", "#ending")
        self.arrive(self.game)

    def reload(self):
        self.player.page.reload()
        self.arrive(self.game)

    def type_a_deal(self):
        variant, seed = self.chance.choice(self.DEALS)
        self.player.choose(variant, "own", deal=seed)
        expect(self.player["#new"]).to_be_hidden()
        self.decline_the_offer(Game(seed, variant=variant))

    def open_a_deal(self):
        variant, seed = self.chance.choice(self.DEALS)
        self.player.open(f"?deal={seed}&variant={variant}")
        self.decline_the_offer(Game(seed, variant=variant))

    def decline_the_offer(self, start):
        if start in self.played_deals:
            expect(self.player["#games"]).to_be_visible()
            self.player.push(self.player["#games [data-close]"])
        self.arrive(start)

    def back_and_forward(self):
        before = self.game
        self.type_a_deal()
        self.move()
        for step, game in ((self.player.page.go_back, before), (self.player.page.go_forward, self.game)):
            step()
            self.arrive(game)

    def continue_a_game(self):
        if self.played_deals:
            self.arrive(self.games[self.take(self.chance.choice(self.entries()))])

    def entries(self):
        self.player.press("Games")
        expect(self.player["#games"]).to_be_visible()
        return self.player["#saved button"].all()

    def take(self, entry):
        self.player.push(entry)
        expect(self.player["#games"]).to_be_hidden()
        return self.player.until(lambda sight: sight.cards)

    def crash(self):
        sits_out_a_restart(self.served, signal.SIGKILL, self.player)

    def reachable(self):
        player, sights = self.player, set()
        count = len(self.entries())
        player.page.keyboard.press("Escape")
        for _ in range(count):
            sight = self.take(self.entries()[-1])  # the oldest, which then becomes the newest
            if sight.moves != "0":
                player.press("Restart")
                sight = player.until(lambda sight: sight.moves == "0")
            while player["#redo"].get_attribute("aria-disabled") != "true":
                player.page.keyboard.press("r")
                sights.add(sight := player.until(sight.__ne__))
        return sights


@pytest.mark.parametrize("seed", [1])
def test_a_random_walk_loses_no_game_and_meets_no_error(served, visit, seed):
    walk = Walk(visit("?deal=3", Typist), served, seed)
    actions = [walk.undo_and_redo, walk.restart, walk.reload, walk.type_a_deal, walk.open_a_deal]
    actions = (
        [*actions, walk.back_and_forward, walk.continue_a_game] * 2
        + [walk.move] * 8
        + [walk.give_up, walk.crash]
    )
    walk.chance.shuffle(actions)
    for action in actions:
        print(action.__name__)  # for the report of a failure
        action()
    played = {sight for sight in walk.games if sight.moves != "0"}
    assert len(played) > 12
    assert played - walk.reachable() == set()
