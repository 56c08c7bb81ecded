"""The part of Playwright's interface that the browser tests use, for WebKitGTK through W3C WebDriver.

Playwright drives only its own build of WebKit. This drives Debian's: `apt install webkit2gtk-driver xvfb`.
Clicks and keys are real input events. The driver turns a touch into a mouse click, and reports neither
downloads nor requests, so a test that needs a finger is skipped, and no stray request is noticed.
"""

import atexit
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

IS_CHOSEN = os.environ.get("SOLISTATS_BROWSER") == "webkit"
PROGRAM = shutil.which("Xvfb") and shutil.which("WebKitWebDriver")
PATIENCE = 30  # seconds; a busy machine may take long over a search

_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "Space": " ",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
# At its usual size, the browser's toolbar keeps the window wider than a phone. This styles no page.
_NARROW_TOOLBAR = "* { min-width: 0; padding: 0; margin: 0; border-width: 0; font-size: 1px; }"
# WebDriver has no events, so the page keeps its errors and console lines until the next script collects them.
_RUN = """
if (!window.heard) {{
    window.heard = [];
    console.info = (text) => heard.push(["console", text]);
    addEventListener("error", ({{ message }}) => heard.push(["pageerror", message]));
    addEventListener("unhandledrejection", ({{ reason }}) => heard.push(["pageerror", String(reason)]));
    {init_scripts}
}}
const value = ({script});
return Promise.resolve(typeof value === "function" ? value(...arguments) : value)
    .then((result) => [result ?? null, heard.splice(0)]);
"""
_IS_VISIBLE = (
    "(node) => node.checkVisibility({ visibilityProperty: true }) && node.getClientRects().length > 0"
)
_TEXT = "(node) => node.textContent.replace(/\\s+/g, ' ').trim()"
# An element's middle, or a point above it where GTK's scroll bar lies over the middle.
_CLEAR_POINT = """(node) => {
    node.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = node.getBoundingClientRect();
    const points = [2, 4].map((part) => [x + width / 2, y + height / part]);
    return points.find((point) => node.contains(document.elementFromPoint(...point)));
}"""


def _wait(look, what):
    """Returns the first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.03)
    return seen


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Browser:
    def new_context(self, viewport, reduced_motion, **_touch_screen):
        return Context(viewport, reduced_motion)

    def new_page(self, **options):
        return self.new_context(**options).new_page()


class Context:
    """A browser with a screen and a driver of its own, since a driver serves one session at a time."""

    def __init__(self, viewport, reduced_motion):
        self.viewport, self.pages, self.front = viewport, [], None
        with ExitStack() as self._started:
            home = Path(self._started.enter_context(tempfile.TemporaryDirectory()))
            (gtk := home / "gtk-3.0").mkdir()
            (gtk / "gtk.css").write_text(_NARROW_TOOLBAR)
            (gtk / "settings.ini").write_text(
                f"[Settings]\ngtk-enable-animations={reduced_motion != 'reduce':d}"
            )
            screen = self._start("Xvfb -displayfd 1 -screen 0 1400x1000x24", stdout=subprocess.PIPE)
            settings = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "CACHE", "DATA")} | {
                "DISPLAY": f":{int(screen.stdout.readline())}",
                "GDK_BACKEND": "x11",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card
            }
            with socket.create_server(("127.0.0.1", 0)) as free:
                self._port = free.getsockname()[1]
            self._start(f"WebKitWebDriver --port={self._port}", env=os.environ | settings)
            _wait(lambda: _is_listening(self._port), "the driver")
            self._session = "/session"
            self._session += "/" + self.send("", {"capabilities": {}})["sessionId"]
            self._started.callback(self.send, "", method="DELETE")
            self._started = self._started.pop_all()
        atexit.register(self._started.close)  # in case a test fails before it can close this

    def _start(self, command, **options):
        process = self._started.enter_context(subprocess.Popen(command.split(), process_group=0, **options))
        self._started.callback(os.killpg, process.pid, signal.SIGTERM)
        return process

    def send(self, path, body=None, method="POST"):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=4 * PATIENCE)) as driver:
            driver.request(method, self._session + path, json.dumps(body or {}) if method == "POST" else None)
            answer = driver.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, (path, value)
        return value

    def new_page(self):
        if self.pages:
            handle = self.send("/window/new", {"type": "window"})["handle"]
        else:
            handle = self.send("/window", method="GET")
        self.pages.append(page := Page(self, handle))
        page.set_viewport_size(self.viewport)
        return page

    def close(self):
        with self._started:
            while self.pages:
                self.pages.pop().evaluate("null")  # collects the last errors


class Page:
    def __init__(self, context, handle):
        self.context, self._handle = context, handle
        self._listeners, self._init_scripts = {}, ""
        self.mouse, self.keyboard = Mouse(self), Keyboard(self)

    def send(self, *command, **options):
        self.bring_to_front()
        return self.context.send(*command, **options)

    def bring_to_front(self):
        if self.context.front is not self:
            self.context.send("/window", {"handle": self._handle})
            self.context.front = self

    def close(self):
        if self.context.pages == [self]:
            return self.context.close()
        self.send("/window", method="DELETE")
        self.context.pages.remove(self)

    def on(self, event, listener):
        self._listeners[event] = listener

    def add_init_script(self, script):
        """The script runs once a page has loaded, which is later than in Playwright."""
        self._init_scripts += script

    def evaluate(self, script, *arguments):
        script = _RUN.format(init_scripts=self._init_scripts, script=script)
        result, heard = self.send("/execute/sync", {"script": script, "args": arguments})
        for event, text in heard:
            self._listeners[event](SimpleNamespace(text=text))
        return result

    def _navigate(self, path, **body):
        self.evaluate("null")  # collects this page's errors
        self.send(path, body)
        self.evaluate("null")  # listens for the next page's

    def goto(self, url):
        self._navigate("/url", url=url)

    def reload(self):
        self._navigate("/refresh")

    def go_back(self):
        self._navigate("/back")

    def go_forward(self):
        self._navigate("/forward")

    @property
    def url(self):
        return self.send("/url", method="GET")

    def set_viewport_size(self, size):
        toolbar = self.evaluate("outerHeight - innerHeight")
        self.send("/window/rect", {"width": size["width"], "height": size["height"] + toolbar})
        self.wait_for_function(f"innerWidth === {size['width']} && innerHeight === {size['height']}")

    def set_default_timeout(self, _milliseconds):
        """Every wait here lasts for PATIENCE."""

    def wait_for_function(self, script):
        _wait(lambda: self.evaluate(script), script)

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def locator(self, selector):
        """Takes CSS, which may end in Playwright's `:visible` or `:text-is("words")`."""
        css, visible, text = re.fullmatch(r'(.*?)(?:(:visible)|:text-is\((".*")\))?', selector).groups()
        is_wanted = _IS_VISIBLE if visible else f"(node) => ({_TEXT})(node) === {text}" if text else "Boolean"
        return Locator(self, f"[...document.querySelectorAll({json.dumps(css)})].filter({is_wanted})")

    def __getattr__(self, name):
        """`page.click(selector)` is short for `page.locator(selector).first.click()`, and so on."""
        method = getattr(Locator, name)
        return lambda selector, *arguments: method(self.locator(selector).first, *arguments)


class Mouse:
    def __init__(self, page):
        self._page, self._place = page, (0, 0)

    def _act(self, *actions):
        self._page.send("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def move(self, x, y, steps=1):
        (left, top), self._place = self._place, (x, y)
        for step in range(1, steps + 1):
            place = {"x": round(left + (x - left) * step / steps), "y": round(top + (y - top) * step / steps)}
            self._act({"type": "pointerMove", "duration": 0, **place})

    def down(self):
        self._act({"type": "pointerDown", "button": 0})

    def up(self):
        self._act({"type": "pointerUp", "button": 0})

    def click(self, x, y):
        self.move(x, y)
        self._act({"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})


class Keyboard:
    def __init__(self, page):
        self._page = page

    def press(self, chord):
        keys = [_KEYS.get(key, key) for key in chord.split("+")]
        actions = [{"type": "keyDown", "value": key} for key in keys]
        actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self._page.send("/actions", {"actions": [{"type": "key", "id": "keys", "actions": actions}]})


class Locator:
    """`nodes` is the JavaScript for an array of elements, which are looked for afresh at each use."""

    def __init__(self, page, nodes):
        self.page, self.nodes = page, nodes

    def filter(self, has_text):
        has = f"(node) => ({_TEXT})(node).toLowerCase().includes({json.dumps(has_text.lower())})"
        return Locator(self.page, f"{self.nodes}.filter({has})")

    def nth(self, index):
        return Locator(self.page, f"{self.nodes}.slice({index}).slice(0, 1)")

    first = property(lambda self: self.nth(0))
    last = property(lambda self: self.nth(-1))

    def all(self):
        return [self.nth(index) for index in range(self.count())]

    def each(self, function):
        return self.page.evaluate(f"{self.nodes}.map({function})")

    def count(self):
        return len(self.each("Boolean"))

    def evaluate(self, function, argument=None):
        (value,) = _wait(
            lambda: self.each(f"(node) => ({function})(node, {json.dumps(argument)})"), self.nodes
        )
        return value

    def is_visible(self):
        return any(self.each(_IS_VISIBLE))

    def is_hidden(self):
        return not self.is_visible()

    def is_checked(self):
        return self.evaluate("(node) => node.checked")

    def inner_text(self):
        return self.evaluate("(node) => node.innerText")

    def text_content(self):
        return self.evaluate("(node) => node.textContent")

    def get_attribute(self, name):
        return self.evaluate(f"(node) => node.getAttribute({json.dumps(name)})")

    def bounding_box(self):
        """Playwright's box of a shape in an SVG takes in the outline, which WebKit's leaves out."""
        return self.evaluate("""(node) => {
            const { x, y, width, height } = node.getBoundingClientRect();
            const { stroke, strokeWidth } = getComputedStyle(node);
            const line = stroke === "none" ? 0 : parseFloat(strokeWidth) * node.getScreenCTM().a;
            return { x: x - line / 2, y: y - line / 2, width: width + line, height: height + line };
        }""")

    def focus(self):
        _wait(lambda: self.evaluate("(node) => (node.focus(), node === document.activeElement)"), self.nodes)

    def press(self, key):
        self.focus()
        self.page.keyboard.press(key)

    def click(self):
        self.page.mouse.click(*_wait(lambda: self.evaluate(_CLEAR_POINT), f"a clear view of {self.nodes}"))

    tap = click

    def fill(self, text):
        """Sets a field's value by script, as Playwright does for a slider or a list of options."""
        self.focus()
        self.evaluate(f"""(field) => {{
            field.value = {json.dumps(text)};
            for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, {{ bubbles: true }}));
        }}""")

    select_option = fill


class Expectation:
    def __init__(self, locator):
        self._locator = locator

    def _wait(self, function, is_so):
        seen = []  # the latest look, for the message of a failure

        def look():
            seen[:] = self._locator.each(function)
            return is_so(seen)

        _wait(look, (self._locator.nodes, "which gave", seen))

    def to_contain_text(self, words):
        self._wait(_TEXT, lambda texts: len(texts) == 1 and words in texts[0])

    def to_have_text(self, words):
        self._wait(_TEXT, lambda texts: texts == [words])

    def to_have_count(self, count):
        self._wait(_TEXT, lambda texts: len(texts) == count)

    def to_be_visible(self):
        self._wait(_IS_VISIBLE, lambda shown: shown == [True])

    def to_be_hidden(self):
        self._wait(_IS_VISIBLE, lambda shown: not any(shown))

    def to_be_in_viewport(self, ratio=0):
        part_in_view = """(node) => {
            const { left, right, top, bottom, width, height } = node.getBoundingClientRect();
            const within = (from, to, limit) => Math.max(0, Math.min(to, limit) - Math.max(from, 0));
            return within(left, right, innerWidth) * within(top, bottom, innerHeight) / (width * height) || 0;
        }"""
        self._wait(part_in_view, lambda parts: len(parts) == 1 and parts[0] > max(0, ratio - 0.001))
