"""The text that the page shows about a game, in a player's words: no option names, and no move notation."""

import hashlib
import re
import sqlite3
from typing import Any

from solistats.cli.wording import VERDICTS
from solistats.engine import (
    Advice,
    Choice,
    Game,
    InputError,
    Judgement,
    Replay,
    Rules,
    Table,
    describe_variants,
)

_SPELLINGS = {"Freecell": "FreeCell", "Tripeaks": "TriPeaks", "Bakers": "Baker's", "And": "and"}
_SPELLINGS |= {"Fortunes": "Fortune's", "O": "o'", "The": "the"}
_PARS = {"par_moves": ("move", "moves"), "par_score": ("point", "points")}
_FEW = 3  # how many moves an answer names
_OPTIONS = {"--variant": "the game", "--draw": "the draw", "--passes": "passes", "--": ""}
_OPTION = re.compile(r"(?<![\w'-])--(variant|draw|passes|(?=[a-z]))")


def game_name(variant: str) -> str:
    name, bracket, changes = variant.partition("(")
    words = (word[:1].upper() + word[1:] for word in name.split("-"))
    return " ".join(_SPELLINGS.get(word, word) for word in words) + f" ({changes}" * bool(bracket)


def games_on_offer(variants: dict[str, Rules]) -> dict[str, dict[str, Any]]:
    """What the dialog for a new deal shows of each game, in the order of `solistats variants`."""
    built_in, offered = {game.rules.variant: game for game in describe_variants()}, {}
    for name in {**built_in, **variants}:
        rules, game = variants[name], built_in.get(name)
        if not game or game.rules.adjusted(rules.draw) != rules:  # the command changed more than the draw
            (game,) = describe_variants(rules)
        offered[name] = {
            "name": game_name(name),
            "family": game.family,
            "summary": game.summary,
            "winnable": game.winnable,
            "draw": rules.draw if has_choice_of_draw(rules) else None,
        }
    return offered


def has_choice_of_draw(rules: Rules) -> bool:
    return rules.has_waste and not rules.clears


def rules_line(start: Game) -> str:
    rules, whose = start.rules, f" ({start.whose_rules})" * bool(start.whose_rules)
    name = game_name(rules.variant.partition("(")[0] if whose else rules.variant)
    draw = f", draw {rules.draw}" * has_choice_of_draw(rules)
    passes = f", {counted(rules.passes, 'pass', 'passes')}" if rules.passes and rules.has_waste else ""
    return name + draw + passes + whose


def counted(number: int, one: str = "move", many: str = "moves") -> str:
    return f"{number:,} {one if number == 1 else many}"


def deal_facts(start: Game, from_pack: dict[str, Any] | None) -> dict[str, Any]:
    """The deal's title, and a hash that is the same however it was typed. Onlookers get neither."""
    layout = f"{start.rules.as_columns | {'variant': None}}{start}"
    facts = {"title": start.title, "deal": hashlib.sha256(layout.encode()).hexdigest()[:16]}
    if not from_pack:
        return facts
    pars = ", ".join(counted(from_pack[par], *unit) for par, unit in _PARS.items() if par in from_pack)
    about = filter(None, [str(from_pack.get("grade", "")).capitalize(), pars and f"Par: {pars}"])
    title = from_pack.get("date") or f"Deal {from_pack['number']}"
    return facts | {"title": title, "number": from_pack["number"], "about": " · ".join(about)}


def against_pars(won: Game, from_pack: dict[str, Any]) -> str:
    """A sentence to follow the news of a win, which compares it with the deal's pars if it has any."""
    parts = []
    for (par, unit), reached in zip(_PARS.items(), (len(won.line), won.score), strict=True):
        if par in from_pack:
            over = reached - from_pack[par]
            gap = f"{abs(over):,} {'more' if over > 0 else 'fewer'} than" if over else "level with"
            parts.append(f"{gap} the par of {counted(from_pack[par], *unit)}")
    return f" That is {', and '.join(parts)}." if parts else ""


def dead_end(table: Table) -> str:
    """The message for a game that is not won and can get no further, or '' for any other game."""
    if not table.is_stuck():
        return ""
    game = table.game
    left = counted(game.rules.cards_to_win - game.cards_home, "card", "cards")
    return f"No {'useful ' * bool(game.legal_moves)}move is left, with {left} to go."


def what_happened(judged: Judgement) -> str:
    if judged.winnable:
        return "This game can still be won."
    if judged.why_lost:
        return f"This deal could never have been won. {judged.why_lost}"
    if judged.lost_at == 0:
        return "This deal could never have been won, so no move was to blame."
    if not judged.lost_at or not judged.instead:
        return "The solver could not tell, in the time that it has, where this game was lost."
    before = judged.start.after(*judged.line[: judged.lost_at - 1])
    kept = best_first(before, judged.kept)
    return (
        f"Move {judged.lost_at} threw the game away: {before.words(judged.line[judged.lost_at - 1])}.\n\n"
        f"{'These' if kept[1:] else 'This'} would have kept it: {_best_few(kept)}."
    )


def best_first(game: Game, choices: list[Choice]) -> list[Choice]:
    """The choices that keep the win, by the fewest draws needed and then by the most points."""
    kept = (each for each in choices if each.outcome == "won")
    return sorted(kept, key=lambda each: (len(each.line), -game.after(*each.line).score))


def winnable_answer(game: Game, answer: Replay | Advice) -> tuple[str, list[Choice]]:
    """The verdict and the best few moves in words, and those moves."""
    choices, verdict = answer.choices or [], VERDICTS[str(answer.outcome)]
    if not (kept := best_first(game, choices)):
        return verdict, []
    several = "Every move keeps" if len(kept) == len(choices) else "These keep"
    which = several if kept[1:] else "This keeps"
    return f"{verdict}\n{which} the win: {_best_few(kept)}.", kept[:_FEW]


def _best_few(choices: list[Choice]) -> str:
    others = f"; and {len(choices) - _FEW} more" * (len(choices) > _FEW)
    return "; ".join(each.words for each in choices[:_FEW]) + others


EXPECTED = (InputError, sqlite3.Error, MemoryError)  # the failures that have a `sentence`


def sentence(error: Exception) -> str:
    """Word an error for the page, where the command line's option names would mean nothing."""
    if isinstance(error, MemoryError):
        return "The server is out of memory."
    if isinstance(error, sqlite3.Error):
        return f"The server cannot use its file of games: {error}."
    text = _OPTION.sub(lambda named: _OPTIONS[named[0]], str(error))
    return f"{text[:1].upper()}{text[1:]}."
