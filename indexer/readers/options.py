"""The choices that decide how a corpus is read."""

from dataclasses import dataclass
from typing import Literal, get_args

from compositionality.errors import SettingError
from compositionality.formats.decoding import codec_name
from compositionality.text.language import DEFAULT, open_language

Split = Literal["file", "paragraph", "line"]

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class ReadOptions:
    """How sources are read. `build_index` takes each field as a keyword."""

    format: str | None = None
    """A name from `FORMATS`; None tells each file's format by its content."""
    text_field: str | None = None
    """The field or column that holds the text; several are separated by commas."""
    id_field: str | None = None
    title_field: str | None = None
    split: Split = "file"
    """What one document is in plain text."""
    encoding: str | None = None
    skip_bad: bool = False
    """Whether to count a damaged file and go on, rather than fail."""
    exclude_cr: bool = False
    """Whether to leave out TREC's Congressional Record."""
    max_words: int | None = None
    max_record_mb: int = 32
    """The ceiling on one record, line or page."""
    max_expansion: int = 200
    """The ceiling on how many times its own size a file may unpack to."""
    language: str = DEFAULT
    """The code of the corpus's language."""

    def __post_init__(self) -> None:
        if self.split not in get_args(Split):
            raise SettingError(f"Unknown split {self.split!r}: use file, paragraph or line.")
        open_language(self.language)
        if self.encoding is not None:
            codec_name(self.encoding)
        for name in ("max_words", "max_record_mb", "max_expansion"):
            value = getattr(self, name)
            if value is None and name == "max_words":
                continue
            if not isinstance(value, int) or value < 1:
                raise SettingError(f"{name} is {value!r}: give a whole number, 1 or more.")
