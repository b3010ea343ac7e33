"""What the matcher asks of a language. As it stands here, words inflect and nothing else varies."""

from collections.abc import Iterable, Sequence

from compositionality.dictionaries.base import Entry, Meaning
from compositionality.matching.alignment import Match
from compositionality.matching.candidates import Candidate
from compositionality.matching.wordings import Pattern, Role, Step, Variants, Wording
from compositionality.results import Replacement
from compositionality.text.language import Language
from compositionality.text.tags import Tag
from compositionality.text.tokenized import Tokenized, read_passage


class Grammar:
    """Which wordings count as one phrase. `Grammar(language)` lets words inflect, and no more.

    A subclass may allow slots, other orders and replacements, and must be thread-safe. The methods
    that it overrides are private, so they may change in any release.
    """

    version = "1"
    """Raised whenever `required_words` changes, since its answers are kept in the cache."""
    passive_auxiliaries: frozenset[str] = frozenset()

    def __init__(self, language: Language) -> None:
        self.language = language

    def opens_with_verb(self, words: Sequence[str]) -> bool | None:
        """None where only a corpus can tell."""
        return self.language.morphology.usual_tag(words[0]) == Tag.VERB

    def variants(self, words: Sequence[str], verbal: bool) -> Variants:
        """The forms of each word, where the first is a verb or is none."""
        morphology = self.language.morphology
        tags = [Tag.VERB if verbal else morphology.usual_tag(words[0])]
        tags += map(morphology.usual_tag, words[1:])
        pairs = list(zip(words, tags, strict=True))
        return Variants(
            tuple(words),
            tuple(tags),
            tuple(morphology.lemma(*pair) or pair[0] for pair in pairs),
            "verb-phrase" if verbal else "other",
            tuple(tuple(morphology.forms(*pair)) for pair in pairs),
            (),
            tuple(not tag.is_function for tag in tags),
        )

    def wordings(self, written: str, verbal: bool | None = None) -> list[Wording]:
        """Every wording of a phrase. `verbal` says whether it opens with a verb, if known."""
        phrase = read_passage(written, self.language)
        if len(phrase) < 2:
            return []
        verbal = bool(self.opens_with_verb(phrase.words)) if verbal is None else verbal
        variants = self.variants(phrase.words, verbal)
        steps = (
            Step(Role.WORD, frozenset(forms), frozenset(), punctuation=flags)
            for forms, flags in zip(variants.forms, phrase.flags, strict=True)
        )
        return [Wording(variants, tuple(steps))]

    def word_forms(self, word: str) -> dict[Tag, set[str]]:
        """A single word's forms in each class. One that is a lemma is taken for no other's form."""
        morphology = self.language.morphology
        analyses = morphology.analyses(word)
        own = [each for each in analyses if each.lemma == word] or analyses
        return {each.tag: {*morphology.forms(word, each.tag)} for each in own} or {
            Tag.UNKNOWN: {word}
        }

    def word_wordings(self, word: str) -> list[Wording]:
        """Those of a single word, which only a user's own list or glossary holds."""
        wordings = []
        for tag, forms in self.word_forms(word).items():
            lemma = self.language.morphology.lemma(word, tag) or word
            pattern: Pattern = "verb-phrase" if tag == Tag.VERB else "other"
            variants = Variants(
                (word,), (tag,), (lemma,), pattern, ((*sorted(forms),),), (), (True,)
            )
            wordings.append(Wording(variants, (Step(Role.WORD, frozenset(forms), frozenset()),)))
        return wordings

    def is_infinitive(self, words: Sequence[str]) -> bool:
        """Whether the first word only marks a verb's phrase, unlike the "to" of "to be sure"."""
        return False

    def listed_wordings(self, entry: Entry, written: str) -> list[Wording]:
        """Those of an entry's phrase or variant."""
        return self.wordings(written, entry.verbal)

    def required_words(self, spelling: str) -> list[str]:
        """The words of which a text must have some form, if it has the phrase."""
        return spelling.split()

    def relatives(self, word: str) -> set[str]:
        """The required words that a text's word may stand for."""
        return self.language.morphology.family(word)

    def may_stand_before(self, step: Step, passage: Tokenized, at: int, count: int) -> bool:
        """Whether this token may come before the step's word, after `count` such tokens."""
        return False

    def noun_phrases(self, passage: Tokenized, first: int) -> Iterable[int]:
        """Where a noun phrase that starts at this token may stop."""
        return (first + 1,)

    def ends_noun_phrase(self, passage: Tokenized, first: int, stop: int) -> bool:
        return True

    def is_about(self, entry: Entry, match: Match, phrase: Tokenized) -> bool:
        """Whether an entry that is matched in a phrase is the one for all of it."""
        return match.first == 0 and match.stop == len(phrase)

    def stands_as_phrase(self, found: Candidate, passage: Tokenized) -> bool:
        """Whether the words belong together here, as far as rules can tell."""
        return True

    def doubts(self, found: Candidate, passage: Tokenized) -> tuple[bool, bool, bool]:
        """Signs, for the model to weigh, that the words only meet.

        The wording strays far; its first word belongs to those before; its last to those after.
        """
        return False, False, False

    def has_object(self, found: Candidate, passage: Tokenized) -> bool:
        """Whether a verb's phrase has a direct object here, or is in the passive."""
        return False

    def takes_object(self, sense: Meaning) -> bool:
        """Whether the sense's rewording has a slot for one."""
        return False

    def replacement(self, found: Candidate, passage: Tokenized, plain: str) -> Replacement | None:
        """The edit that puts a rewording in the place of a use; None unless it is sure."""
        return None

    def has_subject_and_object(self, found: Candidate, passage: Tokenized) -> bool:
        return False
