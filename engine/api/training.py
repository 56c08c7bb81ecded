"""`train`: from options to a job of training."""

import shlex
import time
from numbers import Real
from typing import Any

from solistats.engine.batch.pool import open_pool
from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.options import FilePath, file_path, flag, whole
from solistats.engine.players.planners.strategy import built_in_strategy, read_strategy
from solistats.engine.rules.settings import AnySettings, as_typed
from solistats.engine.rules.sweeps import one_combination
from solistats.engine.rules.variants import Passes, Variant, choose_rules, is_rule_file
from solistats.engine.training.report import Training
from solistats.engine.training.session import Job, run_job

_AIMS = ("wins", "score")
_USUAL_MINUTES, _MOST_MINUTES, _MOST_GAMES = 5, 10_000, 10**9


def train(
    *,
    out: FilePath,
    minutes: float | None = None,
    games: int | None = None,
    for_: str = "wins",
    player: FilePath | None = None,
    variant: Variant | None = None,
    draw: int | None = None,
    passes: Passes | None = None,
    worry_back: bool | None = None,
    set: AnySettings | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Training:
    """Improve `heuristic`'s strategy for one rule set, write it to `out`, and compare the two.

    It trains for 5 `minutes`, or for a number of `games`, which repeats exactly.
    `player` is a file to start from.
    """
    began, rules = time.monotonic(), choose_rules(variant, draw, passes, worry_back, set)
    if games is None:
        minutes = _USUAL_MINUTES if minutes is None else minutes
        if isinstance(minutes, bool) or not (isinstance(minutes, Real) and 0 < minutes <= _MOST_MINUTES):
            raise InputError(f"--minutes must be above 0 and at most {_MOST_MINUTES:,}, not {minutes!r:.80}")
    elif minutes is None:
        games = whole("--games", games, 1, _MOST_GAMES)
    else:
        raise InputError("give --minutes or --games, not both")
    if str(for_) not in _AIMS:
        raise unknown_name("aim to train for", for_, _AIMS)
    if not is_rule_file(path := file_path("--out", out)):
        raise InputError(f"the name for --out must end in .toml, which is how --player knows it: not {path}")
    start = built_in_strategy(rules)
    if player is not None and str(player) != "heuristic":
        if not is_rule_file(player):
            raise InputError(f"training starts from heuristic or a .toml file, not from {player!r:.80}")
        start = read_strategy(file_path("--player", player))
        with located(str(player)):
            start.check_rules(rules)
    options: dict[str, Any] = {
        "variant": variant if isinstance(variant, str) or is_rule_file(variant) else rules.variant,
        **{"draw": draw, "passes": passes, "player": player, "for": None if for_ == "wins" else for_},
        **{"games": games, "minutes": minutes and f"{float(minutes):g}"},
    }
    words = [word for name, each in options.items() if each is not None for word in (f"--{name}", str(each))]
    words += [
        word for key, each in one_combination(set).items() for word in ("--set", f"{key}={as_typed(each)}")
    ]
    words += [] if worry_back is None else ["--worry-back" if worry_back else "--no-worry-back"]
    job = Job(
        rules,
        for_,
        start,
        games,
        minutes and float(minutes),
        shlex.join(["solistats", "train", *words]),
        path,
    )
    with open_pool(workers, scheduler, 0) as pool:
        return run_job(job, pool, flag("overwrite", overwrite), flag("progress", progress), began)
