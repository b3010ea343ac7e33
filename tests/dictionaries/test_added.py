"""Storing dictionaries, and choosing among them."""

import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from compositionality.dictionaries import Entry, Meaning, added, open_dictionaries
from compositionality.dictionaries.adding import add_glossary, remove_dictionary
from compositionality.dictionaries.listing import list_dictionaries
from compositionality.dictionaries.selection import among, described
from compositionality.discovery import cache as searches
from compositionality.errors import InputError, ResourceError, SettingError
from compositionality.matching.keys import keys_of
from compositionality.matching.phrasebook import open_phrasebook
from compositionality.text.language import open_language

STORED = Path(__file__).with_name("stored")
SENSES = (Meaning("put off a décision", "postpone"), Meaning("give up"))
ENTRIES = [
    Entry("park the llama", "team", "idiom", SENSES, ("stable the llama",), True, "rare", True),
    Entry("blue-jam", "team", "term", figurative=False, inflects=False, labels=("UK",)),
]


def chosen(choice=None):
    return open_dictionaries(choice, open_language())


def test_the_first_format_still_opens(monkeypatch):
    """The stored file is never written again."""
    monkeypatch.setenv(added.VARIABLE, str(STORED))
    (team,) = chosen("team")
    team.verify()
    assert list(team.entries()) == ENTRIES
    assert sorted(team.spellings()) == ["blue jam", "park the llama", "stable the llama"]
    assert team.look_up("stable the llama") == ENTRIES[:1]


@pytest.fixture
def data(monkeypatch, tmp_path):
    """The user's own folder, while a variable names the cache."""
    (tmp_path / "cache/dictionaries").mkdir(parents=True)
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv(added.VARIABLE, "")
    return tmp_path / "data/compositionality/dictionaries"


def test_the_folder_follows_its_variable_and_never_the_cache(monkeypatch, folder, data):
    assert added.folder() == data
    monkeypatch.setenv(added.VARIABLE, str(folder))
    assert added.folder() == folder


def test_dictionaries_in_the_cache_outlive_it_and_displace_none(data, tmp_path):
    added.store("team", ENTRIES[:1], "test")
    for name in ("team", "other"):
        shutil.copy(STORED / "team.sqlite", tmp_path / f"cache/dictionaries/{name}.sqlite")
    added._take_over.cache_clear()
    assert added.names() == ["other", "team", "team-2"]
    added.remove("other")
    assert not (tmp_path / "cache/dictionaries/other.sqlite").exists()
    shutil.copy(STORED / "team.sqlite", tmp_path / "cache/dictionaries/other.sqlite")
    added._take_over.cache_clear()
    assert added.names() == ["team", "team-2"], "a restored cache brings back nothing"
    shutil.rmtree(tmp_path / "cache")
    assert [added.open_added(name).size for name in added.names()] == [1, 2]


def test_dictionaries_that_cannot_be_moved_are_still_used(data, tmp_path):
    (tmp_path / "data").write_text("not a folder")
    shutil.copy(STORED / "team.sqlite", tmp_path / "cache/dictionaries")
    assert added.open_added("team").size == 2


@pytest.mark.parametrize(
    "other",
    [{"sheet": "B"}, {"sheet": "A", "column": "de"}, {"sheet": "A", "meaning_column": "de"}],
)
def test_another_part_of_the_same_file_needs_replace(tmp_path, other):
    def save(first):
        book = openpyxl.Workbook()
        for sheet, phrase in (("A", first), ("B", "red jam")):
            book.create_sheet(sheet).append(["phrase", "meaning", "de"])
            book[sheet].append([phrase, "a delay", "blauer Stau"])
        book.save(tmp_path / "terms.xlsx")
        return tmp_path / "terms.xlsx"

    add_glossary(save("blue jam"), sheet="A")
    updated = add_glossary(file := save("green jam"), sheet="A")
    assert updated.spellings() == ["green jam"]
    with pytest.raises(SettingError, match=r"terms\.xlsx --sheet A\..*--replace"):
        add_glossary(file, **other)
    assert added.open_added("terms").version == updated.version
    assert add_glossary(file, replace=True, **other).version != updated.version


def test_a_file_that_names_no_sheet_or_is_of_a_later_format_loses_nothing(folder, tmp_path):
    file = tmp_path / "team.txt"
    for change in ("DROP TABLE layout", f"PRAGMA user_version = {added.FORMAT + 1}"):
        file.write_text("blue jam\nred jam\n")
        add_glossary(file, replace=True)
        with closing(sqlite3.connect(folder / "team.sqlite")) as database:
            database.execute(change)
        file.write_text("blue jam\n")
        with pytest.raises(SettingError, match="--replace"):
            add_glossary(file)


def test_a_glossary_and_its_keys_are_no_more_open_than_its_file(folder, tmp_path, monkeypatch):
    def modes(files):
        return [file.stat().st_mode & 0o777 for file in files]

    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    with tempfile.TemporaryDirectory(dir="/tmp") as shared:
        (file := Path(shared, "team.txt")).write_text("".join(f"w{n} jam\n" for n in range(2500)))
        umask = os.umask(0o022)
        try:
            for outer, inner, expected in (
                (0o755, 0o644, 0o644),
                (0o755, 0o640, 0o600),
                (0o700, 0o644, 0o600),
            ):
                file.parent.chmod(outer)
                file.chmod(inner)
                team = add_glossary(file)
                assert modes([folder / "team.sqlite"]) == [expected]
            keys_of(team, open_language())
            assert modes((tmp_path / "keys").iterdir()) == [0o600]
            keys_of(open_dictionaries("idioms")[0], open_language())
            assert sorted(modes((tmp_path / "keys").iterdir())) == [0o600, 0o644]
            searches.save(searches.path_for("f", "signature", 1), searches.SavedSearch([]))
            assert modes((tmp_path / "idioms").iterdir()) == [0o600]
        finally:
            os.umask(umask)


def test_glossaries_come_first_and_wordnet_last(tmp_path):
    for name in ("wiktionary", "team"):
        added.store(name, ENTRIES, "test")
    assert [each.name for each in chosen()] == ["team", "idioms", "wiktionary", "wordnet"]
    (file := tmp_path / "zoo, old|new.txt").write_text("blue jam\n")
    (other := tmp_path / "idioms").write_text("red jam\n")
    names = [each.name for each in chosen(["wordnet", "idioms", "team", file, str(other), "team"])]
    assert names == ["./idioms", "zoo-old-new.txt", "team", "idioms", "wordnet"]
    assert chosen(file)[0].look_up("blue jam")[0].source == "zoo-old-new.txt"


def test_a_changed_or_removed_dictionary_is_seen_at_once(tmp_path):
    book, file = open_phrasebook("none", open_language()), tmp_path / "own.txt"
    file.write_text("to park the llama: wait\n")
    old = added.store("team", ENTRIES, "test")
    both = ["team", file]
    assert chosen(both) == chosen(both), "opened once"
    before = described(chosen(both))
    assert [e.meanings[0] for e in book.chosen(both).look_up("parked the llama")] == [
        "wait",
        "put off a décision",
    ]
    file.write_text("to park the llama: hesitate\n")
    added.store("team", [replace(ENTRIES[0], senses=SENSES[1:])], "test")
    found = book.chosen(both).look_up("parked the llama")
    assert [entry.meanings for entry in found] == [["hesitate"], ["give up"]]
    assert set(before.split(",")).isdisjoint(described(chosen(both)).split(","))
    added.remove("team")
    with pytest.raises(SettingError, match="Unknown dictionary 'team'"):
        book.chosen(both)
    assert list(old.entries()) == ENTRIES, "work that is under way can end"


def test_names_alone_never_reach_a_file(tmp_path):
    (file := tmp_path / "own.txt").write_text("blue jam\n")
    offered = {each.name: each for each in chosen()}
    assert among(offered, ["none", "idioms"]) == (offered["idioms"],)
    with pytest.raises(SettingError, match="Choose from idioms, wordnet, none"):
        among(offered, [str(file)])
    for act in (added.remove, lambda name: added.store(name, ENTRIES, "test")):
        with pytest.raises(SettingError):
            act("../own")


def test_a_failed_write_leaves_the_old_dictionary(folder):
    def failing():
        yield ENTRIES[1]
        raise InputError("cut short")

    added.store("team", ENTRIES, "test")
    for entries in (failing(), []):
        with pytest.raises(InputError):
            added.store("team", entries, "test")
    assert list(added.open_added("team").entries()) == ENTRIES
    assert not list(folder.glob("*.partial"))


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:5000], bytes.swapcase])
def test_a_damaged_dictionary_is_named_with_the_remedy(folder, damage):
    added.store("team", ENTRIES, "test")
    file = folder / "team.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ResourceError, match=r"'team' is damaged.*dictionary remove team"):
        chosen()
    assert [each.name for each in list_dictionaries() if each.error] == ["team"]
    assert [each.name for each in chosen("idioms")] == ["idioms"]


def test_verifying_finds_one_changed_letter_and_a_later_format_is_told_apart(folder):
    added.store("team", ENTRIES, "test")
    file = folder / "team.sqlite"
    file.write_bytes(file.read_bytes().replace(b"give up", b"live up"))
    assert "checksum" in list_dictionaries(verify=True)[0].error
    with closing(sqlite3.connect(file)) as database:
        database.execute(f"PRAGMA user_version = {added.FORMAT + 1}")
    with pytest.raises(ResourceError, match="later release"):
        chosen()


def test_wordnets_definitions_hold_no_remains_of_its_examples():
    (wordnet,) = chosen("wordnet")
    assert wordnet.look_up("all embracing")[0].meanings == ["broad in scope or content"]
    remains = re.compile(r'^\W*$|"|;\s*[;-]|[;:]\s*$')
    graph = open_language().wordnet
    meanings = [s.synset.definition for key in wordnet.spellings()[::10] for s in graph.senses(key)]
    assert len(meanings) > 5000
    assert list(filter(remains.search, meanings)) == []


def test_a_glossary_is_added_and_removed_from_python(tmp_path, caplog):
    (file := tmp_path / "Our Team.csv").write_text("a,b\nblue jam,a delay\nllama,a topic\n???,b\n")
    add_glossary(file, column="a", meaning_column="b")
    found = [(e.phrase, e.source, e.meanings) for e in open_dictionaries()[0].entries()]
    assert found == [("blue jam", "our-team", ["a delay"]), ("llama", "our-team", ["a topic"])]
    assert "'???'" in caplog.text
    remove_dictionary("our-team")
    assert [each.name for each in open_dictionaries()] == ["idioms", "wordnet"]
    with pytest.raises(InputError, match="Check the path"):
        add_glossary(tmp_path / "missing.csv")
