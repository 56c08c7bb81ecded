"""What the server refuses to go beyond."""

import sys

MOST_GAMES = 20_000
MOST_CONNECTIONS = 800
MOST_LISTED = 100  # games described in one answer
MOST_IN_A_ROOM = 250
MOST_SEARCHES = 4  # for games, and as many again for deals
MOST_GRADED = 200  # deals, for one request
MOST_GRADED_AHEAD = 100  # deals in a row without some grade, before the background search does without it
ENOUGH_READY = 3  # deals of each grade, at which the background search stops
MOST_READY = 50  # deals of one grade, as common grades pile up during the search for a rare one
MOST_READY_RULE_SETS = 8
LARGEST_MESSAGE = 16 * 1024  # bytes
MOST_UNSENT = 256  # messages to one connection; a slower one is dropped, and catches up when it returns
MOST_WRONG_CODES = 10  # from one address in a minute
WRONG_CODE_SECONDS = 1.0
GREETING_SECONDS = 10  # for a connection to say what it wants
_OTHER_FILES = 96  # the server's own, pages being fetched, and connections being turned away


def most_connections() -> int:
    """How many connections to allow. Each takes an open file, and macOS allows only 256 by default."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if files == resource.RLIM_INFINITY:
        return MOST_CONNECTIONS
    return min(MOST_CONNECTIONS, max(files - _OTHER_FILES, files // 4))
