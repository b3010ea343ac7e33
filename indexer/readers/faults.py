"""Why a file cannot be read. `read` adds the file's name, and reports or counts the fault."""


class UnreadableError(Exception):
    """The message names the cause and the remedy, and no path."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line

    def describe(self) -> str:
        return f"line {self.line}: {self}." if self.line else f"{self}."


class ForeignError(UnreadableError):
    """A sound file that is no corpus, such as a picture. In a folder it is passed over."""


class PackingError(UnreadableError):
    """The compression or archive around a text is damaged."""


def cut_short(where: str, line: int | None = None) -> UnreadableError:
    return UnreadableError(f"the file is cut short: it ends {where}. Copy or fetch it again", line)
