"""One self-contained page that steps through a line."""

from collections.abc import Sequence
from typing import Protocol

from solistats.engine.drawing.sprites import PlacedCard, Sprite, Sprites
from solistats.engine.drawing.svg import table_svg, templates
from solistats.engine.formats.reading import ParsedDeal
from solistats.engine.notation.move_text import move_text
from solistats.engine.notation.narration import move_in_words
from solistats.engine.options import as_text
from solistats.engine.referee.moment import Moment
from solistats.engine.referee.moves import Move


class _Reason(Protocol):  # explaining/ has the class, but comes later in the order of imports
    @property
    def _cards(self) -> Sequence[PlacedCard]: ...


def line_page(
    deal: ParsedDeal,
    ending: str,
    game: Moment,
    line: Sequence[Move],
    *,
    secret: bool = False,
    lost_at: int = 0,
    why_lost: _Reason | None = None,
) -> str:
    """The page's HTML. Each step stores only the sprites that it changes.

    The last step shows the text `ending`, whose first line is its heading. Move number `lost_at` is marked as
    the losing move. A `secret` page names no card until it is face up. The cards of `why_lost` are marked.
    """
    table, sprites = table_svg(game.board, game.rules, blank=True), Sprites(game)
    before = next(frames := sprites.frames(line, secret=secret))
    marks = sprites.marks(why_lost._cards) if why_lost else []
    words = f"The start. This deal cannot be won. {why_lost}" if marks and line else "The start"
    steps = [_step("", words, game, before)]
    for move, now in zip(line, frames, strict=True):
        words, game = move_in_words(game, move), game.after([move])
        changes, before = sorted(set(now) - set(before)), now
        steps.append(_step(move_text(move), words, game, changes))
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
            marks=marks,
        )
    )


def _step(move: str, words: str, after: Moment, changes: list[Sprite]) -> dict[str, object]:
    recycles = after.board.recycles + 1 != after.rules.passes
    return {"move": move, "words": words, "score": after.score, "recycles": recycles, "changes": changes}
