import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compositionality.store import tokenizer
from compositionality.text import tokens as text
from compositionality.text.tokens import BREAK, CAPITAL, HYPHEN, QUOTED, SENTENCE, tokenize, words


@pytest.mark.parametrize(
    ("written", "terms"),
    [
        ("Red Tape", ["red", "tape"]),
        ("devil\u2019s advocate's 'quote'", ["devil's", "advocate's", "quote"]),
        ("cafe\u0301 CAF\u00c9", ["caf\u00e9", "caf\u00e9"]),
        ("Stra\u00dfe \ufb01ne \uff32\uff25\uff24", ["strasse", "fine", "red"]),
        ("hy\u00adphen Acme\u2122 \u2764\ufe0f", ["hyphen", "acme"]),
        ("3.14 km\u00b2", ["3", "14", "km2"]),
        ("?! \ud800 \0", []),
        ("a" * 100, ["a" * text.LONGEST_TERM]),
    ],
    ids=ascii,
)
def test_terms(written, terms):
    assert words(written) == terms


@pytest.mark.parametrize(
    ("between", "flags"),
    [
        (" ", 0),
        ("\u00a0\t", 0),
        ("_", 0),
        ("\n", 0),
        (" \r\n ", 0),
        ("-", HYPHEN),
        ("\u2011", HYPHEN),
        ("-\n", HYPHEN),
        (" - ", BREAK),
        ("--", BREAK),
        ("\u2014", BREAK),
        (", ", BREAK),
        ("/", BREAK),
        (".", BREAK),
        (" \U0001f600 ", BREAK),
        (' "', BREAK | QUOTED),
        (". ", BREAK | SENTENCE),
        ('!" ', BREAK | SENTENCE),
        ("\n\n", BREAK | SENTENCE),
        ("\r\n \r\n", BREAK | SENTENCE),
    ],
    ids=ascii,
)
def test_what_joins_two_words_and_what_breaks_them(between, flags):
    tokens = tokenize(f"red{between}tape")
    assert tokens.words == ["red", "tape"]
    assert tokens.flags.tolist() == [BREAK | SENTENCE, flags]


def test_an_initial_ends_no_sentence():
    assert tokenize("by J. Smith").flags[2] == BREAK | CAPITAL


@given(st.text(st.characters(codec=None)) | st.text("aB '\u2019-_.\n\u0301\u00df\U0001f600\u00ad"))
def test_offsets_point_at_each_token_and_terms_are_stable(written):
    tokens = tokenize(written)
    assert (tokens.starts[1:] > tokens.ends[:-1]).all()
    for term, start, end in zip(tokens.words, tokens.starts, tokens.ends, strict=True):
        assert words(written[start:end]) == [term]
        assert words(term) == [term]


@given(st.text("abcAB\u00e9\u00c901 '\u2019-_.,\n"))
def test_terms_equal_a_regular_expression(written):
    plain = unicodedata.normalize("NFKC", written).casefold().replace("\u2019", "'")
    found = re.findall(r"[^\W_]+(?:'[^\W_]+)*", plain)
    assert words(written) == [word[: text.LONGEST_TERM] for word in found]


def test_no_character_puts_a_separator_or_query_syntax_into_a_term():
    everything = "".join(f"a{chr(code)}a " for code in range(0x20000))
    assert not re.search(r"[\s\0-&(-/:-@\[-`{-\x7f]", "".join(tokenize(everything).terms))


def test_a_run_of_accents_is_cut_before_it_is_put_in_order():
    # The dot below sorts first and joins the letter, but only if the normaliser is shown it.
    near, far = ("a" + "\u0301\u0315" * pairs + "\u0323 tape" for pairs in (100, 50_000))
    assert [(word[0], len(word)) for word in words(near)] == [("\u1ea1", 64), ("t", 4)]
    assert [(word[0], len(word)) for word in words(far)] == [("\u00e1", 64), ("t", 4)]


@given(
    st.text(st.sampled_from("aB'’\u00ad\u0301 \r\n-.\"ﬁ😀") | st.characters()), st.integers(1, 300)
)
def test_the_interpreted_and_the_compiled_loops_agree(written, repeats):
    written += written[-3:] * repeats
    found = []
    for cut in (tokenize, tokenizer.tokenize):
        found.append({name: list(value) for name, value in vars(cut(written)).items()})
    assert found[0] == found[1]
