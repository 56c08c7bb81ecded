"""Imports point one way, and the public names are the documented ones."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from solistats import analysis, engine
from solistats.analysis import plots
from solistats.engine import env

ROOT = Path(__file__).parents[1]
LAYERS = [
    "compiled",
    "rules",
    "referee",
    "notation",
    "results",
    "formats",
    "drawing",
    "positions",
    "solvers",
    "players",
    "batch",
    "training",
    "explaining",
    "judging",
    "table",
    "api",
    "env",
]
PUBLIC = {
    f"{module.__name__.removeprefix('solistats.')}.{name}"
    for module in (analysis, engine, plots)
    for name in module.__all__
}
PUBLIC |= {"engine", "analysis", "analysis.plots"}


def used_by(folder):
    used = used_in((ROOT / folder).rglob("*.py"))
    assert used
    return used


def used_in(paths):
    """Every name of solistats that these files import, or take from `engine` or `analysis`."""
    used = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, path
                used |= {f"{node.module}.{each.name}" for each in node.names}
            elif isinstance(node, ast.Import):
                used |= {each.name for each in node.names}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("engine", "analysis"):
                used.add(f"solistats.{node.value.id}.{node.attr}")
    return {name.removeprefix("solistats.") for name in used if name.startswith("solistats.")}


def test_the_engine_imports_downwards():
    assert all(name.startswith("engine.") for name in used_by("engine"))
    assert {path.parent.name for path in ROOT.glob("engine/*/__init__.py")} == set(LAYERS)
    for place, layer in enumerate(LAYERS):
        assert not {name.split(".")[1] for name in used_by(f"engine/{layer}")} & set(LAYERS[place + 1 :]), (
            layer
        )


def test_no_modules_import_each_other_in_a_circle():
    paths = [path for folder in ("analysis", "cli", "engine") for path in (ROOT / folder).rglob("*.py")]
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}
    imports = {
        module: {each for name in used_in([path]) for each in (name, name.rpartition(".")[0])}
        & modules.keys()
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(modules)


def test_each_folder_can_be_read_at_a_glance_and_is_installed():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [
        path.parent for top in ("analysis", "cli", "engine") for path in (ROOT / top).rglob("__init__.py")
    ]
    assert {".".join(["solistats", *each.relative_to(ROOT).parts]) for each in folders} <= set(packages)
    for folder in folders:
        assert sum(path.is_file() and path.stem != "__init__" for path in folder.iterdir()) <= 16, folder


def test_the_analysis_knows_only_public_names_and_the_results_format():
    allowed = (
        "analysis.",
        "engine.results.",
        "engine.families.",
        "engine.options.",
        "engine.rules.settings.",
        "engine.judging.grading.",
        "engine.judging.orders.",
    )
    assert not {name for name in used_by("analysis") - PUBLIC if not name.startswith(allowed)}


def test_the_commands_know_only_public_names():
    assert not {
        name
        for name in used_by("cli") - PUBLIC
        if not name.startswith(("cli.", "engine.results.figures.totals.", "engine.results.whole_files."))
    }
    for path in (ROOT / "cli").rglob("*.py"):
        assert not re.search(r"(?<!self)(?<!\bos)\._[a-z]", path.read_text(encoding="utf-8")), path


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for module in (analysis, engine, env, plots):
        for name in module.__all__:
            assert getattr(module, name) and re.search(rf"[`.]{name}\b", page), name


def test_types_are_shipped():
    assert all(files(module).joinpath("py.typed").is_file() for module in (analysis, engine))
