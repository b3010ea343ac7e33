"""The choices that decide how a corpus is read."""

from dataclasses import dataclass
from typing import Literal

from compositionality.formats.decoding import codec_name
from compositionality.options import Job, option
from compositionality.text.language import DEFAULT, open_language

Split = Literal["file", "paragraph", "line"]

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class ReadOptions(Job):
    """How sources are read. `build_index` takes each field as a keyword, and `index` as a flag."""

    format: str | None = None
    """A name from `FORMATS`; None tells each file's format by its content."""
    text_field: str | None = option(
        None, "The field or column of the text; commas between several."
    )
    id_field: str | None = option(None, "The field or column of a document's id.")
    title_field: str | None = option(None, "The field or column of a document's title.")
    split: Split = option("file", "What one document is in plain text.")  # noqa: RUF009
    encoding: str | None = option(None, "The text's encoding. By default, told by content.")
    skip_bad: bool = option(False, "Count a damaged file and go on, rather than fail.")
    exclude_cr: bool = option(False, "Leave out TREC's Congressional Record.")
    max_words: int | None = option(None, "Stop reading after about this many words.", least=1)
    max_record_mb: int = option(32, "The ceiling on one record, line or page.", least=1)
    max_expansion: int = option(
        200, "The ceiling on how many times its own size a file may unpack to.", least=1
    )
    language: str = DEFAULT
    """The code of the corpus's language."""

    def __post_init__(self) -> None:
        super().__post_init__()
        open_language(self.language)
        if self.encoding is not None:
            codec_name(self.encoding)
