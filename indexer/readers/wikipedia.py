"""MediaWiki XML dumps: the last revision of each article."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from indexer.readers.document import Document, titled
from indexer.readers.faults import UnreadableError
from indexer.readers.source import Source
from indexer.readers.wikitext import plain_paragraphs

OPENING = re.compile(r"\s*(<[?!][^<>]*>\s*){0,4}<mediawiki[\s>]")

_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


def read_wikipedia(source: Source) -> Iterator[Document]:
    # Parsing page by page bounds memory, and no document type can declare entities.
    for line, record in source.elements("page", root="mediawiki"):
        try:
            page = ElementTree.fromstring(f"{record}</page>")
        except ElementTree.ParseError as error:
            cause = str(error).partition(":")[0]
            source.reject(UnreadableError(f"a page is damaged ({cause}). Mend the file", line))
            continue
        revisions = page.findall("revision")
        text = revisions[-1].findtext("text", "") if revisions else ""
        is_redirect = page.find("redirect") is not None or _REDIRECT.match(text)
        if is_redirect or page.findtext("ns", "0").strip() != "0":
            source.leave_out("its redirects, and its pages that are not articles")
            continue
        title, paragraphs = page.findtext("title", ""), plain_paragraphs(text)
        name = page.findtext("id", "").strip() or f"{source.name}:{line}"
        yield Document(name, titled(title, paragraphs) if paragraphs else ())
