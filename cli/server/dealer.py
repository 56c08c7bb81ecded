"""Dealing the game that a browser asks for. A request can name a variant on offer, but never a file."""

import hashlib
import re
import secrets
from typing import Any
from urllib.parse import urlencode

from solistats import engine
from solistats.cli.server.messages import Asked
from solistats.cli.server.pack import Pack
from solistats.cli.server.ready_deals import SEEDS, ReadyDeals
from solistats.cli.server.saved_games import Dealt
from solistats.engine import Game, InputError, Rules

_GIVEN = "given-"  # with a hash, this names the command's deal in a URL without showing its cards


class Dealer:
    def __init__(
        self, rules: Rules, deal: str | None, given: Game | Pack | None, ready: ReadyDeals, **options: Any
    ) -> None:
        """`deal` and `options` are as given to the command, and `rules` and `given` are what they mean."""
        self.pack = given if isinstance(given, Pack) else None
        given = given if isinstance(given, Game) else None
        self._given, self._ready = given, ready
        built_in = {each.variant: each for each in engine.list_variants()}
        self.variants = built_in | {rules.variant: rules}
        # A built-in game is asked for by its name, so that another program's deal plays that program's rules.
        self._options: dict[str, dict[str, Any]] = {name: {"variant": name} for name in built_in}
        is_rule_file = ".toml" in str(options.get("variant")).lower()
        if self.pack or options.get("set") or is_rule_file or rules.variant not in built_in:
            self._options[rules.variant] = {"variant": rules}
        else:
            self._options[rules.variant] = options | {"variant": rules.variant}
        is_number = deal is not None and given is not None and given.title in (deal, f"Seed {deal}")
        self._name = _GIVEN + hashlib.sha256(str(given).encode()).hexdigest()[:8] if given else None
        self.first_address = address_of(deal if is_number else self._name, rules.variant, rules)

    async def deal(self, asked: Asked) -> Dealt:
        """Deal one of the pack, the request's `deal`, or a seed whose `kind` may be "winnable" or a grade.

        `usual` and `usual_draw` are the variant and draw count that the dialog showed by default. They apply
        only if the deal does not imply a game of its own.
        """
        if "pack" in asked or "day" in asked:
            if not self.pack:
                raise InputError("that deal is from a pack, and the server was not started with one")
            return self.pack.deal(asked)
        options, deal, kind = self._rule_options(asked), asked.get("deal"), asked.get("kind", "random")
        if deal is None and kind == "random":
            deal = str(secrets.randbelow(SEEDS))
        elif deal is None:
            deal = str(await self._ready.take(Game(0, **options).rules, kind))
        if titled := re.fullmatch(r"\s*seed\s*(\d+)\s*", deal, re.IGNORECASE):  # as the page's heading has it
            deal = titled[1]
        if deal.startswith(_GIVEN) and deal != self._name:
            raise InputError("the server was not started with that deal")
        text = engine.deal(self._given) if deal == self._name else deal
        if name := asked.get("usual"):
            draw = _number(asked["usual_draw"]) if "usual_draw" in asked else None
            options["usual"] = self._variant(name).adjusted(draw)
        rules = Game.from_text(text, **options).rules
        name = rules.variant if rules.variant in self.variants else rules.variant.partition("(")[0]
        return Dealt(address_of(deal, name, rules), text, rules)

    def _rule_options(self, asked: Asked) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if name := asked.get("variant"):
            options |= self._options[self._variant(name).variant]
        for rule in {"draw", "passes"} & set(asked):
            options[rule] = _number(asked[rule])
        if "worry_back" in asked:
            options["worry_back"] = {"yes": True, "no": False}.get(asked["worry_back"], asked["worry_back"])
        return options

    def _variant(self, name: str) -> Rules:
        if name not in self.variants:
            raise InputError(f"there is no variant {name[:60]!r} here")
        return self.variants[name]


def _number(text: str) -> Any:
    """Convert a short whole number. Any other text is passed on, for the rules to accept or refuse."""
    return int(text) if text[:9].isdecimal() and not text[9:] else text


def address_of(deal: str | None, variant: str, rules: Rules) -> str:
    query = {"deal": deal, "variant": variant, "worry_back": "yes" if rules.worry_back else "no"}
    stock = {"draw": rules.draw, "passes": rules.passes or "unlimited"} if rules.has_waste else {}
    return urlencode({key: value for key, value in (query | stock).items() if value})
