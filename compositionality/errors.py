"""The faults that a user can mend. Each message names the cause and the remedy."""


class CompositionalityError(Exception):
    """Base of every fault that is reported without a traceback."""


class InputError(CompositionalityError):
    """A corpus, phrase list or gold file cannot be read."""


class LanguageError(InputError):
    """A text is in a language that is not read."""


class SettingError(CompositionalityError, ValueError):
    """An option has a value that it cannot take."""


class BadIndexError(CompositionalityError):
    """A folder holds no index, a damaged one, or one of an unknown format."""


class BuildError(CompositionalityError):
    """An index cannot be written."""


class ResourceError(CompositionalityError):
    """WordNet, Java, the encoder, the parser or a corpus cannot be had."""
