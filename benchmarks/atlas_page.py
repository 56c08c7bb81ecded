"""Rewrites the tables and the picture of docs/atlas.md, and the README's table, from the stored counts.

It plays no deal: atlas.py makes the counts. It names each published figure that is outside our interval.
In a page, it replaces only what lies between `<!-- atlas_page.py: NAME -->` and `<!-- end -->`.
"""

import argparse
import math
import re
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from itertools import combinations, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from solistats.engine import describe_variants, list_variants
from solistats.engine.api.atlas import Description, share_in_words
from solistats.engine.results.figures.intervals import interval_text, unknown_share_text, win_rate_interval

ROOT = Path(__file__).parents[1]
MARKED = re.compile(r"(<!-- atlas_page\.py: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
DRAW_1 = "klondike(draw=1)"  # the one game here that is no built-in variant
HEADLINES = {
    "Klondike, draw 3": "klondike",
    "Klondike, draw 1": DRAW_1,
    "Spider, four suits": "spider",
    "FreeCell": "freecell",
    "Pyramid": "pyramid",
    "TriPeaks": "tripeaks",
    "Golf": "golf",
    "Whitehead": "whitehead",
}
FEWEST_WINNABLE = 20  # with fewer, the fair player's share of them is too uncertain to draw
TICKS = (0, 2, 5, 10, 25, 50, 75, 90, 95, 98, 99, 100)
# Paul Tol's "muted" colours, which are safe for colour-blind readers, with two darkened to be read as text.
COLOURS = ("#332288", "#CC6677", "#117733", "#AA4499", "#997700", "#3388BB", "#882255", "#555555", "#44AA99")


class Game(NamedTuple):
    name: str
    about: Description
    published: list[Decimal]  # in percent, and then its margin if that is known; or empty
    has_other_rules: bool  # the published figure is not of our game

    @property
    def interval(self) -> tuple[float, float]:
        return win_rate_interval(*(int(self.about.counts[each]) for each in ("deals", "won", "unknown")))

    @property
    def is_compared(self) -> bool:
        return bool(self.about.counts and self.published and not self.has_other_rules)

    @property
    def misses(self) -> bool:
        """Whether a published figure for the same rules is outside our interval, by more than its margin."""
        if not self.is_compared:
            return False
        share, margin, *_ = (float(each) / 100 for each in (*self.published, Decimal(0)))
        return not self.interval[0] - margin <= share <= self.interval[1] + margin

    @property
    def is_drawn(self) -> bool:
        return self.about.counts.get("fair_winnable", 0) >= FEWEST_WINNABLE


def read_games() -> list[Game]:
    text = (ROOT / "analysis/statistics/published.toml").read_text(encoding="utf-8")
    figures = tomllib.loads(text, parse_float=Decimal)  # which keeps the digits as they were published
    of_other_rules = figures.pop("other_rules")
    by_rules = {list_variants(name)[0]: figure for name, figure in (figures | of_other_rules).items()}
    named = [(about.rules.variant, about) for about in describe_variants()]
    named.insert(1, (DRAW_1, describe_variants(DRAW_1)[0]))
    return [Game(name, about, by_rules.get(about.rules, []), name in of_other_rules) for name, about in named]


# The text


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    """A Markdown table, with every column but the first set to the right."""
    rule = "|---|" + "--:|" * (len(headings) - 1)
    lines = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def rate(deals: float, won: float, unknown: float = 0) -> str:
    """A win rate over its interval, both with a second decimal place if the first would hide the ends."""
    places = 2 if deals >= 1_000_000 or (deals >= 10_000 and not 0.01 < won / deals < 0.99) else 1
    interval = interval_text(*win_rate_interval(int(deals), int(won), int(unknown)), places)
    share = min(won / deals, 1 - 0.1 ** (places + 2)) if won < deals else 1  # never rounded up to 100%
    return f"**{share:.{places}%}**<br>{interval.replace('% to ', '-').removesuffix('%')}"


def milliseconds(time: float) -> str:
    return f"{float(f'{time:.2g}'):,g}"


def published(game: Game) -> str:
    if not game.published:
        return ""
    share, *margin = (f"{each:f}" for each in game.published if each)
    if game.has_other_rules:
        return f"({share}%)"
    return f"{share}%{' †' * game.misses}" + "".join(f"<br>± {each}" for each in margin)


def row(game: Game) -> list[str]:
    summary = "As above, but draw 1." if game.name == DRAW_1 else game.about.summary
    title, counts = f"`{game.name}`<br>{summary}", game.about.counts
    if not counts:
        return [title, "not measured", "", "", "", published(game), "", "", ""]
    return [
        title,
        rate(counts["deals"], counts["won"], counts["unknown"]),
        unknown_share_text(counts["unknown"] / counts["deals"]) if counts["unknown"] else "0",
        f"{counts['deals']:,}",
        milliseconds(counts["milliseconds"]),
        published(game),
        rate(counts["fair_deals"], counts["fair_won"]),
        f"{counts['fair_deals']:,}",
        milliseconds(counts["fair_milliseconds"]),
    ]


def family_tables(games: list[Game]) -> str:
    headings = ["Game", "Can be won", "Unknown", "Deals", "ms", "Published", "Fair", "Deals", "ms"]
    families = groupby(games, lambda game: game.about.family)
    return "\n\n".join(f"## {family}\n\n{table(headings, map(row, kin))}" for family, kin in families)


def headline_table(games: list[Game]) -> str:
    about = {game.name: game.about for game in games}
    rows = [
        [
            title,
            about[name].winnable,
            share_in_words(counts["fair_won"], counts["fair_deals"]),
            f"{milliseconds(counts['milliseconds'])} ms",
        ]
        for title, name in HEADLINES.items()
        if (counts := about[name].counts)
    ]
    return table(["Game", "Can be won", "Won without peeking", "Solver's time a deal"], rows)


def names(games: Iterable[Game]) -> str:
    return ", ".join(f"`{game.name}`" for game in games)


def agreement(games: list[Game]) -> str:
    compared, missed = sum(game.is_compared for game in games), [game for game in games if game.misses]
    if not missed:
        return f"All {compared} figures for the same rules agree with our intervals."
    return f"Of the {compared} figures for the same rules, all agree with our intervals but {names(missed)}."


def left_out(games: list[Game]) -> str:
    rare = names(game for game in games if game.about.counts and not game.is_drawn)
    return rare and f"Left out, for having fewer than {FEWEST_WINNABLE} winnable deals to go by: {rare}."


def pages(games: list[Game]) -> dict[str, str]:
    """The text that each page should have, by its path."""
    parts = {
        "games": family_tables,
        "headlines": headline_table,
        "agreement": agreement,
        "left out": left_out,
    }

    def filled(found: re.Match[str]) -> str:
        return f"{found[1]}\n{parts[found[2]](games)}\n\n{found[3]}"

    paths = ("README.md", "docs/atlas.md")
    return {path: MARKED.sub(filled, (ROOT / path).read_text(encoding="utf-8")) for path in paths}


# The picture


def stretched(share: float) -> float:
    """A share's place on an axis: its log odds, with a little added so that 0 and 100% have places too."""
    return math.log((share + 0.03) / (1 - share + 0.003))


def place(game: Game) -> tuple[float, float]:
    counts = game.about.counts
    return stretched(counts["won"] / counts["deals"]), stretched(counts["fair_won"] / counts["fair_winnable"])


def draw(games: list[Game], file: Path) -> None:
    import textalloc  # only here, so that the tests can check the text without the `dev` extra
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11.5, 10.5), dpi=120)
    axes = figure.add_axes((0.07, 0.115, 0.92, 0.845))
    axes.set_title("Luck and skill in solitaire", loc="left", fontweight="bold")
    axes.set_xlabel("Deals that can be won, with all cards known")
    axes.set_ylabel("Of those, the share that the fair player wins")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([stretched(tick / 100) for tick in TICKS], [f"{tick}%" for tick in TICKS])
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)

    colours = dict(zip(dict.fromkeys(game.about.family for game in games), COLOURS, strict=True))
    drawn = [game for game in games if game.is_drawn]
    for (family, colour), marker in zip(colours.items(), "osD^vPX<>", strict=True):
        x, y = np.reshape([place(game) for game in drawn if game.about.family == family], (-1, 2)).T
        axes.scatter(x, y, s=36, color=colour, alpha=0.8, marker=marker, label=family, zorder=3)
    for game in drawn:
        if (counts := game.about.counts)["unknown"] >= counts["deals"] / 500:
            (x, y), most = place(game), (counts["won"] + counts["unknown"]) / counts["deals"]
            axes.plot([x, stretched(most)], [y, y], color=colours[game.about.family], linewidth=3, alpha=0.2)
    figure.legend(loc="lower center", ncols=5, frameon=False, fontsize=9)
    if drawn:
        x, y = np.transpose([place(game) for game in drawn])
        axes.set(xlim=(x.min() - 0.5, stretched(1) + 1.3), ylim=(y.min() - 0.3, stretched(1) + 0.7))
        labels: list[Any] = textalloc.allocate(
            axes,
            x,
            y,
            [game.name for game in drawn],
            x_scatter=x,
            y_scatter=y,
            textsize=9,
            textcolor=[colours[game.about.family] for game in drawn],
            linecolor="#999999",
            linewidth=0.6,
            margin=0.004,
            min_distance=0.006,
            max_distance=0.15,
            nbr_candidates=1500,
            avoid_label_lines_overlap=True,
        )[2]
        for one, other in combinations(labels, 2):
            if one.get_window_extent().overlaps(other.get_window_extent()):
                print(f"In the picture, the labels of {one.get_text()} and {other.get_text()} collide.")
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT, help="write the files under another folder")
    folder, games = parser.parse_args().into, read_games()
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    for path, text in pages(games).items():
        (folder / path).write_text(text, encoding="utf-8")
    draw(games, folder / "docs/atlas.png")
    if unmeasured := names(game for game in games if not game.about.counts):
        print(f"Not measured: {unmeasured}")
    print(agreement(games))
    for game in (game for game in games if game.misses):
        print(f"  {game.name}: {game.published[0]}% is published; we find {interval_text(*game.interval)}")


if __name__ == "__main__":
    main()
