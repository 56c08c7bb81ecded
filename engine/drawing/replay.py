"""One self-contained page that steps through a line."""

from collections.abc import Sequence

from solistats.engine.drawing.sprites import Sprites
from solistats.engine.drawing.svg import table_svg, templates
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.notation.move_text import move_text
from solistats.engine.notation.narration import move_in_words
from solistats.engine.options import as_text
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Move


def line_page(
    deal: ParsedDeal,
    ending: str,
    game: Moment,
    line: Sequence[Move],
    *,
    secret: bool = False,
    lost_at: int = 0,
) -> str:
    """The page's HTML. Each step stores only the sprites that it changes.

    The last step shows the text `ending`, whose first line is its heading. Move number `lost_at` is marked as
    the losing move. A `secret` page names no card until it is face up.
    """
    table, frames = table_svg(game.board, game.rules, blank=True), Sprites(game).frames(line, secret=secret)
    before = next(frames)
    steps = [{"move": "", "words": "The start", "score": game.score, "changes": before}]
    for move, now in zip(line, frames, strict=True):
        words, game = move_in_words(game, move), game.after([move])
        changes, before = sorted(set(now) - set(before)), now
        steps.append({"move": move_text(move), "words": words, "score": game.score, "changes": changes})
    return (
        templates()
        .get_template("replay.html")
        .render(
            title=deal.title,
            whose_rules=deal.whose_rules(game.rules),
            rules=game.rules,
            ending=as_text("a caption", ending).splitlines(),
            lost_at=lost_at,
            secret=secret,
            table=table,
            steps=steps,
        )
    )
