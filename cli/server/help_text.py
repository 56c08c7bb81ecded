"""Help for a newcomer to the game on the table. It is built from the rules, and names no game."""

from collections.abc import Iterator

from solistats.cli.server.page_text import counted
from solistats.engine import Rules


def help_for(rules: Rules) -> dict[str, list[str]]:
    """The paragraphs of the help dialog, under their headings."""
    play = _clearing_cards(rules) if rules.clears else _moving_cards(rules)
    return {"The aim": [_aim(rules)], "How to play": [*play, *_drawing(rules)], "Points": [*_points(rules)]}


def _aim(rules: Rules) -> str:
    if rules.clears:
        return f"Clear every card from the table{', the stock and the waste' * rules.clear_stock}."
    if rules.goal == "whole-suits":
        return (
            "Build runs of one suit from king down to ace. Each leaves the table, and you win when all have."
        )
    order = "up from the rank that was dealt there" if rules.base == "dealt" else "from ace up to king"
    return f"Move every card to the foundations at the top right. Each takes one suit, {order}."


def _moving_cards(rules: Rules) -> Iterator[str]:
    words = rules.in_words()
    yield "Tap a card to move it to its best place, or drag it to the place that you choose."
    wrap = " A king goes on an ace." * rules.wrap
    fits = "no other card" if rules.build == "none" else f"a card that is {words['A card goes on']}.{wrap}"
    yield f"In the columns, a card goes on {fits.rstrip('.')}."
    if rules.unit == "group":
        yield "Any face-up card can move, and takes along all that lies on it, in order or not."
    elif rules.build != "none":
        yield f"Cards that lie on each other in that way are a run. You may move {words['Moves as a unit']}."
    gaps = {"king": "takes only a king", "nothing": "cannot be filled by a move"}
    any_card = "takes any card" + " or run" * (rules.unit != "single" and rules.build != "none")
    yield f"An empty column {gaps.get(rules.gap, any_card)}."
    if any(rules.dealt_face_down):
        yield "A face-down card turns over when nothing lies on it."
    if rules.cells:
        yield "A free cell holds any one card, until you play it."
    if rules.heel:
        yield "The top card of the heel can be played, and it fills an empty column at once."
    if rules.rest == "reserve":
        yield "Any card of the reserve can be played."
    if rules.goal == "foundations":
        yield f"A card {'may' if rules.worry_back else 'cannot'} come back from its foundation."


def _clearing_cards(rules: Rules) -> Iterator[str]:
    yield "A card is free when no other card lies on it."
    if rules.goal == "pairs":
        yield "Tap two free cards that add to 13, or drag one onto the other, to remove them."
        yield "An ace is 1, a jack 11 and a queen 12. A king goes alone, with one tap."
    else:
        yield "Tap a free card to play it on the chain, which is the face-up pile at the top."
        ends = "are" if rules.wrap else "are not"
        yield f"It must be one rank above or below the top card, in any suit. King and ace {ends} neighbours."
    if rules.cells:
        yield "Drag a free card to an empty cell, or tap one that the chain cannot take."
        yield "A card leaves its cell only for the chain, and the cells must be empty for a win."


def _drawing(rules: Rules) -> Iterator[str]:
    if not rules.has_stock:
        return
    tap = "Tap the stock, at the top left, to"
    if rules.rest == "columns":
        yield f"{tap} deal a card onto each column.{' No column may be empty.' * (not rules.deal_onto_gaps)}"
    elif rules.goal == "chain":
        yield f"{tap} put its next card on the chain."
    elif rules.goal == "pairs":
        yield "The Draw button moves a card from the stock to the waste. The top card of each is free."
    else:
        cards = counted(rules.draw, "card", "cards")
        yield f"{tap} turn {cards} onto the waste, whose top card can be played."
    if rules.has_waste:
        times = {None: "as often as you like", 1: "only once"}.get(rules.passes, f"{rules.passes} times")
        again = " When it is empty, draw again to turn the waste over." * (rules.passes != 1)
        yield f"You may go through the stock {times}.{again}"


def _points(rules: Rules) -> Iterator[str]:
    """The points for each event that can happen under these rules."""
    points, builds_up = rules.points_table, rules.goal == "foundations"
    events = [
        ("each card moved to a foundation" if builds_up else "each card cleared", points.home, True),
        ("each whole suit", points.suit, rules.goal == "whole-suits"),
        ("turning over a face-down card", points.turn_over, any(rules.dealt_face_down)),
        ("a card from the waste to a column", points.waste_to_column, rules.has_waste and not rules.clears),
        ("a card from the reserve to a column", points.waste_to_column, rules.rest == "reserve"),
        ("playing a card from the heel to a column", points.waste_to_column, rules.heel > 0),
        ("taking a card back from a foundation", points.worry_back, builds_up and rules.worry_back),
        ("turning the waste over", points.at_recycle(rules.draw), rules.has_waste and rules.passes != 1),
        ("every move", points.move, True),
    ]
    floor = "" if points.floor is None else f", and never falls below {points.floor:,}"
    yield f"The score starts at {points.start:,}{floor}."
    yield from (f"{each:+,} for {event}." for event, each, can_happen in events if each and can_happen)
