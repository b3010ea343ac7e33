"""The words that head the columns of tables and name the fields of records.

They are written as keys are: in lower case, without spaces or punctuation.
"""

import re


def _keys(words: str) -> tuple[str, ...]:
    return tuple(words.split())


_PHRASE_NOUNS = _keys("phrase expression mwe compound idiom collocation bigram ngram proverb")
_UNITS = _keys("multiword multiwordunit multiworditem mwu lexicalunit lexicalitem phrasalverb")
_VAGUE_NOUNS = _keys("term word item candidate headword lemma saying")
# Not any word will do: "facial expression" and "catch phrase" are phrases themselves.
_QUALIFIERS = _keys(
    "english en source target original input test search candidate idiomatic multiword my listof"
)

PHRASE = "phrase"
"""The header that leaves no doubt."""
PHRASE_HEADERS = frozenset(
    {"compoundlemma", "nouncompound", "nc"}
    | {
        f"{qualifier}{noun}{ending}"
        for qualifier in ("", *_QUALIFIERS)
        for noun in (*_PHRASE_NOUNS, *_UNITS)
        for ending in ("", "s", "list", "slist", "text", "en", "english", "inenglish")
    }
)
VAGUE_HEADERS = frozenset(
    {"text", "query", "entry", "entries", "dictionaryentry"}
    | {
        f"{qualifier}{noun}{ending}"
        for qualifier in ("", *_QUALIFIERS)
        for noun in _VAGUE_NOUNS
        for ending in ("", "s", "list")
    }
)
"""These may as well head another column, so any of `PHRASE_HEADERS` wins over them."""
OTHER_HEADERS = frozenset(
    _keys("id source note notes comment comments meaning definition translation example category")
)
"""These head the columns beside the phrases."""
FIGURE_HEADER = re.compile("scor|rat[ie]|mean|freq|count|comp|judg|literal|idiom|label|gold")
MISSING_VALUE = re.compile("na|nan|none|null|nil|inf|tbd|todo|unknown|missing")
TOTALS = frozenset(_keys("total sum mean average"))
SHEETS_OF_NOTES = frozenset(_keys("note notes readme info about instructions legend help cover"))

RATING_HEADER = re.compile(
    "(mean|avg|average|human|gold)?"
    "(score|rating|judge?ment|compositionality|literal(ness|ity)|gold|mean|avg|average)s?"
    "(score|rating|mean|avg|average)?"
)
REVERSED_HEADER = re.compile("idiom|noncomp|nonliteral|figurativ|opa(que|city)|metaphor")
"""Under such a header, a higher rating may mean more idiomatic."""
NO_RATING_HEADER = re.compile(
    "|id|no|nr|n|num|number|index|row|line|unnamed0|freq|frequency|count|year|sd|std|stdev"
)

# The fields of a corpus's records, in order of preference.
TEXT_FIELDS = _keys(
    "contents text body content fulltext bodytext maintext rawcontent article document passage "
    "paragraphs paragraph sentences sentence reviewtext review abstract"
)
ID_FIELDS = _keys("id docid docno documentid pid uid url")
TITLE_FIELDS = _keys("title headline")
RECORD_LISTS = frozenset(_keys("articles corpus data docs documents items records results rows"))
