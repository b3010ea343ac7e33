"""How many of a manual's glossary terms `discover --method terms` finds, beside gensim and NLTK.

    python -m benchmarks.terms --manual FOLDER_OF_HTML [--reference INDEX] [--index FOLDER]

The corpus is the manual without its glossary and its generated indexes. The terms sought are the
glossary's of two words or more that occur 20 times. Every list is matched in any inflection.
"""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from lxml import html

from app.starter import index_or_starter
from benchmarks.discovery import TOP, clauses, gensim_phrases
from compositionality import Scorer
from compositionality.discovery import Filters, discover
from compositionality.languages.en.words import CLOSED_CLASSES
from compositionality.matching.matcher import OwnPhrases
from compositionality.store.corpus import Corpus
from compositionality.text import tokens as text
from indexer import build_index

GLOSSARY = "glossary.html"
LEFT_OUT = re.compile(r"glossary|genindex.*|py-modindex|bookindex")
LEAST = 20


def glossary_terms(page: Path) -> list[str]:
    """A remark in brackets, as in "Backend (process)", is no part of the term."""
    headwords = (term.text_content() for term in html.parse(page).iter("dt"))
    terms = (text.words(re.sub(r"\(.*?\)", "", headword)) for headword in headwords)
    return sorted({" ".join(words) for words in terms if len(words) > 1})


def nltk_log_likelihood(corpus: Corpus) -> list[str]:
    """Pairs without function words and numbers, which would otherwise fill the list."""
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    finder = BigramCollocationFinder.from_documents(clauses(corpus))
    finder.apply_freq_filter(Filters.min_count)
    finder.apply_word_filter(lambda word: word in CLOSED_CLASSES or word[0].isdigit())
    return [" ".join(pair) for pair in finder.nbest(BigramAssocMeasures.likelihood_ratio, TOP)]


def missed(terms: Sequence[str], ranked: Sequence[str], scorer: Scorer) -> list[str]:
    listed = OwnPhrases(ranked[:TOP], scorer.language, "ranked")
    return [term for term in terms if not listed.holds(term)]


@click.command(help=__doc__)
@click.option("--manual", type=Path, required=True, help=f"A folder of HTML with a {GLOSSARY}.")
@click.option("--reference", type=Path, help="The index of general English. Default: the starter.")
@click.option("--index", type=Path, help="Keeps the manual's index between runs.")
def main(manual: Path, reference: Path | None, index: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        index = index or Path(scratch, "index")
        if not index.exists():
            pages = sorted(p for p in manual.rglob("*.html") if not LEFT_OUT.fullmatch(p.stem))
            build_index(pages, index)
        scorer = Scorer.open(index)
        corpus = scorer.index.corpus
        counted = scorer.score_many(glossary_terms(manual / GLOSSARY), metrics=())
        terms = [result.phrase for result in counted if (result.frequency or 0) >= LEAST]
        found = discover(scorer, top=TOP, method="terms", reference=index_or_starter(reference))
        lists = {
            "`terms`": [term.phrase for term in found],
            "NLTK, log-likelihood": nltk_log_likelihood(corpus),
            "gensim, Phrases": gensim_phrases(corpus),
            f"gensim, Phrases, `min_count` {LEAST}": gensim_phrases(corpus, LEAST),
        }
        print(f"{scorer.signature()}\n{len(corpus):,} tokens, {len(terms)} terms sought\n")
        print(f"| Top {TOP} | Terms found | Share | First three |\n|---|---|---|---|")
        for name, ranked in lists.items():
            hits = len(terms) - len(missed(terms, ranked, scorer))
            print(f"| {name} | {hits} | {hits / len(terms):.0%} | {', '.join(ranked[:3])} |")
        print("\nMissed by `terms`:", ", ".join(missed(terms, lists["`terms`"], scorer)))


if __name__ == "__main__":
    main()
