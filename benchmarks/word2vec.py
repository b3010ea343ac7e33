"""The baseline of Cordeiro et al. 2019: word2vec, with each rated phrase joined into one token.

A phrase's score is the cosine of its vector with the sum of its words' normalised vectors. The
method needs the phrases before training. It shares neither tokenizer nor phrase matching with
the product, so that a fault there cannot flatter the comparison.
"""

import hashlib
import json
import lzma
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

TRAINING = {"sg": 0, "vector_size": 300, "epochs": 5, "window": 5, "min_count": 5, "seed": 1}
DETERMINERS = [
    *("a", "an", "the", "this", "that", "these", "those", "some", "any", "no"),
    *("my", "your", "his", "her", "its", "our", "their"),
]

# A phrase counts as verb-object where this share of its matches could only be verbal: an
# inflected verb, or a determiner after it. Otherwise "end the user" would join "end user".
VERBAL_SHARE = 0.3

_BREAK = "|"
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\|")
_PUNCTUATION = re.compile(r"[^\w\s'-]+")


@dataclass(frozen=True)
class _Form:
    """What a run of tokens stands for."""

    token: str
    verbal: bool


_Forms = dict[str, dict[tuple[str, ...], _Form]]
"""First token, then the tokens after it."""


def word2vec_scores(
    texts: Iterable[str], phrases: Sequence[str], workers: int
) -> dict[str, float | None]:
    """Train on the texts and score each phrase; None where it or a word is too rare.

    With more than one worker, gensim's results vary a little from run to run.
    """
    from gensim.models import Word2Vec  # type: ignore[import-untyped, unused-ignore]

    words = {phrase: _tokens(phrase) for phrase in phrases}
    with tempfile.TemporaryDirectory(prefix="word2vec-") as folder:
        corpus = _write_corpus(texts, _forms(words.values()), Path(folder))
        model = Word2Vec(corpus_file=str(corpus), workers=workers, **TRAINING)
    return {phrase: _cosine(model.wv, words[phrase]) for phrase in phrases}


def cached_scores(
    corpus_paths: Iterable[Path], phrases: Sequence[str], cache_file: Path
) -> dict[str, float | None]:
    """`word2vec_scores` on all cores, over JSON Lines files (plain or .xz) or folders of them.

    The result is kept in `cache_file`, under the files' names and sizes and the set of phrases.
    """
    parts = sorted(
        part
        for path in map(Path, corpus_paths)
        for part in (path.glob("*.jsonl*") if path.is_dir() else [path])
    )
    wanted = sorted(set(phrases))
    inputs = [[part.name, part.stat().st_size] for part in parts]
    key = hashlib.sha256(json.dumps([inputs, wanted, TRAINING]).encode()).hexdigest()
    cache: dict[str, dict[str, float | None]] = {}
    if cache_file.exists():
        cache = json.loads(cache_file.read_text("utf-8"))
    if key not in cache:
        cache[key] = word2vec_scores(_documents(parts), wanted, os.cpu_count() or 1)
        cache_file.parent.mkdir(parents=True, exist_ok=True)
        cache_file.write_text(json.dumps(cache, indent=1), "utf-8")
    return cache[key]


def _documents(parts: Iterable[Path]) -> Iterator[str]:
    for part in parts:
        with lzma.open(part) if part.suffix == ".xz" else part.open("rb") as lines:
            for record in map(json.loads, filter(bytes.strip, lines)):
                yield f"{record.get('title', '')}\n{record.get('contents') or record['text']}"


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_PUNCTUATION.sub(_BREAK, text.lower().replace("\u2019", "'")))


def _forms(phrases: Iterable[list[str]]) -> _Forms:
    from compositionality.resources import wordnet_dir

    folder = wordnet_dir()
    plurals, tenses = _irregular(folder / "noun.exc"), _irregular(folder / "verb.exc")
    verbs = {line.split(" ")[0] for line in (folder / "index.verb").read_text("utf-8").splitlines()}
    usable = sorted(words for words in phrases if len(words) > 1)
    forms: _Forms = defaultdict(dict)
    # Exact spellings go first, so that no phrase is taken for another's inflection.
    for first, *rest in usable:
        forms[first][tuple(rest)] = _Form("_".join([first, *rest]), verbal=False)
    for first, *middle, last in usable:
        token = "_".join([first, *middle, last])
        starts: list[tuple[str, ...]] = [(first,)]
        if first in verbs:
            inflected = [first, *_regular_tenses(first), *tenses[first]]
            starts = [(verb,) for verb in inflected]
            starts += [(verb, determiner) for verb in inflected for determiner in DETERMINERS]
        for start in starts:
            for noun in [last, _with_s(last), re.sub("man$", "men", last), *plurals[last]]:
                form = _Form(token, verbal=start != (first,))
                forms[start[0]].setdefault((*start[1:], *middle, noun), form)
    return dict(forms)


def _irregular(path: Path) -> defaultdict[str, list[str]]:
    forms = defaultdict(list)
    for form, *lemmas in map(str.split, path.read_text("utf-8").splitlines()):
        for lemma in lemmas:
            forms[lemma].append(form)
    return forms


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|z|ch|sh|^go|^do|ato|ero)$", word) else "s")


def _regular_tenses(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    if verb.endswith("ee"):
        return [_with_s(verb), verb + "ing"]
    return [_with_s(verb), stem + "ed", stem + "ing"]


def _write_corpus(texts: Iterable[str], forms: _Forms, folder: Path) -> Path:
    """Write one paragraph a line, with the phrases joined, as gensim's `corpus_file` wants."""
    plain, joined = folder / "plain.txt", folder / "joined.txt"
    lengths = sorted({len(rest) for ends in forms.values() for rest in ends}, reverse=True)
    seen: Counter[_Form] = Counter()
    with plain.open("w", encoding="utf-8") as out:
        for text in texts:
            for tokens in filter(None, map(_tokens, text.split("\n"))):
                seen.update(form for _, _, form in _matches(tokens, forms, lengths))
                out.write(" ".join(tokens) + "\n")

    def joins(form: _Form) -> bool:
        verbal, other = seen[_Form(form.token, True)], seen[_Form(form.token, False)]
        return not form.verbal or verbal >= VERBAL_SHARE * (verbal + other)

    forms = {
        first: {rest: form for rest, form in ends.items() if joins(form)}
        for first, ends in forms.items()
    }
    with plain.open(encoding="utf-8") as lines, joined.open("w", encoding="utf-8") as out:
        for tokens in map(str.split, lines):
            for start, end, form in reversed(list(_matches(tokens, forms, lengths))):
                tokens[start:end] = [form.token]
            out.write(" ".join(tokens).replace(_BREAK, "") + "\n")
    plain.unlink()
    return joined


def _matches(
    tokens: list[str], forms: _Forms, lengths: list[int]
) -> Iterator[tuple[int, int, _Form]]:
    """The longest match at each place, left to right, without overlaps."""
    end = 0
    for start in [i for i, token in enumerate(tokens) if token in forms]:
        if start < end:
            continue
        for length in lengths:
            rest = tuple(tokens[start + 1 : start + 1 + length])
            if form := forms[tokens[start]].get(rest):
                end = start + 1 + len(rest)
                yield start, end, form
                break


def _cosine(vectors: Any, words: list[str]) -> float | None:
    token = "_".join(words)
    if len(words) < 2 or any(word not in vectors for word in [token, *words]):
        return None
    composed = np.sum([vectors.get_vector(word, norm=True) for word in words], axis=0)
    return float(vectors.get_vector(token, norm=True) @ composed / np.linalg.norm(composed))
