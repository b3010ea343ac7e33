"""Idioms as a synonyms file, in the format of Solr, Elasticsearch and OpenSearch.

A query and a document meet only if the rules join both, so a rule holds every form of its phrase.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from compositionality.dictionaries.base import spelling
from compositionality.english import phrase_rules as rules
from compositionality.english.grammar import Tag
from compositionality.english.lexicon import Lexicon, open_lexicon
from compositionality.errors import InputError
from compositionality.phrases.variants import Variants, variants_of
from compositionality.results import Idiom

_HEADER = "# Each rule turns the forms of one phrase into a single token."
_CHANGE = "# Change: "
_ARROW = "=>"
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


def synonyms_file(
    idioms: Iterable[Idiom], *, keep_words: bool = False, previous: str | None = None
) -> str:
    """Rules that keep each phrase whole, so that a search for "tape" does not find "red tape".

    With `keep_words` the words stay beside the joined token, and that search still finds it.
    `previous` is an earlier file's text, of which every rule stays. Names get no rule.

    >>> idiom = Idiom("at bay", 0.2, 9, 5, "prepositional", False, ["at bay"])
    >>> synonyms_file([idiom]).splitlines()[1]
    'at bay, at bays => at_bay'
    >>> synonyms_file([idiom], keep_words=True).splitlines()[1:3]
    ['at bay => at_bay, at bay', 'at bays => at_bay, at bays']
    """
    return revised(idioms, keep_words=keep_words, previous=previous)[0]


def revised(
    idioms: Iterable[Idiom], *, keep_words: bool = False, previous: str | None = None
) -> tuple[str, Changes]:
    """The text of `synonyms_file`, and its changes, which its first comments list too."""
    lexicon = open_lexicon()
    listed: dict[str, dict[str, None]] = defaultdict(dict)
    for idiom in idioms:
        if not idiom.name and len(words := spelling(idiom.phrase).split()) > 1:
            listed["_".join(words).replace("'", "")] |= dict.fromkeys(forms_of(idiom, lexicon))
    old_lines = [] if previous is None else _rule_lines(previous)
    mapped = dict.fromkeys(pair for line in old_lines for pair in _pairs(line))
    old: dict[str, dict[str, None]] = defaultdict(dict)
    for form, output in mapped:
        if _JOINED.fullmatch(token := output.rpartition(" ")[2]):
            old[token][form] = None
    merged = {token: [*listed.get(token, {}) | old.get(token, {})] for token in old | listed}
    tokens = {form: token for token, forms in merged.items() for form in forms}
    lines = []
    for token, forms in merged.items():
        if keep_words:
            new = [f for f in forms if (f, token) not in mapped or (f, f) not in mapped]
            lines += [f"{form} {_ARROW} {token}, {form}" for form in new]
        else:
            output = " ".join([*_inner_tokens(forms, tokens), token])
            if new := [form for form in forms if (form, output) not in mapped]:
                lines.append(f"{', '.join(new)} {_ARROW} {output}")
    changes = Changes(
        added=[token for token in listed if token not in old],
        widened=[t for t in listed if t in old and not listed[t].keys() <= old[t].keys()],
        kept=[token for token in old if token not in listed],
    )
    notes = [] if previous is None else [_CHANGE + line for line in changes.lines()]
    return "".join(f"{line}\n" for line in (_HEADER, *notes, *old_lines, *lines)), changes


def forms_of(idiom: Idiom, lexicon: Lexicon) -> Iterator[str]:
    """The phrase, its forms in the corpus, and then all its others, with either apostrophe."""
    words = spelling(idiom.phrase).split()
    # A determiner put between may change the meaning: "make no sense", "take his place".
    forms = [words, *(f for form in idiom.forms if len(f := spelling(form).split()) == len(words))]
    variants = variants_of(words, idiom.pattern.startswith("verb"), lexicon)
    slots = [_spellings(variants, at, lexicon) for at in range(len(words))]
    forms += map(list, product(*slots))
    if variants.pattern == "verb-particle":
        forms += map(list, product(slots[0], variants.gap_words, *slots[1:]))
    forms += ([*words[:-1], last] for last in _last_words(variants, lexicon))
    for form in map(" ".join, forms):
        yield form
        if "'" in form:
            yield form.replace("'", _CURLY)


def _spellings(variants: Variants, at: int, lexicon: Lexicon) -> list[str]:
    """A word's forms in the phrase. An engine's tokenizer reads "devils' advocate" as "devils"."""
    word = variants.words[at]
    forms = [word, *variants.forms[at]]
    if variants.tags[at] in rules.NOMINAL and word.endswith(rules.POSSESSIVE_ENDING):
        noun = word.removesuffix(rules.POSSESSIVE_ENDING)
        forms += (form for form in _as_noun(noun, lexicon) if form != noun)
    return list(dict.fromkeys(forms))


def _as_noun(word: str, lexicon: Lexicon) -> list[str]:
    morphology = lexicon.morphology
    return morphology.forms(word, Tag.NOUN if morphology.analyses(word) else Tag.UNKNOWN)


def _last_words(variants: Variants, lexicon: Lexicon) -> Iterator[str]:
    """A noun phrase has a possessive, and a compound may be made a verb, as in "red taped".

    An engine's stemmer takes both for the phrase, so a rule without them would lose hits.
    """
    last = variants.words[-1]
    if variants.pattern in _NOUN_PHRASES and not last.endswith(rules.POSSESSIVE_ENDING):
        if variants.content == (0, 1):
            yield from lexicon.morphology.forms(last, Tag.VERB)
        yield (lexicon.morphology.lemma(last, Tag.NOUN) or last) + rules.POSSESSIVE_ENDING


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
    lines = [line for line in lines if line and not line.startswith((_HEADER, _CHANGE))]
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
