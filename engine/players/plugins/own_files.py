"""A plug-in's own files, such as its weights and helper modules, as opposed to those of libraries."""

import hashlib
import os
import sys
import sysconfig
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from solistats.engine.results.whole_files import file_hash

_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "__pycache__", ".dist-info", ".egg-info")


@dataclass(frozen=True)
class Fingerprint:
    """What a plug-in read and played on a few fixed deals, to detect changes. See batch/fingerprints.py."""

    files: Mapping[str, str] = field(default_factory=dict)  # the hash of each file that it read
    read_each_game: Collection[str] = ()  # those of the files that it reads again for every game
    lines: Sequence[str] = field(default_factory=list)
    uses_chance: bool = False  # whether it draws random numbers other than from `view.rng`

    def __str__(self) -> str:
        return short_hash(repr((sorted(set(self.files.values())), self.lines)))


def is_own_file(path: str, origin: str) -> bool:
    """Whether a file is in the package of the plug-in at `origin`, or belongs to no library or system."""
    file = Path(os.path.realpath(path))
    folders = [part for part in file.parent.parts if part.endswith(_LIBRARY_FOLDERS)]
    if folders:
        return folders[-1].endswith("-packages") and origin.partition(".")[0] in (*file.parts, file.stem)
    return not any(map(file.is_relative_to, _system_folders()))


@cache
def _system_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]), "/dev", "/etc", "/proc", "/sys"]
    return [Path(os.path.realpath(each)) for each in folders]


def own_modules(origin: str, before: set[str]) -> dict[str, str]:
    """The source file of each of the plug-in's own modules, among those that were not imported `before`."""
    new = {name: each for name, each in sys.modules.copy().items() if name not in before}
    files = {name: str(getattr(each, "__dict__", {}).get("__file__")) for name, each in new.items()}
    return {
        name: file
        for name, file in files.items()
        if file.endswith(".py") and not name.startswith("solistats") and is_own_file(file, origin)
    }


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def current_hash(path: str) -> str | None:
    """A file's hash, or None if it cannot be read. The file is read again only if it has changed."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            status = Path(path).stat()
            return _cached_hash(path, status.st_ino, status.st_size, status.st_mtime_ns)
    return None


@cache
def _cached_hash(path: str, *stamp: int) -> str:
    return file_hash(Path(path))
