"""A winnable deal's grade: how often a fallible player wins it, and which player suits the rules."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

from solistats.engine.batch.worker import ready
from solistats.engine.errors import InputError
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.registry import BUILT_IN, find_player, solver
from solistats.engine.referee.moment import Moment
from solistats.engine.results.player_names import parse_spec, spec_text
from solistats.engine.results.provenance import PlayerRecord
from solistats.engine.results.reviews import GRADES, SKILLS, TRIALS, amateur, grade_for
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.variants import find_variant

# The `amateur` skill that spreads each game's deals most evenly over the grades. See benchmarks/grades.py.
_GAMES_BY_SKILL = {
    2: "westcliff spider-1-suit",
    3: "whitehead thumb-and-pouch thirty-six",
    4: "klondike(draw=1) trigon northwest-territory",
    5: "yukon freecell eight-off tripeaks simple-simon scorpion easthaven",
    6: "klondike saratoga smokey russian vegas australian beleaguered-castle seahaven pyramid",
    7: "raglan somerset bakers-game golf spider-2-suits forty-thieves canfield",
    8: "king-albert black-hole",
    9: "spiderette",
    10: "spider",
}
# The skills that `grader_for` would find for these games, kept so that a first grade does not wait for it.
_FOUND_BY_PILOT = {
    2: "fortunes-favor",
    3: "carpet double-klondike spanish-patience",
    4: "alpha-star lucas wasp",
    5: "bakers-dozen",
    6: "delta-star josephine limited siegecraft stronghold",
    7: "canfield-traditional forty-and-eight gypsy will-o-the-wisp worm-hole",
    8: "agnes-sorel american-canister double-freecell fan flower-garden fore-cell streets-and-alleys",
    9: "mrs-mop",
    10: "british-canister",
}
_PILOT_SEEDS = range(10**9, 10**9 + 100)
_PILOT_SHARE = 0.45
# The default node limit in Spider and its like, where a hard position is seldom settled by searching longer.
_COLUMNS_NODE_LIMIT = 750_000


@lru_cache(maxsize=1000)
def grader_for(rules: Rules) -> str:
    """The `amateur` that grades deals under these rules.

    For rules in neither table, it plays 100 fixed deals, and takes the lowest skill that wins at
    least 45% as many of them as the highest skill does.
    """
    for skill, names in [*_GAMES_BY_SKILL.items(), *_FOUND_BY_PILOT.items()]:
        if _unnamed(rules) in map(_unnamed, map(find_variant, names.split())):
            return amateur(skill)
    games = [Moment.dealt(rules, seeded_deck(seed, rules)) for seed in _PILOT_SEEDS]

    def wins_at(skill: int) -> int:
        return sum(wins(amateur(skill), each) for each in games)

    enough = max(1, _PILOT_SHARE * wins_at(SKILLS[-1]))
    return amateur(SKILLS[bisect_left(SKILLS[:-1], enough, key=wins_at)])


def _unnamed(rules: Rules) -> Rules:
    """The rules without their name and scoring, which have no bearing on how hard a deal is."""
    return replace(rules, variant="any", scoring="standard", points=None)


class _TrainedGrader(str):
    """The name of a grader that has a strategy. The data goes wherever the name does, such as to a worker."""

    record: PlayerRecord


def check_grader(graded_by: str | None) -> str | None:
    """Check a grader, and return the name to grade by. In it, a strategy's file is followed by its hash."""
    if graded_by is None:
        return None
    name, settings = parse_spec(graded_by)
    if name in BUILT_IN and "seed" not in BUILT_IN[name].defaults():
        raise InputError(f"{name} plays a deal the same way each time; grade by a player that has a seed")
    player = find_player(trials_by(graded_by, 1)[0])
    if not player.strategy:
        return graded_by
    mark = f"#{player.strategy.version}"
    grader = _TrainedGrader(
        spec_text(name, settings | {"strategy": player.strategy_file.removesuffix(mark) + mark})
    )
    grader.record = player.record
    return grader


def trials_by(grader: str, trials: int) -> list[str]:
    """The player's name for each trial: the grader with its seed raised by 1, by 2, and so on."""
    name, settings = parse_spec(grader)
    if type(seed := settings.get("seed", 0)) is not int:
        raise InputError(f"a grader's seed must be a whole number, not {seed!r:.80}")
    return [spec_text(name, settings | {"seed": seed + trial}) for trial in range(1, trials + 1)]


def grade_of(
    game: Moment, graded_by: str | None, trials: int = TRIALS, wanted: Collection[str] = GRADES
) -> dict[str, Any]:
    """A deal's columns `fair_win_rate`, `grade` and `graded_by`; or none, if its grade is not `wanted`.

    The trials stop as soon as they rule out every grade that is wanted.
    """
    grader, won = graded_by or grader_for(game.rules), 0
    if isinstance(grader, _TrainedGrader):
        grader.record.note_strategy()
    for played, player in enumerate(trials_by(grader, trials), 1):
        won += wins(player, game)
        easiest, hardest = (GRADES.index(grade_for(most / trials)) for most in (won + trials - played, won))
        if not any(grade in wanted for grade in GRADES[easiest : hardest + 1]):
            return {}
    return {"fair_win_rate": won / trials, "grade": grade_for(won / trials), "graded_by": str(grader)}


def solver_for_many(rules: Rules, node_limit: int | None) -> Exhaustive:
    """The solver for work on many games, where one that is left unknown should not hold up the rest."""
    usual = None if rules.is_small or rules.clears else _COLUMNS_NODE_LIMIT
    return solver(usual if node_limit is None else node_limit)


def wins(player: str, game: Moment) -> bool:
    return game.after(ready(find_player(player), game.rules).play(game).line).won
