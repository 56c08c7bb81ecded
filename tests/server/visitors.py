"""A server, a browser, and a person at the table with a mouse, a keyboard or a finger.

SOLISTATS_BROWSER=firefox takes Firefox in place of Chromium. Playwright has no finger there, sees no download,
and counts the browser's own remark on a broken socket as an error.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

from solistats.engine import Table

IS_FIREFOX = os.environ.get("SOLISTATS_BROWSER") == "firefox"
_PROGRAMS = ("firefox-esr", "firefox") if IS_FIREFOX else ("chromium", "chromium-browser", "google-chrome")
PROGRAM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
DESK, PHONE, SIDEWAYS = (1200, 800), (375, 667), (667, 375)
PATIENCE = 8  # seconds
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
expect.set_options(timeout=PATIENCE * 1000)


def launch(driver):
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
    return driver.chromium.launch(executable_path=PROGRAM, args=quiet)


class Served:
    """`solistats serve`, which comes back on the same port with the same games."""

    def __init__(self, folder):
        self.games, self._errors, self._port = folder / "games.sqlite", folder / "errors.txt", 0
        self.start()

    def start(self):
        command = [Path(sys.executable).with_name("solistats"), "serve", "--no-browser"]
        with self._errors.open("a") as errors:
            self._process = subprocess.Popen(
                [*command, "--games", self.games, "--port", str(self._port)],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self.address = self._process.stdout.readline().split()[-1]
        self._port = int(self.address.rstrip("/").rpartition(":")[2])

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.communicate(timeout=PATIENCE)

    def errors(self):
        return self._errors.read_text()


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
        """Of copies in one pile, the highest."""
        if source is None:
            return self[f'[aria-label^="{card_in_words(name)},"]']
        label = f"{card_in_words(name)}, {'the waste' if source == 'W' else f'column {source}'}"
        return self[f'[aria-label="{label}"], [aria-label^="{label},"]'].last

    def pile(self, name):
        return self[f'.slot[data-pile="{name}"]'].first

    def sight(self):
        *texts, cards = self.page.evaluate("""() => [
            ...["title", "rules", "moves"].map((id) => document.getElementById(id)?.textContent),
            [...document.querySelectorAll("#table [role=button]")].map((stop) => stop.ariaLabel).sort()]""")
        return Sight(*texts, tuple(cards))

    def until(self, is_so):
        """Waits for a sight, and returns it."""
        deadline = time.monotonic() + PATIENCE
        while not is_so(sight := self.sight()):
            assert time.monotonic() < deadline, (sight, self["#words"].inner_text())
            self.page.wait_for_timeout(10)
        return sight

    def sees(self, game):
        """Waits until the count of moves and the columns are those of the engine's game."""
        (frame,) = Table(game).frames()
        columns = {
            (card_in_words(name), f"column {pile}")
            for _, name, _, _, face_up, pile, _ in frame
            if face_up and pile.isdigit()
        }

        def is_it(sight):
            shown = {tuple(label.split(", ")[:2]) for label in sight.cards if ", column" in label}
            return sight.moves == str(len(game.line)) and shown == columns

        return self.until(is_it)

    def reads(self, words, where="#words"):
        expect(self[where]).to_contain_text(words)

    def corner(self, locator):
        """A point of a card that shows even when others lie on it, once the cards are at rest."""
        return locator.evaluate("""async (node) => {
            await Promise.allSettled(document.getAnimations().map((each) => each.finished));
            const { x, y, width } = node.getBoundingClientRect();
            return [x + width / 3, y + width / 10];
        }""")

    # Hands

    def tap_at(self, x, y):
        self.page.mouse.click(x, y)

    def slide(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def push(self, locator):
        locator.click()

    def press(self, name, within="nav"):
        self.push(self[f'{within} button:text-is("{name}")'])

    def tap(self, locator):
        self.tap_at(*self.corner(locator))

    def move(self, move):
        name, _, pile = move.partition("-")
        if "+" in move:
            self.slide(*(self.corner(self.card(each)) for each in move.split("+")))
        elif pile:
            self.slide(self.corner(self.card(*name.split("/"))), self.corner(self.pile(pile)))
        else:
            self.tap(self.pile("stock"))

    # Errands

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

    def choose(self, variant, kind, **typed):
        """Fills in the dialog for a new deal, and sends it."""
        self.press("New")
        self["[name=variant]"].select_option(variant)
        self["[name=kind]"].select_option(kind)
        for name, text in typed.items():
            self[f"[name={name}]"].evaluate("(field) => (field.value = '')")  # Firefox would add to a number
            self[f"[name={name}]"].fill(str(text))
        self.push(self["#new .main"])

    def continue_game(self, title, moves):
        """From the open list of games."""
        self.push(self["#saved button"].filter(has_text=title).filter(has_text=f"{moves} move"))


class Typist(Visitor):
    def push(self, locator):
        self.page.bring_to_front()  # Firefox takes Enter for a click only there
        locator.press("Enter")

    def move(self, move):
        name, _, pile = move.partition("-")
        self.card(name).press(pile) if pile else self.page.keyboard.press("d")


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
