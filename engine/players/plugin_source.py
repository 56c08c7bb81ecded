"""Finding a plug-in's class: in a file, in a module, or through an entry point."""

import hashlib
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

ENTRY_POINT_GROUP = "solistats.players"
_LARGEST_FILE_MB = 10


@dataclass(frozen=True)
class Source:
    """A file's text travels with this, so workers need not share a disk, and edits cannot reach a run."""

    origin: str  # a file's absolute path, or a module's name
    class_name: str
    text: str | None = None

    def load(self) -> type:
        try:
            with redirect_stdout(sys.stderr):
                module = _import(self.origin) if self.text is None else _run_file(self.origin, self.text)
        except (Exception, SystemExit) as error:
            raise InputError(f"cannot load {self.origin}: {type(error).__name__}: {error}") from None
        found = getattr(module, self.class_name, None)
        if not inspect.isclass(found):
            raise InputError(f"{self.origin} has no class {self.class_name}")
        if not callable(getattr(found, "choose", None)):
            raise InputError(f"{self.class_name} in {self.origin} has no choose(self, view) method")
        return found

    def digest(self) -> str:
        text = self.text
        if text is None:
            try:
                text = inspect.getsource(sys.modules[self.load().__module__])
            except (OSError, TypeError):
                raise InputError(
                    f"cannot read the source of {self.origin}, whose hash is its version"
                ) from None
        return digest_of(text)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def installed_players() -> dict[str, Source]:
    return {each.name: Source(each.module, each.attr) for each in entry_points(group=ENTRY_POINT_GROUP)}


def find_source(name: str) -> Source:
    """`file.py:Class` or `package.module:Class`."""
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
    """The next load runs a plug-in's file again, so that it reads its weights again."""
    _run_file.cache_clear()


def search_too(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
