"""The full stops that end no sentence."""

from compositionality.text.tags import members

_LEADING = frozenset(
    members(
        "mr mrs ms messrs mme mlle dr prof rev fr st mt sen rep gov gen col maj capt lt sgt adm "
        "hon pres supt insp vs cf viz approx incl excl esp eg ie"
    )
)
"""Something always follows them."""
_TRAILING = frozenset(
    members(
        "etc al inc ltd co corp bros jr sr esq dept est ave rd blvd ft lb lbs oz hr hrs min mins "
        "sec no nos fig figs vol vols ch pp ed eds eq ref para art tel ext jan feb mar apr jun jul "
        "aug sep sept oct nov dec mon tue thu fri"
    )
)
"""Their full stop may be the sentence's too."""
_ALSO_WORDS = members("no art fig mar sec min ref")


def goes_on(word: str, capital: bool, following: str, following_capital: bool) -> bool:
    """Whether a sentence goes on after this word's full stop. Both words are terms.

    >>> goes_on("mr", True, "jones", True), goes_on("etc", False, "and", False)
    (True, True)
    >>> goes_on("etc", False, "then", True), goes_on("no", False, "we", False)
    (False, False)
    """
    if word in _LEADING:
        return capital or not following_capital or word in ("vs", "cf", "eg", "ie")
    if word in _ALSO_WORDS:
        return following[0].isdigit()
    return (word in _TRAILING or (len(word) == 1 and word.isalpha())) and not following_capital
