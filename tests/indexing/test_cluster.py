"""Builds on a real Dask scheduler with two workers, all on loopback."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

import distributed
import psutil
import pytest
from indexing.corpora import PHRASES, litter, start_python, stored_arrays, wait_for, write_parts
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.atomic import PARTIAL
from compositionality.errors import BuildError
from compositionality.store import generations, read_info
from indexer import build_index, executors, workspace

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WITHOUT = """
import runpy, sys
sys.modules.update(dict.fromkeys({lacking}))
runpy.run_module("distributed.cli.{program}", run_name="__main__")
"""


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture
def start_cluster(tmp_path):
    with ExitStack() as running, (tmp_path / "dask.log").open("w") as log:

        def start(program, *arguments):
            lacking = ["indexer", "compositionality"] if program == "dask_scheduler" else []
            script = WITHOUT.format(lacking=lacking, program=program)
            process = start_python("-c", script, *arguments, *LOCAL, stdout=log, stderr=log)
            running.callback(process.wait)
            running.callback(process.kill)
            return process

        def cluster(size):
            file = tmp_path / "scheduler.json"
            scheduler = start("dask_scheduler", "--port", 0, "--scheduler-file", file)
            options = ("--scheduler-file", file, "--local-directory", tmp_path, "--nthreads", 1)
            workers = [start("dask_worker", "--no-nanny", *options) for _ in range(size)]
            wait_for(lambda: file.exists() and file.read_text().endswith("}"))
            address = json.loads(file.read_text())["address"]
            with distributed.Client(address, set_as_default=False) as client:
                wait_for(lambda: len(client.nthreads()) == size)
            return Cluster(address, scheduler, workers)

        yield cluster


def test_a_cluster_that_loses_a_worker_builds_the_same_index(
    start_cluster, tmp_path, part_per_file, small_index, scorer
):
    cluster, index = start_cluster(2), tmp_path / "index"
    source = write_parts(tmp_path / "source", TEXTS, 8)
    victim = psutil.Process(cluster.workers[0].pid)

    def is_indexing():
        # Java starts inside a worker's first shard, and the shard cannot end before it has.
        return any("libjvm" in area.path for area in victim.memory_maps())

    with ThreadPoolExecutor(1) as pool:
        build = pool.submit(build_index, source, index, scheduler=cluster.address)
        wait_for(lambda: is_indexing() or build.done())
        victim.kill()
        assert any((index / generations.WORK).glob(f"plan-*/*{PARTIAL}")), build.result()
        assert build.result().fingerprint == scorer.info.fingerprint
    assert stored_arrays(index) == stored_arrays(small_index)
    assert Scorer.open(index).score_many(PHRASES) == scorer.score_many(PHRASES)
    assert not litter(index)


def test_a_lost_scheduler_ends_the_build(start_cluster, source, index, scorer, monkeypatch):
    cluster = start_cluster(0)
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 2)
    monkeypatch.setattr(executors.Executor, "bar", lambda _, done, *__: kill_then(done))

    def kill_then(done):
        cluster.scheduler.kill()
        return done

    with pytest.raises(BuildError, match="Check its scheduler"):
        build_index(source, index, replace=True, scheduler=cluster.address)
    assert read_info(index, verify=True) == scorer.info


def test_an_address_without_a_scheduler_is_named(source, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(BuildError, match=f"No Dask scheduler answers at {address}"):
            build_index(source, tmp_path / "index", scheduler=address)
    assert not (tmp_path / "index").exists()


def test_a_worker_says_if_it_lacks_the_shared_folder(tmp_path):
    with pytest.raises(BuildError, match="every worker mounts"):
        workspace.once(tmp_path / "unmounted" / "part", print)


def test_a_worker_of_another_release_refuses():
    with pytest.raises(BuildError, match="the same release"):
        executors._in_release("0.0.0", print, "task")


def test_a_task_that_runs_twice_at_once_keeps_the_first_outcome(tmp_path):
    def slow(folder):
        workspace.once(tmp_path / "part", lambda twin: (twin / "by").write_text("twin"))
        (folder / "by").write_text("slow")

    assert (workspace.once(tmp_path / "part", slow) / "by").read_text() == "twin"
    assert [path.name for path in tmp_path.iterdir()] == ["part"]
