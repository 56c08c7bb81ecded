"""One self-contained page: findings, tables, plots, the method, and the commands that reproduce them."""

import base64
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from solistats.analysis.reports.findings import findings, ranked_rule_sets
from solistats.analysis.reports.reproducing import as_word, commands_for, finished_path, uninstalled_players
from solistats.analysis.rows.rule_columns import swept_keys
from solistats.analysis.rows.stored_rows import Paths, StoredRows
from solistats.analysis.statistics.effects import rule_effects
from solistats.analysis.statistics.hardness import loss_predictors
from solistats.analysis.statistics.published import with_published
from solistats.analysis.statistics.ranking import leagues
from solistats.analysis.statistics.reviewing import TOPICS, review
from solistats.analysis.statistics.summary import summarize
from solistats.analysis.text.labels import rule_set_labels
from solistats.analysis.text.readable import footnote, readable, without_blanks
from solistats.analysis.text.tables import sections
from solistats.engine import InputError
from solistats.engine.options import file_path
from solistats.engine.results.figures.aligning import are_numbers
from solistats.engine.results.provenance import product_version
from solistats.engine.results.selection import Selection

_MOST_PANELS = 24  # of each plot
_MOST_RULE_SETS = 50  # that all get tables and panels of their own
_MOST_EFFECTS = 48  # rows of that table; the largest changes are kept
_AT_EACH_END = 3  # how many of the best rule sets, and of the worst, get them in a larger study


def report(paths: Paths = "results", *, name: str | os.PathLike[str] = "report.html") -> str:
    """The page for some results files and folders, as HTML. Its commands write it to `name`."""
    import jinja2  # slow to import, and the rest of the analysis does without it

    file_path("name", name)
    rows = StoredRows(paths, ["outcome"], Selection())
    if rows.groups.empty:
        raise InputError("there are no rows to report")
    summary = with_published(summarize(rows))
    can_pair, unfair = rows.all_have("deck") or rows.all_have("seed"), rows.seeing_hidden
    unfair_players = {rows.groups["player"][group] for group in unfair}
    has_league = can_pair and any(len(groups) > 1 for groups in rows.by_rule_set())
    fair_league = leagues(rows, "win-rate", unfair)[0] if has_league else pd.DataFrame()
    has_gaps = can_pair and sum(len(set(groups) - unfair) > 1 for groups in rows.by_rule_set()) > 1
    reviewed = review(rows) if rows.is_log else None
    effects = pd.DataFrame({"change": []})
    with suppress(InputError):  # no two rule sets differ in one key and have deals in common
        effects = rule_effects(rows)
    largest = effects.loc[effects["change"].abs().nlargest(_MOST_EFFECTS).index].sort_index()
    shown, shown_summary, league, ranking = rows, summary, fair_league, None
    if len(rows.by_rule_set()) > _MOST_RULE_SETS:
        ranking = ranked_rule_sets(summary, unfair_players)
        ends = {*ranking["game"][:_AT_EACH_END], *ranking["game"][-_AT_EACH_END:]}
        shown = rows.only(group for group, game in enumerate(rule_set_labels(rows.groups)) if game in ends)
        shown_summary = with_published(summarize(shown))
    if has_league and (unfair or shown is not rows):
        league = leagues(shown, "win-rate")[0]
    commands = {file: commands_for(file) for file in rows.files}
    stored = " ".join(as_word(finished_path(file)) for file in rows.files)
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        games=summary["deals"].sum(),
        findings=findings(summary, fair_league, effects, unfair_players, reviewed),
        effects=_tables(largest) if len(largest) else [],
        effects_left_out=len(effects) - len(largest),
        ranking=None if ranking is None else _ranking(ranking),
        at_each_end=_AT_EACH_END,
        win_rates=_tables(shown_summary),
        scores=_tables(shown_summary, scores=True) if rows.all_have("score") else [],
        league=_tables(league.assign(mean_seconds=None)) if len(league) else [],  # times vary by run
        predictors=_tables(loss_predictors(shown)) if rows.all_have("deck") else [],
        review=[] if reviewed is None else [("", readable(reviewed))],
        topics=TOPICS,
        footnote=footnote,
        are_numbers=are_numbers,
        gaps=[("", readable(summarize(shown, wide=True)))] if has_gaps else [],
        plots=_plots(rows, shown, largest, reviewed, has_gaps),
        rule_sets=dict.fromkeys(each.rules for each in shown.combinations),
        files=commands,
        plug_ins=sorted({each for file in commands if commands[file] for each in uninstalled_players(file)}),
        command=f"solistats report {stored} --out {as_word(Path(name))} --overwrite",
        version=product_version(),
    )


def _tables(table: pd.DataFrame, *, scores: bool = False) -> list[tuple[str, pd.DataFrame]]:
    return list(sections(table, readable(table, scores=scores)))


def _ranking(ranked: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    """A player's name, and a table with a short line for each rule set, from `ranked_rule_sets`."""
    text = readable(ranked).assign(
        rank=ranked["win_rate"].rank(method="min", ascending=False).map("{:.0f}".format)
    )
    text = text.assign(rules=ranked["game"])[["rank", "rules", "win rate", "95% interval", "unknown"]]
    return ranked["name"].iloc[0], without_blanks(text, "unknown")


def _plots(
    rows: StoredRows, shown: StoredRows, effects: pd.DataFrame, reviewed: pd.DataFrame | None, has_gaps: bool
) -> dict[str, Any]:
    """Draw each panel as a picture of its own, so that the page can arrange them to fit any screen.

    The plots that compare rule sets draw all the `rows`, and the others only those `shown`.
    """
    from matplotlib import rc_context  # slow to import too

    from solistats.analysis.plots import game_panels, rate_panels, sweep_panels
    from solistats.analysis.plots.figures import Panel, figure_of, image_of

    def picture(panel: Panel, wide: bool = False) -> str:
        return base64.b64encode(image_of(figure_of("", [panel], wide=wide), "svg")).decode()

    features = max(1, min(4, _MOST_PANELS // max(1, len(shown.by_rule_set()))))
    drawn = {
        "effects": sweep_panels.effects(effects),
        "win-rates": rate_panels.win_rates(shown),
        "sweep": sweep_panels.sweep(rows) if len(swept_keys(rows.groups).columns) else [],
        "skill": sweep_panels.skill(rows) if has_gaps else [],
        "scores": game_panels.scores(shown) if rows.all_have("score") else [],
        "cards-home": game_panels.cards_home(shown) if rows.all_have("foundation_cards") else [],
        "hardness": game_panels.hardness(shown, features) if rows.all_have("deck") else [],
        "effort": game_panels.effort(shown) if rows.all_have("nodes") else [],
        **{topic: [] if reviewed is None else rate_panels.review_bars(reviewed, topic) for topic in TOPICS},
    }
    drawn = {kind: [panel for panel in each if not panel.has_few_deals] for kind, each in drawn.items()}
    with rc_context({"svg.fonttype": "none"}):
        return {
            kind: {
                "left_out": len(each[_MOST_PANELS:]),
                "images": [(panel, picture(panel)) for panel in each[:_MOST_PANELS]],
                "wide": picture(each[0], wide=True) if len(each) == 1 else None,
            }
            for kind, each in drawn.items()
        }
