"""What the terminal and the browser both say to a person who is playing."""

from solistats.engine import Game

VERDICTS = {
    "won": "Yes: this can still be won.",
    "unwinnable": "No: this cannot be won from here.",
    "unknown": "The solver could not tell: its search reached its limit.",
}
NO_HINT = "No hint: no way to a new card or a win was found."


def pass_number(game: Game) -> str | None:
    """Which pass through the stock this is, such as "2 of 3", or None in a game that has no passes."""
    limit = f" of {game.rules.passes}" if game.rules.passes else ""
    return f"{game.recycles + 1}{limit}" if game.rules.has_waste else None
