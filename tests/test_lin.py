"""Lin's method against his paper, against sums done on paper, and against a naive oracle."""

import math
import random
from collections import Counter, defaultdict
from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats

from compositionality import Scorer, resources
from compositionality.grammar import Tag
from compositionality.methods.lin import interval, judge_all
from compositionality.store import collocations, corpus, generations, thesaurus
from compositionality.store.collocations import RELATIONS, mutual_information, unpack
from indexer import build_index, triples, triples_parser, triples_patterns
from indexer.executors import Executor

CLASSES = {"NN": Tag.NOUN, "VB": Tag.VERB, "JJ": Tag.ADJECTIVE}
TOPICS = (
    ("painted washed repaired", "red blue green yellow", "car truck door boat wall fence bicycle"),
    ("signed approved rejected", "new formal secret", "contract treaty budget proposal law"),
    ("cut bought", "sticky long thin", "tape ribbon rope"),
)


def _texts():
    """Words that keep to their topic nine times in ten, and "red tape", which strays."""
    chance = random.Random(1)

    def word(topic, slot):
        topic = topic if chance.random() < 0.9 else chance.choice(TOPICS)
        return chance.choice(topic[slot].split())

    sentences = ["They rejected the red tape."] * 300
    for _ in range(1900):
        topic = chance.choice(TOPICS)
        sentences.append(f"They {word(topic, 0)} the {word(topic, 1)} {word(topic, 2)}.")
    sentences += ["The farmer sold a wooden spoon."] * 3 + ["She washed the garden gate."] * 9
    sentences += ["They picked up a piece of cake and bread.", "The crow's nest fell into a lake."]
    chance.shuffle(sentences)
    return [" ".join(sentences[at : at + 40]) for at in range(0, len(sentences), 40)]


TEXTS = _texts()


class Naive:
    """The method as its papers state it, on counters."""

    def __init__(self, found, seen):
        self.kept = {t: k for t, k in found.items() if self.likelihood(found, *t) > 0.5}
        self.features = defaultdict(dict)
        kinds = {relation.name: relation for relation in RELATIONS}
        for head, name, modifier in self.kept:
            if (weight := self.information(head, name, modifier)) > 0:
                self.features[kinds[name].head, head][name, "head of", modifier] = weight
                self.features[kinds[name].modifier, modifier][name, "modifies", head] = weight
        self.words = [word for word, count in seen.items() if count >= 100]

    @staticmethod
    def sums(counts, head, name, modifier):
        rows = [(h, m, k) for (h, r, m), k in counts.items() if r == name]
        return (
            sum(k for h, _, k in rows if h == head),
            sum(k for _, m, k in rows if m == modifier),
            sum(k for *_, k in rows),
        )

    def likelihood(self, found, *triple):
        k, (h, m, n) = found[triple], self.sums(found, *triple)
        cells = [(k, h, m), (h - k, h, n - m), (m - k, n - h, m), (n - h - m + k, n - h, n - m)]
        return 2 * sum(o * math.log(o * n / (row * column)) for o, row, column in cells if o)

    def information(self, *triple, z=0):
        k, (h, m, n) = self.kept[triple], self.sums(self.kept, *triple)
        k += z * math.sqrt(k)
        return math.log(k * n / (h * m)) if k > 0 else -math.inf

    def similar(self, tag, word):
        own, scores = self.features[tag, word], {}
        for kind, other in self.words if (tag, word) in self.words else ():
            theirs = self.features[kind, other]
            if kind == tag and other != word and (both := own.keys() & theirs.keys()):
                shared = sum(own[feature] + theirs[feature] for feature in both)
                scores[other] = shared / (sum(own.values()) + sum(theirs.values()))
        return dict(sorted(scores.items(), key=lambda entry: -entry[1])[:10])

    def verdict(self, head, name, modifier, level):
        relation = next(relation for relation in RELATIONS if relation.name == name)
        others = [(word, name, modifier) for word in self.similar(relation.head, head)]
        others += [(head, name, word) for word in self.similar(relation.modifier, modifier)]
        z = NormalDist().inv_cdf(0.5 + level / 2)
        lower, upper = (self.information(head, name, modifier, z=end) for end in (-z, z))
        overlapping = [
            self.information(*other, z=-z) <= upper and self.information(*other, z=z) >= lower
            for other in others
            if other in self.kept
        ]
        return float(any(overlapping)) if others else None


def _walk_trees(lexicon):
    """Triples and word counts, token by token from the parser's own objects."""
    import spacy

    found, seen = Counter(), Counter()

    def read(token):
        tag = CLASSES.get(token.tag_[:2])
        if tag == Tag.VERB and token.dep_ in ("amod", "compound"):
            tag = Tag.ADJECTIVE
        if token.dep_ == "poss":
            return tag, f"{token.lower_}'s"
        return tag, lexicon.lemma(token.lower_, tag) or token.lower_

    names = {
        (Tag.NOUN, "compound", Tag.NOUN): "noun-noun",
        (Tag.NOUN, "amod", Tag.NOUN): "noun-noun",
        (Tag.NOUN, "poss", Tag.NOUN): "noun-noun",
        (Tag.NOUN, "amod", Tag.ADJECTIVE): "adjective-noun",
        (Tag.NOUN, "compound", Tag.ADJECTIVE): "adjective-noun",
        (Tag.NOUN, "conj", Tag.NOUN): "noun-and-noun",
        (Tag.VERB, "dobj", Tag.NOUN): "verb-object",
        (Tag.VERB, "nsubj", Tag.NOUN): "subject-verb",
        (Tag.VERB, "prt", None): "verb-particle",
        (Tag.VERB, "prep", None): "verb-particle",
    }
    for tree in spacy.load(resources.parser_dir(), exclude=["ner", "lemmatizer"]).pipe(TEXTS):
        for token in tree:
            (tag, word), (head_tag, head) = read(token), read(token.head)
            seen[tag, word] += tag is not None
            if name := names.get((head_tag, token.dep_, tag)):
                found[head, name, word] += 1
            elif token.dep_ == "pobj":
                governor_tag, governor = read(token.head.head)
                found[governor, f"{governor_tag.name.lower()}-{head}-noun", word] += 1
    return found, seen


def _spelled(vocabulary, keys):
    heads, relations, modifiers = unpack(keys)
    return [
        (vocabulary[head], RELATIONS[relation].name, vocabulary[modifier])
        for head, relation, modifier in zip(heads, relations, modifiers, strict=True)
    ]


def _database(index):
    return {
        triple: count
        for relation in range(len(RELATIONS))
        for keys, counts in index.collocations.triples.blocks(relation)
        for triple, count in zip(_spelled(index.vocabulary, keys), counts.tolist(), strict=True)
    }


def _generation(index):
    return index / generations.current_name(index)


def _tables(folder):
    starts = ("collocation", "marginal", "thesaurus", "similar")
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.name.startswith(starts)}


def _without_tables(index, folder):
    """A copy of an index's generation, for making Lin's tables again."""
    folder.mkdir()
    tables = _tables(_generation(index))
    for path in _generation(index).iterdir():
        if path.name not in tables:
            (folder / path.name).symlink_to(path)
    return folder


@pytest.fixture(scope="module")
def parsed_index(make_index):
    return make_index(TEXTS, parse=True)


@pytest.fixture(scope="module")
def parsed(parsed_index):
    return Scorer.open(parsed_index)


@pytest.fixture(scope="module")
def matched_index(make_index):
    return make_index(TEXTS)


@pytest.fixture(scope="module")
def matched(matched_index):
    return Scorer.open(matched_index)


@pytest.fixture(scope="module")
def trees(parsed):
    return _walk_trees(parsed.lexicon)


@pytest.fixture(scope="module")
def naive(trees):
    return Naive(*trees)


@pytest.mark.parametrize(
    ("count", "information", "ends"), [(1489, 2.928, [2.876, 2.978]), (1779, 2.194, [2.146, 2.239])]
)
def test_the_papers_intervals(count, information, ends):
    found = np.concatenate(interval(np.array([count]), np.array([information]), 0.95))
    # The paper rounds both the information and the ends to three places.
    assert found == pytest.approx(ends, abs=0.001)


def test_the_log_likelihood_ratio_is_scipys():
    for k, h, m, n in [(1, 5, 7, 100), (30, 40, 50, 1000), (1, 400, 300, 1000), (4, 4, 4, 9)]:
        cells = [[k, h - k], [m - k, n - h - m + k]]
        expected = stats.chi2_contingency(cells, correction=False, lambda_=0).statistic
        assert triples.log_likelihood(*np.array([[k], [h], [m]]), n) == pytest.approx(expected)


def test_counts_past_32_bits(tmp_path):
    keys, counts = np.arange(5), np.array([1, 254, 255, 256, 2**40])
    with collocations.writing_counts(tmp_path, "big") as add:
        add(keys[:3], counts[:3])
        add(keys[3:], counts[3:])
    assert collocations.Counts(tmp_path, "big")[np.arange(-1, 6)].tolist() == [0, *counts, 0]
    k, h, m, n = np.array([[2**34], [2**36], [2**36], [2**40]])
    assert mutual_information(k, h, m, n) == pytest.approx(math.log(4))
    small = triples.log_likelihood(k >> 30, h >> 30, m >> 30, 2**10)
    assert triples.log_likelihood(k, h, m, 2**40) == pytest.approx(small * 2**30)


def test_the_database_equals_the_oracles(parsed, naive, trees):
    assert _database(parsed.index) == naive.kept
    assert len(naive.kept) < len(trees[0])


def test_the_thesaurus_equals_the_oracles(parsed, naive, trees):
    index, lengths = parsed.index, set()
    for tag, word in (key for key in trees[1] if key[0] is not None):
        similar, values = index.thesaurus.entries(tag, index.vocabulary.ids([word]))
        found = {
            index.vocabulary[term]: value
            for term, value in zip(similar[0], values[0].tolist(), strict=True)
            if term >= 0
        }
        expected = naive.similar(tag, word)
        assert found == pytest.approx(expected, abs=1e-6)
        assert list(found.values()) == sorted(found.values(), reverse=True)
        lengths.add(len(found))
    assert {0, 10} < lengths


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_the_rule_equals_the_oracles(parsed, naive, level):
    found = {}
    for table in judge_all(parsed.index, 1, level):
        keys = collocations.pack(table.heads, table.relation, table.modifiers)
        verdicts = [None if math.isnan(verdict) else verdict for verdict in table.verdicts]
        found |= dict(zip(_spelled(parsed.index.vocabulary, keys), verdicts, strict=True))
        assert not table.overlaps[table.margins > 0].any()
    assert found == {triple: naive.verdict(*triple, level) for triple in naive.kept}
    assert set(found.values()) == {0, 1, None}
    for (head, name, modifier), verdict in found.items():
        if name == "adjective-noun":
            result = parsed.score(f"{modifier} {head}", metrics=["lin"], lin_level=level)
            assert result.metrics["lin"].value == verdict


def test_explain_gives_the_papers_table(parsed, naive):
    result = parsed.score("Red tapes", metrics=["lin"], explain=True, lin_level=0.9)
    table, z = result.evidence.lin, NormalDist().inv_cdf(0.95)
    assert (table.relation, table.level) == ("adjective-noun", 0.9)
    assert table.similar_words["red"] == pytest.approx(naive.similar(Tag.ADJECTIVE, "red"))
    assert (table.collocation.head, table.collocation.modifier) == ("tape", "red")
    assert table.substitutes
    for row in (table.collocation, *table.substitutes):
        triple = (row.head, "adjective-noun", row.modifier)
        assert row.count == naive.kept[triple]
        found = [row.lower or -math.inf, row.mutual_information, row.upper]
        assert found == pytest.approx([naive.information(*triple, z=end) for end in (-z, 0, z)])
    parts = result.metrics["lin"].parts
    assert parts["attested"] == len(table.substitutes)
    assert parts["overlapping"] == sum(row.overlaps for row in table.substitutes)


def test_the_manifest_names_the_source(parsed, matched):
    assert matched.info.triples == "patterns"
    assert parsed.info.triples.startswith("spacy-en_core_web_sm-3.8")
    assert parsed.signature() != matched.signature()


@pytest.mark.parametrize(
    ("phrase", "relation", "outcome"),
    [
        ("blue car", "adjective-noun", 1),
        ("reject tape", "verb-object", 0),
        ("rejected the tape", "verb-object", 0),
        ("wash a gate", "verb-object", 0),
        ("paint the car", "verb-object", 1),
        ("painted the blue car", "verb-object", 1),
        ("rejected the red tape", "verb-object", 0),
        ("wooden spoon", "adjective-noun", "no_thesaurus_entry"),
        ("crow's nest", "noun-noun", "no_thesaurus_entry"),
        ("purple car", None, "phrase_not_in_corpus"),
        ("paint the wooden spoon", None, "phrase_not_in_corpus"),
        ("the red", None, "not_a_collocation"),
        ("of the", None, "no_content_word"),
    ],
)
def test_readings_and_reasons(matched, phrase, relation, outcome):
    result = matched.score(phrase, metrics=["lin"], explain=True)
    metric, table = result.metrics["lin"], result.evidence.lin
    assert (metric.reason.code if metric.value is None else metric.value) == outcome
    assert (table and table.relation) == relation


def test_a_count_of_five_or_less_is_warned_of(matched):
    by_count = {k: t for t, k in _database(matched.index).items() if t[1] == "adjective-noun"}
    for count, (head, _, modifier) in by_count.items():
        result = matched.score(f"{modifier} {head}", metrics=["lin"])
        metric = result.metrics["lin"]
        warned = "low_count" in [warning.code for warning in result.warnings]
        assert warned == (count <= 5 and metric.value is not None)
        assert ("lower" in metric.parts) == (count > 1.96**2)
    assert {3, 4, 5, 6} <= by_count.keys()


PATTERNS = {
    "Red tape delays.": {("tape", "adjective-noun", "red"), ("delay", "noun-noun", "tape")},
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
    generation = _generation(make_index([*PATTERNS, ". ".join(sorted(lemmas))]))
    vocabulary = corpus.Corpus(generation).vocabulary
    (batch,) = triples_patterns.pattern_batches(generation)
    expected = [triple for found in PATTERNS.values() for triple in found]
    assert sorted(_spelled(vocabulary, batch.triples)) == sorted(expected)


@pytest.mark.parametrize("text", ["the", "red tape", "red tape. " * 150 + "blue car. " * 150])
def test_a_corpus_with_next_to_no_triples(make_index, text):
    metric = Scorer.open(make_index([text])).score("red tape", metrics=["lin"]).metrics["lin"]
    assert metric.value is None
    assert metric.reason is not None


def test_the_tables_do_not_depend_on_how_the_work_is_cut(matched_index, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "CHUNK_TOKENS", 900)
    monkeypatch.setattr(triples, "RUN_TRIPLES", 512)
    monkeypatch.setattr(collocations, "_BLOCK", 7)
    folder = _without_tables(matched_index, tmp_path / "generation")
    triples.write_tables(folder, triples_patterns.pattern_batches(folder))
    assert _tables(folder) == _tables(_generation(matched_index))


def test_a_huge_thesaurus_keeps_the_commonest_words_and_features(
    matched, matched_index, tmp_path, monkeypatch
):
    def nouns(name):
        folder = _without_tables(matched_index, tmp_path / name)
        triples.write_tables(folder, triples_patterns.pattern_batches(folder))
        return [matched.index.vocabulary[t] for t in thesaurus.Thesaurus(folder).words(Tag.NOUN)]

    with monkeypatch.context() as patch:
        patch.setattr(thesaurus, "MOST_WORDS", 3)
        assert {"ribbon", "rope"} <= set(nouns("words")) <= {"tape", "ribbon", "rope"}
    # The two commonest features are those of "tape", which then shares none.
    monkeypatch.setattr(thesaurus, "MOST_FEATURES", 2)
    assert nouns("features") == []


def test_parsing_in_parallel_resumes_and_gives_the_same(parsed_index, tmp_path, monkeypatch):
    monkeypatch.setattr(triples_parser, "PIECE_TOKENS", 4000)
    folder = _without_tables(parsed_index, tmp_path / "generation")
    pieces = triples_parser.parse_corpus(folder, tmp_path, Executor(workers=2))
    assert len(pieces) == 3
    stamp = (pieces[0] / "terms.npy").stat().st_mtime_ns
    pieces[-1].rename(tmp_path / "lost")
    assert triples_parser.parse_corpus(folder, tmp_path, Executor()) == pieces
    assert (pieces[0] / "terms.npy").stat().st_mtime_ns == stamp
    triples.write_tables(folder, triples_parser.parsed_batches(folder, pieces))
    assert _tables(folder) == _tables(_generation(parsed_index))


def test_the_parser_takes_odd_text(tmp_path):
    text = "x" * 12_000 + " \u200b 😀\n\n \n\n" + "They cut the red\ntape. We drove a blue car. " * 150
    (tmp_path / "odd.txt").write_text(text, "utf-8")
    build_index(tmp_path / "odd.txt", tmp_path / "index", parse=True)
    found = _database(Scorer.open(tmp_path / "index").index)
    assert found["tape", "adjective-noun", "red"] == 150
