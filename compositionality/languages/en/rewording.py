"""Fitting a plain rewording into an English sentence. Where no edit is sure, there is none."""

from dataclasses import dataclass

from compositionality.dictionaries.base import Entry, spelling
from compositionality.formats.prose.passages import STAND_IN
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en import words as classes
from compositionality.languages.en.inflection import VerbForm, inflected, plural, verb_forms
from compositionality.languages.en.words import CLOSED_CLASSES, MAIN_AUXILIARIES
from compositionality.matching.alignment import Departure
from compositionality.matching.candidates import Candidate
from compositionality.results import Replacement
from compositionality.text.tags import LINKS, NOMINAL, NOUN_OPENERS, Tag, members
from compositionality.text.tokenized import Tokenized
from compositionality.text.tokens import HYPHEN

_OBJECTS, _OWNERS = tuple(rules.OBJECT_SLOTS), classes.PLACEHOLDER_POSSESSIVES
_SLOTS = (*_OBJECTS, *_OWNERS, rules.REFLEXIVE_SLOT)
_PERSONS = [
    members(row)
    for row in (
        "i me my myself",
        "you you your yourself",
        "he him his himself",
        "she her her herself",
        "it it its itself",
        "we us our ourselves",
        "they them their themselves",
    )
]
_SINGULAR = members("he she it this that one someone somebody everyone everybody nobody nothing")
_PLURAL = members("we you they these those people both")
_DO = (*members("do does did don't doesn't didn't"),)
_HAVE = (*MAIN_AUXILIARIES["have"], *members("hasn't haven't hadn't"))
_BE = (*MAIN_AUXILIARIES["be"], *members("isn't aren't wasn't weren't"))
_BEFORE_BASE = members("to please let's let help helps helped cannot")
_DEGREES = members("very extremely completely too so slightly really totally quite rather fully")
_STRESSING = members("absolute total complete utter proverbial")
_STATES = members("know understand want like love need believe own seem mean have contain include")
_MOST_OBJECT_WORDS = 5
_OPENING, _CLOSING = frozenset('"“‘'), frozenset('"”’')


class _UnsureError(Exception):
    """The rewording may not fit."""


def _require(holds: object) -> None:
    if not holds:
        raise _UnsureError


def replacement(found: Candidate, passage: Tokenized, plain: str) -> Replacement | None:
    """The edit that puts `plain` in the place of a use."""
    if found.entry is None or found.variants is None:
        return None
    try:
        edit = _Edit(found, found.entry, list(found.variants.words), passage, plain.split())
        return edit.made()
    except _UnsureError:
        return None


@dataclass
class _Edit:
    found: Candidate
    entry: Entry
    listed: list[str]
    """The dictionary's wording that was matched."""
    passage: Tokenized
    new: list[str]

    def made(self) -> Replacement:
        found, passage = self.found, self.passage
        self.first, self.stop = found.first, found.stop
        self.own = [passage.words[at] for at in found.places]
        self.takes_object = any(word in _OBJECTS for word in self.new)
        _require(self.new and not found.departures & ~(Departure.GAP_WORD | Departure.REORDERED))
        _require(not found.departures or self.entry.kind == "phrasal_verb")
        _require(_shape(self.listed) == _shape(spelling(self.entry.phrase).split()))
        _require(self.entry.verbal in (None, found.verbal))
        _require(not self._is_title())
        self._fill_slots()
        if found.verbal:
            self._as_verb()
        elif self.entry.word_class in ("noun", None):
            self._as_noun()
        else:
            self._as_modifier()
        before = self._word(self.first - 1)
        if before in rules.INDEFINITE_ARTICLES:
            article = rules.with_fitting_articles([before, self.new[0].lower()])[0]
            if article != before:
                self.first, self.new = self.first - 1, [article, *self.new]
        _require(self._word(self.first - 1) != self.new[0] and self._next() != self.new[-1])
        _require(STAND_IN not in "".join(self.new))
        start, end = passage.starts[self.first], passage.ends[self.stop - 1]
        return Replacement(start, end, self._capitalised(passage.text[start:end]))

    def _is_title(self) -> bool:
        """Quotation marks, or capitals outside a heading, show a name or someone's very words."""
        passage, last = self.passage, self.found.places[-1]
        is_raised = passage.written(last).istitle() and self.entry.phrase.islower()
        if is_raised and len(self.own) > 1 and not passage.heading_of(last):
            return True
        closes = passage.text[passage.ends[last] :][:6].lstrip(" ,.!?")[:1] in _CLOSING
        return closes and passage.before(self.first).rstrip()[-1:] in _OPENING

    def _word(self, at: int) -> str:
        """The word before the edit, unless punctuation parts them."""
        return self.passage.words[at] if at >= 0 and self.passage.joins(at + 1) else ""

    def _next(self) -> str:
        return self.passage.words[self.stop] if self.passage.joins(self.stop) else ""

    def _next_tag(self) -> Tag | None:
        return self.passage.tag(self.stop) if self._next() else None

    def _precedes_noun(self) -> bool:
        return (tag := self._next_tag()) is not None and not tag.is_function

    def _written(self, tokens: range) -> str:
        text, ends = self.passage.text, self.passage.ends
        end = ends[tokens[-1]] + (text[ends[tokens[-1]] :][:1] in ("'", "’"))
        return " ".join(text[self.passage.starts[tokens[0]] : end].split())

    def _fills(self) -> list[range]:
        """The text's words in the phrase's slots, in order."""
        own = set(self.found.places)
        pronouns = {*classes.POSSESSIVES, *classes.REFLEXIVES}
        if any(word in (*_OWNERS, rules.REFLEXIVE_SLOT) for word in self.listed):
            own -= {at for at in own if self.passage.words[at] in pronouns - set(self.listed)}
            own -= {at for at in own if self.passage.words[at] in _SLOTS}
        runs: list[range] = []
        for at in (at for at in range(self.first, self.stop) if at not in own):
            joins = runs and runs[-1].stop == at and self.passage.words[at] not in pronouns
            runs[len(runs) - bool(joins) :] = [range(runs[-1].start if joins else at, at + 1)]
        return runs

    def _fill_slots(self) -> None:
        passage, fills = self.passage, self._fills()
        slots = [word for word in self.listed if word in _SLOTS]
        is_open = self.listed[-1] in _OBJECTS and len(fills) < len(slots)
        if self.entry.kind == "phrasal_verb" and len(fills) > len(slots):
            slots = ["something", *slots]
        _require(len(fills) == len(slots) - is_open)
        own = [f for s, f in zip(slots, fills, strict=False) if s in ("one's", "oneself")]
        others = [(s, f) for s, f in zip(slots, fills, strict=False) if f not in own]
        new: list[str] = []
        for at, word in enumerate(self.new):
            if word in ("one's", "oneself") or (word == "one" and "one" in self.listed):
                person = passage.words[own[0][0]] if own else self._subject()
                new.append(_pronoun(person, {"one": 0, "one's": 2, "oneself": 3}[word]))
            elif word in _SLOTS and others:
                slot, fill = others.pop(0)
                new.append(_in_case(self._written(fill), slot in _OWNERS, word in _OWNERS))
            elif word in _SLOTS and (is_open or self.found.verbal):
                new += self._following_object(word, is_last=at + 1 == len(self.new))
                is_open = False
            else:
                new.append(word)
        _require(not others and not is_open and new)
        self.new = new

    def _following_object(self, slot: str, is_last: bool) -> list[str]:
        """The object stays where it is, or moves into the middle of the rewording."""
        passage, opens = self.passage, (*NOUN_OPENERS, *NOMINAL, Tag.ADJECTIVE, Tag.PRONOUN)
        if is_last and slot in _OBJECTS:
            return []
        if self._next_tag() not in opens:
            _require(slot in _OBJECTS and self._auxiliary() in rules.PASSIVE_AUXILIARIES)
            _require(not self.own[0].endswith(rules.GERUND_ENDING))
            return []
        stop = self.stop + 1
        while passage.tag(self.stop) != Tag.PRONOUN and passage.joins(stop):
            if passage.tag(stop) not in (*NOMINAL, Tag.ADJECTIVE):
                break
            stop += 1
        ends = not passage.joins(stop) or passage.tag(self.stop) == Tag.PRONOUN
        _require(ends and stop - self.stop <= _MOST_OBJECT_WORDS)
        _require(stop == len(passage) or passage.before(stop).strip()[:1] in ("", *".!?;:"))
        written, self.stop = self._written(range(self.stop, stop)), stop
        return [_in_case(written, False, slot in _OWNERS)]

    def _before_adverbs(self, at: int) -> int:
        """The token before this one that is no adverb; -1 if punctuation comes first."""
        while self._word(at - 1):
            at -= 1
            word = self.passage.words[at]
            if self.passage.tag(at) != Tag.ADVERB and word not in (
                *rules.SENTENCE_ADVERBS,
                "still",
            ):
                return at
        return -1

    def _auxiliary(self) -> str:
        at = self._before_adverbs(self.found.first)
        return self.passage.words[at] if at >= 0 else ""

    def _subject(self) -> str:
        """The subject, if it is a pronoun or stands as one for a noun; else nothing."""
        passage, at = self.passage, self._before_adverbs(self.found.first)
        while at >= 0 and passage.tag(at) == Tag.AUXILIARY:
            at = self._before_adverbs(at)
        word = passage.words[at].split("'")[0] if at >= 0 else ""
        if word in ("i", *_SINGULAR, *_PLURAL):
            return word if word != "that" else ""
        if at < 0 or passage.tag(at) not in NOMINAL:
            return ""
        # In "the list of names" or "Anna and the cat", the last noun does not tell.
        first = at
        while self._word(first - 1) and passage.tag(first - 1) in (*NOMINAL, Tag.ADJECTIVE):
            first -= 1
        first -= bool(self._word(first - 1)) and passage.tag(first - 1) in NOUN_OPENERS
        before = self._word(first - 1)
        if before in rules.CONJUNCTIONS or CLOSED_CLASSES.get(before) in LINKS:
            return ""
        return "these" if passage.morphology.lemma(word, Tag.NOUN) not in (word, None) else "this"

    def _forms(self) -> set[VerbForm]:
        """Those that the text's verb may have here."""
        passage, variants = self.passage, self.found.variants
        assert variants is not None
        _require(self.found.places[0] == self.found.first)
        _require(self.own[0] in passage.morphology.forms(variants.lemmas[0], Tag.VERB))
        forms = verb_forms(self.own[0], variants.lemmas[0], passage.morphology)
        before, subject = self._auxiliary(), self._subject()
        ending = before.partition("'")[2]
        if before in (*_HAVE, *rules.PASSIVE_AUXILIARIES) or ending in ("ve", "s", "re", "m"):
            return forms & {"participle", "gerund"} or forms
        if before in _BEFORE_BASE or CLOSED_CLASSES.get(before) == Tag.AUXILIARY or ending == "ll":
            return forms & {"base"} or forms
        if (
            before in rules.SUBJECTS
            and self._word(self._before_adverbs(self.found.first) - 1) in _DO
        ):
            return forms & {"base"} or forms
        if subject in (*_SINGULAR, "this") and "past" in forms:
            return {"past"}
        if subject and ending != "d":
            return forms - {"participle"} or forms
        is_order = self._before_adverbs(self.found.first) < 0 and "base" in forms
        return {"base"} if is_order else forms

    def _as_verb(self) -> None:
        morphology, forms, before = self.passage.morphology, self._forms(), self._auxiliary()
        at = next((n for n, word in enumerate(self.new) if not word.endswith("ly")), 0)
        at *= not morphology.lemma(self.new[0], Tag.VERB)
        verb = self.new[at]
        _require(morphology.lemma(verb, Tag.VERB) and verb not in rules.NEGATIONS)
        _require(verb in MAIN_AUXILIARIES or CLOSED_CLASSES.get(verb) != Tag.AUXILIARY)
        _require(CLOSED_CLASSES.get(before) not in NOUN_OPENERS or before in rules.ALSO_PRONOUNS)
        after_be = before in rules.PASSIVE_AUXILIARIES or before.endswith(("'re", "'m", "'s"))
        if after_be and "participle" in forms and not before.endswith("'s"):
            _require(self.takes_object and verb != rules.COPULA)
            # "Was given a telling-off" leaves no place for the one who was told off.
            _require(len(self.new) == at + 1 or CLOSED_CLASSES.get(self.new[-1]) in (*LINKS, None))
            _require(not any(CLOSED_CLASSES.get(word) in NOUN_OPENERS for word in self.new))
        if self.entry.kind == "phrasal_verb" and not self.takes_object:
            _require(self._next_tag() not in (*NOUN_OPENERS, Tag.PRONOUN))
        if (self.own[-1], self._next()) == ("out", rules.GENITIVE_PREPOSITION):
            _require(self.takes_object)
            self.new, self.stop = [*self.new, "from"], self.stop + 1
        _require(self._next() != rules.GENITIVE_PREPOSITION or self.entry.kind != "phrasal_verb")
        if verb == rules.COPULA:
            self.new[at : at + 1] = self._copula(forms, before, after_be)
            return
        _require(not (after_be and "gerund" in forms and verb in _STATES))
        (self.new[at], *others) = {inflected(verb, form, morphology) for form in forms}
        _require(not others)

    def _copula(self, forms: set[VerbForm], before: str, after_be: bool) -> list[str]:
        _require(len(forms) == 1 and before not in _DO)
        (form,), subject = forms, self._subject()
        if form == "gerund" and after_be:
            _require(len(self.new) > 1 and before not in members("get gets got getting"))
            return []
        needs_none = before in _BEFORE_BASE or CLOSED_CLASSES.get(before) == Tag.AUXILIARY
        is_bare = needs_none or before.endswith(("'ll", "'d")) or not before
        if form not in ("base", "past") or (form == "base" and is_bare):
            return [inflected(rules.COPULA, form, self.passage.morphology)]
        _require(subject)
        if form == "past":
            return ["were" if subject in _PLURAL else "was"]
        _require(subject in ("i", *_PLURAL))
        return ["am" if subject == "i" else "are"]

    def _changed(self) -> list[tuple[str, str]]:
        """The content words that the text has in another form, with the dictionary's."""
        fixed = [word for word in self.listed if word not in (*_SLOTS, *rules.ARTICLES)]
        pronouns = {*classes.POSSESSIVES, *classes.REFLEXIVES, *rules.ARTICLES} - set(fixed)
        own = [word for word in self.own if word not in pronouns]
        _require(len(own) == len(fixed))
        pairs = zip(own, fixed, strict=True)
        return [(a, b) for a, b in pairs if a not in (b, b.replace("'", ""), rules.DIGITS.get(b))]

    def _as_noun(self) -> None:
        morphology, before = self.passage.morphology, self._word(self.first - 1)
        links = (at for at, word in enumerate(self.new) if at and word in CLOSED_CLASSES)
        head = next((at for at in links if CLOSED_CLASSES[self.new[at]] != Tag.DETERMINER), 0) - 1
        if changed := self._changed():
            ((written, listed),) = changed[:1]
            _require(len(changed) == 1 and morphology.lemma(written, Tag.NOUN) == listed)
            _require(morphology.lemma(self.new[head], Tag.NOUN) == self.new[head])
            _require(self.new[0] not in rules.INDEFINITE_ARTICLES)
            _require(not self.new[head].endswith(rules.GERUND_ENDING))
            self.new[head] = plural(self.new[head])
        # Few rewordings can modify another noun, as "a tour de force performance" has it.
        _require(self._next_tag() not in (*NOMINAL, Tag.ADJECTIVE))
        _require(head == -1 or self._next() != rules.GENITIVE_PREPOSITION)
        _require(before not in _STRESSING or len(self.new) == 1)
        if before and CLOSED_CLASSES.get(self.new[0]) in NOUN_OPENERS:
            _require(self.passage.tag(self.first - 1) not in (*NOUN_OPENERS, Tag.ADJECTIVE))

    def _opens_link(self) -> bool:
        return CLOSED_CLASSES.get(self.own[0]) in LINKS

    def _as_modifier(self) -> None:
        passage, before = self.passage, self._word(self.first - 1)
        _require(not self._changed())
        # In "you messed up", the words are a verb.
        is_participle = self.own[0].endswith("ed") and CLOSED_CLASSES.get(self.own[-1]) in LINKS
        _require(not is_participle or before in rules.PASSIVE_AUXILIARIES or before in _DEGREES)
        if before and self.new[0] in (*_DEGREES, rules.NEGATION):
            is_graded = before in (*_DEGREES, *rules.DEGREE_WORDS) or before.endswith("ly")
            is_graded |= before in ("bit", "little")
            _require(not is_graded and before not in rules.NEGATIONS)
        if CLOSED_CLASSES.get(self.own[-1]) in LINKS and self._next_tag() in NOUN_OPENERS:
            # "Way off the mark" has a preposition where "very wrong" has none.
            _require(
                self.entry.word_class != "modifier"
                or self.new[-1] in CLOSED_CLASSES
                or self._opens_link()
            )
        hyphenated = passage.flags[self.stop - 1] & HYPHEN and self._precedes_noun()
        if hyphenated or (before and passage.tag(self.first - 1) in NOUN_OPENERS):
            # Only an adjective can stand before a noun.
            plain = [word for word in self.new if word not in _DEGREES]
            _require(len(plain) == 1 and passage.morphology.usual_tag(plain[0]) != Tag.ADVERB)

    def _capitalised(self, old: str) -> str:
        text = " ".join(self.new)
        if old.isupper():
            return text.upper()
        if len(self.own) > 1 and self.passage.written(self.found.places[-1]).istitle():
            titled = all(
                w in CLOSED_CLASSES or w not in self.entry.phrase.split() for w in self.own
            )
            if not titled and self.passage.heading_of(self.first):
                text = " ".join(w if w in CLOSED_CLASSES else _raised(w) for w in text.split())
        is_own_capital = self.first == self.found.first and self.entry.phrase[0].isupper()
        opens = self.first == self.passage.sentence_of(self.first).start
        return _raised(text) if old[0].isupper() and (opens or not is_own_capital) else text


def _raised(text: str) -> str:
    return text[0].upper() + text[1:]


def _shape(words: list[str]) -> tuple[object, ...]:
    """A variant takes its entry's rewording only if it opens, ends and has slots as that does."""
    first, last = (CLOSED_CLASSES.get(words[at]) for at in (0, -1))
    opening = "link" if first in LINKS else first if first != Tag.AUXILIARY else None
    slots = [word in _OWNERS for word in words if word in _SLOTS]
    return opening, last in LINKS, slots, words[0] in rules.NEGATIONS


def _pronoun(word: str, case: int) -> str:
    word = {"these": "they"}.get(word, word)
    rows = [row for row in _PERSONS if word in row]
    _require(rows and (word, case) != ("i", 0))
    return rows[0][case]


def _in_case(written: str, is_owner: bool, wants_owner: bool) -> str:
    """
    >>> _in_case("my", True, False), _in_case("my aunt's", True, False), _in_case("us", False, True)
    ('me', 'my aunt', 'our')
    """
    if is_owner == wants_owner:
        return written
    if any(written.lower() in row for row in _PERSONS):
        return _pronoun(written.lower(), 2 if wants_owner else 1)
    if is_owner:
        return written[:-1] if written[-1] in "'’" else written[:-2]
    _require(written.lower() not in CLOSED_CLASSES and not written.endswith("s"))
    return written + rules.POSSESSIVE_ENDING
