"""Which folders open as an index, which are refused, and that opening leaves nothing behind."""

import gc
import json
import os
import pickle
import shlex
import shutil
import threading
from dataclasses import replace

import pytest
from indexing.corpora import PHRASES, generation, mapped, wait_for

from compositionality import CompositionalityError, Scorer
from compositionality.errors import BadIndexError
from compositionality.store import generations, java, manifest, read_info
from compositionality.store.index import open_index
from indexer.publishing import write_manifest


@pytest.fixture
def index(tmp_path, small_index):
    return shutil.copytree(small_index, tmp_path / "my index")


def assert_refused(index, cause):
    for opener in (read_info, Scorer.open):
        with pytest.raises(BadIndexError, match=cause) as refusal:
            opener(index)
        command = str(refusal.value).partition(": compositionality ")[2]
        assert shlex.split(command) == ["index", "SOURCE...", "--index", str(index)]


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "is missing"),
        (lambda data: data[: len(data) // 2], "has .* bytes instead of"),
        (lambda data: flip(data, len(data) // 2), "has changed"),
    ],
    ids=["missing", "cut", "altered"],
)
def test_damage_to_any_file_is_refused_by_name(index, damage, cause):
    folder = generation(index)
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != manifest.NAME]
    assert len(files) > 20
    for path in files:
        whole = path.read_bytes()
        path.unlink()
        if damage:
            path.write_bytes(damage(whole))
        assert_refused(index, f"{path.relative_to(folder)} {cause}")
        path.write_bytes(whole)


def test_verify_finds_damage_between_the_probes(index):
    info, folder = read_info(index), generation(index)
    (folder / manifest.NAME).unlink()
    (folder / "large.npy").write_bytes(bytes(2**23))
    write_manifest(folder, info)
    (folder / "large.npy").write_bytes(flip(bytes(2**23), 2**17))
    assert read_info(index) == info
    with pytest.raises(BadIndexError, match=r"large\.npy has changed"):
        read_info(index, verify=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "has format version 99"),
        ({"tokenizer": 0}, "has tokenizer version 0"),
        ({"window": 4}, "manifest.json has changed"),
        ({"files": {}}, "manifest.json has changed"),
    ],
)
def test_a_foreign_or_edited_manifest_is_refused(index, change, cause):
    path = generation(index) / manifest.NAME
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert_refused(index, cause)


@pytest.mark.parametrize("content", [None, b"", b'{"format": 1', b"[]", b"7", b"\xff\xfe\x00"])
@pytest.mark.parametrize("name", [manifest.NAME, generations.CURRENT])
def test_an_unreadable_manifest_or_pointer_is_refused(index, name, content):
    path = (generation(index) if name == manifest.NAME else index) / name
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    assert_refused(index, f"{name} is missing or unreadable")


def test_an_index_without_a_table_of_this_release_is_refused(index):
    info, folder = read_info(index), generation(index)
    for name in (manifest.NAME, "weights.npy"):
        (folder / name).unlink()
    write_manifest(folder, info)
    with pytest.raises(BadIndexError, match=r"lacks weights\.npy\. Rebuild it"):
        Scorer.open(index)


def rewrite_manifest(index, change):
    path = generation(index) / manifest.NAME
    stored = json.loads(path.read_text())
    del stored["crc32"]
    stored = change(stored)
    path.write_text(json.dumps(stored | {"crc32": manifest.seal(stored)}))


def test_a_field_of_a_later_release_is_no_damage(index):
    before = read_info(index)
    unread = [{"name": "scan.pdf", "reason": "a PDF", "pages": 3}]
    rewrite_manifest(index, lambda stored: stored | {"language": "en", "passed_over": unread})
    assert read_info(index) == replace(
        before, passed_over=[manifest.NamedFile("scan.pdf", "a PDF")]
    )


def test_an_older_format_is_migrated_step_by_step(index, monkeypatch):
    before = read_info(index)
    rewrite_manifest(index, lambda stored: stored | {"format": -1, "window": 1})
    monkeypatch.setitem(manifest.MIGRATIONS, -1, lambda old: old | {"window": old["window"] * 2})
    monkeypatch.setitem(manifest.MIGRATIONS, 0, lambda old: old | {"window": old["window"] + 3})
    assert read_info(index) == before


@pytest.mark.parametrize("name", ["tokens.npy", "lucene/*.fdt"])
def test_a_file_that_is_written_over_is_noticed_until_it_is_restored(index, name):
    opened, path = open_index(index), next(generation(index).glob(name))
    whole, status = path.read_bytes(), path.stat()

    def write_over(content):
        changed = path.stat().st_ctime_ns
        with path.open("r+b") as file:
            file.write(content)
        # As `cp -a` does, and again until the file system's coarse clock has moved.
        wait_for(
            lambda: (
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
                or path.stat().st_ctime_ns != changed
            )
        )

    assert opened.damage() is None
    write_over(flip(whole, len(whole) - 1))
    assert opened.damage() == opened.damage()
    assert opened.damage().endswith(f"{path.name} has changed since it was written")
    write_over(whole)
    assert opened.damage() is None


def test_a_backup_that_is_moved_into_place_harms_no_open_index(index, scorer):
    opened = Scorer.open(index)
    for path in generation(index).rglob("*.*"):
        path.unlink()
        path.write_bytes(b"another file of this name")
    assert opened.index.damage() is None
    assert opened.score_many(PHRASES, explain=True) == scorer.score_many(PHRASES, explain=True)


def test_what_is_no_index_is_named_as_such(tmp_path):
    assert_refused(tmp_path / "nothing here", "There is no index")
    (tmp_path / "file").write_text("red tape")
    for path in (tmp_path, tmp_path / "file"):
        with pytest.raises(BadIndexError, match="is not an index"):
            Scorer.open(path)


def test_a_stock_pyserini_index_is_refused(tmp_path):
    @java.on_java_thread
    def build():
        indexer = java.java_class("io.anserini.index.SimpleIndexer")(str(tmp_path))
        indexer.addRawDocument('{"id": "a", "contents": "red tape"}')
        indexer.close()

    build()
    with pytest.raises(BadIndexError, match=r"pyserini index.*compositionality index SOURCE"):
        Scorer.open(tmp_path)


def test_a_read_only_copy_answers_and_is_not_written_to(index, scorer):
    def state():
        paths = (index, *index.rglob("*"))
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths}

    (index / generations.LOCK).unlink(missing_ok=True)
    before = state()
    try:
        for path in before:
            path.chmod(0o555 if path.is_dir() else 0o444)
        answers = Scorer.open(index).score_many(PHRASES, explain=True)
    finally:
        for path in before:
            path.chmod(0o755)
    assert answers == scorer.score_many(PHRASES, explain=True)
    assert state() == before


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read anything")
@pytest.mark.parametrize("name", ["", generations.CURRENT, "*/tokens.npy"])
def test_an_index_of_another_user_is_not_called_damaged(index, name):
    path = next(index.glob(name)) if name else index
    path.chmod(0)
    try:
        with pytest.raises(BadIndexError, match="read access"):
            Scorer.open(index)
    finally:
        path.chmod(0o755)


def test_dropped_scorers_leave_no_reader_mapping_or_java_thread(index):
    @java.on_java_thread
    def java_threads():
        return java.java_class("java.lang.Thread").activeCount()

    def use():
        Scorer.open(index).score("red tape", explain=True)
        gc.collect()

    kept = Scorer.open(index)
    kept.warm()
    threads = java_threads()
    assert any("lucene" in path for path in mapped(index))
    for _ in range(5):
        thread = threading.Thread(target=use)
        thread.start()
        thread.join()
    assert java_threads() == threads
    assert kept.score("red tape").frequency
    del kept
    gc.collect()
    wait_for(lambda: not mapped(index), 20)


def test_a_scorer_is_not_sent_to_another_process(scorer):
    with pytest.raises(CompositionalityError, match="spawn"):
        pickle.dumps(scorer.score)
