"""Finding a plug-in's class: in a file, in a module, or through an entry point."""

import hashlib
import importlib
import inspect
import linecache
import os
import sys
import sysconfig
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from solistats.engine.errors import InputError, located
from solistats.engine.files import decode, read_file

ENTRY_POINT_GROUP = "solistats.players"
_LARGEST_FILE_MB = 10
_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "__pycache__", ".dist-info", ".egg-info")

_loaded: dict["Source", list[str]] = {}  # the modules of its own that each plug-in imported


@dataclass(frozen=True)
class Source:
    """A file's text travels with this, so workers need not share a disk, and edits cannot reach a run."""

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
    """The next load runs a plug-in's files again, so that it reads its weights again."""
    _run_file.cache_clear()
    while _loaded:
        for name in _loaded.popitem()[1]:
            sys.modules.pop(name, None)


def is_own_file(path: str, origin: str) -> bool:
    """Whether a file is in the package of the plug-in at `origin`, or belongs to no library or system."""
    file = Path(os.path.realpath(path))
    folders = [part for part in file.parent.parts if part.endswith(_LIBRARY_FOLDERS)]
    if folders:
        return folders[-1].endswith("-packages") and origin.partition(".")[0] in (*file.parts, file.stem)
    return not any(map(file.is_relative_to, _others_folders()))


@cache
def _others_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]), "/dev", "/etc", "/proc", "/sys"]
    return [Path(os.path.realpath(each)) for each in folders]


def own_modules(origin: str, before: set[str]) -> dict[str, str]:
    """The source file of each module that was not imported `before`, and is no library's."""
    files = {
        name: str(getattr(each, "__dict__", {}).get("__file__")) for name, each in sys.modules.copy().items()
    }
    return {
        name: file
        for name, file in files.items()
        if name not in before
        and file.endswith(".py")
        and not name.startswith("solistats")
        and is_own_file(file, origin)
    }


def file_digest(path: str) -> str | None:
    """None if it is not a plain file that can be read."""
    with suppress(OSError):
        if Path(path).is_file():
            status = Path(path).stat()
            return _file_digest(path, status.st_ino, status.st_size, status.st_mtime_ns)
    return None


@cache
def _file_digest(path: str, *stamp: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def search_too(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
