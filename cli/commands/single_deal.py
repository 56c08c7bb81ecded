"""The commands about one deal: `deal`, `solve`, `replay`, and `check`, which also takes a log of games."""

import json
from pathlib import Path
from typing import Any

import click

from solistats import analysis, engine
from solistats.cli import options as shared
from solistats.cli.commands.result_tables import print_table
from solistats.cli.output import check_writable, overwrite_option
from solistats.cli.terminal.streams import confirm
from solistats.engine import InputError

_FOR_LOGS = ("out", "grade", "graded_by", "workers", "scheduler", "overwrite")
_page_option = shared.file("--out", metavar="FILE.html", help="Write a page that steps through the line.")


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal")
@shared.rule_options()
@shared.format_option("text", "deck", "digits", "solvitaire", "pysol", "minimal-klondike", "fc-solve")
def deal(deal: str, output_format: str, **rules: Any) -> None:
    """Show a deal, or convert it to another format.

    The text format is the layout for typing a board of your own.

    \b
    Examples:
      solistats deal 0 > my-board.txt
      solistats deal pysolfc:24 --format digits
      solistats deal ms-freecell:11982 --format fc-solve
    """
    click.echo(engine.deal(deal, format=output_format, **rules))


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal")
@shared.rule_options()
@shared.node_limit_option
@click.option(
    "--optimize", type=click.Choice(["score", "moves"]), help="Look for the best line, and try to prove it."
)
@shared.number("--effort", help="States to spend on --optimize; by default the node limit.")
@shared.flag("--each-move", help="Judge each move: whether it keeps the win, or its chance.")
@shared.flag("--grade", help="Say how hard a winnable deal is for a fair player.")
@shared.graded_by_option
@shared.boards_option
@shared.format_option("text", "json", "html", "standard")
@_page_option
@overwrite_option
def solve(
    deal: str, boards: bool, output_format: str, out: Path | None, overwrite: bool, **options: Any
) -> None:
    """Could this deal or position be won, and how?

    With ?? for cards not yet seen there is no verdict, but a recommended move and an estimated chance.
    --format standard prints the line in FreeCell's standard notation.

    \b
    Examples:
      solistats solve 3 --draw 1
      solistats solve greenfelt:283409412 --out line.html
      solistats solve my-board.txt --optimize moves
      solistats solve my-board.txt --each-move
      solistats solve ms-freecell:1941 --grade
      solistats solve ms-freecell:617 --format standard
    """
    output_format = _format_for(out, output_format, overwrite)
    if options["each_move"] and output_format not in ("text", "json"):
        raise InputError(f"--each-move goes with --format text or json, not {output_format}")

    from solistats.cli.terminal.replays import print_replay

    answer = engine.solve(deal, short=output_format != "json", **options)
    print_replay(answer, output_format, boards=boards, out=out, overwrite=overwrite)


def _format_for(out: Path | None, output_format: str, overwrite: bool) -> str:
    """The format of the answer, which --out makes a page. A bad --out is refused here, before any search."""
    if out is None:
        return output_format
    if output_format not in ("text", "html") or out.suffix.lower() not in (".html", ".htm"):
        raise InputError("--out writes only a page, named FILE.html; other formats go to standard output")
    check_writable(out, overwrite)
    return "html"


@click.command(epilog=shared.DEAL_HELP)
@click.argument("file", required=False, type=shared.PATH, metavar="[FILE.parquet]")
@shared.number("--seed", help="The deal to play.")
@click.option("--deal", metavar="DEAL", help="In place of --seed: any deal, or a stored row's source.")
@shared.rule_options()
@shared.player_option()
@shared.node_limit_option
@shared.boards_option
@shared.format_option("text", "json", "html")
@_page_option
@overwrite_option
def replay(
    seed: int | str | None,
    deal: str | None,
    boards: bool,
    output_format: str,
    out: Path | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Play one deal again, and show every move.

    With a results file, the settings come from the deal's row, and the result is checked against it.

    \b
    Examples:
      solistats replay --variant whitehead --seed 7
      solistats replay results/whitehead-draw1-heuristic.parquet --seed 7 --boards
    """
    if (seed is None) == (deal is None):
        raise click.UsageError("name one deal, with either --seed or --deal")
    if isinstance(seed, str):
        raise click.UsageError(f"--seed takes a whole number, not {seed!r}; --deal takes any other deal")
    output_format = _format_for(out, output_format, overwrite)

    from solistats.cli.terminal.replays import print_replay

    played = engine.replay(seed if deal is None else deal, confirm=confirm, **options)
    print_replay(played, output_format, boards=boards, out=out, overwrite=overwrite)
    if played.differences:
        click.echo(f"This differs from the stored row: {', '.join(played.differences)}.", err=True)
    elif played.matches_stored:
        click.echo("This matches the stored row.", err=True)


@click.command(epilog=shared.DEAL_HELP)
@click.argument("deal", required=False)
@click.argument("moves", nargs=-1)
@shared.rule_options()
@shared.node_limit_option
@click.option(
    "--notation",
    type=click.Choice(["cards", "standard"], case_sensitive=False),
    help="Whether 2h is a card, or column 2 to home; by default the whole text decides.",
)
@shared.format_option("text", "json")
@shared.file(
    "--from",
    "log",
    metavar="LOG",
    help="Judge every game of a CSV, JSON Lines or Parquet file, with the columns deal and moves.",
)
@shared.file("--out", metavar="FILE.parquet", help="For a log's rows; by default under results/.")
@shared.flag("--grade", help="Add the grade of each of a log's deals.")
@shared.graded_by_option
@shared.workers_option
@shared.scheduler_option
@overwrite_option
def check(
    deal: str | None, moves: tuple[str, ...], output_format: str, log: Path | None, **options: Any
) -> int:
    """Judge your own line, or a log of games: is it legal, and which move lost it?

    MOVES is the moves, a file of them, or - for standard input. The exit status is 1 if one is illegal.
    FreeCell's standard notation and fc-solve's output are read too.
    In a log, each game has a budget of 4 times the node limit, which in Spider and its like
    is 750,000 by default.

    \b
    Examples:
      solistats check 3 "AD-F, AH-F, draw x2"
      solistats check greenfelt:283409412 my-moves.txt --draw 1
      solistats check 5 "2h 2h 7a 7h" --variant freecell
      solistats check --from games.csv --grade --out checked.parquet
    """
    if log:
        if deal:
            raise InputError("give a DEAL and its MOVES, or --from, not both")
        _print_review(engine.check_log(log, **options), output_format)
        return 0
    if misplaced := [name for name in _FOR_LOGS if options.pop(name)]:
        raise InputError(f"--{misplaced[0].replace('_', '-')} goes with --from")
    if deal is None or not moves:
        raise click.UsageError(f"Missing argument '{'MOVES...' if deal else 'DEAL'}'.")
    judgement = engine.check(deal, " ".join(moves), **options)
    if output_format == "text" and judgement.start.whose_rules:
        from solistats.cli.terminal.replays import heading

        click.echo(heading(judgement.start, judgement.start.rules))
    click.echo(json.dumps(judgement.as_dict()) if output_format == "json" else judgement)
    return 0 if judgement.legal else 1


def _print_review(out: Path, output_format: str) -> None:
    review = analysis.review(out)
    if output_format == "json":
        return print_table(review, "json")
    if len(summary := analysis.summarize(out)):
        print_table(summary)
    click.echo()
    print_table(review)
    click.echo(f"\nResults: {out}")
