"""What a Dask worker runs: a check that it has the same Python and solistats, and then any task.

This file travels as text, and imports only the standard library until that is known. Bytecode would crash
another version of Python, and a name would mean whatever the worker has installed.
"""

import hashlib
import pickle
import sys
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path


def this_install() -> "tuple[str, str]":
    """The versions of Python and solistats. The latter has a hash of the engine, to tell commits apart."""
    python = f"{sys.version_info[0]}.{sys.version_info[1]}"
    try:
        release, engine = version("solistats"), find_spec("solistats.engine")
    except (PackageNotFoundError, ImportError):
        return python, ""
    digest = hashlib.sha256()
    for source in sorted(
        Path(str(engine and engine.origin)).parent.rglob("*.py"), key=lambda path: path.parts
    ):
        digest.update(source.read_text(encoding="utf-8").encode())
    return python, f"{release} ({digest.hexdigest()[:8]})"


def run(wanted: "tuple[str, str]", task: bytes) -> object:
    """Run a pickled task, or return a string that says why this worker cannot. An empty task only checks."""
    python, release = vars(sys).get("_solistats_install") or this_install()
    if python != wanted[0]:
        return f"runs Python {python}, not {wanted[0]}; use the same version everywhere"
    if not release:
        return "does not have solistats installed"
    if release != wanted[1]:
        return f"has solistats version {release}, not {wanted[1]}; install the same version everywhere"
    vars(sys)["_solistats_install"] = python, release  # this text is run afresh for each task
    return pickle.loads(task)() if task else None
