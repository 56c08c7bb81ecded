"""The line that gets most cards home in a lost deal, which is the best where nothing else scores."""

from solistats.engine.compiled import Box, kernel
from solistats.engine.compiled.intrinsics import copy_of, count, lowest
from solistats.engine.referee.playing import play_moves
from solistats.engine.referee.steps import FOUNDATION, step_onto, take_step
from solistats.engine.rules.cards import without_lowest
from solistats.engine.solvers.one_pack.lines.tidy import write_line
from solistats.engine.solvers.one_pack.search.best_first import UNWINNABLE, advance
from solistats.engine.solvers.one_pack.search.memory import Memory, search_in
from solistats.engine.solvers.one_pack.search.solve import begin_exactly
from solistats.engine.solvers.one_pack.search.state import home_cards, home_via, unmoved_cards
from solistats.engine.solvers.one_pack.search.visited import state_of


@kernel
def most_home(memory: Memory, game: Box, line: Box) -> tuple[bool, int]:
    """Write the line that gets most cards home. Returns whether it is proved best, and the nodes searched."""
    search, position = search_in(memory), copy_of(game[0])
    begin_exactly(search, position, 0)
    is_complete = advance(search, len(search.nodes), None) == UNWINNABLE
    best, most, finishing = 0, -1, 0
    for index in range(search.tally.nodes):  # the search puts off sending reserve cards home
        state = state_of(search.nodes[index])
        home = home_via(home_cards(state), unmoved_cards(state) & search.layout.reserve)
        if count(home) > most:
            best, most, finishing = index, count(home), home & ~home_cards(state)
    write_line(search, best, position, line[0], False)
    play_moves(position, line[0].moves[: line[0].length])
    while finishing:
        take_step(position, step_onto(lowest(finishing), FOUNDATION), line[0])
        finishing = without_lowest(finishing)
    return is_complete and position.home == most, search.tally.nodes
