"""The pages, in a real browser."""

import re
import shutil

import pytest
import webkit

from solistats.engine import Game, check, replay, solve

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PROGRAM, expect = (webkit.PROGRAM, webkit.Expectation) if webkit.IS_CHOSEN else (CHROMIUM, playwright.expect)
pytestmark = pytest.mark.skipif(not PROGRAM, reason="the browser is not on the PATH")


@pytest.fixture(scope="module")
def browser():
    if webkit.IS_CHOSEN:
        yield webkit.Browser()
        return
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def phone(browser):
    """A page at phone width that fails the test on any script error or request beyond its own file."""
    page = browser.new_page(viewport={"width": 375, "height": 700}, has_touch=True, reduced_motion="reduce")
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
    yield page
    assert not faults
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()


def test_a_line_is_stepped_played_and_scrubbed(cli, phone):
    name = "<img src=x onerror=alert(1)>.txt"
    (cli.folder / name).write_text("3")
    assert cli("solve --out line.html", name).stdout == ""
    solved = solve(3, short=True)
    words = solved.words()
    phone.goto((cli.folder / "line.html").as_uri())

    def assert_at(moves):
        assert phone.inner_text("#count") == f"Move {moves} of {len(words)}"
        assert phone.inner_text("#words") == ["The start", *words][moves]

    assert name in phone.inner_text("h1")
    assert phone.locator(".back[display=inline]").count() == 21 + 24
    phone.click("#next")
    phone.keyboard.press("ArrowRight")
    phone.tap("svg")
    assert_at(3)
    phone.keyboard.press("ArrowLeft")
    assert_at(2)
    phone.click("#moves button[value='7']")
    assert_at(7)
    assert phone.locator(".moved").count() > 0 and phone.inner_text("[aria-current]").endswith(solved.line[6])
    phone.fill("#scrub", "50")
    assert_at(50)
    phone.click("#play")
    phone.wait_for_function("document.getElementById('scrub').value > 50")
    phone.keyboard.press("End")
    assert_at(len(words))
    assert phone.inner_text("#score") == str(solved.score) and phone.inner_text("#play") == "Play"
    assert (
        phone.evaluate(
            "new Set([...document.querySelectorAll('[data-card]')].map(card => card.style.transform)).size"
        )
        == 4
    )


def test_the_report_stands_alone(cli, phone):
    cli(
        "simulate --deals 100 --player greedy --player exhaustive --node-limit 5000 --workers 1 --out",
        "results/<b>.parquet",
    )
    cli("report")
    phone.goto((cli.folder / "report.html").as_uri())
    assert set(phone.evaluate("[...document.images].map(image => image.naturalWidth > 0)")) == {True}
    assert phone.locator("table").count() == 4 and phone.locator("b").count() == 0
    assert phone.evaluate(
        "[...document.querySelectorAll('td')].every(cell => cell.getBoundingClientRect().right <= innerWidth)"
    )
    assert "as deals accumulate" not in phone.inner_text("body")
    assert "--deals 100 --node-limit 5000 --out 'results/<b>.parquet'" in phone.inner_text("pre")


def test_a_very_long_column_scrolls_and_leaves_the_buttons_in_view(tmp_path, phone):
    rules = {"columns": [49, 1, 1, 1], "deal": "open", "unit": "group"}
    (tmp_path / "long.html").write_text(Game(0, variant=rules).html(), encoding="utf-8")
    phone.goto((tmp_path / "long.html").as_uri())
    assert phone.evaluate("table.parentNode.scrollHeight > table.parentNode.clientHeight")
    assert phone.locator("#score").bounding_box()["y"] < 700
    assert phone.inner_text("#count") == "No moves" and phone.locator("button:visible").count() == 0


def test_a_lost_line_says_how_it_ended_on_any_screen(tmp_path, phone):
    lost = replay(38)
    (tmp_path / "lost.html").write_text(lost.html(), encoding="utf-8")
    phone.goto((tmp_path / "lost.html").as_uri())
    assert phone.is_hidden("#ending")
    for control in ("#next", "#peek"):
        phone.click(control)
        phone.keyboard.press("Space")
        assert phone.inner_text("#count").startswith("Move 2 of") and phone.inner_text("#play") == "Play"
    assert not phone.is_checked("#peek")
    for give_focus in (lambda: phone.click("h1"), lambda: phone.focus("#play")):
        give_focus()
        for label in ("Pause", "Play"):
            phone.keyboard.press("Space")
            assert phone.inner_text("#play") == label
    for width, height in [(844, 390), (667, 320), (375, 553), (375, 700)]:
        phone.set_viewport_size({"width": width, "height": height})
        phone.keyboard.press("End")
        assert "The player heuristic lost." in phone.inner_text("#ending")
        phone.wait_for_function("felt.scale * CARD.width >= 40")
        for button in [*phone.locator("#controls button").all(), phone.get_by_text("Go to move")]:
            expect(button).to_be_in_viewport(ratio=1)
        ending = phone.locator("#ending").bounding_box()
        assert ending["y"] + ending["height"] <= phone.locator("#controls").bounding_box()["y"]


def test_a_deal_that_cannot_be_won_has_its_cards_marked(tmp_path, phone):
    phone.set_viewport_size({"width": 375, "height": 553})
    for number, answer in enumerate([solve(39), replay(39), check(39, "draw")]):
        (page := tmp_path / f"{number}.html").write_text(answer.html(), encoding="utf-8")
        phone.goto(page.as_uri())
        phone.click("#last")
        assert phone.locator(".marked").count() == 6
        phone.tap("#ending button")
        assert re.fullmatch("The start.*can never move.*", phone.inner_text("#words"))
        for card in phone.locator(".marked").all():
            expect(card).to_be_in_viewport(ratio=0.99)
        labels = phone.locator(".labels text").all_text_contents()
        assert sorted(each[:2] for each in labels) == ["3♠", "3♣", "7♠", "8♥", "8♦"]


def test_the_last_pass_shows_no_sign_to_recycle(tmp_path, phone):
    game = Game(0, passes=2).after(*["draw"] * 8, "recycle")
    (tmp_path / "passes.html").write_text(game.html(), encoding="utf-8")
    phone.goto((tmp_path / "passes.html").as_uri())
    phone.click("#last")
    assert phone.is_hidden(sign := ".slot[data-pile=stock] + text")
    phone.click("#back")
    assert phone.is_visible(sign)


@pytest.mark.parametrize("seed", range(4))
def test_a_lost_line_is_judged_as_check_judges_it(seed):
    lost = replay(seed, draw=3, player="random")
    judged, page = check(seed, lost.line, draw=3, node_limit=200_000), lost.html()
    assert ("No play could have won" in page) == (judged.lost_at == 0)
    assert (f"Move {judged.lost_at} lost it" in page) == bool(judged.lost_at) == ('class="losing"' in page)
    if judged.lost_at:
        assert any(f"This would have kept the win: {each.words}." in page for each in judged.kept)


def test_a_page_is_written_whole_and_replaces_no_file_unasked(cli):
    page = cli.folder / "line.html"
    cli("replay --seed 3 --out line.html")
    written = page.read_text(encoding="utf-8")
    assert written == cli("replay --seed 3 --format html").stdout
    for command in ("solve 3", "replay --seed 3"):
        assert "--overwrite" in cli.refusal(f"{command} --out line.html")
        assert "only a page" in cli.refusal(f"{command} --out line.json")
        assert "only a page" in cli.refusal(f"{command} --out other.html --format json")
    cli.refusal("solve no-such-deal --out line.html --overwrite")
    assert page.read_text(encoding="utf-8") == written and list(cli.folder.iterdir()) == [page]
    cli("solve 3 --out line.html --overwrite")
    assert "Played by exhaustive" in page.read_text(encoding="utf-8")
