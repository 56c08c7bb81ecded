"""A server, a browser, and a person at the table with a mouse, a keyboard or a finger.

SOLISTATS_BROWSER=firefox takes Firefox in place of Chromium. Playwright has no finger there, sees no download,
and counts the browser's own remark on a broken socket as an error.
SOLISTATS_BROWSER=webkit takes WebKit: see webkit.py.
"""

import os
import re
import shutil
import signal
import time
from itertools import chain
from typing import NamedTuple

import forking
import webkit
from conftest import _be_the_command
from playwright.sync_api import expect

from solistats.engine import Table

IS_FIREFOX = os.environ.get("SOLISTATS_BROWSER") == "firefox"
IS_CHROMIUM = not (IS_FIREFOX or webkit.IS_CHOSEN)
_PROGRAMS = ("firefox-esr", "firefox") if IS_FIREFOX else ("chromium", "chromium-browser", "google-chrome")
PROGRAM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
DESK, PHONE, SIDEWAYS = (1200, 800), (375, 667), (667, 375)
PATIENCE = 30  # seconds; a busy machine may take long over a search
DOUBLE_TAP = 0.5  # seconds, after which a tap is a new one

_SUITS = {"C": "clubs", "S": "spades", "D": "diamonds", "H": "hearts"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_REPORT_COMPLAINTS = """
new MutationObserver(() => {
  const words = document.querySelector("#words.refused")?.textContent;
  if (words && words !== window.lastComplaint) console.info(`complaint: ${words}`);
  window.lastComplaint = words;
}).observe(document, { subtree: true, childList: true, attributeFilter: ["class"] });
"""
_SIGHT = """() => [
    ...["title", "rules", "moves"].map((id) => document.getElementById(id)?.textContent),
    [...document.querySelectorAll("#table [role=button]")].map((stop) => stop.ariaLabel).sort()]"""
_NEXT_SIGHT = f"""async (last) => {{
    const look = {_SIGHT};
    if (JSON.stringify(look()) === JSON.stringify(last)) await new Promise((done) => {{
        new MutationObserver((_, observer) => JSON.stringify(look()) === JSON.stringify(last) || done(observer.disconnect()))
            .observe(document, {{ subtree: true, childList: true, attributeFilter: ["aria-label"] }});
        setTimeout(done, 200);
    }});
    return look();
}}"""
_CORNERS = """async (selectors) => {
    await Promise.allSettled(document.getAnimations().map((each) => each.finished));
    return selectors.map((selector) => {
        const nodes = [...document.querySelectorAll(selector)];
        const { x, y, width } = nodes.at(selector.startsWith(".slot") ? 0 : -1).getBoundingClientRect();
        return [x + width / 3, y + width / 10];
    });
}"""
_HURRY = """(requests) => {
    const { position } = listeners;
    let due = requests.length;
    if (due) listeners.position = (told) => --due || (listeners.position = position)(told);
    requests.forEach(ask);
}"""
expect.set_options(timeout=PATIENCE * 1000)
if webkit.IS_CHOSEN:
    PROGRAM, expect = webkit.PROGRAM, webkit.Expectation


def launch(driver):
    if webkit.IS_CHOSEN:
        return webkit.Browser()
    if IS_FIREFOX:
        quiet = {
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
        }
        preferences = quiet | {"ui.prefersReducedMotion": 1}
        return driver.firefox.launch(
            channel="moz-firefox", executable_path=PROGRAM, firefox_user_prefs=preferences
        )
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # Each visitor has a window, whose address bar would start a page of its own.
    thrifty = [
        "--disable-gpu",
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    ]
    return driver.chromium.launch(executable_path=PROGRAM, args=quiet + thrifty)


class Served:
    """`solistats serve`, which comes back on the same port with the same games."""

    def __init__(self, folder, deal=""):
        self.deal = deal
        self.games, self._folder, self._port, self._runs = folder / "games.sqlite", folder, 0, []
        self.start()

    def start(self):
        (streams := self._folder / str(len(self._runs))).mkdir()
        (streams / "stdout").touch()
        self._runs.append(streams)
        words = f"solistats serve {self.deal} --no-browser --games games.sqlite --port {self._port}"
        self._process = forking.Process(target=_be_the_command, args=(words.split(), self._folder, streams))
        self._process.start()
        while not (said := (streams / "stdout").read_text()).endswith("\n"):
            self._process.join(0.02)
            assert self._process.is_alive(), self.errors()
        self.address = said.split()[-1]
        self._port = int(self.address.rstrip("/").rpartition(":")[2])

    def stop(self, how=signal.SIGINT):
        os.kill(self._process.pid, how)
        self._process.join(PATIENCE)
        assert not self._process.is_alive()

    def errors(self):
        return "".join((streams / "stderr").read_text() for streams in self._runs)


class Sight(NamedTuple):
    title: str
    rules: str
    moves: str
    cards: tuple[str, ...]


def card_in_words(name):
    return f"{_RANKS.get(name[0], name[0])} of {_SUITS[name[1]]}"


class Visitor:
    """One tab. `complaints` has each error that it showed, and `faults` each script error or stray request."""

    def __init__(self, context, home):
        self.page, self._home = context.new_page(), home
        self.complaints, self.faults = [], []
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.add_init_script(_REPORT_COMPLAINTS)
        self.page.on(
            "console", lambda said: said.text.startswith("complaint") and self.complaints.append(said.text)
        )
        self.page.on("pageerror", lambda error: "ws://" in str(error) or self.faults.append(error))
        self.page.on(
            "request",
            lambda sent: sent.url.startswith((home, "data:", "blob:")) or self.faults.append(sent.url),
        )

    # Eyes

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def card(self, name, source=None):
        """A selector. Of copies in one pile, the last that it finds is the highest."""
        if source is None:
            return f'[aria-label^="{card_in_words(name)},"]'
        label = f"{card_in_words(name)}, {'the waste' if source == 'W' else f'column {source}'}"
        return f'[aria-label="{label}"], [aria-label^="{label},"]'

    def pile(self, name):
        return f'.slot[data-pile="{name}"]'

    def sight(self, last=None):
        """If it is still the `last`, the page waits a little for another."""
        *texts, cards = self.page.evaluate(_NEXT_SIGHT, last and [*last[:-1], list(last.cards)])
        return Sight(*texts, tuple(cards))

    def until(self, is_so):
        """Waits for a sight, and returns it. Patience runs out only while nothing changes."""
        last, deadline = None, 0
        while not is_so(sight := self.sight(last)):
            if sight != last:
                last, deadline = sight, time.monotonic() + PATIENCE
            assert time.monotonic() < deadline, (sight, self["#words"].inner_text())
        return sight

    def sees(self, game):
        """Waits until the count of moves and the columns are those of the engine's game."""
        (frame,) = Table(game).frames()
        columns = {
            (card_in_words(name), f"row {row + 1}" if game.rules.places else f"column {pile}")
            for _, name, _, _, face_up, pile, row in frame
            if face_up and pile.isdigit()
        }

        def is_it(sight):
            shown = {
                tuple(label.split(", ")[:2]) for label in sight.cards if re.search(", (column|row)", label)
            }
            return sight.moves == str(len(game.line)) and shown == columns

        return self.until(is_it)

    def reads(self, words, where="#words"):
        expect(self[where]).to_contain_text(words)

    def corners(self, *selectors):
        """A point of each card that shows even when others lie on it, once the cards are at rest."""
        return self.page.evaluate(_CORNERS, list(selectors))

    def corner(self, selector):
        return self.corners(selector)[0]

    # Hands

    def tap_at(self, x, y):
        self.page.mouse.click(x, y)

    def slide(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def tap_twice(self, first, second=None):
        """Two taps in quick succession, by default in one place."""
        self.tap_at(*first)
        self.page.wait_for_timeout(40)
        self.tap_at(*second or first)

    def push(self, locator):
        locator.click()

    def press(self, name, within="nav"):
        self.push(self[f'{within} button:text-is("{name}")'])

    def tap(self, selector):
        self.tap_at(*self.corner(selector))

    def pause(self):
        """As if the hand waited too long for its next tap to make a double tap."""
        self.page.evaluate("lastRelease = null")

    def draw(self):
        self.pause()
        self.tap('[aria-label="Draw"], [aria-label^="the stock,"]:not(svg:has(.draw) *)')

    def move(self, move):
        name, _, pile = move.partition("-")
        if "+" in move:
            self.slide(*self.corners(*map(self.card, move.split("+"))))
        elif pile:
            self.slide(*self.corners(self.card(*name.split("/")), self.pile(pile)))
        else:
            self.draw()

    # Longer tasks

    def open(self, address=""):
        self.page.goto(self._home + address)
        return self

    def play(self, game, line):
        """Plays on from a game, checks each position, and returns the last. The table finishes a sure win."""
        table = Table(game)
        for move in line:
            if table.game.won:
                break
            table.play(move)
            self.move(move)
            self.sees(game := game.after(*table.last_turn))
        return game

    def hurry(self, game, line):
        """Skips the middle of a long game: the page sends its moves all at once, and draws only the last."""
        table, requests = Table(game), []
        for move in line:
            table.play(move)
            card, _, pile = move.replace("+", "-").partition("-")
            requests.append({"do": "place", "card": card, "pile": pile} if pile else {"do": "draw"})
        self.page.evaluate(_HURRY, requests)
        self.sees(game := game.after(*chain.from_iterable(table.turns)))
        return game

    def finish(self, game, line, by_hand=4):
        """Wins, with only the last few turns made by hand."""
        table = Table(game)
        for move in line:
            if not table.game.won:
                table.play(move)
        late = max(0, table.played - by_hand)
        return self.play(self.hurry(game, line[:late]), line[late:])

    def choose(self, variant, kind, **typed):
        """Fills in the dialog for a new deal, and sends it."""
        self.press("New")
        if variant:
            self[f'[name=variant][value="{variant}"]'].click()
        self["[name=kind]"].select_option(kind)
        for name, text in typed.items():
            self[f"[name={name}]"].evaluate("(field) => (field.value = '')")  # Firefox would add to a number
            self[f"[name={name}]"].fill(str(text))
        self.push(self["#new .main"])

    def continue_game(self, title, moves):
        """From the open list of games."""
        self.push(self["#saved button"].filter(has_text=title).filter(has_text=f"{moves} move"))


class Typist(Visitor):
    def focus(self):
        return self.page.evaluate("document.activeElement.ariaLabel")

    def push(self, locator):
        self.page.bring_to_front()  # Firefox takes Enter for a click only there
        locator.press("Enter")

    def move(self, move):
        name, _, pile = move.partition("-")
        self[self.card(name)].press(pile) if pile else self.page.keyboard.press("d")


class Toucher(Visitor):
    """Touches go in as the screen's do, so the browser decides whether each is a drag or a scroll."""

    def __init__(self, context, home):
        super().__init__(context, home)
        self._screen = context.new_cdp_session(self.page)

    def _touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def tap_at(self, x, y):
        self._touch("touchStart", (x, y))
        self._touch("touchEnd")

    def slide(self, start, end):
        self._touch("touchStart", start)
        for part in (1 / 3, 2 / 3, 1):
            self._touch(
                "touchMove", [here + part * (there - here) for here, there in zip(start, end, strict=True)]
            )
        self._touch("touchEnd")

    def push(self, locator):
        locator.tap()


class Tapper(Toucher if IS_CHROMIUM else Visitor):
    """Plays a clearing game with no drag."""

    def move(self, move):
        if move in ("draw", "recycle"):
            return self.draw()
        self.pause()
        for corner in self.corners(*map(self.card, move.removesuffix("-F").split("+"))):
            self.tap_at(*corner)
