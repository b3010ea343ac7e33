"""Idioms as a synonyms file, in the format of Solr, Elasticsearch and OpenSearch."""

import re
from collections.abc import Iterable

from compositionality.results import Idiom

_HEADER = "# Each rule turns the forms of one phrase into a single token.\n"
_SYNTAX = re.compile(r"[\\,#=]")


def synonyms_file(idioms: Iterable[Idiom]) -> str:
    """Rules that keep each phrase whole, so that a search for "tape" does not find "red tape".

    >>> idiom = Idiom("guinea pig", 0.2, 9, 5, "noun-noun", False, ["guinea pigs", "guinea pig"])
    >>> synonyms_file([idiom]).splitlines()[1]
    'guinea pig, guinea pigs => guinea_pig'
    """
    listed = list(idioms)
    # A form in two rules would become two tokens. It stays with the phrase that it spells.
    taken = {idiom.phrase for idiom in listed}
    rules = [_HEADER]
    for idiom in listed:
        # A word put between may change the meaning: "make no sense", "take his place".
        inflected = [form for form in idiom.forms if form.count(" ") == idiom.phrase.count(" ")]
        forms = [idiom.phrase, *(form for form in inflected if form not in taken)]
        taken.update(forms)
        token = _escape("_".join(idiom.phrase.replace("'", "").split()))
        rules.append(f"{', '.join(map(_escape, forms))} => {token}\n")
    return "".join(rules)


def _escape(phrase: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", " ".join(phrase.split()))
