"""The exhaustive player, going on to look for the fewest moves or the best score."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

from solistats.engine.errors import InputError
from solistats.engine.game.decks import seeded_deck
from solistats.engine.game.moment import Moment, empty_line, moves_of
from solistats.engine.game.rules import Rules
from solistats.engine.game.variants import find_variant
from solistats.engine.limits import DEFAULT_EFFORT
from solistats.engine.lines.most_home import most_home
from solistats.engine.lines.optimize import Workspace, new_workspace, workspace_bytes
from solistats.engine.lines.polish import Polish
from solistats.engine.players.exhaustive import Exhaustive
from solistats.engine.players.player import Attempt, need_small_rules
from solistats.engine.searchers.one_pack import OnePack

AIMS = ("moves", "score")

_MOST_NODES = 18_000_000  # that a proof may keep, to stay within 1.5 GiB


@dataclass
class Optimizing(Exhaustive):
    """`effort` is the positions that it may weigh, beyond those of the verdict."""

    optimize: str | None = None
    effort: int = DEFAULT_EFFORT

    @cached_property
    def workspace(self) -> Workspace:
        return new_workspace(min(self.effort + 1, _MOST_NODES))

    def check_rules(self, rules: Rules) -> None:
        need_small_rules("--optimize", rules, "solve it without")
        points = rules.points_table
        if self.optimize != "score":
            return
        if points.move:
            raise InputError("the score is not optimised where every move has points; try --optimize moves")
        if rules.worry_back and points.home + points.worry_back > 0:
            raise InputError(
                "there is no best score, as a card gains each time that it is worried back and goes home"
            )
        if rules.has_stock and points.at_recycle(rules.draw) > 0:
            raise InputError(
                "the score is not optimised where a recycle gains points, as that can go on and on"
            )
        if min(points.turn_over, points.waste_to_column, points.home) < 0:
            raise InputError(
                "the score is not optimised where turning a card over, or playing one, loses points"
            )

    def play(self, game: Moment) -> Attempt:
        self.check_rules(game.rules)
        first = super().play(game)
        is_won = game.after(first.line).won
        if not is_won and first.ending == "unknown":
            return first._replace(proved_best=False)
        if not is_won and self.optimize == "moves":
            return first
        if not is_won and _only_home_scores(game.rules):
            line = empty_line()
            is_proved, nodes = most_home(cast(OnePack, self.searcher(game.rules)).exact, game.box, line)
            best = max(moves_of(line), first.line, key=lambda each: game.after(each).score)
        else:
            polish = Polish(self.workspace, game, first.line, self.optimize == "score")
            is_proved = polish.run(self.effort)
            best, nodes = polish.line, polish.spent
        self.trim_memory(nodes)
        return Attempt(best, first.ending, first.nodes + nodes, proved_best=is_proved)

    def warm_up(self, rules: Rules) -> None:
        for seed in (2, 3):  # one that is lost, and one that is won
            Optimizing(self.optimize, 1).play(
                Moment.dealt(find_variant("vegas").adjusted(passes="unlimited"), seeded_deck(seed))
            )

    def drop_memory(self) -> None:
        super().drop_memory()
        vars(self).pop("workspace", None)

    def memory_needed(self, rules: Rules) -> int:
        return max(super().memory_needed(rules), workspace_bytes(min(self.effort, _MOST_NODES)))


def _only_home_scores(rules: Rules) -> bool:
    points = rules.points_table
    others = points.turn_over, points.waste_to_column, points.at_recycle(rules.draw)
    return (
        not any(others)
        and points.floor is None
        and (points.worry_back == -points.home or not rules.worry_back)
    )
