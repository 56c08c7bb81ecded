"""The commands that make a results file again, from what it says of itself.

The stored command will not do: the file may have been extended or moved since, or made from Python.
"""

import hashlib
import itertools
import json
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from solistats import engine
from solistats.engine import DEFAULT_NODE_LIMIT, InputError, Rules, list_variants
from solistats.engine.results.foreign.foreign_file import ForeignFile
from solistats.engine.results.store import AnyRows
from solistats.engine.rules.settings import rule_lines


def as_word(path: Path) -> str:
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def finished_path(file: AnyRows) -> Path:
    return file.path.with_suffix("") if file.partial else file.path


def is_installed(player: str) -> bool:
    return player.partition("(")[0] in {each.partition("(")[0] for each in engine.list_players()}


def commands_for(file: AnyRows) -> list[str]:
    """There are none if the file alone does not tell enough."""
    if isinstance(file, ForeignFile) or file.provenance.source.startswith("list ") or not file.deals:
        return []
    made = file.provenance
    players = list(dict.fromkeys(each.player.name for each in made.combinations))
    grid = _grid(list(dict.fromkeys(each.rules for each in made.combinations)))
    if grid is None or not all(is_installed(name) or ":" in name for name in players):
        return []
    variants, options = grid
    rule_files = {rules: _rule_file(rules) for rules in variants if not _is_named_whole(rules)}
    options = [
        *(("variant", rule_files[rules][0] if rules in rule_files else rules.variant) for rules in variants),
        *options,
        *(("player", name) for name in players),
        *[("numbering", made.source)] * (made.source != "seeds"),
        *[("seed", made.first)] * bool(made.first or made.source != "seeds"),
        ("deals", file.deals),
        *[("node-limit", made.node_limit)] * (made.node_limit != DEFAULT_NODE_LIMIT),
    ]
    words = [
        f"--{name} {shlex.quote(str(value))}" if value is not None else f"--{name}" for name, value in options
    ]
    simulate = [
        "solistats simulate",
        *words,
        *["--lines"] * made.lines,
        "--out",
        as_word(finished_path(file)),
    ]
    writing = [f"printf '%s\\n' {shlex.join(lines)} > {name}" for name, lines in rule_files.values()]
    return [*writing, " ".join(simulate)]


def _grid(rule_sets: list[Rules]) -> tuple[list[Rules], list[tuple[str, object]]] | None:
    """The variants and the fewest options that give just these rule sets, in this order."""
    known = {(each.variant, each.described): each for each in reversed([*list_variants(), *rule_sets])}
    variants = list(dict.fromkeys(known[each.variant, each.described] for each in rule_sets))
    stocked = [each for each in rule_sets if each.has_waste]
    all_draws: list[Any] = list(dict.fromkeys(each.draw for each in stocked))
    all_passes: list[Any] = list(dict.fromkeys(each.passes or "unlimited" for each in stocked))
    for bases, worry_back, passes, draws in itertools.product(
        (variants, rule_sets), (None, rule_sets[0].worry_back), ([], all_passes), ([], all_draws)
    ):
        settings = itertools.product(bases, draws or [None], passes or [None])
        try:
            made = [base.adjusted(draw, limit, worry_back) for base, draw, limit in settings]
        except InputError:  # one of the games cannot be played so
            continue
        if list(dict.fromkeys(made)) == rule_sets:
            flags = {None: [], True: [("worry-back", None)], False: [("no-worry-back", None)]}[worry_back]
            return bases, [
                *(("draw", each) for each in draws),
                *(("passes", each) for each in passes),
                *flags,
            ]
    return None


def _rule_file(rules: Rules) -> tuple[str, list[str]]:
    """Its name holds a hash of its lines, so that writing it harms no other file."""
    lines = [
        f"name = {json.dumps(rules.variant, ensure_ascii=False)}",
        *rule_lines(replace(rules, passes_at_draw_1=None)),
    ]
    return f"rules-{hashlib.sha256(repr(lines).encode()).hexdigest()[:8]}.toml", lines


def _is_named_whole(rules: Rules) -> bool:
    try:
        return not rules.variant.lower().endswith(".toml") and list_variants(rules.variant) == [rules]
    except InputError:
        return False
