"""Making the standard streams safe in any encoding, asking a question, and the status after Ctrl-C."""

import codecs
import errno
import signal
import sys

import click

_PLAINER = str.maketrans({"♣": "C", "♦": "D", "♥": "H", "♠": "S"})


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """An encoding error handler: it writes a suit as its letter, and any other character as its escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAINER)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def prepare_streams() -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "it is closed")
    codecs.register_error("solistats", _spelled_out)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "solistats"), (sys.stderr, "solistats")):
        if stream:
            stream.reconfigure(errors=errors)  # type: ignore[union-attr]


def confirm(question: str) -> bool:
    """Ask for a yes or a no. If there is no terminal to ask at, the answer is yes."""
    return not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) or click.confirm(question, err=True)


def interrupted_status(interrupt: BaseException) -> int:
    """The exit status after Ctrl-C or SIGTERM. `main` raises SIGTERM as a KeyboardInterrupt that names it."""
    return 128 + (signal.SIGTERM if signal.SIGTERM in interrupt.args else signal.SIGINT)
