"""The built-in variants."""

from solistats.engine.errors import unknown_name
from solistats.engine.game.rules import Rules

VARIANTS = {
    "klondike": Rules("klondike", "opposite-colour", "run", "king", "face-down", 3, None, True, "standard"),
    "whitehead": Rules("whitehead", "same-colour", "same-suit", "any", "open", 1, None, True, "standard"),
}


def find_variant(name: str) -> Rules:
    if name.lower() not in VARIANTS:
        raise unknown_name("variant", name, VARIANTS)
    return VARIANTS[name.lower()]
