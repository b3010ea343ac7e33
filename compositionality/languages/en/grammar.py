"""The grammar of English phrases."""

from collections.abc import Iterator, Sequence

from compositionality.dictionaries.base import Entry, Meaning, spelling
from compositionality.formats.prose.passages import STAND_IN
from compositionality.languages.en import contractions, rewording, syntax, tagging, variants
from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en import words as grammar
from compositionality.languages.en.wordings import around_object, wordings
from compositionality.matching.alignment import MOST_BETWEEN, Departure, Match
from compositionality.matching.grammar import Grammar
from compositionality.matching.wordings import Opening, Role, Step, Variants, Wording
from compositionality.text.tags import LINKS, NOMINAL, NOUN_OPENERS, Tag
from compositionality.text.tokenized import Tokenized, read_passage

_MOST_MODIFIERS = 3
_NOT_REQUIRED = frozenset(
    (
        *rules.ARTICLES,
        *rules.NEGATIONS,
        *rules.OBJECT_SLOTS,
        rules.REFLEXIVE_SLOT,
        rules.SUBJECT_SLOT,
        rules.WORD_FOR_AMPERSAND,
        *rules.INTERCHANGEABLE,
        *grammar.PLACEHOLDER_POSSESSIVES,
    )
)
_LEAD_INS = (
    *rules.ARTICLES,
    rules.INFINITIVE_MARK,
    *grammar.MAIN_AUXILIARIES[rules.COPULA],
    *grammar.PLACEHOLDER_POSSESSIVES,
)


class EnglishGrammar(Grammar):
    passive_auxiliaries = rules.PASSIVE_AUXILIARIES
    stands_as_phrase = staticmethod(syntax.stands_as_phrase)
    doubts = staticmethod(syntax.doubts)
    has_object = staticmethod(syntax.has_object)
    replacement = staticmethod(rewording.replacement)
    has_subject_and_object = staticmethod(syntax.has_subject_and_object)

    def opens_with_verb(self, words: Sequence[str]) -> bool | None:
        first = tagging.first_word(words, self.language)
        return tagging.opens_with_verb([first, *words[1:]], self.language)

    def variants(self, words: Sequence[str], verbal: bool) -> Variants:
        return variants.variants_of(words, verbal, self.language)

    def wordings(self, written: str, verbal: bool | None = None) -> list[Wording]:
        phrase = read_passage(written, self.language)
        words, marks = phrase.words, phrase.flags
        if len(words) < 2:
            return []
        if verbal is None and self.is_infinitive(words):
            # A dictionary's "to kick the bucket" is a text's "kicked the bucket".
            words, marks = words[1:], marks[1:]
        verbal = self.opens_with_verb(words) if verbal is None else verbal
        readings = (
            self.variants(words, v) for v in ((True, False) if verbal is None else [verbal])
        )
        return [each for read in readings for each in wordings(read, marks, phrase.morphology)]

    def word_forms(self, word: str) -> dict[Tag, set[str]]:
        """Jargon is newer than WordNet, and makes verbs of nouns: "upserted", "actioned"."""
        forms, analyses = super().word_forms(word), self.language.morphology.analyses
        is_guessed = word.isalpha() and word not in grammar.CLOSED_CLASSES
        for tag in (Tag.NOUN, Tag.VERB) if is_guessed and Tag.VERB not in forms else ():
            new = (form for form in grammar.regular_forms(word, tag) if not analyses(form))
            forms.setdefault(tag, {word, *new})
        return forms

    def is_infinitive(self, words: Sequence[str]) -> bool:
        if len(words) < 3 or words[0] != rules.INFINITIVE_MARK:
            return False
        is_verb = self.language.morphology.lemma(words[1], Tag.VERB) == words[1]
        return is_verb and not self.language.wordnet.senses(" ".join(words))

    def listed_wordings(self, entry: Entry, written: str) -> list[Wording]:
        # A variant that opens with another word may be of another class.
        first = spelling(written).split()[0]
        verbal = entry.verbal if first == spelling(entry.phrase).split()[0] else None
        # The "to" of "to tell the truth" belongs to the saying.
        is_saying = first == rules.INFINITIVE_MARK and entry.verbal is not None
        sought = self.wordings(written, False if is_saying else verbal)
        if sought and _may_part(
            entry, sought[0].variants, any(map(self.takes_object, entry.senses))
        ):
            sought.append(around_object(sought[0]))
        return sought

    def required_words(self, spelling: str) -> list[str]:
        words = spelling.removeprefix(f"{rules.INFINITIVE_MARK} ").split()
        return [contractions.subject_of(w) or w for w in words if w not in _NOT_REQUIRED]

    def relatives(self, word: str) -> set[str]:
        family = self.language.morphology.family
        restored = {f"{word[:-n]}'{word[-n:]}" for n in (1, 2) if word[-n:] in rules.CLITICS}
        restored |= {contractions.subject_of(each) or each for each in restored}
        meant = {word, rules.NUMBER_WORDS.get(word, word), *contractions.parts(word)}
        return restored.union(*map(family, meant))

    def takes_object(self, sense: Meaning) -> bool:
        return not rules.OBJECT_SLOTS.keys().isdisjoint((sense.plain or "").split())

    def is_about(self, entry: Entry, match: Match, phrase: Tokenized) -> bool:
        return _is_whole(match, phrase) or _is_core(entry, match, phrase)

    def may_stand_before(self, step: Step, passage: Tokenized, at: int, count: int) -> bool:
        # "In the `for` loop" is not "in the loop".
        if step.opening is Opening.NOTHING or passage.written(at) == STAND_IN:
            return False
        word, tag = passage.words[at], passage.tag(at)
        is_adverb = tag == Tag.ADVERB or word in rules.SENTENCE_ADVERBS
        if step.opening is Opening.ADVERB:
            return is_adverb and count < 2
        if step.opening is Opening.AUXILIARIES:
            others = (*rules.RELATIVE_PRONOUNS, rules.INFINITIVE_MARK)
            return (
                is_adverb or tag == Tag.AUXILIARY or word in (*rules.PASSIVE_AUXILIARIES, *others)
            )
        if count >= _MOST_MODIFIERS:
            return False
        if is_adverb or word in rules.DEGREE_WORDS:
            return True
        if step.role is not Role.WORD:
            return False
        if tag.is_function:
            return tag == Tag.DETERMINER and not count and passage.tag(at - 1) not in NOUN_OPENERS
        return tag != Tag.VERB or passage.can_be(at, Tag.ADJECTIVE)

    def noun_phrases(self, passage: Tokenized, first: int) -> Iterator[int]:
        """Where a noun phrase that starts at this token may stop."""
        for at in range(first, min(first + MOST_BETWEEN, len(passage))):
            word, tag = passage.words[at], passage.tag(at)
            if at > first and not passage.joins(at):
                return
            if tag == Tag.PRONOUN:
                if at == first:
                    yield at + 1
                    if passage.joins(at + 1) and passage.words[at + 1] in rules.DEGREE_WORDS:
                        yield at + 2
                return
            inner = at > first and word in (rules.GENITIVE_PREPOSITION, *rules.CONJUNCTIONS)
            if tag.is_function and not (inner or tag in NOUN_OPENERS or word in rules.DEGREE_WORDS):
                return
            # A second article opens another noun phrase, unless "of" or "all" leads to it.
            if at > first and tag in NOUN_OPENERS and not passage.tag(at - 1).is_function:
                return
            yield at + 1

    def ends_noun_phrase(self, passage: Tokenized, first: int, stop: int) -> bool:
        tag, last = passage.tag(stop - 1), stop - 1
        if Tag.PRONOUN in (tag, passage.tag(first)) or passage.words[last] in rules.ALSO_PRONOUNS:
            return True
        return tag in (*NOMINAL, Tag.NUMBER) or (
            not tag.is_function and passage.can_be(last, Tag.NOUN)
        )


def _may_part(entry: Entry, read: Variants, takes_object: bool) -> bool:
    """Whether an object may follow the verb. The entry shows that by an example, if it has any."""
    if entry.kind != "phrasal_verb" or read.pattern != "verb-particle":
        return False
    examples = [each for sense in entry.senses for each in sense.examples]
    if any(each.count("[") > 1 for each in examples):
        return True
    moves = (
        read.words[1] in rules.MOVABLE_PARTICLES and read.words[1] not in rules.ALSO_PREPOSITIONS
    )
    return moves and len(read.words) == 2 and takes_object


def _is_core(entry: Entry, match: Match, passage: Tokenized) -> bool:
    """An idiom is listed without a verb that varies, as the "get" of "get cold feet" does.

    Any verb may lead to one that is seldom literal, but "eat a piece of cake" is no idiom.
    """
    if not entry.figurative or len(match.variants.content) < 2 or match.stop < len(passage):
        return False
    others = [at for at in range(match.first) if not passage.tag(at).is_function]
    if others != [0]:
        return not others and entry.literal_use in ("rare", "never")
    verb = passage.morphology.lemma(passage.words[0], Tag.VERB)
    is_empty = verb in (*rules.LIGHT_VERBS, *rules.LINKING_VERBS)
    return is_empty or bool(verb and entry.literal_use in ("rare", "never"))


def _is_whole(match: Match, passage: Tokenized) -> bool:
    """Dictionaries differ on whether "a", "be" or a last preposition belongs to a phrase."""
    before, after = passage.words[: match.first], range(match.stop, len(passage))
    if Departure.INSERTION in match.departures and len(match.places) < 3:
        return False
    if after and not match.variants.content[1:]:
        return all(passage.words[at] in rules.OBJECT_SLOTS for at in after) and not before
    return all(word in _LEAD_INS for word in before) and all(
        passage.tag(at) in LINKS or passage.words[at] in rules.OBJECT_SLOTS for at in after
    )
