"""The words that only the study of a corpus needs of a language."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Members = tuple[str, ...]


@dataclass(frozen=True)
class CorpusWords:
    """Terms of the tokenizer. A language leaves out what it lacks, and that rule never applies."""

    # Reading and counting a phrase.
    noun_openers: Members = ()
    """What may stand between a verb and its object."""
    indefinite_articles: Members = ()
    reflexives: Members = ()
    conjunctions: Members = ()
    prefixes: Members = ()
    """A hyphen makes two terms of "re-entry", which is one word all the same."""
    participle_endings: Members = ()
    gerund_endings: Members = ()
    third_person_endings: Members = ()
    clitics: Members = ()
    """What tokenised text writes apart after an apostrophe: "devil 's"."""
    negative_clitic: str | None = None
    foreign: Members = ()
    """Other languages' function words, by which a short phrase is known not to be of this one."""

    # Finding idioms and terms.
    slots: Mapping[str, str] = field(default_factory=dict)
    """What a dictionary writes for a word that varies: "one's" for "her"."""
    impersonal: Members = ()
    """An idiom that always has one of these has no slot there: "run its course"."""
    noun_marks: Members = ()
    """The determiners that idioms hold: "no dice"."""
    object_fillers: Members = ()
    genitive_links: Members = ()
    verb_cues: Members = ()
    """Beside pronouns and auxiliaries, the words that a verb follows."""
    main_verb_auxiliaries: Members = ()
    glue_openers: Members = ()
    """With one content word they make a connective: "of course", "as well"."""
    role_marks: Members = ()
    agent_marks: Members = ()
    stock_phrases: frozenset[str] = frozenset()
    """These tie a text together in any corpus, however seldom a small one has them."""
    unspecific_modifiers: frozenset[str] = frozenset()
    """They point at a thing or count it, and name no kind of thing: "the following example"."""

    # The index's tagger. An index holds the triples found with these, so a change alters them.
    copulas: Members = ()
    other_auxiliaries: Members = ()
    """Those that are main verbs too."""
    object_pronouns: Members = ()
    adverbs: Members = ()
    quantifiers: Members = ()
    complementisers: Members = ()
    """Seldom a determiner, so that "says that people" holds no object."""
    also_nouns: Members = ()
