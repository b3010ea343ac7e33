"""Lioma and Hansen's section 4 in plain Python, sharing no code with the product."""

import functools
import math
import re
import warnings
from collections import Counter

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from compositionality.resources import wordnet_dir


@functools.cache
def wordnet():
    class English(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            return None

    nltk.data.path.append(str(wordnet_dir().parent.parent))
    with warnings.catch_warnings(action="ignore"):
        return English(str(wordnet_dir()), None)


def candidates(word, pos=None):
    """From the first sense in `pos`, or from all senses."""
    lemma = wordnet().morphy(word, pos) if pos else word
    senses = wordnet().synsets(lemma, pos)[:1] if pos else wordnet().synsets(word)
    own = {word, *(wordnet().morphy(word, p) for p in pos or "nvar")}

    def names(synsets):
        found = {name.lower() for synset in synsets for name in synset.lemma_names()}
        return {name for name in found - own if re.fullmatch(r"[a-z0-9']+", name)}

    parents = [parent for sense in senses for parent in sense.hypernyms()]
    kinds = [kind for sense in senses for kind in sense.instance_hypernyms()]
    return names(parents + [child for parent in parents for child in parent.hyponyms()]) or names(
        senses
        + [similar for sense in senses for similar in sense.similar_tos()]
        + kinds
        + [instance for kind in kinds for instance in kind.instance_hyponyms()]
    )


class Oracle:
    def __init__(self, texts, window=5):
        self.documents = [re.findall(r"[a-z0-9]+", text.lower()) for text in texts]
        self.window = window
        self.counts = Counter(word for document in self.documents for word in document)

    def weight(self, term):
        holders = [document for document in self.documents if term in document]
        share = 0.0
        for document in holders:
            share += document.count(term) / len(document)
        return share * math.log(len(self.documents) / len(holders))

    def top_documents(self, word, options, count):
        holders = [n for n, document in enumerate(self.documents) if set(document) & set(options)]
        totals = {n: sum(map(self.documents[n].count, [word, *options])) for n in holders}
        return sorted(holders, key=lambda n: (-totals[n], n))[:count]

    def votes(self, word, options, count):
        options = sorted(filter(self.counts.get, options), key=lambda c: (-self.counts[c], c))
        documents = [self.documents[n] for n in self.top_documents(word, options, count)]
        votes = Counter(max(options, key=document.count) for document in documents)
        return {c: votes[c] for c in sorted(options, key=lambda c: -votes[c]) if votes[c]}

    def context(self, word):
        return {
            term
            for document in self.documents
            for at in range(len(document))
            if document[at] == word
            for term in document[max(at - self.window, 0) : at]
            + document[at + 1 : at + 1 + self.window]
        }

    def ranked_list(self, words, length):
        terms = set().union(*map(self.context, words))
        return sorted({self.weight(term) for term in terms}, reverse=True)[:length]


def metrics(v, w):
    n = min(len(v), len(w))
    v, w = v[:n], w[:n]
    pairs = list(zip(v, w, strict=True))

    def dot(a, b):
        return sum(x * y for x, y in zip(a, b, strict=True))

    def tau(a, b):
        p = sum(sum(a[j] >= b[i] for j in range(i)) / i for i in range(1, n)) / (n - 1)
        return p - (1 - p)

    def farthest(a, b):
        return max(min(abs(x - y) for y in b) for x in a)

    return {
        "rank_distance": sum(abs(x - y) for x, y in pairs),
        "chebyshev": max(abs(x - y) for x, y in pairs),
        "cosrank": dot(v, w) / math.sqrt(dot(v, v) * dot(w, w)),
        "hamming": sum(x != y for x, y in pairs),
        "hausdorff": max(farthest(v, w), farthest(w, v)),
        "pearson": (n * dot(v, w) - sum(v) * sum(w))
        / math.sqrt((n * dot(v, v) - sum(v) ** 2) * (n * dot(w, w) - sum(w) ** 2)),
        "ap_correlation": (tau(v, w) + tau(w, v)) / 2,
    }
