"""Judging one game of a log. Workers run this, so it imports neither pandas nor pyarrow."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from solistats.engine.errors import InputError, located, unknown_name
from solistats.engine.formats.moves.typed_lines import Notation, typed_lines
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.formats.tables.list_entries import parse_entry
from solistats.engine.judging.checking import Judgement, judge
from solistats.engine.judging.grading import grade_of, solver_for_many, wins
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.positions.game import Game, game_at
from solistats.engine.results.foreign.cells import plain_cell
from solistats.engine.results.reviews import (
    DEAL_COLUMNS,
    FAULT,
    PEOPLE,
    RULE_COLUMNS,
    SKILLS,
    amateur,
)
from solistats.engine.rules.decks import deck_text
from solistats.engine.rules.programs import rules_for
from solistats.engine.rules.rules import Rules
from solistats.engine.rules.settings import Settings, parts_of_name
from solistats.engine.rules.variants import VARIANTS, Passes, find_variant

_LONGEST_MOVES = 1_000_000  # characters
_SEARCHES_A_GAME = 4  # a game's budget of states is so many times the node limit


class LoggedGame(NamedTuple):
    entry: dict[str, Any]  # the row's values, by our names for the columns
    place: int = 0
    amateur_plays: bool = False  # whether `amateur` is to play the same deal, to compare its skill


@dataclass(frozen=True)
class Examiner:
    """Call it to judge a game with the options of `check --from`. A row's own rules override these."""

    variant: Rules | str | None  # a built-in one by its name
    draw: int | None
    passes: Passes | None
    worry_back: bool | None
    settings: Settings
    node_limit: int | None  # None for the default, which depends on each game's rules
    notation: Notation | None
    grades: bool
    graded_by: str | None

    def __call__(self, game: LoggedGame) -> dict[str, Any]:
        """The game's row of results. An unreadable or illegal game gets a `reason`, and no `outcome`."""
        entry, started = game.entry, time.perf_counter()
        row: dict[str, Any] = {"player": PEOPLE, "sees_hidden": False, "legal": False}
        try:
            if fault := entry.get(FAULT):
                raise InputError(fault)
            start, facts = self._start(entry)
            row |= facts
            with located("moves"):
                lines = typed_lines(_text_of(entry.get("moves")), start.rules, self.notation)
            exhaustive = self.solver_for(start.rules)
            judged = judge(start, lines, exhaustive, _SEARCHES_A_GAME * exhaustive.node_limit)
        except InputError as error:
            return row | {"reason": str(error)}
        row |= _columns_of(judged)
        if self.grades and (judged.won or judged._proved[0] >= 0):
            row |= _grade_of(start, self.graded_by)
        if game.amateur_plays:
            row["amateur_wins"] = [] if judged.lost_at == 0 else _amateur_wins(start)
        return row | {"seconds": time.perf_counter() - started}

    def solver_for(self, rules: Rules) -> Exhaustive:
        return solver_for_many(rules, self.node_limit)

    def _start(self, entry: dict[str, Any]) -> tuple[Game, dict[str, Any]]:
        cells = {
            name: str(cell).strip() for name, cell in entry.items() if cell is not None and name != "moves"
        }
        column = next((name for name in DEAL_COLUMNS if cells.get(name)), None)
        if column is None:
            raise InputError("the row has no deal")
        with located(column):
            parsed = parse_entry(cells[column], None)
        rules = self._rules(entry, parsed)
        with located(column):
            parsed, moment = parsed.under(rules), parsed.game(rules)
            if parsed.deck is None:
                raise InputError("a logged game starts from a whole deal, and this is a game in progress")
        facts = {"seed": parsed.seed, "source": parsed.number, "deck": deck_text(parsed.deck)}
        return game_at(moment, parsed), rules.as_columns | facts

    def _rules(self, entry: dict[str, Any], parsed: ParsedDeal) -> Rules:
        own = {name: plain_cell(name, entry.get(name)) for name in RULE_COLUMNS}
        with suppress(InputError):  # our own results hold all the rules
            return Rules.from_columns(own | {"rules": entry.get("rules")})
        if str(entry.get("passes")).strip().lower() in ("unlimited", "inf"):
            own["passes"] = "unlimited"
        variant = self._variant(own.pop("variant")) or parsed.own_game()[0]
        usual = {"draw": self.draw or parsed.draw, "passes": self.passes, "worry_back": self.worry_back}
        usual["draw"] = None if "draw" in self.settings else usual["draw"]
        options = {name: usual[name] if own[name] is None else own[name] for name in usual}
        settings = {key: value for key, value in self.settings.items() if options.get(key) is None}
        return rules_for(parsed.program, variant, **options, settings=settings)

    def _variant(self, name: str | None) -> Rules | str | None:
        """The variant that a row names: a built-in one, or that of --variant. A row cannot open a file."""
        if name is None or (self.variant and name.lower() == find_variant(self.variant).variant.lower()):
            return self.variant
        game, changes = parts_of_name(name)
        if (plain := "-".join(game.lower().split())) not in VARIANTS:
            raise unknown_name(
                "variant", name[:40], ["those of `solistats variants`", "the one of --variant"]
            )
        return f"{plain}({', '.join(changes)})" if changes else plain


def _text_of(moves: Any) -> str:
    text = ",".join(map(str, moves)) if isinstance(moves, list) else "" if moves is None else str(moves)
    if len(text) > _LONGEST_MOVES:
        raise InputError(f"they may take at most {_LONGEST_MOVES:,} characters")
    return text


def _columns_of(judged: Judgement) -> dict[str, Any]:
    end = judged._end
    played = {"foundation_cards": end.cards_home, "recycles": end.recycles, "nodes": 0, "looped": False}
    outcome = None if not judged.legal else "won" if judged.won else "lost"
    return judged.as_dict() | played | {"line": " ".join(judged.line), "outcome": outcome}


@lru_cache(maxsize=10_000)
def _grade_of(start: Game, graded_by: str | None) -> dict[str, Any]:
    return grade_of(start._moment, graded_by)


@lru_cache(maxsize=1000)
def _amateur_wins(start: Game) -> list[int]:
    return [skill for skill in SKILLS if wins(amateur(skill), start._moment)]
