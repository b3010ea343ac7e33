"""Giving a word the form that another one has."""

from typing import Literal

from compositionality.languages.en.words import regular_forms
from compositionality.text.morphology import Morphology
from compositionality.text.tags import Tag

VerbForm = Literal["base", "third", "past", "participle", "gerund"]

_IRREGULAR = {
    base: (past, participle[0] if participle else past)
    for base, past, *participle in map(
        str.split,
        """arise arose arisen, awake awoke awoken, be was been, bear bore borne, beat beat beaten,
        become became become, begin began begun, bend bent, bet bet, bid bid, bind bound,
        bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred, bring brought,
        broadcast broadcast, build built, burst burst, buy bought, cast cast, catch caught,
        choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut,
        deal dealt, dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven,
        eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
        fling flung, fly flew flown, forbid forbade forbidden, forecast forecast,
        foresee foresaw foreseen, forget forgot forgotten, forgive forgave forgiven,
        freeze froze frozen, get got, give gave given, go went gone, grind ground, grow grew grown,
        hang hung, have had, hear heard, hide hid hidden, hit hit, hold held, hurt hurt, keep kept,
        kneel knelt, know knew known, lay laid, lead led, leave left, lend lent, let let, light lit,
        lose lost, make made, mean meant, meet met, mislead misled, mistake mistook mistaken,
        misunderstand misunderstood, outdo outdid outdone, overcome overcame overcome,
        overdo overdid overdone, overpay overpaid, overspend overspent, overtake overtook overtaken,
        overthrow overthrew overthrown, pay paid, put put, quit quit, read read, rebuild rebuilt,
        redo redid redone, repay repaid, reset reset, rethink rethought, rewrite rewrote rewritten,
        rid rid, ride rode ridden, ring rang rung, rise rose risen, run ran run, say said,
        see saw seen, seek sought, sell sold, send sent, set set, shake shook shaken, shed shed,
        shine shone, shoot shot, show showed shown, shrink shrank shrunk, shut shut, sing sang sung,
        sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, speed sped,
        spend spent, spin spun, spit spat, split split, spread spread, spring sprang sprung,
        stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk, strike struck,
        string strung, swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken,
        teach taught, tear tore torn, tell told, think thought, throw threw thrown,
        tread trod trodden, undergo underwent undergone, understand understood,
        undertake undertook undertaken, undo undid undone, uphold upheld, upset upset,
        wake woke woken, wear wore worn, weep wept, win won, wind wound,
        withdraw withdrew withdrawn, withhold withheld, withstand withstood, wring wrung,
        write wrote written""".split(","),  # noqa: SIM905
    )
}
_THIRD = {"be": "is", "have": "has"}
_GERUNDS = {"be": "being", "die": "dying", "lie": "lying", "tie": "tying"}
_PLURALS = {"person": "people", "child": "children", "life": "lives", "wife": "wives"}
_PLURALS |= {"thief": "thieves", "crisis": "crises", "basis": "bases", "analysis": "analyses"}
_ONE_L = ("cancel", "travel", "label", "signal", "model", "equal", "total", "quarrel", "level")
"""Britain and America spell their other forms differently."""


def inflected(verb: str, form: VerbForm, morphology: Morphology) -> str:
    """The form of "be" that is given for the past is "was".

    >>> from compositionality.text.language import open_language
    >>> forms = open_language().morphology
    >>> [inflected(verb, "past", forms) for verb in ("stop", "hope", "try", "make")]
    ['stopped', 'hoped', 'tried', 'made']
    """
    if form == "base":
        return verb
    regular = regular_forms(verb, Tag.VERB)
    if form == "third":
        return _THIRD.get(verb, regular[0])
    if form != "gerund" and verb in _IRREGULAR:
        return _IRREGULAR[verb][form == "participle"]
    ending = "ing" if form == "gerund" else "ed"
    if form == "gerund" and verb in _GERUNDS:
        return _GERUNDS[verb]
    doubled = verb + ("k" if verb.endswith("c") else verb[-1]) + ending
    if verb not in (*_ONE_L, "focus", "benefit") and doubled in morphology.forms(verb, Tag.VERB):
        return doubled
    return regular[-1] if form == "gerund" else regular[-2]


def verb_forms(word: str, verb: str, morphology: Morphology) -> set[VerbForm]:
    """Each form of the verb that the word may be."""
    if verb == "be" and word in ("am", "are", "were"):
        return {"past" if word == "were" else "base"}
    if word.endswith("ing") and word != verb:
        return {"gerund"}
    every: tuple[VerbForm, ...] = ("base", "third", "past", "participle")
    forms = {form for form in every if inflected(verb, form, morphology) == word}
    return forms or ({"participle"} if word.endswith("n") else {"past", "participle"})


def plural(noun: str) -> str:
    forms = regular_forms(noun, Tag.NOUN)
    is_man = noun.endswith("man") and noun != "human"
    return _PLURALS.get(noun) or forms[-1 if is_man or noun.endswith("o") else 0]
