"""A game that someone is connected to: the player's requests, and what everyone is told."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from solistats import engine
from solistats.cli.server import page_text
from solistats.cli.server.help_text import help_for
from solistats.cli.server.messages import Asked, Connection, message
from solistats.cli.server.saved_games import SavedGames
from solistats.cli.server.searches import Searches
from solistats.cli.wording import NO_HINT, pass_number
from solistats.engine import InputError, Judgement, Table

_WORTH_KEEPING = 5  # playing on after this many undos saves the abandoned line as a game of its own
_OVER = "This game is won. New deals another."
_DOUBLE_TAP = "A double tap counts as one here. To go on, wait a moment and tap again."


def _parts_of(move: str) -> dict[str, Any]:
    """A move for the page to mark: its card or pair, its source (named only for a copy), and its target."""
    if move in ("draw", "recycle"):
        return {"cards": [], "pile": "stock"}
    named, _, pile = move.partition("-")
    cards, _, source = named.partition("/")
    return {"cards": cards.split("+"), "source": source, "pile": pile}


class Room:
    """One game and its connections. The solver's win is shown on a second `Table`, leaving the game as is."""

    def __init__(self, code: str, saved: SavedGames, searches: Searches) -> None:
        self.code, self._saved, self._searches = code, saved, searches
        self._table, self._address, _, self._from_pack = saved.load(code)
        self.connections: set[Connection] = set()
        self._showing: Table | None = None
        self._question: asyncio.Task[None] | None = None
        self._hint: Any = None  # what Table.hint gave, while it is on offer
        self._judged: Judgement | None = None  # the verdict from giving up, until the game changes

    def welcome(self, connection: Connection) -> None:
        """Add a connection and send it the game. An onlooker is not told the deal, which shows every card."""
        start = self._table.start
        facts = {"rules": page_text.rules_line(start), "help": help_for(start.rules)}
        if connection.key:
            facts |= {"key": connection.key, "address": self._address}
            facts |= page_text.deal_facts(start, self._from_pack)
        connection.say("welcome", svg=self._table.svg(), code=self.code, goal=start.rules.goal, **facts)
        connection.send(self._position((connection.key and self._showing) or self._table, ""))
        self.connections.add(connection)

    def tell_onlookers(self, kind: str, **parts: Any) -> None:
        for connection in self.connections:
            if not connection.key:
                connection.say(kind, **parts)

    def handle(self, asked: Asked, player: Connection) -> None:
        wanted, shown = asked["do"], self._showing or self._table
        steps = {"undo": shown.undo, "redo": shown.redo, "restart": shown.restart}
        questions = {
            "hint": self._find_hint,
            "winnable": self._say_if_winnable,
            "give up": self._give_up,
            "show the win": self._show_the_win,
            "save": self._save,
        }
        if wanted in steps:
            self._announce(steps[wanted](), whole_turn=wanted == "redo")
        elif wanted == "back":
            self._showing = None
            self._tell("Back at the game that was played")
        elif wanted not in (*questions, "draw", "place", "follow"):
            raise InputError(f"there is nothing called {wanted[:30]!r} to do")
        elif self._showing and wanted != "save":
            raise InputError("this is the solver's win; go back to your game to play on")
        elif wanted != "save" and self._table.game.won:
            player.say("answer", words=_OVER)
        elif wanted == "hint" and (words := page_text.dead_end(self._table)):
            player.say("answer", words=words)
        elif wanted == "draw" and "second_tap" in asked and self._is_draw_costly():
            player.say("answer", words=_DOUBLE_TAP)
        elif wanted not in questions:
            self._play(asked, player)
        elif not self._question or self._question.done() or self._question.get_name() != wanted:
            self._drop_question()
            self._question = asyncio.create_task(self._answer(questions[wanted], player), name=wanted)

    def _is_draw_costly(self) -> bool:
        """Whether a tap on the stock would deal a row or turn the waste over, which no double tap means."""
        game = self._table.game
        return ("draw" if game.rules.rest == "columns" else "recycle") in map(str, game.legal_moves)

    def _card(self, asked: Asked) -> str:
        """The card of a request in move notation, which adds its pile if the deck has copies."""
        card, source = asked.get("card", ""), asked.get("from")
        return f"{card}/{source}" if source and self._table.start.rules.has_copies else card

    def _play(self, asked: Asked, player: Connection) -> None:
        table = self._table
        undone, was_restarted = table.undone, not table.played
        if asked["do"] == "follow":
            words = table.follow(self._hint)
        elif asked["do"] == "draw":
            words = table.play("d")
        else:
            words = table.place(self._card(asked), asked.get("pile"))
        cuts_off = not table.undone and undone >= (2 if was_restarted else _WORTH_KEEPING)
        if cuts_off:
            words += ". Your earlier try is kept, under Games"
        self._announce(words, whole_turn=True, copy_for=player if cuts_off else None)

    def _announce(self, words: str, *, whole_turn: bool, copy_for: Connection | None = None) -> None:
        """Save a change to the game and tell everyone. If saving fails, the change is undone."""
        if not self._showing:
            self._hint = self._judged = None
            try:
                if copy_for:
                    copy_for.say("kept", key=self._saved.copy(self.code))
                self._saved.save(self.code, self._table)
            except page_text.EXPECTED:
                self._table = self._saved.load(self.code).table
                raise
        self._tell(words, whole_turn)

    def _tell(self, words: str, whole_turn: bool = False) -> None:
        if self._question and self._question.get_name() != "save":
            self._drop_question()
        position = self._position(self._showing or self._table, words, whole_turn)
        for connection in self.connections:
            if connection.key or not self._showing:  # the win shows hidden cards of a game that may go on
                connection.send(position)

    def _position(self, table: Table, words: str, whole_turn: bool = False) -> str:
        game, rules, is_shown_win = table.game, table.game.rules, table is self._showing
        moves, words = len(game.line), words and f"{words}."
        if game.won:
            result = f"in {page_text.counted(moves)}, with a score of {game.score}."
            words = f"That is how it could have been won: {result}" if is_shown_win else f"Won {result}"
            words += page_text.against_pars(game, self._from_pack or {})
        if stuck := page_text.dead_end(table):
            words = f"{words} {stuck}".strip()
        return message(
            "position",
            frames=table.frames(whole_turn=whole_turn),
            words=words,
            score=game.score,
            moves=moves,
            passes=pass_number(game),
            stock=str(len(game.stock)) if rules.has_stock and rules.rest != "columns" else None,
            recycles=bool(game.waste) and game.recycles + 1 != rules.passes,
            free=table.free_cards(),
            won=game.won,
            stuck=stuck,
            moved=whole_turn,
            showing=is_shown_win,
            undo=table.played + table.before_restart > 0,
            redo=table.undone > 0,
        )

    def _drop_question(self) -> None:
        """Cancel the pending question, because the game has moved on or something else was asked."""
        if self._question and self._question is not asyncio.current_task():
            self._question.cancel()
        self._question = None

    async def _answer(self, question: Callable[[Connection], Awaitable[None]], player: Connection) -> None:
        try:
            await question(player)
        except page_text.EXPECTED as error:
            player.say("refusal", words=page_text.sentence(error))

    async def _search(self, search: Callable[..., Any], *about: Any, **options: Any) -> Any:
        limit = self._searches.node_limit
        return await self._searches.run(lambda: search(*about, node_limit=limit, **options), self.code)

    async def _find_hint(self, player: Connection) -> None:
        self._hint = await self._search(self._table.hint)
        if self._hint:
            words = f"Hint: {self._hint.words.rstrip('.')}. Press Hint again to play it."
            player.say("hint", words=words, marked=[_parts_of(self._hint.moves[0])])
        else:
            player.say("answer", words=NO_HINT)

    async def _say_if_winnable(self, player: Connection) -> None:
        answer = await self._search(engine.solve, self._table.game, each_move=True)
        words, best = page_text.winnable_answer(self._table.game, answer)
        player.say("answer", words=words, marked=[_parts_of(each.line[0]) for each in best])

    async def _give_up(self, player: Connection) -> None:
        judged = await self._search(engine.check, self._table.start, self._table.game.line)
        why_lost = await self._searches.run(lambda: judged.why_lost, self.code)  # its first use is a search
        self._saved.give_up(self.code)
        self._judged, has_win = judged, bool(judged.winnable or judged.instead)
        words, marks = page_text.what_happened(judged), self._table.marks(why_lost)
        player.say("ending", words=words, has_win=has_win, marks=marks)
        self.tell_onlookers("answer", words="The player has given up.")  # the reason may name a hidden card

    async def _show_the_win(self, player: Connection) -> None:
        """Show a win from the last winnable position, starting with the move that giving up suggested."""
        judged = self._judged
        if not judged or not (judged.winnable or judged.instead):
            raise InputError("give up first, to learn where the game could still be won")
        kept = judged.line[: judged.lost_at - 1] if judged.lost_at else judged.line
        turning, named = self._table.start.after(*kept), [judged.instead] if judged.instead else []
        win = await self._search(engine.solve, turning.after(*named), short=True)
        line = [*named, *win.line] if win.won else (await self._search(engine.solve, turning)).line
        self._showing = Table(self._table.start, [[move] for move in [*kept, *line]], len(kept))
        self._tell(f"The solver's win, from move {len(kept) + 1}")
        player.say("win")

    async def _save(self, player: Connection) -> None:
        shown = self._showing or self._table
        table = Table(shown.start, shown.turns, None if self._showing else shown.played)  # the thread's own
        how = "The solver's win," if self._showing else "Won" if table.game.won else "Played"
        caption = f"{how} with a score of {table.game.score}."
        is_over = table.game.won or self._saved.is_given_up(self.code)
        write: Callable[[], str] = partial(table.html, caption, secret=not is_over)
        if self._judged and self._judged.why_lost:
            write = self._judged.html
        player.say("page", html=await self._searches.run(write, self.code))
