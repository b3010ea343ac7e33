"""The words by which corpora set their notes, labels and appendices apart from their text."""

import re

NOTES_FILE = r"(read_?me|readchg|read(cr|fb|fr|ft|la)cg).*|(licen[sc]e|copying)(\.txt|\.md)?"
"""The name of a file of notes about a corpus."""

WIKIPEDIA_APPENDICES = frozenset({
    "references", "notes", "footnotes", "citations", "sources", "bibliography", "further reading",
    "external links", "other websites", "see also", "related pages",
})  # fmt: skip
WIKIPEDIA_NAMESPACES = "file|image|media|category"
"""A link into one of these shows no words in the sentence."""
WIKIPEDIA_RANGES = {
    "to": "to",
    "and": "and",
    "or": "or",
    "by": "by",
    "x": "by",
    "-": "to",
    "–": "to",
}
"""What the template `convert` takes between two numbers, and how it is read."""

GUTENBERG_START = re.compile(
    r"\W*START OF (THE|THIS) PROJECT GUTENBERG|\*END\*? ?THE SMALL PRINT", re.IGNORECASE
)
GUTENBERG_END = re.compile(r"\W*END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)

# Each branch opens with a plain character, which lets the search skip ahead.
FBIS_LABELS = re.compile(
    r"\n[ \t]*(?:Language:[ \t]*(?:[A-Z][-\w]*[ \t]*)?(?=\n|Article\s+Type:)"
    r"|(?:Article|Document)\s+Type:[ \t]*[\w ]{0,30}(?=\n|\[|$)"
    r"|(?:Article|Document)\s+Type:[ \t]*[A-Z]{2,5}\b)(?:Article\s+Type: ?\w*)?"
    r"|\[(?:Text|Excerpts?|Summary|Editorial\s+Report|[Pp]assage\s+omitted)\]"
)
FEDERAL_REGISTER_LABELS = re.compile(
    r"\n[ \t]*(?:AGENC(?:Y|IES)|ACTION|SUMMARY|(?:EFFECTIVE )?DATES?|ADDRESS(?:ES)?"
    r"|FOR FURTHER INFORMATION,? CONTACT|SUPPLEMENTA(?:RY|L) INFORMATION):"
)

MARKS_OF_PROSE = (" the ", " of ", " and ", " to ", " in ", " a ", " is ", " was ", " that ")
"""Running text has these, and markup and code seldom do."""

MAIL_ATTRIBUTION = re.compile(
    r"^(?:On [^\n]{0,200}\n[^\n]{0,200}|[^\n]{0,200})\b(?:wrote|writes):\s*+(?=>|\Z)", re.MULTILINE
)
"""The line with which a mail program introduces a quotation."""
MAIL_HISTORY = re.compile(
    r"^ *+(?:-{2,}+ ?Original Message ?--|From: [^\n]*+\n *+Sent: )", re.MULTILINE | re.IGNORECASE
)
"""Outlook puts the earlier messages under this, with no marks on their lines."""
