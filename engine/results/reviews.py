"""The names and grades that the engine stores in a checked log, and that the analysis reads back."""

from collections.abc import Iterable

# The columns of a log that say what was played.
DEAL_COLUMNS, RULE_COLUMNS = ("deal", "deck", "seed"), ("variant", "draw", "passes", "worry_back")
FAULT = ""  # in a row read from a log, the key that holds why the row cannot be read
PEOPLE = "people"  # the player of a log's games
GAVE_UP = "gave up a game that could be won"
NOT_SETTLED = "not settled"  # the mistake, where its name depends on choices that the solver left unknown

TRIALS = 20  # how many times a fair player tries a deal to grade it
SKILLS = range(1, 11)  # of `amateur`
GRADES = ["easy", "medium", "hard", "very hard", "expert"]
_LEAST_RATES = [0.75, 0.45, 0.2, 1e-9, 0.0]  # the lowest win rate of each grade


def may_hold_bad_rows(columns: Iterable[object]) -> bool:
    """Whether these columns are those of a checked log, where a bad row has no outcome."""
    return {"outcome", "legal", "mistake"} <= set(columns)


def grade_for(fair_win_rate: float) -> str:
    return next(name for name, least in zip(GRADES, _LEAST_RATES, strict=True) if fair_win_rate >= least)


def amateur(skill: int) -> str:
    return f"amateur(skill={skill})"
