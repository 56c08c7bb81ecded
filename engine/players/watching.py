"""Playing one deal in this process while a person waits."""

import multiprocessing
import threading
from collections.abc import Callable
from typing import TypeVar

from tqdm import tqdm

from solistats.engine.errors import InputError
from solistats.engine.players.player import Player
from solistats.engine.players.result import Result, referee
from solistats.engine.referee.moment import Moment
from solistats.engine.solvers.common.memory import enough_memory

Answer = TypeVar("Answer")

_BRIEF_SEARCH = 1_000_000  # states


@enough_memory()
def watched(work: Callable[[], Answer], nodes_so_far: Callable[[], int] = lambda: 0) -> Answer:
    """Return `work()`, run in another thread so that Ctrl-C is heard, with a progress bar if it is slow."""
    if multiprocessing.parent_process() or threading.current_thread() is not threading.main_thread():
        return work()  # only the main process's main thread hears Ctrl-C
    answers: list[Answer] = []
    errors: list[BaseException] = []

    def find_answer() -> None:
        try:
            answers.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=find_answer, daemon=True)
    thread.start()
    thread.join(0.5)
    if thread.is_alive():
        with tqdm(
            desc="Searching", unit=" states", unit_scale=True, delay=0.1, leave=False, disable=None
        ) as bar:
            while thread.is_alive():
                thread.join(0.1)
                if searched := nodes_so_far():
                    bar.update(searched - bar.n)
    if errors:
        raise errors.pop()  # left in the list, it would make a cycle with its frames, and hold their memory
    return answers[0]


def play_watched(player: Player, game: Moment) -> Result:
    """Have the player play one deal, with a progress bar if that may take long."""
    if game.board.has_unknown_cards:
        raise InputError("a board with ?? cannot be played out; `solistats solve` recommends a move for it")

    def play() -> Result:
        player.check_rules(game.rules)
        player.get_ready(game.rules)
        return referee(player, game)

    if player.is_ready(game.rules) and player.node_limit <= _BRIEF_SEARCH:
        return play()
    try:
        return watched(play, player.nodes_so_far)
    except KeyboardInterrupt:
        player.drop_memory()  # the other thread is still searching in it
        raise
