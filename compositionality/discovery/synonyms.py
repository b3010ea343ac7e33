"""Idioms as a synonyms file, in the format of Solr, Elasticsearch and OpenSearch.

By default a rule adds a token beside a phrase's words as a document is indexed, so every query
finds what it found without the rules. A rule that replaces the words must hold every form of its
phrase, since a query and a document then meet only if it joins both.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from compositionality.dictionaries.base import spelling
from compositionality.errors import InputError
from compositionality.matching.wordings import Variants
from compositionality.results import Idiom
from compositionality.text.language import Language, open_language
from compositionality.text.tags import NOMINAL, Tag

MOST_BYTES = 1_000_000
"""Solr's cloud mode keeps the file in ZooKeeper, which takes no more."""

_HEADER = "# Each rule turns the forms of one phrase into a single token."
_ADVICE = "# The words stay too. Apply the rules when indexing, not to the query that selects hits."
_LEFT_OUT = "# Left out, to keep the file under 1 MB: "
_NO_RULE = "# No rule: "
_CHANGE = "# Change: "
_ARROW = "=>"
_FOR_COMMENTS = 20_000
_CURLY = "’"
_COMMA = re.compile(r"(?<!\\),")
_JOINED = re.compile(r"\w+_\w+")
_NOUN_PHRASES = ("noun-noun", "adjective-noun", "noun-phrase")
_TYPICAL = 8
"""So many of a rule's first forms are searched for the phrases of other rules."""


@dataclass(frozen=True)
class Changes:
    """How a file differs from the previous one. Each list holds joined tokens."""

    added: list[str]
    widened: list[str]
    """The previous file had these, with fewer forms."""
    kept: list[str]
    """The list no longer has these. Their rules stay, since indexed documents hold the tokens."""

    def lines(self) -> list[str]:
        return [f"{change} {token}" for change, tokens in vars(self).items() for token in tokens]


Forms = dict[str, dict[str, None]]
"""Each joined token's forms, in order."""


def synonyms_file(
    idioms: Iterable[Idiom],
    *,
    keep_words: bool = True,
    previous: str | None = None,
    language: str | Language | None = None,
) -> str:
    """Rules that give each phrase one token, the same in all its forms.

    The words stay beside the token. With `keep_words` off it replaces them, so that a search for
    "tape" does not find "red tape". `previous` is an earlier file's text, of which every rule
    stays. A name gets no rule, nor does a phrase whose `forms` are all another phrase's.
    `language` is that of the index, by default English.

    >>> idiom = Idiom("at bay", 0.2, 9, 5, "prepositional", False, ["at bay"])
    >>> synonyms_file([idiom]).splitlines()[2:]
    ['at bay => at_bay, at bay']
    >>> synonyms_file([idiom], keep_words=False).splitlines()[1:]
    ['at bay, at bays => at_bay']
    """
    return revised(idioms, keep_words=keep_words, previous=previous, language=language)[0]


def revised(
    idioms: Iterable[Idiom],
    *,
    keep_words: bool = True,
    previous: str | None = None,
    language: str | Language | None = None,
) -> tuple[str, Changes]:
    """The text of `synonyms_file`, and its changes, which its first comments list too."""
    seen, listed, unruled = _listed(idioms, keep_words, open_language(language))
    old_lines = [] if previous is None else _rule_lines(previous)
    mapped = dict.fromkeys(pair for line in old_lines for pair in _pairs(line))
    old: Forms = defaultdict(dict)
    for form, output in mapped:
        if _JOINED.fullmatch(token := output.rpartition(" ")[2]):
            old[token][form] = None
    kept = [token for token in old if token not in listed]

    def keeping(token: str, forms: Iterable[str]) -> list[str]:
        new = (form for form in forms if (form, token) not in mapped or (form, form) not in mapped)
        return [f"{form} {_ARROW} {token}, {form}" for form in new]

    head = [_HEADER]
    if keep_words:
        head.append(_ADVICE)
        fixed = [*head, *old_lines, *(line for t in old for line in keeping(t, old[t]))]
        fixed += (f"{_CHANGE}kept {token}" for token in kept)
        listed = _fitting(seen, listed, old, keeping, _size(fixed))
        if left_out := [token for token in seen if token not in listed and token not in old]:
            head.append(f"{_LEFT_OUT}{len(left_out):,} phrases.")
            unruled += (f"{next(iter(seen[token]))} (no room under 1 MB)" for token in left_out)
    merged = {token: [*listed.get(token, {}) | old.get(token, {})] for token in old | listed}
    tokens = {form: token for token, forms in merged.items() for form in forms}
    lines = []
    for token, forms in merged.items():
        if keep_words:
            lines += keeping(token, forms)
        else:
            output = " ".join([*_inner_tokens(forms, tokens), token])
            if new := [form for form in forms if (form, output) not in mapped]:
                lines.append(f"{', '.join(new)} {_ARROW} {output}")
    changes = Changes(
        added=[token for token in listed if token not in old],
        widened=[t for t in listed if t in old and not listed[t].keys() <= old[t].keys()],
        kept=kept,
    )
    notes = [] if previous is None else [_CHANGE + line for line in changes.lines()]
    lines = [*head, *notes, *old_lines, *lines]
    room = MOST_BYTES - _size(lines)
    for line in (_NO_RULE + " ".join(phrase.split()) for phrase in unruled):
        if (room := room - _size([line])) >= 0:
            lines.append(line)
    return "".join(f"{line}\n" for line in lines), changes


def size_warning(rules: str) -> str | None:
    """What a user must know of a file that has met Solr's limit."""
    if len(rules.encode()) > MOST_BYTES:
        return "The file is over 1 MB, which Solr's cloud mode refuses. Split it, or lower --top."
    lines = (line for line in rules.split("\n", 3)[:3] if line.startswith(_LEFT_OUT))
    return next((line.removeprefix("# ") for line in lines), None)


def _listed(
    idioms: Iterable[Idiom], keep_words: bool, language: Language
) -> tuple[Forms, Forms, list[str]]:
    """Each phrase with its forms in the corpus; with all its forms; and those that get no rule."""
    seen: Forms = defaultdict(dict)
    listed: Forms = defaultdict(dict)
    unruled = []
    for idiom in idioms:
        words = spelling(idiom.phrase).split()
        if idiom.name or len(words) < 2:
            unruled.append(f"{idiom.phrase} ({'a name' if idiom.name else 'one word'})")
            continue
        forms = list(dict.fromkeys(forms_of(idiom, language)))
        own = [form for form in forms if _is_own(form, words, idiom.pattern, language)]
        in_corpus = set(map(spelling, idiom.forms))
        used = [form for form in own if spelling(form) in in_corpus]
        if used or not idiom.forms:
            token = "_".join(words).replace("'", "")
            seen[token] |= dict.fromkeys([forms[0], *used])
            listed[token] |= dict.fromkeys(own if keep_words else forms)
        else:
            unruled.append(f"{idiom.phrase} (the corpus has it only as {idiom.forms[0]})")
    return seen, listed, unruled


def _is_own(form: str, words: Sequence[str], pattern: str, language: Language) -> bool:
    """A word that the phrase has inflected is fixed: "handed down" is no form of "hands down".

    So is the noun after a preposition: "for goods" is no form of "for good".
    """

    def lemmas(word: str) -> set[str]:
        return {analysis.lemma for analysis in language.morphology.analyses(word)}

    def fits(word: str, given: str) -> bool:
        if given == word or lemmas(word).isdisjoint(lemmas(given)):
            return True
        return word in lemmas(given) and pattern != "prepositional"

    # An object may stand after a phrasal verb's first word.
    first, *rest = spelling(form).split()
    return all(map(fits, words, [first, *rest[1 - len(words) :]]))


def _fitting(
    seen: Forms,
    listed: Forms,
    old: Forms,
    keeping: Callable[[str, Iterable[str]], list[str]],
    size: int,
) -> Forms:
    """What a file of `size` bytes has room for. Where the words stay, a missing form loses no hit.

    The corpus's forms come first. The others fill at most half, which leaves room for updates.
    """
    chosen: Forms = {}
    for source, most in ((seen, MOST_BYTES - _FOR_COMMENTS), (listed, MOST_BYTES // 2)):
        for token, forms in source.items():
            known = chosen.get(token, {}) | old.get(token, {})
            lines = keeping(token, [form for form in forms if form not in known])
            cost = _size([*lines, f"{_CHANGE}widened {token}"]) if lines else 0
            if not cost or size + cost <= most:
                size += cost
                chosen[token] = chosen.get(token, {}) | forms
    return chosen


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def forms_of(idiom: Idiom, language: Language) -> Iterator[str]:
    """The phrase, its forms in the corpus, and then all its others, with either apostrophe."""
    words = spelling(idiom.phrase).split()
    # A determiner put between may change the meaning: "make no sense", "take his place".
    forms = [words, *(f for form in idiom.forms if len(f := spelling(form).split()) == len(words))]
    variants = language.grammar.variants(words, idiom.pattern.startswith("verb"))
    slots = [_spellings(variants, at, language) for at in range(len(words))]
    forms += map(list, product(*slots))
    if variants.pattern == "verb-particle":
        forms += map(list, product(slots[0], variants.gap_words, *slots[1:]))
    forms += ([*words[:-1], last] for last in _last_words(variants, language))
    for form in map(" ".join, forms):
        yield form
        if "'" in form:
            yield form.replace("'", _CURLY)


def _spellings(variants: Variants, at: int, language: Language) -> list[str]:
    """A word's forms in the phrase. An engine's tokenizer reads "devils' advocate" as "devils"."""
    word, owner = variants.words[at], language.words.possessive_ending
    forms = [word, *variants.forms[at]]
    if variants.tags[at] in NOMINAL and owner and word.endswith(owner):
        noun = word.removesuffix(owner)
        forms += (form for form in _as_noun(noun, language) if form != noun)
    return list(dict.fromkeys(forms))


def _as_noun(word: str, language: Language) -> list[str]:
    morphology = language.morphology
    return morphology.forms(word, Tag.NOUN if morphology.analyses(word) else Tag.UNKNOWN)


def _last_words(variants: Variants, language: Language) -> Iterator[str]:
    """A noun phrase has a possessive, and a compound may be made a verb, as in "red taped".

    An engine's stemmer takes both for the phrase, so a rule without them would lose hits.
    """
    last, owner = variants.words[-1], language.words.possessive_ending
    if variants.pattern in _NOUN_PHRASES and owner and not last.endswith(owner):
        if variants.content == (0, 1):
            yield from language.morphology.forms(last, Tag.VERB)
        yield (language.morphology.lemma(last, Tag.NOUN) or last) + owner


def _inner_tokens(forms: Sequence[str], tokens: Mapping[str, str]) -> list[str]:
    """The longest rule wins, so "give up the ghost" must also yield the token of "give up"."""
    own, inner = set(forms), []
    for words in map(str.split, forms[:_TYPICAL]):
        for first in range(len(words) - 1):
            parts = (" ".join(words[first:stop]) for stop in range(first + 2, len(words) + 1))
            inner += [tokens[part] for part in parts if part in tokens and part not in own]
    return list(dict.fromkeys(inner))


def _rule_lines(previous: str) -> list[str]:
    """A file's lines, its owner's comments and own rules among them."""
    lines = [line.rstrip() for line in previous.removeprefix("\ufeff").splitlines()]
    ours = (_HEADER, _ADVICE, _LEFT_OUT, _NO_RULE, _CHANGE)
    lines = [line for line in lines if line and not line.startswith(ours)]
    if _HEADER not in previous and not any(any(_pairs(line)) for line in lines):
        raise InputError(
            f'The previous file has no rule such as "red tape {_ARROW} red_tape". Give the '
            "synonyms file that is in use, and write the new one to another path."
        )
    return lines


def _pairs(line: str) -> Iterator[tuple[str, str]]:
    """Each input of a rule with each of its outputs."""
    if not line.startswith("#") and line.count(_ARROW) == 1:
        sides = (_COMMA.split(side) for side in line.split(_ARROW))
        inputs, outputs = ([" ".join(s.split()) for s in side if s.strip()] for side in sides)
        yield from product(inputs, outputs)
