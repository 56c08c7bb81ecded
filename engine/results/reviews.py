"""The words in which games and deals are judged."""

from collections.abc import Iterable

# Of a log
DEAL_COLUMNS, RULE_COLUMNS = ("deal", "deck", "seed"), ("variant", "draw", "passes", "worry_back")
FAULT = ""  # the key, in an entry, of why its row cannot be read
PEOPLE = "people"  # the player of a log's games
GAVE_UP = "gave up a game that could be won"

TRIALS = 20  # fair attempts behind a grade
SKILLS = range(1, 11)  # of `amateur`
GRADES = ["easy", "medium", "hard", "very hard", "expert"]
_LEAST_RATES = [0.75, 0.45, 0.2, 1e-9, 0.0]


def may_hold_bad_rows(columns: Iterable[object]) -> bool:
    """Those of a checked log, which have no outcome."""
    return {"outcome", "legal", "mistake"} <= set(columns)


def grade_for(fair_win_rate: float) -> str:
    return next(name for name, least in zip(GRADES, _LEAST_RATES, strict=True) if fair_win_rate >= least)


def amateur(skill: int) -> str:
    return f"amateur(skill={skill})"
