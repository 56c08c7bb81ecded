"""`simulate`: from options to a study, and from the study to a results file."""

from __future__ import annotations

import reprlib
import sys
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from solistats.engine.batch.pool import LocalPool, early_pool, open_pool
from solistats.engine.errors import InputError, notes
from solistats.engine.options import FilePath, Several, as_text, file_path, flag, listed
from solistats.engine.results.figures.intervals import is_settled, margin

if TYPE_CHECKING:
    from solistats.engine.players.registry import AnyPlayer
    from solistats.engine.positions.game import AnyDeal
    from solistats.engine.rules.settings import AnySettings
    from solistats.engine.rules.variants import Passes, Variant

_ABRIDGED = reprlib.Repr()
_ABRIDGED.maxlist = _ABRIDGED.maxtuple = _ABRIDGED.maxdict = 50
_ABRIDGED.maxstring = _ABRIDGED.maxother = _ABRIDGED.maxlong = 200


def simulate(
    *,
    deals: int | Iterable[AnyDeal] | None = None,
    precision: float | None = None,
    seed: int | None = None,
    numbering: str | None = None,
    from_: FilePath | None = None,
    column: str | None = None,
    variant: Several[Variant] | None = None,
    draw: Several[int] | None = None,
    passes: Several[Passes] | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    player: Several[AnyPlayer] | None = None,
    node_limit: int | None = None,
    lines: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    overwrite: bool = False,
    progress: bool = True,
    command: str | None = None,
) -> Path:
    """Play every combination of rules and player on the same deals, and return the results file's path.

    `deals` is a number of deals, or the deals themselves. The file records how it was made: the text of
    `command` if given, or else this call.
    """
    arguments = [
        f"{name}={_ABRIDGED.repr(value)}" for name, value in locals().items() if _is_chosen(name, value)
    ]
    if deals is None and precision is None and from_ is None:
        raise InputError("say how many deals to play with --deals, or how sure to be with --precision")
    if precision is not None and not (isinstance(precision, Real) and 0 < precision < 0.5):
        raise InputError(
            f"--precision must be above 0% and below 50% (a fraction of 0.5), not {precision!r:.80}"
        )
    texts = {"numbering": numbering, "column": column, "scheduler": scheduler, "command": command}
    for option, text in texts.items():
        if text is not None:
            as_text(option, text)
    lines, overwrite = flag("lines", lines), flag("overwrite", overwrite)
    progress = flag("progress", progress)
    is_starting = scheduler is None and "solistats.engine.batch.runner" not in sys.modules
    early = early_pool(workers, deals) if is_starting else LocalPool()
    with closing(early):  # the workers start up while this process does the slow imports below
        from solistats.engine.batch.deals import choose_deals
        from solistats.engine.batch.runner import run_study
        from solistats.engine.batch.study import Study
        from solistats.engine.players.plugins.from_source import forget_files
        from solistats.engine.players.registry import find_player
        from solistats.engine.rules.rule_sets import RuleChoice

        forget_files()
        choice = RuleChoice(variant, draw, passes, worry_back, set)
        players = [find_player(each, node_limit) for each in listed("player", player)]
        file = None if from_ is None else file_path("--from", from_)
        chosen = choose_deals(seed, deals, numbering, file, column, progress, choice)
        command = f"solistats.engine.simulate({', '.join(arguments)})" if command is None else command
        is_enough = partial(is_settled, precision) if precision else None
        study = Study(choice.rule_sets, players, chosen, command, lines, is_enough)
        if choice.program:
            for whose in dict.fromkeys(map(choice.program.whose, choice.rule_sets)):
                notes.warning("Note: these deals are played by %s.", whose)
        for skipped in choice.skipped:
            notes.warning("Skipped %s.", skipped)
        path = study.default_path(overwrite) if out is None or str(out) == "" else file_path("--out", out)
        with open_pool(workers, scheduler, study.memory_needed(), early) as pool:
            if not run_study(study, path, pool, overwrite, progress):
                notes.info("Nothing new to play: %s already has these deals.", path)
    if precision:
        _check_precision(path, precision)
    return path


def _check_precision(path: Path, precision: float) -> None:
    from solistats.engine.results.parquet import ResultsFile

    if short := [each for each in ResultsFile(path).counts() if margin(*each) > precision]:
        has_unknown = any(unknown for _, _, unknown in short)
        remedy = "--node-limit, as unknown deals widen the interval" if has_unknown else "--deals"
        notes.warning("The precision was not reached; raise %s.", remedy)


def _is_chosen(name: str, value: object) -> bool:
    """Whether an argument of `simulate` was given a value other than its default."""
    return value is not (simulate.__kwdefaults__ or {})[name]
