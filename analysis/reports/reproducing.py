"""Working out, from a results file's metadata, the shell commands that would make it again.

The command that the file stores will not do: it may have been extended or moved since, or made from Python.
"""

import hashlib
import itertools
import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from solistats import engine
from solistats.analysis.rows.repeats import is_from_list
from solistats.engine import DEFAULT_NODE_LIMIT, InputError, Rules, list_variants
from solistats.engine.results.foreign.foreign_file import ForeignFile
from solistats.engine.results.store import AnyRows
from solistats.engine.rules.settings import rule_lines


def as_word(path: Path) -> str:
    """Quote a path for the shell, and keep it from being taken for an option."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def finished_path(file: AnyRows) -> Path:
    return file.path.with_suffix("") if file.partial else file.path


def uninstalled_players(file: AnyRows) -> set[str]:
    installed = {each.partition("(")[0] for each in engine.list_players()}
    return {
        name for each in file.combinations if (name := each.player.name).partition("(")[0] not in installed
    }


def commands_for(file: AnyRows) -> list[str]:
    """The commands that make a file again, or none if the file does not record enough to tell."""
    if isinstance(file, ForeignFile) or is_from_list(file) or not file.deals:
        return []
    made = file.provenance
    players = list(dict.fromkeys(each.player.name for each in made.combinations))
    grid = _grid(list(dict.fromkeys(each.rules for each in made.combinations)))
    if grid is None or not all(":" in name for name in uninstalled_players(file)):
        return []
    variants, rule_options = grid
    rule_files = {rules: _rule_file(rules) for rules in variants if not _is_known_by_name(rules)}
    words = ["solistats", "simulate"]
    for rules in variants:
        words += ["--variant", rule_files[rules][0] if rules in rule_files else rules.variant]
    words += rule_options + _repeated("--player", players)
    if made.source != "seeds":
        words += ["--numbering", made.source]
    if made.source != "seeds" or made.first:
        words += ["--seed", str(made.first)]
    words += ["--deals", str(file.deals)]
    if made.node_limit != DEFAULT_NODE_LIMIT:
        words += ["--node-limit", str(made.node_limit)]
    if made.lines:
        words += ["--lines"]
    writing = [f"printf '%s\\n' {shlex.join(lines)} > {name}" for name, lines in rule_files.values()]
    return [*writing, f"{shlex.join(words)} --out {as_word(finished_path(file))}"]


def _repeated(option: str, values: list[Any]) -> list[str]:
    return [word for value in values for word in (option, str(value))]


def _grid(rule_sets: list[Rules]) -> tuple[list[Rules], list[str]] | None:
    """Find the variants and fewest options that make `simulate` play just these rule sets, in order."""
    known = {(each.variant, each.described): each for each in reversed([*list_variants(), *rule_sets])}
    variants = list(dict.fromkeys(known[each.variant, each.described] for each in rule_sets))
    stocked = [each for each in rule_sets if each.has_waste]
    all_draws: list[Any] = list(dict.fromkeys(each.draw for each in stocked))
    all_passes: list[Any] = list(dict.fromkeys(each.passes or "unlimited" for each in stocked))
    for bases, worry_back, passes, draws in itertools.product(
        (variants, rule_sets), (None, rule_sets[0].worry_back), ([], all_passes), ([], all_draws)
    ):
        settings = itertools.product(bases, draws or [None], passes or [None])
        made = [base.adjusted(draw, limit, worry_back) for base, draw, limit in settings]
        if list(dict.fromkeys(made)) == rule_sets:
            flags = {None: [], True: ["--worry-back"], False: ["--no-worry-back"]}[worry_back]
            return bases, _repeated("--draw", draws) + _repeated("--passes", passes) + flags
    return None


def _rule_file(rules: Rules) -> tuple[str, list[str]]:
    """A rule file's name and lines. The name holds a hash of the lines, so it overwrites no other file."""
    lines = [
        f"name = {json.dumps(rules.variant, ensure_ascii=False)}",
        *rule_lines(replace(rules, passes_at_draw_1=None)),
    ]
    return f"rules-{hashlib.sha256(repr(lines).encode()).hexdigest()[:8]}.toml", lines


def _is_known_by_name(rules: Rules) -> bool:
    try:
        return not rules.variant.lower().endswith(".toml") and list_variants(rules.variant) == [rules]
    except InputError:
        return False
