"""One self-contained page that steps through a line."""

from collections.abc import Sequence

from solistats.engine.drawing.table import spots, sprites, table_svg, templates
from solistats.engine.game.moment import Moment
from solistats.engine.game.moves import Move
from solistats.engine.game.narration import move_in_words
from solistats.engine.game.notation import move_text
from solistats.engine.options import as_text


def line_page(
    title: str, ending: str, game: Moment, line: Sequence[Move], *, secret: bool = False, lost_at: int = 0
) -> str:
    """Each step stores the sprites that it changes. A `secret` page names no card until it is face up.

    The last step tells the `ending`, whose first line heads the others. The move `lost_at` is marked.
    """
    first = spots(game.board, game.rules)
    before = sprites(first, first, secret=secret)
    steps = [{"move": "", "words": "The start", "score": game.score, "changes": before}]
    for move in line:
        words, game = move_in_words(game, move), game.after([move])
        now = sprites(spots(game.board, game.rules), first, secret=secret)
        changes, before = sorted(set(now) - set(before)), now
        steps.append({"move": move_text(move), "words": words, "score": game.score, "changes": changes})
    return (
        templates()
        .get_template("replay.html")
        .render(
            title=title,
            rules=game.rules,
            ending=as_text("a caption", ending).splitlines(),
            lost_at=lost_at,
            secret=secret,
            table=table_svg([first], game.rules, blank=True),
            steps=steps,
        )
    )
