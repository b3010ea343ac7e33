"""Writes each term's usual part of speech, its lemmas, and how often it has a capital."""

from pathlib import Path

import numpy as np

from compositionality.array_types import Flags, Ints
from compositionality.store.corpus import Corpus
from compositionality.store.kernels import kernel
from compositionality.text.language import Language
from compositionality.text.tags import OPEN_CLASSES, Tag
from compositionality.text.tokens import BREAK, CAPITAL
from indexer import saving


def write_words(folder: Path, corpus: Corpus, language: Language) -> None:
    vocabulary, size = corpus.vocabulary, len(corpus.vocabulary)
    tags = np.where(vocabulary.starts_with_digit(), Tag.NUMBER, Tag.UNKNOWN).astype(np.uint8)
    lemmas = np.full((len(OPEN_CLASSES), size), -1, np.int32)

    forms = language.morphology.all_forms()
    ids = vocabulary.ids(forms)
    present = sorted((int(ids[at]), forms[at]) for at in np.flatnonzero(ids >= 0))
    # A lemma is named by its own term or, where the corpus lacks that, by its commonest form.
    names = {form: term for term, form in present}
    for term, form in present:
        analyses = language.morphology.analyses(form)
        if tags[term] == Tag.UNKNOWN:
            tags[term] = analyses[0].tag
        for analysis in analyses:
            lemmas[analysis.tag, term] = names.setdefault(analysis.lemma, term)
    closed = language.words.closed
    for term, tag in zip(vocabulary.ids(list(closed)), closed.values(), strict=True):
        if term >= 0:
            tags[term] = tag

    usual = np.arange(size, dtype=np.int32)
    for tag in OPEN_CLASSES:
        usual[tags == tag] = lemmas[tag, tags == tag]
    cases = np.zeros((size, 2), np.int64)
    for chunk in corpus.chunks():
        _count_cases(*chunk.read(), cases)
    saving.save(
        folder,
        tags=tags,
        lemmas=lemmas,
        usual_lemmas=usual,
        capitalised=(cases[:, 1] / np.maximum(cases.sum(axis=1), 1)).astype(np.float32),
    )


@kernel
def _count_cases(tokens: Ints, flags: Flags, cases: Ints) -> None:
    for at in range(len(tokens)):
        if not flags[at] & BREAK:
            cases[tokens[at], 1 if flags[at] & CAPITAL else 0] += 1
