"""`verify`, `check_log`, `positions_along` and `explain_each`: work on the games that a file holds."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from solistats.engine.errors import InputError
from solistats.engine.formats.moves.typed_lines import Notation, check_notation
from solistats.engine.formats.tables.pack_rows import is_pack, read_pack
from solistats.engine.judging.grading import check_grader
from solistats.engine.judging.stored.log_checking import judge_log
from solistats.engine.judging.stored.logged_games import Examiner
from solistats.engine.judging.stored.lost_deals import explain_rows
from solistats.engine.judging.stored.training_positions import positions_of_games
from solistats.engine.judging.stored.verifying import Verification, verify_pack, verify_results
from solistats.engine.limits import MAX_SEED
from solistats.engine.options import FilePath, Several, file_path, flag, whole
from solistats.engine.players.plugins.stored_player import Confirm
from solistats.engine.players.registry import AnyPlayer, chosen_node_limit
from solistats.engine.results.foreign.csv_rows import is_csv
from solistats.engine.results.store import open_results
from solistats.engine.rules.settings import AnySettings
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import Passes, Variant, choose_rules, name_or_rules


def verify(
    path: FilePath,
    *,
    sample: int | None = None,
    player: Several[AnyPlayer] | None = None,
    workers: int | None = None,
    progress: bool = True,
    confirm: Confirm | None = None,
) -> Verification:
    """Play all the rows of a results file or pack again, or a `sample` that is the same each time.

    `player` selects rows. `confirm` is asked before running a plug-in that the file names and you did not.
    """
    file = file_path("the results file", path)
    most = MAX_SEED if sample is None else whole("--sample", sample, 1, MAX_SEED)
    if is_pack(file):
        return verify_pack(read_pack(file), most, player, workers, progress)
    if is_csv(file):
        raise InputError(
            f"{file} is not a Parquet file that `simulate` wrote, nor a pack with its lines; "
            "verify one of those, or check one row with `replay`"
        )
    return verify_results(open_results(file), most, player, workers, progress, confirm)


def check_log(
    log: FilePath,
    *,
    out: FilePath | None = None,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    node_limit: int | None = None,
    notation: Notation | None = None,
    grade: bool = False,
    graded_by: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Path:
    """Judge each game of a log as `check` does, write a row for each to a file, and return its path."""
    check_notation(notation)
    graded_by = check_grader(graded_by)
    rules = choose_rules(variant, draw, passes, worry_back, set)
    limit = None if node_limit is None else chosen_node_limit(node_limit)
    named = None if variant is None else name_or_rules(variant)
    grades = flag("grade", grade) or graded_by is not None
    examiner = Examiner(
        named, draw, passes, worry_back, one_combination(set), limit, notation, grades, graded_by
    )
    source = file_path("--from", log)
    path = Path("results", f"{source.stem}-checked.parquet") if out is None else file_path("--out", out)
    judge_log(
        source,
        path,
        examiner,
        rules,
        workers,
        scheduler,
        flag("overwrite", overwrite),
        flag("progress", progress),
    )
    return path


def positions_along(
    games: Iterable[Mapping[str, Any]],
    *,
    critical: bool = False,
    node_limit: int | None = None,
    workers: int | None = None,
) -> Iterator[list[dict[str, Any]]]:
    """For each results row in turn, list its game's positions, and whether each choice there can win.

    `critical` keeps only the positions in which one choice wins and another loses.
    """
    return positions_of_games(games, flag("critical", critical), chosen_node_limit(node_limit), workers)


def explain_each(
    games: Iterable[Mapping[str, Any]],
    *,
    node_limit: int | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Iterator[dict[str, Any]]:
    """Give each results row in turn, with the JSON keys of `explain` for its deal added."""
    return explain_rows(games, chosen_node_limit(node_limit), workers, flag("progress", progress))
