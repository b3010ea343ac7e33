"""The two sources of triples: patterns and the parser."""

from indexing.corpora import generation
from lin.sample import database, spelled, tables, without_tables

from compositionality import Scorer
from compositionality.store import corpus
from compositionality.text.language import open_language
from indexer import build_index
from indexer.executors import Executor
from indexer.tables import triples, triples_parser, triples_patterns


def test_the_manifest_names_the_source(parsed, matched):
    assert matched.info.triples == "patterns"
    assert parsed.info.triples.startswith("spacy-en_core_web_sm-3.8")
    assert parsed.signature() != matched.signature()


PATTERNS = {
    "Red tape machines.": {("tape", "adjective-noun", "red"), ("machine", "noun-noun", "tape")},
    # A word that is usually a verb is taken for one where it agrees with the noun before it.
    "The storm delays.": {("delay", "subject-verb", "storm")},
    "He kicked the buckets.": {("kick", "verb-object", "bucket")},
    "She lost her old car keys.": {
        ("lose", "verb-object", "key"),
        ("car", "adjective-noun", "old"),
        ("key", "noun-noun", "car"),
    },
    "They face problems.": {("face", "verb-object", "problem")},
    "It was a face mask.": {("mask", "noun-noun", "face")},
    "It is the tax cut.": {("cut", "noun-noun", "tax")},
    "The farmers cut the hay.": {("cut", "subject-verb", "farmer"), ("cut", "verb-object", "hay")},
    "The hatchet was buried.": {("bury", "verb-object", "hatchet")},
    "We gave it up.": {("give", "verb-particle", "up")},
    "We picked up the pieces.": {("pick", "verb-particle", "up"), ("pick", "verb-object", "piece")},
    "They have a ball.": {("have", "verb-object", "ball")},
    "It is a piece of cake.": {("piece", "noun-of-noun", "cake")},
    "It is bread and butter.": {("bread", "noun-and-noun", "butter")},
    "We skated on thin ice.": {
        ("skate", "verb-particle", "on"),
        ("skate", "verb-on-noun", "ice"),
        ("ice", "adjective-noun", "thin"),
    },
    "It is red, tape.": set(),
    "He said that horses could.": set(),
}


def test_the_patterns_on_paper(make_index):
    # The last document gives each lemma a term of its own.
    lemmas = {word for found in PATTERNS.values() for triple in found for word in triple[::2]}
    folder = generation(make_index([*PATTERNS, ". ".join(sorted(lemmas))]))
    vocabulary = corpus.Corpus(folder).vocabulary
    (batch,) = triples_patterns.pattern_batches(folder, open_language())
    expected = [triple for found in PATTERNS.values() for triple in found]
    assert sorted(spelled(vocabulary, batch.triples)) == sorted(expected)


def test_parsing_in_parallel_resumes_and_gives_the_same(parsed_index, tmp_path, monkeypatch):
    monkeypatch.setattr(triples_parser, "PIECE_TOKENS", 4000)
    folder = without_tables(parsed_index, tmp_path / "generation")
    pieces = triples_parser.parse_corpus(folder, tmp_path, Executor(workers=2), open_language())
    assert len(pieces) == 3
    stamp = (pieces[0] / "terms.npy").stat().st_mtime_ns
    pieces[-1].rename(tmp_path / "lost")
    assert triples_parser.parse_corpus(folder, tmp_path, Executor(), open_language()) == pieces
    assert (pieces[0] / "terms.npy").stat().st_mtime_ns == stamp
    triples.write_tables(folder, triples_parser.parsed_batches(folder, pieces, open_language()))
    assert tables(folder) == tables(generation(parsed_index))


def test_the_parser_takes_odd_text(tmp_path):
    text = (
        "x" * 12_000 + " \u200b 😀\n\n \n\n" + "They cut the red\ntape. We drove a blue car. " * 150
    )
    (tmp_path / "odd.txt").write_text(text, "utf-8")
    build_index(tmp_path / "odd.txt", tmp_path / "index", parse=True)
    found = database(Scorer.open(tmp_path / "index").index)
    assert found["tape", "adjective-noun", "red"] == 150
