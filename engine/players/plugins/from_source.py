"""Finding a plug-in's class: in a file, in a module, or through an entry point."""

import importlib
import inspect
import linecache
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from solistats.engine.errors import InputError, located
from solistats.engine.files import decode, read_file
from solistats.engine.players.plugins.own_files import own_modules, short_hash

ENTRY_POINT_GROUP = "solistats.players"
_LARGEST_FILE_MB = 10


_loaded: dict["Source", list[str]] = {}  # the modules of its own that each plug-in imported


@dataclass(frozen=True)
class Source:
    """Where a plug-in's class is defined.

    A file's text is sent to the workers with this, so they need no shared disk, and editing the file does
    not affect a run in progress.
    """

    origin: str  # a file's absolute path, or a module's name
    class_name: str
    text: str | None = None

    def load(self) -> type:
        before = set(sys.modules) if self not in _loaded else None
        try:
            with redirect_stdout(sys.stderr):
                module = _import(self.origin) if self.text is None else _run_file(self.origin, self.text)
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {self.origin}: {type(error).__name__}: {error}") from None
        if before is not None:
            _loaded[self] = list(own_modules(self.origin, before))
        found = getattr(module, self.class_name, None)
        if not inspect.isclass(found):
            raise InputError(f"{self.origin} has no class {self.class_name}")
        if not callable(getattr(found, "choose", None)):
            raise InputError(f"{self.class_name} in {self.origin} has no choose(self, view) method")
        return found

    def code_hash(self) -> str:
        """The hash of the file that defines the class, which is the first part of its version."""
        text = self.text
        if text is None:
            try:
                text = inspect.getsource(sys.modules[self.load().__module__])
            except (OSError, TypeError):
                raise InputError(
                    f"cannot read the source of {self.origin}, whose hash is its version"
                ) from None
        return short_hash(text)


def installed_players() -> dict[str, Source]:
    return {each.name: Source(each.module, each.attr) for each in entry_points(group=ENTRY_POINT_GROUP)}


def find_source(name: str) -> Source:
    """The source that `file.py:Class` or `package.module:Class` names. No code is run."""
    origin, class_name = name.rsplit(":", 1)
    if not origin.endswith(".py"):
        return Source(origin, class_name)
    path = Path(origin).expanduser()
    with located(origin):
        return Source(
            str(path.resolve()),
            class_name,
            decode(read_file(path, _LARGEST_FILE_MB, "a player's file")).replace("\r\n", "\n"),
        )


def _import(name: str) -> ModuleType:
    search_too(Path.cwd())
    return importlib.import_module(name)


@cache
def _run_file(path: str, text: str) -> ModuleType:
    search_too(Path(path).parent)
    module = ModuleType(f"solistats_plugin_{Path(path).stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path  # for tracebacks
    exec(compile(text, path, "exec"), vars(module))
    return module


def forget_files() -> None:
    """Forget the plug-ins that were loaded, so that the next load runs their code and reads their weights."""
    _run_file.cache_clear()
    while _loaded:
        for name in _loaded.popitem()[1]:
            sys.modules.pop(name, None)


def search_too(folder: Path) -> None:
    """Let plug-ins import modules from this folder."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
