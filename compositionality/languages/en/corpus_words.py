"""The English words on which the rules for indexing and studying a corpus turn."""

from compositionality.languages.en import phrase_rules as rules
from compositionality.languages.en.variants import GAP_DETERMINERS
from compositionality.languages.en.words import MAIN_AUXILIARIES, POSSESSIVES, REFLEXIVES
from compositionality.text.corpus_words import CorpusWords
from compositionality.text.tags import members

_FOREIGN = members(
    """
    aber auf aus bei das dem der des ein eine einem einen einer für ich ihr im ins ist jemandem
    jemanden kein keine mit nach nicht sein sich sie über und unter vom von wie wir zu zum zur
    au aux avec c'est ce cette dans de du elle en est et être il je la le les ne nous pas qu'il que
    qui sa se ses sur un une vous
    al como del el es está las lo los muy para por su sus una unos
    che della di gli il non nel
    het een niet
    da não uma
    """
)
"""German, French, Spanish, Italian, Dutch and Portuguese. Everyday English words, such as "die",
"pour" and "son", are left out."""

_UNSPECIFIC_MODIFIERS = frozenset(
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

CORPUS_WORDS = CorpusWords(
    noun_openers=GAP_DETERMINERS,
    indefinite_articles=rules.INDEFINITE_ARTICLES,
    reflexives=REFLEXIVES,
    conjunctions=rules.CONJUNCTIONS,
    prefixes=rules.PREFIXES,
    participle_endings=rules.PARTICIPLE_ENDINGS,
    gerund_endings=(rules.GERUND_ENDING,),
    third_person_endings=("s",),
    clitics=rules.CLITICS,
    negative_clitic=rules.NEGATIVE_CLITIC,
    foreign=_FOREIGN,
    slots=dict.fromkeys(POSSESSIVES, rules.OWN_POSSESSIVE)
    | dict.fromkeys(REFLEXIVES, rules.REFLEXIVE_SLOT),
    impersonal=("its", "itself"),
    noun_marks=(*rules.ARTICLES, "no"),
    object_fillers=(rules.DUMMY_OBJECT, *REFLEXIVES),
    genitive_links=(rules.GENITIVE_PREPOSITION,),
    verb_cues=(rules.INFINITIVE_MARK, "not"),
    main_verb_auxiliaries=("do", "have"),
    glue_openers=(rules.GENITIVE_PREPOSITION, "as"),
    role_marks=("as",),
    agent_marks=("by",),
    stock_phrases=rules.STOCK_PHRASES,
    unspecific_modifiers=_UNSPECIFIC_MODIFIERS,
    copulas=MAIN_AUXILIARIES["be"],
    other_auxiliaries=MAIN_AUXILIARIES["have"] + MAIN_AUXILIARIES["do"],
    # Without "you", which is as often a subject, and "her", which is as often a possessive.
    object_pronouns=("me", "him", "us", "them", "it", *REFLEXIVES),
    adverbs=members("not also very too then only just more most thus"),
    quantifiers=members(
        "many other such all both much one two three four five six seven eight nine ten"
    ),
    complementisers=("that",),
    also_nouns=("back", "being", "can", "will", "might"),
)
