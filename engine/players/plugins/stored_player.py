"""Loading the plug-in that a row names. A results file is not trusted, so the code's hash is checked."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from typing import TypeAlias

from solistats.engine.errors import InputError, notes
from solistats.engine.players.plugins.from_source import Source, find_source, installed_players, search_too
from solistats.engine.players.plugins.own_files import short_hash
from solistats.engine.players.plugins.plugin import PlugIn
from solistats.engine.results.foreign.cells import is_same_version
from solistats.engine.results.player_names import parse_spec
from solistats.engine.results.provenance import without_fingerprint

Confirm: TypeAlias = Callable[[str], bool]

_DEEPEST_REEXPORT = 4


def stored_plug_in(spec: str, version: str | None, node_limit: int, confirm: Confirm | None) -> PlugIn:
    """Load a plug-in, but only if its code still has the hash in `version`, and `confirm` agrees."""
    name, settings = parse_spec(spec)
    source = find_source(name) if ":" in name else installed_players().get(name)
    if source is None:
        raise InputError(
            f"the player {name} is not installed; if it is a class, give it as `player` from Python"
        )
    files = {short_hash(text): path for path, text in _sources(source)}
    # What the class declares, and its fingerprint, are known only once it is loaded.
    code = without_fingerprint(version or "").partition("+")[0]
    file = next((path for digest, path in files.items() if code and is_same_version(code, digest)), None)
    if file is None:
        found = f"is now version {next(iter(files))}" if files else "cannot be found"
        raise InputError(
            f"the stored player version of {name} is {version}, and its code {found}, so it was not run; "
            "to run it all the same, replay the deal without the file"
        )
    notes.warning("The rows were played by %s, whose code is %s.", name, file)
    if confirm and not confirm("Run that code?"):
        raise InputError(f"{name} was not run")
    return PlugIn(name, source, settings, node_limit)


def _sources(source: Source) -> Iterator[tuple[str, str]]:
    """The path and text of each file that may define the class, found without running any."""
    if source.text is not None:
        yield source.origin, source.text
    else:
        search_too(Path.cwd())
        yield from _module_sources(source.origin, source.class_name, _DEEPEST_REEXPORT)


def _module_sources(module: str, class_name: str, depth: int) -> Iterator[tuple[str, str]]:
    """A module's source, and that of each module from which it imports the class."""
    spec = _spec_of(module)
    if not (depth and spec and spec.origin and spec.origin.endswith(".py")):
        return
    linecache.checkcache(spec.origin)
    yield spec.origin, (text := "".join(linecache.getlines(spec.origin)))
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(text)):
            for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                if isinstance(node, ast.ImportFrom) and (alias.asname or alias.name) in (class_name, "*"):
                    origin = resolve_name("." * node.level + (node.module or ""), spec.parent)
                    yield from _module_sources(origin, alias.name.replace("*", class_name), depth - 1)


def _spec_of(module: str) -> ModuleSpec | None:
    """Find a module as `importlib.util.find_spec` does, but without importing the packages above it."""
    spec, parts = None, module.split(".")
    for length in range(1, len(parts) + 1):
        folders = spec and list(spec.submodule_search_locations or ())
        # Give only the last part: with a dotted name, the finder expects the parent to be imported.
        specs = (
            finder.find_spec(parts[length - 1], folders)
            for finder in ([PathFinder] if spec else sys.meta_path)
        )
        if not (spec := next(filter(None, specs), None)):
            return None
    assert spec
    spec.name = module
    return spec
