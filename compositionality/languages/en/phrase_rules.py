"""The words on which the rules for reading and matching a phrase turn."""

import re
from collections.abc import Sequence

from compositionality.languages.en import words as grammar
from compositionality.text.tags import members

ARTICLES = ("a", "an", "the")
INDEFINITE_ARTICLES = ("a", "an")
_VOWEL_SOUND = re.compile(r"(?!eu|one\b|uni|us[aeu]|uti)[aeiou]|heir|hon[eo]|hour")
INFINITIVE_MARK = "to"
GENITIVE_PREPOSITION = "of"
COPULA = "be"
CONJUNCTIONS = ("and", "or")
DUMMY_OBJECT = "it"

# A dictionary's slots, and the words that stand in them.
OWN_POSSESSIVE = "one's"
REFLEXIVE_SLOT = "oneself"
OBJECT_SLOTS = {
    "someone": ("someone", "somebody", *grammar.OBJECT_PRONOUNS),
    "somebody": ("someone", "somebody", *grammar.OBJECT_PRONOUNS),
    "something": ("something", "it", "them", "this", "that"),
}

SUBJECT_SLOT = "one"
SUBJECTS = members("i you he she it we they")
_CLAUSE_OPENERS = members("than as when if whether what while before till until all thing know")

INTERCHANGEABLE = {
    "around": ("round",),
    "can": ("could",),
    "till": ("until", "til"),
    "toward": ("towards",),
    "towards": ("toward",),
    "until": ("till", "til"),
}
"""A phrase's function word, and what a text may have for it."""
DIGITS = {
    word: str(number)
    for number, word in enumerate(
        members("zero one two three four five six seven eight nine ten eleven twelve")
    )
} | {"twenty": "20", "forty": "40", "fifty": "50", "hundred": "100", "eleventh": "11th"}
DIGITS |= {"first": "1st", "second": "2nd", "third": "3rd", "sixth": "6th", "seventh": "7th"}
NUMBER_WORDS = {digits: word for word, digits in DIGITS.items()}
LEAD_TO_SAYING = members("and but so then well oh yes no now")
AFTER_DASH = members("and but or so which that it they he she we you i because then")
"""A hyphen before one of these is a dash."""
WORD_FOR_AMPERSAND = "and"
TAKES_OPTIONAL_OF = "all"

ALSO_NOUNS = ("back", "being", "can", "may", "might", "will")
"""Function words that are nouns after a modifier."""
ALSO_FIRST_NOUNS = ("back",)
ALSO_PRONOUNS = members("this that these those some any each another her")
"""Determiners that may be a subject or an object, and so stand before a verb."""
ALSO_PREPOSITIONS = ("in", "on")
POSTPOSED_ADJECTIVES = members(
    "general martial public laureate apparent presumptive elect designate errant royal"
)
"""They may follow their noun, which then takes the plural: "attorneys general"."""
PARTICIPLE_ENDINGS = ("ing", "ed")
GERUND_ENDING = "ing"
PLURAL_ENDING = "s"
POSSESSIVE_ENDING = "'s"

CLITICS = members("s ll re ve d m t")
"""What tokenised text writes apart after an apostrophe: "devil 's"."""
NEGATIVE_CLITIC = "n't"

NEGATION = "not"
NEGATIONS = (
    *members("not never cannot without nor neither hardly scarcely barely"),
    *(word for word in grammar.CLOSED_CLASSES if word.endswith(NEGATIVE_CLITIC)),
)
"""In a text, any of them may stand for a phrase's "not": "didn't miss a trick"."""
DEGREE_WORDS = members("very too so more most much many such all both other only just own")
"""Function words that may modify a noun or its adjective."""
SENTENCE_ADVERBS = members("not also just only then all both never right straight well")
PASSIVE_AUXILIARIES = frozenset(
    (
        *grammar.MAIN_AUXILIARIES["be"],
        *members("get gets got gotten getting isn't aren't wasn't weren't"),
    )
)
RELATIVE_PRONOUNS = ("that", "which")
MOVABLE_PARTICLES = members("up down out off over away back in on aside apart")
COMPOUND_PREPOSITIONS = frozenset(
    {("out", "of"), ("up", "to"), ("away", "from"), ("along", "with")}
)
"""The first word of each belongs to the second, and not to a verb before it."""
PREFIXES = members("anti co ex inter mid multi neo non pre re semi un")
"""A hyphen makes two terms of "re-entry", which is one word all the same."""
LIGHT_VERBS = members("be do get give go come have keep make pay put take")
"""With a bare noun or adjective they make everyday phrases: "make sure", "take place"."""
LINKING_VERBS = members("become feel remain seem stay")

WARM_UP_PHRASES = ("make a point", "face problems", "small town")
"""Between them they reach all the code that reads and scores a phrase."""

STOCK_PHRASES = frozenset(
    " ".join(phrase.split())
    for phrase in """after all, at all, at any rate, at first, at last, at least, at the same time,
    at the moment, by the way, first of all, for example, for instance, for that matter,
    on the contrary, on the one hand, on the other hand, on the whole, in addition, in any case,
    in any event, in fact, in general, in other words, in particular, in short, in the end, in turn,
    good deal, great deal, a good deal, a great deal, kind of, sort of, et al, once again,
    pretty much""".split(",")  # noqa: SIM905
)
"""These tie a text together in any corpus, however seldom a small one has them."""


def is_subject_slot(words: Sequence[str], at: int) -> bool:
    """Whether the word is the "one" of "more than one can chew", and not of "more than one way"."""
    if words[at] != SUBJECT_SLOT or not 0 < at < len(words) - 1:
        return False
    following = words[at + 1]
    return words[at - 1] in _CLAUSE_OPENERS and (following == "can" or following.endswith("s"))


def with_fitting_articles(words: list[str]) -> list[str]:
    """Each "a" or "an" as the spelling of the next word suggests.

    >>> with_fitting_articles(["break", "a", "arm"]), with_fitting_articles(["an", "union"])
    (['break', 'an', 'arm'], ['a', 'union'])
    """
    fitted = list(words)
    for at, word in enumerate(words[:-1]):
        if word in INDEFINITE_ARTICLES:
            fitted[at] = "an" if _VOWEL_SOUND.match(words[at + 1]) else "a"
    return fitted
