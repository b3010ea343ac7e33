"""The words by which a glossary and Wiktionary say what an entry is."""

import re

from compositionality.text.tags import Tag, members

# A glossary's headers and values, written as `table_words` has them.
GLOSSARY_HEADERS = {
    "meanings": members(
        "meanings meaning definitions definition gloss glosses sense senses explanation "
        "description means whatitmeans"
    ),
    "plain": members(
        "plain plainenglish plainlanguage plainwording plainrewording rewording rewordings "
        "replacement replacements replacewith suggestion suggestions paraphrase alternative "
        "alternatives plainalternative instead useinstead sayinstead preferred preferredterm"
    ),
    "kind": members("kind kinds"),
    "variants": members("variants variant aliases alias otherforms"),
    "labels": members("labels tags register"),
    "literal_use": members("literaluse literal"),
    "figurative": members("figurative"),
    "verbal": members("verbal"),
    "inflects": members("inflects"),
    "plain_for": members("plainfor"),
    "examples": members("examples example examplesentence examplesentences"),
    "examples_for": members("examplesfor"),
    "literal_examples": members("literalexamples literalexample"),
    "clear": members("clear"),
    "word_class": members("wordclass"),
    "part_of_speech": members("partofspeech"),
}
"""For each field of an entry, in order of preference."""
KIND_SYNONYMS = {"saying": "proverb", "phrasal": "phrasal_verb"}
YES, NO = members("true yes y 1"), members("false no n 0")

# Wiktionary, as wiktextract writes it.
LANGUAGE_CODE = "en"
PARTS_OF_SPEECH = {
    **dict.fromkeys(members("noun n"), Tag.NOUN),
    **dict.fromkeys(members("verb v"), Tag.VERB),
    **dict.fromkeys(members("adj adjective"), Tag.ADJECTIVE),
    **dict.fromkeys(members("adv adverb prep_phrase"), Tag.ADVERB),
    **dict.fromkeys(
        members("prep preposition conj conjunction det determiner pron pronoun particle"),
        Tag.FUNCTION,
    ),
}
PROVERB = "proverb"
NO_PHRASES = frozenset(
    members(
        "name prop pn num numeral abbr abbrev initialism symbol character punct "
        "prefix suffix infix interfix circumfix affix"
    )
)
"""The parts of speech that are left out: names, numbers, signs and parts of words."""
FIGURATIVE_LABEL = re.compile(r"(?<!non-)(?<!not )\b(idiomatic|figurative)", re.IGNORECASE)
LITERAL_LABELS = frozenset(members("literal literally"))
DISUSED_LABEL = "obsolete"
ALTERNATIVE_LABEL = "alternative"
NO_MEANING_LABELS = frozenset(members("no-gloss empty-gloss translation-hub"))
GRAMMAR_LABELS = frozenset(
    members(
        "transitive intransitive ditransitive ambitransitive ergative reflexive countable "
        "uncountable comparable not-comparable plural plural-only singular singular-only "
        "no-plural in-plural attributive predicative usually often sometimes also especially"
    )
)
LABELLED_GLOSS = re.compile(
    r"\(([^()]{1,120})\):?\s+|(idiomatic|figurative(?:ly)?)\s*[:,]\s*", re.IGNORECASE
)
LITERAL_GLOSS = re.compile(r"used other than (figuratively|as an idiom|with a fig)", re.IGNORECASE)
POINTING_GLOSS = re.compile(r"alternative (?:form|spelling) of ([^.(;:]+)", re.IGNORECASE)
GLOSS_OPENERS = {"to": Tag.VERB, "a": Tag.NOUN, "an": Tag.NOUN, "the": Tag.NOUN}
"""A definition's first word shows the class of a phrase that has no part of speech."""
