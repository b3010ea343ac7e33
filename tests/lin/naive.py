"""Lin's method as his papers state it, sharing no arithmetic with the product."""

import math
import re
from collections import Counter, defaultdict
from statistics import NormalDist

from lin.sample import TEXTS

from compositionality import resources
from compositionality.store.collocations import RELATIONS
from compositionality.text.tags import Tag

CLASSES = {"NN": Tag.NOUN, "VB": Tag.VERB, "JJ": Tag.ADJECTIVE}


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


def walk_trees(language):
    """Triples and word counts, token by token from the parser's own objects."""
    import spacy

    found, seen = Counter(), Counter()
    present = set(re.findall(r"\w+", " ".join(TEXTS).lower()))

    def read(token):
        tag = CLASSES.get(token.tag_[:2])
        if tag == Tag.VERB and token.dep_ in ("amod", "compound"):
            tag = Tag.ADJECTIVE
        if token.dep_ == "poss":
            return tag, f"{token.lower_}'s"
        # A lemma that the corpus lacks goes by its commonest form, and here each has only one.
        lemma = language.morphology.lemma(token.lower_, tag)
        return tag, lemma if lemma in present else token.lower_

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
