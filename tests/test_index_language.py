"""An index records its language, and its saved searches go when its text does."""

import json

import pytest

from compositionality import Scorer
from compositionality.discovery import cache, discover
from compositionality.errors import BadIndexError, SettingError
from compositionality.store import generations, manifest, read_info
from indexer import build_index


def write(path, *texts):
    path.write_text("".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in enumerate(texts)))
    return path


def restate(index, **changes):
    file = index / generations.current_name(index) / manifest.NAME
    stored = json.loads(file.read_text()) | {"crc32": None} | changes
    file.write_text(json.dumps({k: v for k, v in stored.items() if v is not None}))


def test_the_language_is_recorded_and_read_and_an_append_must_agree(tmp_path):
    source, index = write(tmp_path / "a.jsonl", "They cut red tape."), tmp_path / "index"
    with pytest.raises(SettingError, match="choose from en"):
        build_index(source, index, language="xx")
    assert build_index(source, index, language="en", workers=1).language == "en"
    restate(index, language=None)
    assert (read_info(index).language, Scorer.open(index).language.code) == ("en", "en")
    restate(index, language="xx")
    with pytest.raises(SettingError, match="in the language xx, not en"):
        build_index(source, index, append=True, language="en")
    with pytest.raises(BadIndexError, match=r"lacks \(xx\)"):
        Scorer.open(index)


@pytest.mark.parametrize("new", ["Nobody cut the red tape.", "Zelda cut the red tape."])
def test_a_replaced_text_is_quoted_by_no_saved_search(tmp_path, monkeypatch, new):
    monkeypatch.setattr(cache, "_folder", lambda: tmp_path / "saved")
    index, source = tmp_path / "index", tmp_path / "a.jsonl"
    build_index(write(source, "Zelda cut the red tape.\N{SNOWMAN}"), index, workers=1)
    discover(Scorer.open(index), min_count=1, min_documents=1)
    (saved,) = (tmp_path / "saved").glob("*.json")
    assert "\N{SNOWMAN}" in saved.read_text()
    cache.save(other := cache.path_for("0" * 12, "another index", 1), cache.SavedSearch([]))
    build_index(write(source, new), index, append=True, replace=True, workers=1)
    assert list((tmp_path / "saved").glob("*.json")) == [other]
