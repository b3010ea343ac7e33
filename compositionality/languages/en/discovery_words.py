"""The words on which the rules for finding a corpus's idioms and terms turn."""

from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en import words as grammar
from compositionality.text.tags import members

NOUN_MARKS = (*rules.ARTICLES, "no")
"""The determiners that idioms hold: "no dice"."""
OBJECT_FILLERS = (rules.DUMMY_OBJECT, *grammar.REFLEXIVES)
VERB_CUES = (rules.INFINITIVE_MARK, "not")
"""Beside pronouns and auxiliaries, the words that a verb follows."""
IMPERSONAL = ("its", "itself")
"""An idiom that always has one of these has no slot there: "run its course"."""
MAIN_VERB_AUXILIARIES = ("do", "have")
GLUE_OPENERS = (rules.GENITIVE_PREPOSITION, "as")
"""With one content word they make a connective: "of course", "as well"."""
ROLE_MARK = "as"
AGENT_MARK = "by"

UNSPECIFIC_MODIFIERS = frozenset(
    members(
        """above actual additional appropriate associated available certain corresponding current
        desired different entire equivalent exact existing extra few final first following former
        further given important included individual large last later latter less little mentioned
        necessary new next normal old older one only original own particular possible preceding
        previous provided relevant required respective resulting same second separate several
        similar simple small specific specified subsequent such suitable supplied supported third
        three two typical underlying used useful using usual valid various whole"""
    )
)
"""They point at a thing or count it, and name no kind of thing: "the following example"."""
