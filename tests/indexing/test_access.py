"""An index is no more open than its sources."""

import io
import os
import sys

import pytest
from indexing import stages
from indexing.corpora import generation

from compositionality.store import generations
from indexer import access, build_index


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def note(path, mode=0o644, folder_mode=0o755):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"The red tape of {path.stem}.")
    path.chmod(mode)
    path.parent.chmod(folder_mode)
    return path


def readers(index):
    """The read bits of the group and of others, for any file or folder that holds text."""
    paths = [generation(index), *generation(index).rglob("*")]
    return {path.stat().st_mode & 0o044 for path in paths}


@pytest.mark.parametrize(
    ("mode", "folder_mode", "barred"),
    [
        (0o644, 0o755, 0),
        (0o644, 0o711, 0),
        (0o640, 0o755, 0o007),
        (0o644, 0o750, 0o007),
        (0o600, 0o755, 0o077),
        (0o644, 0o700, 0o077),
    ],
)
def test_who_is_barred_by_a_file_its_folder_or_a_links_target(tmp_path, mode, folder_mode, barred):
    file = note(tmp_path / "texts" / "a.txt", mode, folder_mode)
    (link := tmp_path / "link.txt").symlink_to(file)
    (work := tmp_path / "work").mkdir()
    assert access.barred_from([file], work) == access.barred_from([link], work) == barred


def test_one_private_file_closes_the_index_and_its_build(tmp_path, part_per_file):
    folder, index, seen = note(tmp_path / "texts" / "a.txt").parent, tmp_path / "index", []
    note(folder / "b.txt", 0o600)
    with stages.at_stage("reading", lambda: seen.append((index / generations.WORK).stat().st_mode)):
        build_index(folder, index, workers=1)
    assert (readers(index), seen[0] & 0o077, index.stat().st_mode & 0o077) == ({0}, 0, 0)


def test_an_open_index_closes_for_what_is_added_and_stays_closed(tmp_path):
    index = tmp_path / "index"
    build_index(note(tmp_path / "texts" / "a.txt"), index)
    assert readers(index) == {0o044}
    for name, mode in (("b.txt", 0o600), ("c.txt", 0o644)):
        build_index(note(tmp_path / "texts" / name, mode), index, append=True)
        assert readers(index) == {0}


def test_a_pipe_counts_as_private(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"red tape")))
    build_index("-", tmp_path / "index")
    assert readers(tmp_path / "index") == {0}
