"""A build that is killed, runs out of disk or has a rival leaves a whole index."""

import os
import resource
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest import mock

import psutil
import pytest
from indexing import stages
from indexing.corpora import (
    PHRASES,
    finished_parts,
    is_gone,
    lines,
    litter,
    start_python,
    wait_for,
    write_parts,
)
from small_corpus import TEXTS

from compositionality import Scorer
from compositionality.errors import BadIndexError, BuildError, InputError
from compositionality.store import generations, read_info
from compositionality.store.index import Index
from indexer import build_index, segments, shard
from indexer.executors import Executor

IN_WORKERS = """
import signal, sys
from indexer import build_index, shard
# A shell that runs the tests in the background has SIGINT ignored, which children inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
shard.PART_BYTES = 1
try:
    build_index(*sys.argv[1:], replace=True, workers=3)
except BaseException as error:
    sys.exit(f"{type(error).__name__}: {error}")
"""


def interrupt(stage, source, index):
    ctrl_c = mock.Mock(side_effect=KeyboardInterrupt)
    with stages.at_stage(stage, ctrl_c), pytest.raises(KeyboardInterrupt):
        build_index(source, index, replace=True, workers=1)


def assert_next_build_mends(source, index, fingerprint):
    build_index(source, index, replace=True, workers=1)
    assert read_info(index, verify=True).fingerprint == fingerprint
    assert not litter(index)


@pytest.mark.parametrize("stage", stages.STAGES)
def test_kill_9(stage, source, index, scorer, fingerprint_of_source):
    with start_python(stages.__file__, stage, source, index) as build:
        errors = build.communicate()[1]
    assert build.returncode == -signal.SIGKILL, errors
    expected = fingerprint_of_source if stage == "after the switch" else scorer.info.fingerprint
    assert read_info(index, verify=True).fingerprint == expected
    assert litter(index)
    assert_next_build_mends(source, index, fingerprint_of_source)


@pytest.mark.parametrize("stage", stages.WRITING)
def test_full_disk(stage, source, index, scorer, fingerprint_of_source):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))

    try:
        with stages.at_stage(stage, fill), pytest.raises(BuildError, match="disk is full"):
            build_index(source, index, replace=True, workers=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_info(index, verify=True) == scorer.info
    assert_next_build_mends(source, index, fingerprint_of_source)


@pytest.mark.parametrize(
    ("victim", "said"),
    [("build", ""), ("worker", "A worker process died"), ("group", "KeyboardInterrupt")],
)
def test_no_worker_outlives_its_build(victim, said, source, index, scorer, fingerprint_of_source):
    with start_python("-c", IN_WORKERS, source, index, start_new_session=True) as build:
        try:
            work = index / generations.WORK
            wait_for(lambda: any(work.glob("plan-*/lucene-*")) or build.poll() is not None)
            children = psutil.Process(build.pid).children(recursive=True)
            workers = [child for child in children if "popen_loky" in " ".join(child.cmdline())]
            assert len(workers) == 2
            if victim == "group":
                os.killpg(build.pid, signal.SIGINT)
            else:
                os.kill(build.pid if victim == "build" else workers[0].pid, signal.SIGKILL)
            assert said in build.communicate(timeout=180)[1]
            wait_for(lambda: all(map(is_gone, children)))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(build.pid, signal.SIGKILL)
    assert read_info(index, verify=True) == scorer.info
    assert_next_build_mends(source, index, fingerprint_of_source)


def count_work(source, index):
    """How many shards the next build reads, and how many it indexes."""
    with (
        mock.patch.object(shard, "_write_shard", wraps=shard._write_shard) as read,
        mock.patch.object(segments, "write_segment", wraps=segments.write_segment) as indexed,
    ):
        build_index(source, index, replace=True, workers=1)
    return read.call_count, indexed.call_count


@pytest.mark.parametrize(
    ("stage", "left"), [("reading", (2, 3)), ("indexing", (0, 2)), ("deriving tables", (0, 0))]
)
def test_a_build_resumes_from_finished_shards(stage, left, source, tmp_path, fingerprint_of_source):
    index = tmp_path / "first"
    interrupt(stage, source, index)
    with pytest.raises(BadIndexError, match="has not finished"):
        read_info(index)
    assert count_work(source, index) == left
    assert read_info(index).fingerprint == fingerprint_of_source


def test_a_mistyped_source_does_not_cost_the_finished_shards(source, index):
    interrupt("indexing", source, index)
    before = finished_parts(index)
    with pytest.raises(InputError, match="no file or folder"):
        build_index(source / "typo", index)
    assert len(before) == 4
    assert finished_parts(index) == before


def test_shards_cut_by_a_power_failure_are_made_again(source, index, fingerprint_of_source):
    interrupt("merging positions", source, index)
    (plan,) = (index / generations.WORK).glob("plan-*")
    (plan / "part-000000/shard-000000/tokens.npy").write_bytes(b"")
    next(plan.glob("lucene-part-000002-*/*.tim")).write_bytes(b"")
    assert count_work(source, index) == (1, 1)
    assert read_info(index).fingerprint == fingerprint_of_source


def test_shards_of_a_changed_source_are_not_used(source, index):
    interrupt("merging positions", source, index)
    (source / "0000.jsonl").write_text(lines(["zorb quenk"]))
    assert count_work(source, index) == (3, 3)
    assert Scorer.open(index).score("zorb quenk").frequency == 1


@pytest.mark.parametrize("first_fails", [False, True])
def test_two_builds_of_one_target_take_turns(source, tmp_path, monkeypatch, first_fails):
    index, waiting = tmp_path / "new", threading.Event()
    other = write_parts(tmp_path / "other", TEXTS[:2])
    monkeypatch.setattr(Executor, "say", lambda _, said: "another" in said and waiting.set())
    rivals = []

    def start_rival():
        rivals.append(pool.submit(build_index, other, index, replace=True, workers=1))
        assert waiting.wait(180)
        if first_fails:  # It then removes the folder, and the lock that the rival waits for.
            raise InputError("unreadable")

    with ThreadPoolExecutor(1) as pool, stages.at_stage("reading", start_rival):
        with suppress(InputError):
            assert build_index(source, index, replace=True, workers=1).documents == 30
        assert rivals[0].result().documents == 2
    assert read_info(index, verify=True).documents == 2
    assert not litter(index)


def test_a_scorer_outlives_a_rebuild(source, index, scorer, fingerprint_of_source):
    old = Scorer.open(index)
    assert old.is_current()
    build_index(source, index, replace=True, workers=1)
    assert not litter(index)
    assert not old.is_current()
    assert old.score_many(PHRASES, explain=True) == scorer.score_many(PHRASES, explain=True)
    assert Scorer.open(index).info.fingerprint == fingerprint_of_source


def test_opening_follows_a_rebuild_that_deletes_the_files_meanwhile(source, index):
    tried = []

    def overtaken(generation):
        tried.append(generation)
        if len(tried) == 1:
            build_index(source, index, replace=True, workers=1)
        return Index(generation)

    assert generations.open_current(index, overtaken).info.documents == 30
    assert len(tried) == 2


def test_ctrl_c_in_the_merge_says_what_it_waits_for(source, index, capsys):
    ctrl_c = mock.Mock(side_effect=KeyboardInterrupt)
    with stages.at_stage("counting collocations", ctrl_c), pytest.raises(KeyboardInterrupt):
        build_index(source, index, replace=True, workers=1, progress=True)
    assert "Stopping once" in capsys.readouterr().err
    build_index(source, index, replace=True, workers=1, progress=True)
    resumed = capsys.readouterr().err
    assert "Resuming" in resumed
    assert "0/0" not in resumed
