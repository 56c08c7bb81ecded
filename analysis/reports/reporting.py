"""One self-contained page: findings, tables, plots, the method, and the commands that reproduce them."""

import base64
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from solistats.analysis.reports.findings import findings
from solistats.analysis.reports.reproducing import as_word, commands_for, finished_path, is_installed
from solistats.analysis.rows.stored_rows import Paths, StoredRows
from solistats.analysis.rows.swept import swept_keys
from solistats.analysis.statistics.hardness import predictors_of
from solistats.analysis.statistics.published import with_published
from solistats.analysis.statistics.ranking import leagues
from solistats.analysis.statistics.reviewing import TOPICS, is_log, review
from solistats.analysis.statistics.summary import NEEDED, summarize
from solistats.analysis.text.readable import footnote, readable
from solistats.analysis.text.tables import sections
from solistats.engine import InputError
from solistats.engine.options import file_path
from solistats.engine.results.figures.aligning import are_numbers
from solistats.engine.results.provenance import product_version
from solistats.engine.results.selection import Selection

_MOST_PANELS = 24  # of each plot


def report(paths: Paths = "results", *, name: str | os.PathLike[str] = "report.html") -> str:
    """The page for some results files and folders, as HTML. Its commands write it to `name`."""
    import jinja2  # slow to import, and the rest of the analysis does without it

    file_path("name", name)
    rows = StoredRows(paths, NEEDED, Selection())
    if rows.groups.empty:
        raise InputError("there are no rows to report")
    summary = with_published(summarize(rows))
    rivalries = sum(len(groups) > 1 for groups in rows.by_rule_set())
    can_pair = rows.all_have("deck") or rows.all_have("seed")
    league = leagues(rows, "win-rate")[0] if rivalries and can_pair else pd.DataFrame()
    unfair = rows.seeing_hidden
    fair_league = leagues(rows, "win-rate", unfair)[0] if rivalries and can_pair and unfair else league
    has_gaps = can_pair and sum(len(set(groups) - unfair) > 1 for groups in rows.by_rule_set()) > 1
    reviewed = review(rows) if is_log(rows) else None
    commands = {file: commands_for(file) for file in rows.files}
    stored = " ".join(as_word(finished_path(file)) for file in rows.files)
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        games=summary["deals"].sum(),
        findings=findings(summary, fair_league, {rows.groups["player"][group] for group in unfair}),
        win_rates=_tables(summary),
        scores=_tables(summary, scores=True) if rows.all_have("score") else [],
        league=_tables(league.assign(mean_seconds=None)) if len(league) else [],  # times do not repeat
        predictors=_tables(predictors_of(rows)) if rows.all_have("deck") else [],
        review=[] if reviewed is None else [("", text := readable(reviewed), are_numbers(text))],
        topics=TOPICS,
        footnote=footnote,
        gaps=[("", wide := readable(summarize(rows, wide=True)), are_numbers(wide))] if has_gaps else [],
        plots=_plots(rows, reviewed, has_gaps),
        rule_sets=dict.fromkeys(each.rules for each in rows.combinations),
        files=commands,
        plug_ins=sorted({each for each in summary["player"] if not is_installed(each)}),
        command=f"solistats report {stored} --out {as_word(Path(name))} --overwrite",
        version=product_version(),
    )


def _tables(table: pd.DataFrame, *, scores: bool = False) -> list[tuple[str, pd.DataFrame, list[bool]]]:
    return [(name, part, are_numbers(part)) for name, part in sections(table, readable(table, scores=scores))]


def _plots(rows: StoredRows, reviewed: pd.DataFrame | None, has_gaps: bool) -> dict[str, Any]:
    """Each plot's panels as pictures of their own, which a page can set side by side or one under another."""
    from matplotlib import rc_context  # slow to import too

    from solistats.analysis.plots import panels, rate_panels, sweep_panels
    from solistats.analysis.plots.review_panels import review_panels
    from solistats.analysis.plots.style import Panel, figure_of, image_of

    def picture(panel: Panel, wide: bool = False) -> str:
        return base64.b64encode(image_of(figure_of("", [panel], wide=wide), "svg")).decode()

    features = max(1, min(4, _MOST_PANELS // max(1, len(rows.by_rule_set()))))
    drawn = {
        "win-rates": rate_panels.win_rates(rows),
        "sweep": sweep_panels.sweep(rows) if len(swept_keys(rows.groups).columns) else [],
        "skill": sweep_panels.skill(rows) if has_gaps else [],
        "convergence": panels.convergence(rows),
        "scores": panels.scores(rows) if rows.all_have("score") else [],
        "cards-home": panels.cards_home(rows) if rows.all_have("foundation_cards") else [],
        "hardness": panels.hardness(rows, features) if rows.all_have("deck") else [],
        "effort": panels.effort(rows) if rows.all_have("nodes") else [],
        **{topic: [] if reviewed is None else review_panels(reviewed, topic) for topic in TOPICS},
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
