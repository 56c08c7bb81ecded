"""Runs that are stopped, killed, starved of disk or extended end with the rows of an unbroken run."""

import json
import os
import resource
import signal
import sqlite3
import tempfile
import time
from contextlib import closing, suppress

import forking
import pandas as pd
import psutil
import pytest
from conftest import CommandLine, _be_the_command
from plugins import SEED_30

from solistats import analysis
from solistats.engine import simulate
from solistats.engine.batch.backlog import Backlog, Span
from solistats.engine.batch.pool import LocalPool
from solistats.engine.errors import WorkerDied
from solistats.engine.results.figures.intervals import win_rate_interval

ONE_WORKER = "simulate --variant whitehead --out run.parquet --workers 1"  # a new process is slow to start
JOB = ONE_WORKER.replace("--workers 1", "--workers 2")
DEALS = 14_000


def rows(cli, name="run.parquet"):
    return pd.read_parquet(cli.folder / name).drop(columns="seconds")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    cli = CommandLine(tmp_path_factory.mktemp("unbroken"))
    cli(f"{JOB} --deals {DEALS}")
    return rows(cli)


def kept_rows(cli):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{cli.folder}/run.parquet.partial?mode=rw", uri=True)) as journal,
    ):
        return journal.execute("SELECT total(deals) FROM segments").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def under_way(cli, words, kept=2000):
    process = cli.start(words, start_new_session=True)
    wait_until(lambda: kept_rows(cli) >= kept)
    return process, psutil.Process(process.pid).children(recursive=True)


def forked(cli, words):
    """Start a command from the warm process, which is quick. Its workers are not its children."""
    arguments = ["solistats", *words.split()]
    streams = tempfile.mkdtemp(dir=cli.folder.parent)
    process = forking.Process(target=_be_the_command, args=(arguments, cli.folder, streams))
    process.start()
    return process


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.killpg, signal.SIGKILL, -9),
        (os.kill, signal.SIGKILL, -9),
    ],
    ids=["Ctrl-C", "SIGTERM", "kill everything", "kill the parent"],
)
def test_the_same_command_resumes(cli, unbroken, send, number, status):
    process, children = under_way(cli, f"{ONE_WORKER} --deals {DEALS} --overwrite")
    send(process.pid, number)
    _, stderr = process.communicate(timeout=60)
    assert process.returncode == status and "Traceback" not in stderr
    assert status < 0 or "same command" in stderr
    wait_until(lambda: are_gone(children))
    assert not (cli.folder / "run.parquet").exists()

    with pytest.warns(analysis.PartialRunWarning, match="partial"):
        timings = set(analysis.load(cli.folder / "run.parquet").seconds)
    assert timings
    cli(f"{JOB} --deals {DEALS} --overwrite")
    pd.testing.assert_frame_equal(rows(cli), unbroken)
    assert timings <= set(pd.read_parquet(cli.folder / "run.parquet").seconds)  # kept, not played again
    assert [path.name for path in cli.folder.iterdir()] == ["run.parquet"]


def test_a_worker_that_dies_as_it_answers_is_not_waited_for():
    class CutShort:
        def __reduce__(self):
            half = "lambda end, message: (os.write(end.fileno(), message[:9]), os._exit(1))"
            return exec, (f"import os, multiprocessing.connection as c; c.Connection._send = {half}", {})

    with closing(LocalPool()) as pool, pytest.raises(WorkerDied):
        future = pool.submit(CutShort())
        assert future.exception(timeout=60)
        pool.collect(future)


def test_ctrl_c_does_not_wait_for_a_hard_deal(cli):
    hard = "simulate --player exhaustive --draw 1 --passes 1 --seed 200144 --deals 2 --workers 1 --out run.parquet"
    process, children = under_way(cli, hard, kept=1)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=60)
    assert (process.returncode, kept_rows(cli)) == (130, 1)
    wait_until(lambda: are_gone(children))


def test_a_killed_workers_deals_are_played_again(tmp_path):
    killed = tmp_path / "killed"

    class KilledOnce:
        def choose(self, view):
            if [str(column[-1]) for column in view.columns if column] == SEED_30 and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return view.legal_moves[0] if len(view.stock) > 20 and view.score < 20 else None

    broken, unbroken = (
        pd.read_parquet(simulate(deals=60, player=KilledOnce, workers=2, out=tmp_path / name))
        for name in ("broken.parquet", "unbroken.parquet")
    )
    assert killed.exists()
    pd.testing.assert_frame_equal(broken.drop(columns="seconds"), unbroken.drop(columns="seconds"))


def test_a_full_disk_keeps_finished_work(cli, unbroken):
    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    stderr = cli(f"{ONE_WORKER} --deals {DEALS}", status=1, preexec_fn=shrink_disk).stderr
    assert "cannot write" in stderr and "same command" in stderr and "Traceback" not in stderr
    assert kept_rows(cli) > 0
    cli(f"{JOB} --deals {DEALS}")
    pd.testing.assert_frame_equal(rows(cli), unbroken)


def test_a_second_run_is_turned_away_and_an_early_look_is_a_prefix(cli, unbroken):
    process = forked(cli, f"{JOB} --deals 10000000")
    try:
        wait_until(lambda: kept_rows(cli) >= 2000)
        os.kill(process.pid, signal.SIGSTOP)
        assert "another run" in cli.refusal(f"{JOB} --deals 5 --overwrite")
    finally:
        process.kill()
        process.join()
    with closing(sqlite3.connect(cli.folder / "run.parquet.partial")) as journal, journal:
        (hole,) = journal.execute("SELECT min(start) FROM segments WHERE start >= 500").fetchone()
        journal.execute("DELETE FROM segments WHERE start = ?", (hole,))
    early = cli("summarize . --format json")
    (summary,) = json.loads(early.stdout)
    assert "partial" in early.stderr
    assert 0 < summary["deals"] <= hole and summary["wins"] == unbroken.won[: summary["deals"]].sum()


def test_more_deals_extend_the_file(cli, unbroken):
    cli(f"{JOB} --deals 1500")
    first = pd.read_parquet(cli.folder / "run.parquet")
    cli(f"{JOB} --deals 2600")
    pd.testing.assert_frame_equal(rows(cli), unbroken[:2600])
    assert pd.read_parquet(cli.folder / "run.parquet").seconds[:1500].equals(first.seconds)

    stored = (cli.folder / "run.parquet").read_bytes()
    again = cli(f"{JOB} --deals 100")
    assert "Nothing new" in again.stderr and "2,600" in again.stdout
    assert "draw 1, not 3" in cli.refusal(f"{JOB} --deals 2600 --draw 3")
    assert "passes unlimited, not 2" in cli.refusal(f"{JOB} --deals 9000 --passes 2")
    assert "player heuristic, not exhaustive" in cli.refusal(f"{JOB} --deals 5 --player exhaustive")
    assert "first seed 0, not 1" in cli.refusal(f"{JOB} --deals 5 --seed 1")
    assert (cli.folder / "run.parquet").read_bytes() == stored
    cli(f"{JOB} --deals 7 --draw 3 --overwrite")
    assert list(rows(cli).draw) == [3] * 7


def test_a_larger_node_limit_retries_only_the_unknown(cli):
    job = "simulate --player exhaustive --deals 40 --workers 1"
    cli(f"{job} --node-limit 1000 --out run.parquet")
    first = pd.read_parquet(cli.folder / "run.parquet")
    cli(f"{job} --node-limit 30000 --out run.parquet")
    cli(f"{job} --node-limit 30000 --out whole.parquet")
    pd.testing.assert_frame_equal(rows(cli), rows(cli, "whole.parquet"))
    replayed = pd.read_parquet(cli.folder / "run.parquet").seconds != first.seconds
    assert replayed.any() and replayed.equals(first.outcome == "unknown")


def test_precision_stops_at_the_first_checkpoint_that_is_tight_enough(cli, unbroken):
    def margin(deals):
        low, high = win_rate_interval(deals, unbroken.won[:deals].sum())
        return (high - low) / 2

    cli(f"{JOB} --precision 0.4%")
    expected = next(deals for deals in range(1000, DEALS, 1000) if margin(deals) <= 0.004)
    pd.testing.assert_frame_equal(rows(cli), unbroken[:expected])
    assert "Nothing new" in cli(f"{JOB} --precision 0.4%").stderr
    assert "not reached" in cli(f"{JOB} --precision 0.01% --deals {expected + 10}").stderr
    assert "0.1%" in cli.refusal(f"{JOB} --precision 0.1")


def test_precision_gives_up_when_unknown_deals_keep_the_interval_wide(cli):
    assert "--node-limit" in cli("simulate --player exhaustive --node-limit 50 --precision 1%").stderr


def test_a_slow_batch_hands_back_its_deals_and_batches_shrink_towards_the_end():
    backlog = Backlog()
    backlog.add(Span(10, 5000))
    played, sizes = list(range(10)), []
    while backlog.waiting:
        span = backlog.take(workers=4)
        finished = 1 if len(sizes) == 8 else span.size
        backlog.finished(span, finished, seconds=1e-5 * finished)
        played += range(span.start, span.start + finished)
        sizes.append(span.size)
    assert played == list(range(5000))
    assert max(sizes) > 100 and sizes[-8:] == [1] * 8
