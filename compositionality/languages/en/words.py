"""The members of the closed classes, and regular inflection."""

from compositionality.text.tags import Tag, members

DETERMINERS = members("a an the this that these those some any no every each another")
POSSESSIVES = members("my your his her its our their one's someone's somebody's")
PLACEHOLDER_POSSESSIVES = ("one's", "someone's", "somebody's")
OBJECT_PRONOUNS = members("me you him her it us them")
REFLEXIVES = members(
    "oneself myself yourself himself herself itself ourselves yourselves themselves"
)
PARTICLES = members(
    "up down out off over away back around through in on along apart aside forth about across"
)
# Auxiliaries that also head phrases of their own, such as "have a ball" and "do time".
MAIN_AUXILIARIES = {
    "be": members("be am is are was were been being"),
    "have": members("have has had having"),
    "do": members("do does did done doing"),
}
# Past forms that are also verbs in their own right.
AMBIGUOUS_PASTS = {
    "bore": "bear",
    "bound": "bind",
    "fell": "fall",
    "felt": "feel",
    "found": "find",
    "ground": "grind",
    "lay": "lie",
    "rent": "rend",
    "saw": "see",
    "smelt": "smell",
    "spat": "spit",
    "wound": "wind",
}

CLOSED_CLASSES: dict[str, Tag] = {
    word: tag
    for tag, members in (
        (
            Tag.FUNCTION,
            members(
                "and or but nor if because although though while whether unless so than then "
                "not also very too there here when where why how however thus such all both "
                "either neither more most much many other only just"
            ),
        ),
        (
            Tag.AUXILIARY,
            tuple(form for forms in MAIN_AUXILIARIES.values() for form in forms)
            + members(
                "can could may might must shall should will would cannot can't won't don't "
                "doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't couldn't "
                "wouldn't shouldn't ain't"
            ),
        ),
        (
            Tag.PREPOSITION,
            members(
                "of to for with at by from as into onto upon under between among against during "
                "without within toward towards after before above below behind beyond beneath "
                "beside since until till via per despite throughout"
            ),
        ),
        (Tag.PARTICLE, PARTICLES),
        (
            Tag.PRONOUN,
            OBJECT_PRONOUNS
            + REFLEXIVES
            + members(
                "i he she we they who whom whose which what something anything nothing "
                "everything someone anyone everyone somebody anybody nobody everybody it's i'm "
                "i've i'd i'll he's she's we're they're you're you've we've that's there's"
            ),
        ),
        (Tag.POSSESSIVE, POSSESSIVES),
        (Tag.DETERMINER, DETERMINERS),
    )
    for word in members
}


def regular_forms(lemma: str, tag: Tag) -> list[str]:
    """The forms that spelling rules give. Irregular ones and doubled consonants are WordNet's.

    >>> regular_forms("city", Tag.NOUN), regular_forms("race", Tag.VERB)
    (['cities'], ['races', 'raced', 'racing'])
    """
    consonant_y = len(lemma) > 1 and lemma[-1] == "y" and lemma[-2] not in "aeiou"
    if tag == Tag.ADJECTIVE:
        return [] if len(lemma) > 6 else [lemma.removesuffix("e") + end for end in ("er", "est")]
    if tag == Tag.ADVERB:
        return []
    if consonant_y:
        forms = [lemma[:-1] + "ies"]
    elif lemma.endswith(("s", "x", "z", "sh")):
        forms = [lemma + "es"]
    elif lemma.endswith(("o", "ch")):
        forms = [lemma + "es", lemma + "s"]
    else:
        forms = [lemma + "s"]
    if tag == Tag.NOUN:
        return [*forms, lemma[:-3] + "men"] if lemma.endswith("man") else forms
    past = lemma[:-1] + "ied" if consonant_y else lemma.removesuffix("e") + "ed"
    keeps_e = lemma.endswith(("ee", "oe", "ye"))
    return [*forms, past, (lemma if keeps_e else lemma.removesuffix("e")) + "ing"]
