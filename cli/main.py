"""The `solistats` command: its list of subcommands, and how each kind of failure is reported."""

import atexit
import gc
import logging
import os
import signal
import sys
import warnings
from typing import NoReturn

import click

from solistats.cli.commands import (
    explaining,
    interactive,
    listings,
    packs,
    result_files,
    result_tables,
    runs,
    single_deal,
)
from solistats.cli.terminal.streams import interrupted_status, prepare_streams
from solistats.engine import InputError, RunError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="solistats", message="solistats %(version)s")
def solistats() -> None:
    """Batch analysis of solitaire deals.

    \b
    Examples:
      solistats simulate --variant whitehead --deals 100000
      solistats summarize
      solistats replay --variant klondike --seed 3 --player exhaustive
      solistats solve greenfelt:283409412
    """


for _module in (runs, packs, single_deal, explaining, interactive, result_tables, result_files, listings):
    for _each in vars(_module).values():
        if isinstance(_each, click.Command):
            solistats.add_command(_each)


def _fail(error: BaseException, message: str, status: int) -> NoReturn:
    notes = getattr(error, "__notes__", [])
    click.echo("\n".join([message, *notes]), err=True)
    sys.exit(status)


def _terminate(*_: object) -> NoReturn:
    raise KeyboardInterrupt(signal.SIGTERM)


def main() -> None:
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or NumPy's idle threads spin, in workers too
    atexit.register(gc.freeze)  # spares the interpreter a slow last collection
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's background job ignores Ctrl-C
    signal.signal(signal.SIGTERM, _terminate)
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    logging.getLogger("solistats").addHandler(logging.StreamHandler())
    logging.getLogger("solistats").setLevel(logging.INFO)
    try:
        prepare_streams()
        status = solistats.main(prog_name="solistats", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status)
    except click.exceptions.NoArgsIsHelpError as error:
        _fail(error, error.format_message(), 2)
    except click.ClickException as error:
        _fail(error, f"Error: {' '.join(error.format_message().split())}", 2)
    except InputError as error:
        _fail(error, f"Error: {' '.join(str(error).splitlines())}", 2)
    except RunError as error:
        _fail(error, f"Error: {error}", 1)
    except (click.Abort, KeyboardInterrupt) as error:
        cause = error.__cause__ or error
        _fail(cause, "Stopped.", interrupted_status(cause))
    except OSError as error:  # files that we open are named in their own errors, so this is standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try to flush it again at exit
        if isinstance(error, BrokenPipeError):  # the reader has all that it wants
            sys.exit(1)
        where = error.filename or "cannot write to standard output"
        _fail(error, f"Error: {where}: {error.strerror or error}", 1)
