"""Storing dictionaries, and choosing among them."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from compositionality.dictionaries import Entry, Meaning, added, open_dictionaries
from compositionality.dictionaries.adding import add_glossary, remove_dictionary
from compositionality.dictionaries.listing import list_dictionaries
from compositionality.dictionaries.selection import among, described
from compositionality.english.lexicon import open_lexicon
from compositionality.errors import InputError, ResourceError, SettingError
from compositionality.phrases.phrasebook import open_phrasebook

SENSES = (Meaning("put off a décision", "postpone"), Meaning("give up"))
ENTRIES = [
    Entry("park the llama", "team", "idiom", SENSES, ("stable the llama",), True, "rare", True),
    Entry("blue-jam", "team", "term", figurative=False, inflects=False, labels=("UK",)),
]


def chosen(choice=None):
    return open_dictionaries(choice, open_lexicon())


def test_the_first_format_still_opens(monkeypatch):
    """The stored file is never written again."""
    monkeypatch.setenv(added.VARIABLE, str(Path(__file__).with_name("stored")))
    (team,) = chosen("team")
    team.verify()
    assert list(team.entries()) == ENTRIES
    assert sorted(team.spellings()) == ["blue jam", "park the llama", "stable the llama"]
    assert team.look_up("stable the llama") == ENTRIES[:1]


def test_the_folder_follows_its_variable_then_the_cache(monkeypatch, folder, tmp_path):
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(tmp_path))
    assert added.folder() == folder
    monkeypatch.setenv(added.VARIABLE, "")
    assert added.folder() == tmp_path.resolve() / "dictionaries"
    monkeypatch.delenv("COMPOSITIONALITY_CACHE")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert added.folder() == tmp_path / "data/compositionality/dictionaries"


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
    book, file = open_phrasebook("none", open_lexicon()), tmp_path / "own.txt"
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
    graph = open_lexicon().wordnet
    meanings = [s.synset.definition for key in wordnet.spellings()[::10] for s in graph.senses(key)]
    assert len(meanings) > 5000
    assert list(filter(remains.search, meanings)) == []


def test_a_glossary_is_added_and_removed_from_python(tmp_path, caplog):
    (file := tmp_path / "Our Team.csv").write_text("a,b\nblue jam,a delay\nllama,a topic\n")
    add_glossary(file, column="a", meaning_column="b")
    [entry] = open_dictionaries()[0].entries()
    assert (entry.phrase, entry.source, entry.meanings) == ("blue jam", "our-team", ["a delay"])
    assert "llama" in caplog.text
    remove_dictionary("our-team")
    assert [each.name for each in open_dictionaries()] == ["idioms", "wordnet"]
    with pytest.raises(InputError, match="Check the path"):
        add_glossary(tmp_path / "missing.csv")
