"""English as taggers and tokenizers leave it, and the way back to its ordinary spelling."""

import re
from collections.abc import Callable
from functools import partial

# How the frequent tags begin in the sets of Penn, Brown, CLAWS, TreeTagger and Universal
# Dependencies. A text is tagged if most of its tags are among these.
_TAG = re.compile(
    r"(?:NN|NP|JJ|AJ|V[BDHMV]|RB|RR|AV|AT|DT|DD|PP|PR|PN|II|IO|IF|CC|CS|CJ|CD|MC|MD|RP|WD|WP|WR|DP"
    r"|BE|HV)[A-Z0-9$]{0,3}(?:[-+][-+A-Z0-9$]+)?|IN|TO0?|POS|EX|CRD|PU[NLRQ]|SENT|[.,:;!?]"
    r"|NOUN|PROPN|VERB|AUX|ADJ|ADV|ADP|DET|PART|NUM|[CS]?CONJ|PUNCT"
)
_MARKS = "_/|"
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET = re.compile("|".join(_BRACKETS))
_CLITIC = r"(?:s|t|d|m|re|ve|ll)\b"
SPLIT_CLITIC = re.compile(rf"[^\S\n](?:n['’]t\b|['’] ?{_CLITIC})")
_JOINS = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (rf" (?=n['’]t\b|['’]{_CLITIC}(?!['’]))(?<=[\w.] )", ""),
        (rf" (['’]) (?<=\w ['’] )(?={_CLITIC})", r"\1"),
        (r" (?:(?<=\bgon )|(?<=\bwan ))(?=na\b)| (?<=\bgot )(?=ta\b)", ""),
        (r"`` ?", "“"),
        (r" ?''", "”"),
        (r'" ([^"]*) "', r'"\1"'),
        (r" ' ([^']*) '(?!\S)", r" '\1'"),
        (r" '(?<=s ')(?!\S)", "'"),
        (r" (?=[,.;:!?%)\]”’]+(?!\w))", ""),
        (r"([(\[“‘$]) ", r"\1"),
    )
)


def is_tag(text: str) -> bool:
    """Whether this is one of the frequent tags of a usual tag set."""
    return _TAG.fullmatch(text.upper()) is not None


def tag_remover(sample: str, *, any_tags: bool = False) -> Callable[[str], str] | None:
    """What takes the tags off a text like the sample; None unless nearly every word has one.

    A lemma may stand before or after the tag. With `any_tags`, the tag set need not be known.

    >>> tag_remover("red/jj tape/nn")("1/2/cd inch/nn"), tag_remover("red_tape hot_dog")
    ('1/2 inch', None)
    """
    tokens = [token for token in sample.split() if any(map(str.isalnum, token))]
    for mark in _MARKS:
        fields = [token.split(mark) for token in tokens if mark in token]
        if len(fields) < max(2, 0.9 * len(tokens)):
            continue
        notes = 2 if sum(len(each) > 2 for each in fields) > 0.9 * len(fields) else 1
        tags = [tag for each in fields for tag in each[-notes:] if is_tag(tag)]
        # "give_in" and "kick_the_bucket" are phrases. Only Brown's tags are in lower case.
        if any_tags or sum(mark == "/" or tag == tag.upper() for tag in tags) > 0.6 * len(fields):
            return partial(_without_tags, mark, notes)
    return None


def _without_tags(mark: str, notes: int, text: str) -> str:
    words = (token.rsplit(mark, notes)[0] or token[0] for token in text.split())
    return " ".join(words).replace("\\/", "/")


def from_tokens(text: str) -> str:
    """A treebank's tokens, with spaces between them, as they were written.

    >>> from_tokens("A well - known -LRB- old -RRB- dog 's bone .")
    "A well-known (old) dog's bone."
    """
    text = _BRACKET.sub(lambda bracket: _BRACKETS[bracket[0]], text)
    return detokenize(re.sub(r" - (?<=\w - )(?=\w)", "-", text))


def detokenize(text: str) -> str:
    """Undo a tokenizer's spaces, so that words are whole and sentences can be quoted.

    >>> detokenize("`` I do n't want the dog 's bone , '' he said ( twice ) .")
    "“I don't want the dog's bone,” he said (twice)."
    """
    text = " ".join(text.split())
    for pattern, replacement in _JOINS:
        text = pattern.sub(replacement, text)
    return text
