"""Triples from spaCy's parser. Its trees are made piece by piece, and kept until the build ends."""

import functools
import json
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from compositionality import resources
from compositionality.array_types import Bools
from compositionality.errors import ResourceError
from compositionality.store import arrays
from compositionality.store.collocations import (
    ADJECTIVE,
    COMPOUND,
    CONJUNCT,
    NOUN_PREPOSITION,
    OBJECT,
    PARTICLE,
    PREPOSITIONS,
    SUBJECT,
    VERB_PREPOSITION,
    pack,
)
from compositionality.store.corpus import Corpus
from compositionality.store.lucene import Lucene
from compositionality.store.thesaurus import CLASSES
from compositionality.store.vocabulary import Vocabulary
from compositionality.store.words import Words
from compositionality.text import tokens as text
from compositionality.text.language import Language
from compositionality.text.tags import LINKS, Tag
from indexer import saving
from indexer.executors import Executor
from indexer.tables.triples import Batch
from indexer.workspace import once

PIECE_TOKENS = 100_000
# The parser's memory grows with a batch's length, and it refuses a text of a million characters.
_LONGEST_PASSAGE = 5000
_BATCH = 32
# Lemmas come from the index's own table, so that both sources of triples name words alike.
_UNUSED = ("attribute_ruler", "lemmatizer", "ner", "senter")
_TAGS = {
    Tag.NOUN: ("NN", "NNS", "NNP", "NNPS"),
    Tag.VERB: ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    Tag.ADJECTIVE: ("JJ", "JJR", "JJS"),
}


@dataclass(frozen=True)
class Piece:
    """A run of documents: one worker's task."""

    generation: Path
    documents: range
    folder: Path
    possessive_ending: str


def parser_name(language: Language) -> str:
    """The model and its version. The model is fetched now, so a build fails before it reads."""
    meta = json.loads((resources.parser_dir() / "meta.json").read_bytes())
    if meta["lang"] != language.code:
        raise ResourceError(f"There is no parser for {language.name}. Build without --parse.")
    return f"spacy-{meta['lang']}_{meta['name']}-{meta['version']}"


def parse_corpus(
    generation: Path, work: Path, executor: Executor, language: Language
) -> list[Path]:
    """The folders of all pieces' trees. A piece that an earlier attempt finished is kept."""
    bounds, first = Corpus(generation).bounds, 0
    pieces: list[Piece] = []
    while first < len(bounds) - 1:
        end = min(int(np.searchsorted(bounds, bounds[first] + PIECE_TOKENS)), len(bounds) - 1)
        folder, ending = work / f"trees-{len(pieces):06}", language.words.possessive_ending or ""
        pieces.append(Piece(generation, range(first, end), folder, ending))
        first = end
    wanted = [piece for piece in pieces if not piece.folder.exists()]
    if finished := len(pieces) - len(wanted):
        executor.say(f"Resuming: {finished} of {len(pieces)} pieces are already parsed.")
    executor.map(parse_piece, wanted, "Parsing")
    return [piece.folder for piece in pieces]


def parse_piece(piece: Piece) -> None:
    once(piece.folder, functools.partial(_write_trees, piece))


@functools.cache
def _pipeline() -> Any:
    folder = resources.parser_dir()
    try:
        import spacy

        return spacy.load(folder, exclude=_UNUSED)
    except (ImportError, OSError, ValueError) as error:
        raise ResourceError(
            f"The parser in {folder} cannot be loaded ({error}). Delete that folder, and check "
            "that spaCy 3.8 is installed."
        ) from error


def _passages(piece: Piece) -> Iterator[str]:
    lucene = Lucene(piece.generation / "lucene")
    try:
        for number in piece.documents:
            for paragraph in lucene.document(number)[1].split(text.PARAGRAPH_BREAK):
                line = " ".join(paragraph.split())
                if len(line) > _LONGEST_PASSAGE:
                    yield from textwrap.wrap(line, _LONGEST_PASSAGE, break_on_hyphens=False)
                elif line:
                    yield line
    finally:
        lucene.close()


def _write_trees(piece: Piece, folder: Path) -> None:
    """For each of the parser's tokens: its term or -1, its head's offset, its tag and label."""
    pipeline, vocabulary = _pipeline(), Vocabulary(piece.generation)
    # The zone frees the strings that the parser has met, which would else pile up.
    with pipeline.memory_zone():
        parsed = pipeline.pipe(_passages(piece), batch_size=_BATCH)
        rows = np.concatenate([tree.to_array(["ORTH", "TAG", "DEP", "HEAD"]) for tree in parsed])
        columns = [np.unique(rows[:, column], return_inverse=True) for column in range(3)]
        spellings, tags, labels = (
            [pipeline.vocab.strings[key] for key in keys.tolist()] for keys, _ in columns
        )
    words = [" ".join(text.words(spelling)) for spelling in spellings]
    terms = vocabulary.ids(words)
    # The parser parts "crow" from its "'s", and the corpus may have only the two together.
    terms = np.where(
        terms < 0,
        vocabulary.ids([_as_owner(word, piece.possessive_ending) for word in words]),
        terms,
    )
    saving.save(
        folder,
        terms=terms[columns[0][1]].astype(np.int32),
        tags=columns[1][1].astype(np.uint8),
        labels=columns[2][1].astype(np.uint8),
        heads=rows[:, 3].astype(np.int32),
        tag_names=np.array(tags),
        label_names=np.array(labels),
    )


def _as_owner(word: str, ending: str) -> str:
    return word.removesuffix(ending) + ending


def parsed_batches(generation: Path, pieces: Iterable[Path], language: Language) -> Iterator[Batch]:
    """The triples in each piece's trees."""
    vocabulary, words = Vocabulary(generation), Words(generation)
    for folder in pieces:
        yield _batch(folder, vocabulary, words, language)


def _batch(folder: Path, vocabulary: Vocabulary, words: Words, language: Language) -> Batch:
    def column(name: str, *values: str) -> Bools:
        wanted = np.isin(arrays.load(folder, f"{name}_names"), values)
        has_value: Bools = wanted[arrays.load(folder, f"{name}s")]
        return has_value

    terms = arrays.read(folder, "terms")
    places = np.arange(len(terms))
    heads = places + arrays.load(folder, "heads")
    classes = np.full(len(terms), -1)
    for tag, names in _TAGS.items():
        classes[column("tag", *names)] = tag
    modifies = column("label", "amod", "compound")
    classes[modifies & (classes == Tag.VERB)] = Tag.ADJECTIVE
    classes[terms < 0] = -1
    noun, verb, adjective = (classes == tag for tag in CLASSES)
    known = words.lemmas[classes, terms]
    lemmas = np.where((classes >= 0) & (known >= 0), known, terms)
    # Our tokenizer leaves a genitive whole, so "crow's nest" is a compound of "crow's".
    owners = np.flatnonzero(column("label", "poss") & noun)
    ending = language.words.possessive_ending or ""
    lemmas[owners] = vocabulary.ids([_as_owner(vocabulary[term], ending) for term in terms[owners]])
    modifies[owners] = True

    relations, governors = np.full(len(terms), -1), heads.copy()
    relations[modifies & noun & noun[heads]] = COMPOUND
    relations[modifies & adjective & noun[heads]] = ADJECTIVE
    relations[column("label", "conj") & noun & noun[heads]] = CONJUNCT
    of_verb = verb[heads] & ~np.isin(terms[heads], vocabulary.known(language.corpus_words.copulas))
    relations[column("label", "dobj", "nsubjpass") & noun & of_verb] = OBJECT
    relations[column("label", "nsubj") & noun & of_verb] = SUBJECT
    is_link = np.isin(words.tags[terms], LINKS) & (terms >= 0)
    beside = column("label", "prep", "agent", "advmod") & (heads == places - 1)
    relations[(column("label", "prt") | beside) & is_link & of_verb] = PARTICLE
    objects = np.flatnonzero(column("label", "pobj") & noun)
    governors[objects] = heads[heads[objects]]
    for place, term in enumerate(vocabulary.ids(PREPOSITIONS)):
        found = objects[(terms[heads[objects]] == term) & (term >= 0)]
        relations[found[noun[governors[found]]]] = NOUN_PREPOSITION + place
        relations[found[of_verb[heads[found]]]] = VERB_PREPOSITION + place

    linked = (relations >= 0) & (lemmas >= 0) & (lemmas[governors] >= 0)
    counted = (classes >= 0) & (lemmas >= 0)
    return Batch(
        pack(lemmas[governors[linked]], relations[linked], lemmas[linked]),
        lemmas[counted].astype(np.int64) * len(CLASSES) + classes[counted],
    )
