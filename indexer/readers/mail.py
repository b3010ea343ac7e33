"""Mailboxes in the mbox format, and single messages: the text of each, without its headers."""

import email
import re
from collections.abc import Iterator
from email.message import Message
from typing import cast

from indexer.readers.document import Document, wrapped_paragraphs
from indexer.readers.faults import UnreadableError
from indexer.readers.html import page_paragraphs
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.words import MAIL_ATTRIBUTION, MAIL_HISTORY

_HEADERS = re.compile(r"\s*+(From [^\n]*+\n)?((?:[-\w]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++)(?:\n|$)")
# A memo has From and To as well, but none of these.
_WRITTEN_BY_MAILER = re.compile(
    r"^(?:message-id|mime-version|received|newsgroups|content-type|nntp-posting-host):"
    r"|^lines: \d+$",
    re.IGNORECASE | re.MULTILINE,
)
# Not every line that opens with the word: many programs leave those in a message unescaped.
_ENVELOPE = re.compile(
    rb"From (?:.{0,200}? \w{3},? +\w{1,3} +\w{1,3} +[\d ]{1,7}:\d\d|(?:[^\s@]+@\S+|-?\d*)\s*$)"
)
_QUOTED = re.compile(r"^ {0,3}\|?>.*", re.MULTILINE)
_SIGNATURE = re.compile(r"^--[ \t]+\n(?:[^\n]*+\n?){0,12}+\s*+\Z", re.MULTILINE)
_LEFT_OUT = "its messages' signatures, and the lines in which they quote others"


def is_mail(head: str, _: ReadOptions) -> bool:
    found = _HEADERS.match(head)
    return bool(found and (found[1] or _WRITTEN_BY_MAILER.search(found[2])))


def read_mail(source: Source) -> Iterator[Document]:
    for number, (line, data) in enumerate(_messages(source), 1):
        try:
            message = email.message_from_bytes(data)
            paragraphs = tuple(_paragraphs(message, source))
        except (RecursionError, ValueError):
            source.reject(UnreadableError("a message is malformed. Mend the file", line))
            continue
        name = str(message.get("Message-ID", "")).strip("<> \t\r\n")
        yield Document(name or f"{source.name}:{number}", paragraphs)


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """The standard `mailbox` needs a path, which a member of an archive lacks."""
    message, start = bytearray(), 1
    for number, line in source.lines():
        line = line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n\x1a") + b"\n"
        # Spaces at these lines' ends would hide the headers' end, an encoding or a soft break.
        if (trimmed := line.rstrip())[-1:] in b"=" or trimmed[:8].lower() == b"content-":
            line = trimmed + b"\n"
        if line.startswith(b"From ") and (not message or _ENVELOPE.match(line)):
            if 0 < len(message) <= source.ceiling:
                yield start, bytes(message)
            message, start = bytearray(), number
        elif len(message) <= source.ceiling and (message or line.strip()):
            message += line[1:] if line.startswith(b">From ") else line
            if len(message) > source.ceiling:
                source.reject(source.too_large(start))
    if 0 < len(message) <= source.ceiling:
        yield start, bytes(message)


def _paragraphs(part: Message, source: Source) -> Iterator[str]:
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        texts = [
            list(_paragraphs(each, source)) for each in cast(list[Message], part.get_payload())
        ]
        for paragraphs in filter(None, texts):
            yield from paragraphs
            if kind == "multipart/alternative":
                return
    elif kind in ("text/plain", "text/html"):
        text = source.decode(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
        if kind == "text/html":
            if "<blockquote" in text.lower():
                source.leave_out(_LEFT_OUT)
            text = "\n\n".join(page_paragraphs(text, unseen={"blockquote"}))
        text = text.replace("\r\n", "\n")
        if (own := _own_words(text)) != text:
            source.leave_out(_LEFT_OUT)
        if str(part.get_param("delsp")).lower() == "yes":
            own = own.replace(" \n", "")
        yield from wrapped_paragraphs(own)


def _own_words(text: str) -> str:
    """What is repeated in message after message would swell the counts of its phrases."""
    text = MAIL_HISTORY.split(text, 1)[0]
    for repeated in (MAIL_ATTRIBUTION, _QUOTED, _SIGNATURE):
        text = repeated.sub("", text)
    return text
