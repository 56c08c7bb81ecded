"""One run of `train`: it trains in stages, keeps the best strategy so far in a file, and compares at the end.

Luck can make training go astray, so the latest strategy is kept only if, on deals that are held out from
training, it beats the start and is within a standard error of the one kept before. The closing comparison
uses yet other deals, so that choosing cannot flatter it.
"""

import math
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from solistats.engine.batch.pool import Pool
from solistats.engine.batch.progress import progress_bar
from solistats.engine.errors import InputError, RunError, notes
from solistats.engine.families import planner_class
from solistats.engine.players.planners.strategy import (
    Strategy,
    built_in_strategy,
    has_plentiful_passes,
    read_strategy,
    rule_value,
)
from solistats.engine.results.provenance import strategy_hash
from solistats.engine.results.whole_files import check_absent, drafting, sole_writer
from solistats.engine.rules.rules import Rules
from solistats.engine.training.evolution import Evolution
from solistats.engine.training.report import Training, standard_error
from solistats.engine.training.self_play import SelfPlay
from solistats.engine.training.trials import FEWEST_DEALS, OutOfTime, Reward, Trials, hurried, in_parts

_STAGES = 8
# Shares of the budget: for the rounds of training, each stage's check, and each player's closing games.
_TRAINING, _CHECK, _CLOSING = 0.65, 0.016, 0.05
_MOST_DEALS = 200_000  # in a check or a comparison
_SEEDS = 10**10  # that are set aside for each stage, check and comparison
_RULES_OF_PLAY = ("build", "unit", "gap", "deal", "draw", "passes", "worry_back", "layout")


@dataclass(frozen=True)
class Job:
    """What the user asked for. It has either `games` or `minutes`."""

    rules: Rules
    aim: str
    start: Strategy
    games: int | None
    minutes: float | None
    command: str
    out: Path

    @property
    def first_seed(self) -> int:
        """A trillion or more. It depends on the start, so that training on from a file meets new deals."""
        return 100 * _SEEDS * (1 + int(self.start.version[:5], 16))

    def mark(self, strategy: Strategy) -> str:
        """A hash by which this job knows its own unfinished file, if nobody has edited it."""
        return strategy_hash([self.command, self.rules.as_dict(), strategy.version])

    def save(self, strategy: Strategy, stages: int | None = None) -> None:
        """Write the file. With `stages`, it is unfinished, and says how many of them are done."""
        keys = (*_RULES_OF_PLAY, *["scoring"] * (self.aim == "score"))
        strategy = replace(strategy, rules={key: rule_value(self.rules, key) for key in keys})
        training = {"commands": [*self.start.training.get("commands", []), self.command]}
        unfinished = {} if stages is None else {"stages_done": stages, "unfinished": self.mark(strategy)}
        weights = planner_class(self.rules).weights_for(self.rules, bool(strategy.network))
        try:
            with drafting(self.out) as draft:
                text = replace(strategy, training=training | unfinished).as_text(weights)
                draft.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise RunError(f"cannot write {self.out}: {error.strerror}") from None

    def progress_so_far(self, overwrite: bool) -> tuple[Strategy, int]:
        """The best strategy and the stages done: from the file, if that is this job's own unfinished one."""
        with suppress(InputError):
            stored = read_strategy(self.out)
            stages = stored.training.get("stages_done", -1)
            if stored.training.get("unfinished") == self.mark(stored) and stages in range(_STAGES + 1):
                notes.info("Going on from %s, with %d of %d stages done.", self.out, stages, _STAGES)
                return stored, int(stages)
        check_absent(self.out, overwrite)
        return self.start, 0


def run_job(job: Job, pool: Pool, overwrite: bool, shows_progress: bool, began: float) -> Training:
    """Train, or go on training. `began` is when the command did, by time.monotonic."""
    with sole_writer(job.out):
        best, stages = job.progress_so_far(overwrite)
        if not _has_choices(job):
            job.save(job.start)
            return Training(job.out, job.aim, is_changed=False)
        job.save(best, stages)
        try:
            session = _Session(job, pool, stages, began)
            return session.finish(session.train(best, shows_progress))
        except OutOfTime:
            raise RunError(
                f"the minutes ran out before the players could be compared; {job.out} has the best so far, "
                "and the same command goes on from it"
            ) from None
        except KeyboardInterrupt as stop:
            stop.add_note(f"{job.out} has the best player so far. Run the same command to go on.")
            raise


def _has_choices(job: Job) -> bool:
    """Whether the weights matter. Once every card is seen, only the planner for columns still uses them."""
    rules = job.rules
    hides_stock = rules.has_stock and not (rules.is_small and has_plentiful_passes(rules))
    return job.start.planner == "columns" or any(rules.dealt_face_down) or hides_stock


class _Session:
    def __init__(self, job: Job, pool: Pool, stages_done: int, began: float) -> None:
        self._job, self._stages_done = job, stages_done
        self._trials = Trials(job.rules, pool, job.first_seed + (3 + stages_done) * _SEEDS)
        self._is_hurried, self._training_ends = hurried(job.start) != job.start, math.inf
        closing_share = _CLOSING * (4 if self._is_hurried else 2)
        # The budget, in games with the shorter search and in games with the whole one.
        if job.minutes is None:
            assert job.games
            self._short_games = job.games / _TRAINING
            slower = job.start.search["nodes"] / job.start.search["training_nodes"] if self._is_hurried else 1
            self._whole_games = self._short_games / slower**0.5
        else:
            seconds = max(57 * job.minutes, 60 * job.minutes - 2)  # the rest is to start and to stop in
            self._trials.deadline = began + seconds
            share = (1 - stages_done / _STAGES) * (1 - closing_share - 2 * _CHECK)
            self._training_ends = began + share * seconds
            self._trials.play([job.start], range(job.first_seed, job.first_seed + pool.size * FEWEST_DEALS))
            self._short_games = seconds * self._games_a_second(hurried(job.start), seconds / 200)
            self._whole_games = seconds * self._games_a_second(job.start, seconds / 200)

    def _games_a_second(self, strategy: Strategy, seconds: float) -> float:
        """Time ever more games, until they take so many seconds."""
        deals, taken = FEWEST_DEALS * self._trials.pool.size // 2, 0.0
        while taken < min(seconds, 2):
            deals, started = 2 * deals, time.monotonic()
            self._trials.play([strategy], self._trials.fresh_seeds(deals))
            taken = time.monotonic() - started
        return deals / taken

    def _held_out(self, block: int, games: float) -> range:
        first = self._job.first_seed + block * _SEEDS
        return range(first, first + int(np.clip(games, FEWEST_DEALS, _MOST_DEALS)))

    def train(self, best: Strategy, shows_progress: bool) -> Strategy:
        """Train through the stages that are left, and return the last strategy to pass its check."""
        job, trials, done = self._job, self._trials, self._stages_done / _STAGES
        if done == 1:
            return best
        with closing(progress_bar(100, int(100 * done), "%", shows_progress)) as bar:
            seeds = self._held_out(0, _CHECK * self._short_games)
            first = of_best = trials.play([hurried(best)], seeds)
            reward, kind = Reward.suiting(job.aim, first), SelfPlay if job.rules.is_small else Evolution
            method = kind(trials, reward, best, round(_TRAINING * self._short_games))
            progress, games, began = done, 0, time.monotonic()
            for stage in range(self._stages_done + 1, _STAGES + 1):
                while progress < stage / _STAGES:
                    games += method.play_round(progress)
                    share_of_time = (time.monotonic() - began) / max(self._training_ends - began, 1e-9)
                    progress = done + (games / job.games if job.games else (1 - done) * share_of_time)
                    bar.update(min(100, int(100 * progress)) - bar.n)
                if stage < _STAGES and progress >= (stage + 1) / _STAGES:
                    continue  # one round outlasted a whole stage
                endings = trials.play([hurried(latest := method.strategy)], seeds)
                lead = (reward.of(endings) - reward.of(of_best))[0]
                beats_start = reward.of(endings).sum() > reward.of(first).sum()
                keeps_aim = endings[job.aim].sum() >= first[job.aim].sum()
                if beats_start and keeps_aim and lead.mean() > -standard_error(lead):
                    best, of_best = latest, endings
                job.save(best, stage)
                bar.set_postfix_str(f"{job.aim} {first[job.aim].mean():.3f} -> {of_best[job.aim].mean():.3f}")
        return best

    def finish(self, best: Strategy) -> Training:
        """Check that the gain holds with the whole search, compare with `heuristic`, and finish the file."""
        job = self._job
        is_changed = (best.weights, best.network) != (job.start.weights, job.start.network)
        if is_changed and self._is_hurried:
            ours, theirs = self._paired([best, job.start], block=1, share_of_time=0.4)[job.aim]
            if (ours - theirs).mean() < -standard_error(ours - theirs):
                best, is_changed = job.start, False
                job.save(best, _STAGES)
        endings = self._paired([best, built_in_strategy(job.rules)], block=2, share_of_time=0.9)
        job.save(best)
        return Training.comparing(job.out, job.aim, is_changed, endings)

    def _paired(self, strategies: list[Strategy], block: int, share_of_time: float) -> np.ndarray:
        """Play both on a block of held-out deals, but stop after this share of the time that is left."""
        seeds, now = self._held_out(block, _CLOSING * self._whole_games), time.monotonic()
        parts: list[np.ndarray] = []
        with suppress(OutOfTime):
            for part in in_parts(seeds, max(FEWEST_DEALS * self._trials.pool.size, len(seeds) // 20)):
                order = (-1) ** len(parts)  # they take turns to go first, which is a little slower
                parts.append(self._trials.play(strategies[::order], part)[::order])
                if time.monotonic() - now > share_of_time * (self._trials.deadline - now):
                    break
        if not parts:
            raise OutOfTime
        return np.concatenate(parts, axis=1)
