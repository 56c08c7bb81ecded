"""A real Dask scheduler and workers, on loopback."""

import asyncio
import json
import logging
import os
import signal
import socket
import sys
from contextlib import closing

import forking
import pandas as pd
import pytest
from test_long_runs import forked, kept_rows, rows, wait_until

from solistats.engine import InputError, RunError, simulate

dask, distributed = map(pytest.importorskip, ("dask", "distributed"))


def serve(kind, folder, library=None, **options):
    """Be a scheduler or a worker. They find each other by a file."""

    async def until_killed():
        loopback = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
        async with kind(scheduler_file="scheduler.json", **loopback, **options) as server:
            await server.finished()

    os.chdir(folder)
    os.environ["IS_DASK"] = "1"
    sys.path[:0] = [str(library)] if library else []
    logging.disable()
    if kind is distributed.Scheduler:  # or it tries for 30 seconds to fetch a result from a killed worker
        dask.config.set({"distributed.comm.timeouts.connect": "2s"})
    asyncio.run(until_killed())


class Cluster:
    def __init__(self, folder, workers, **options):
        self.folder = folder
        self.scheduler = self._start(distributed.Scheduler, port=0)
        self.workers = [self._start(distributed.Worker, nthreads=1, **options) for _ in range(workers)]

    def _start(self, kind, **options):
        process = forking.Process(target=serve, args=(kind, self.folder), kwargs=options)
        process.start()
        return process

    def ready(self):
        found = self.folder / "scheduler.json"
        wait_until(lambda: found.exists() and found.read_text().endswith("}"))
        self.address = json.loads(found.read_text())["address"]
        with distributed.Client(self.address) as client:
            client.wait_for_workers(len(self.workers), timeout=60)
        return self

    def close(self):
        for process in (self.scheduler, *self.workers):
            process.kill()
            process.join()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """For the tests that leave it as they found it."""
    with closing(Cluster(tmp_path_factory.mktemp("cluster"), 1)) as cluster:
        yield cluster.ready()


@pytest.fixture
def own_cluster(tmp_path_factory, request):
    def start(workers, **options):
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), workers, **options)
        request.addfinalizer(cluster.close)
        return cluster.ready()

    return start


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(cli, own_cluster):
    job = "simulate --player exhaustive --node-limit 5000 --deals 800"
    cli(f"{job} --out local.parquet")
    cluster = own_cluster(2)
    process = forked(cli, f"{job} --out run.parquet --scheduler {cluster.address}")
    wait_until(lambda: kept_rows(cli) > 0)
    cluster.workers[0].kill()
    assert process.is_alive()
    process.join(120)
    assert process.exitcode == 0
    pd.testing.assert_frame_equal(rows(cli), rows(cli, "local.parquet"))


def test_a_silent_worker_is_passed_over_and_a_deal_kills_only_three(
    own_cluster, tmp_path, monkeypatch, capsys
):
    class Killer:
        def choose(self, view):
            if os.environ.get("IS_DASK"):
                os._exit(9)

    cluster = own_cluster(5)
    os.kill(cluster.workers[0].pid, signal.SIGSTOP)
    monkeypatch.setattr("solistats.engine.batch.cluster._GREETING_SECONDS", 1)
    with pytest.raises(RunError, match=r"seed 0 \(Killer at .* keeps killing workers"):
        simulate(deals=1, player=Killer, scheduler=cluster.address, out=tmp_path / "a.parquet")
    assert "has not answered" in capsys.readouterr().err
    wait_until(lambda: sum(each.exitcode == 9 for each in cluster.workers) >= 3)
    assert sum(each.exitcode is None for each in cluster.workers) == 2


def test_a_worker_that_outlives_a_run_plays_the_new_weights(cluster, tmp_path):
    (tmp_path / "net_weights.py").touch()
    (tmp_path / "net.py").write_text(
        "from net_weights import LEFT\nclass Net:\n"
        "    def choose(self, view): return 'draw' if len(view.stock) > LEFT else None\n"
    )
    for left, moves in ((0, 8), (12, 4)):
        (tmp_path / "net_weights.py").write_text(f"LEFT = {left}")
        job = {"player": f"{tmp_path / 'net.py'}:Net", "out": tmp_path / f"{left}.parquet"}
        assert list(pd.read_parquet(simulate(deals=1, scheduler=cluster.address, **job)).moves) == [moves]


def test_a_class_from_a_cell_reaches_the_workers(cluster, tmp_path):
    class Drawer:
        def choose(self, view):
            return "draw" if view.stock else None

    out = simulate(deals=3, player=Drawer, scheduler=cluster.address, lines=True, out=tmp_path / "a.parquet")
    assert list(pd.read_parquet(out).line) == [" ".join(["draw"] * 8)] * 3


def test_other_families_play_on_a_cluster_as_they_do_here(cluster, tmp_path):
    deals = pd.DataFrame({"seed": range(3), "id": ["007", "008", "009"]})
    job = {"deals": deals, "variant": ["spider", "pyramid"], "player": "greedy", "lines": True}
    there = simulate(**job, scheduler=cluster.address, out=tmp_path / "there.parquet")
    here = simulate(**job, workers=1, out=tmp_path / "here.parquet")
    assert pd.read_parquet(there)["id"].tolist() == ["007", "008", "009"] * 2
    pd.testing.assert_frame_equal(*(pd.read_parquet(each).drop(columns="seconds") for each in (there, here)))


def test_a_log_is_judged_on_a_cluster(cli, cluster):
    (cli.folder / "log.csv").write_text("deal,moves\n2,\n3,AD-F\n")
    cli(f"check --from log.csv --out run.parquet --scheduler {cluster.address}")
    assert list(pd.read_parquet(cli.folder / "run.parquet")["winnable"]) == [False, True]


def test_losing_the_scheduler_keeps_finished_work(cli, own_cluster):
    cluster = own_cluster(1)
    process = cli.start(f"simulate --deals 10000000 --out run.parquet --scheduler {cluster.address}")
    wait_until(lambda: kept_rows(cli) > 0)
    cluster.scheduler.kill()
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 1 and "lost the scheduler" in stderr and "Traceback" not in stderr
    assert kept_rows(cli) > 0


def test_a_worker_with_another_version_is_refused(cli, own_cluster, tmp_path_factory):
    other = tmp_path_factory.mktemp("other") / "solistats-0.0.1.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: solistats\nVersion: 0.0.1\n")
    cluster = own_cluster(1, library=other.parent)
    assert "version 0.0.1" in cli.refusal(
        f"simulate --deals 5 --out run.parquet --scheduler {cluster.address}"
    )
    assert not list(cli.folder.iterdir())


def test_a_scheduler_that_is_not_there(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("solistats.engine.batch.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent, pytest.raises(InputError, match="cannot reach"):
        silent.bind(("127.0.0.1", 0))
        simulate(deals=5, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}", out=tmp_path / "a.parquet")
    assert capfd.readouterr() == ("", "")
