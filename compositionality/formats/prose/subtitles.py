"""SRT and WebVTT. A sentence runs on across cues, and a cue's key is its starting time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from compositionality.formats.prose import quoting
from compositionality.formats.prose.collector import Collector
from compositionality.formats.prose.excerpts import Excerpt, Writer
from compositionality.formats.prose.passages import MalformedError

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_LINE = re.compile(r"([^\r\n]*)(?:\r?\r?\n|\r|\Z)")
# Classes, voices and the times of single words; SRT's borrowed codes for position.
_CUE_MARKUP = re.compile(
    rf"</?(?:[cvbiu]|lang|ruby|font)(?:[.\s][^<>]*+)?>|<{_TIME}>|\{{(?:\\[^{{}}]*+|/?[biu])\}}"
)
_SENTENCE_END = re.compile(r"(?<!\.)[.!?♪][\"'”’)\]]*$")
_NEW_SPEAKER = re.compile(r"[-–—]|>>|&gt;&gt;")
_VOICE = re.compile(r"<v[.\s][^<>]*+>")
# Dots at a cue's end or start say only that the sentence goes on.
_RUN_ON = re.compile(r"(?:\.\.\.|…)?[ ]?\n(?:\.\.\.|…)|(?:\.\.\.|…)[ ]?\n(?=[a-z])")
_LONGEST_PAUSE = 5.0
"""In seconds. After a longer one, a new sentence begins even without a full stop."""


@dataclass(frozen=True)
class _Cue:
    start: str
    end: str
    lines: list[Excerpt]


def read_srt(source: Excerpt, found: Collector) -> None:
    _read(source, found, is_vtt=False)


def read_vtt(source: Excerpt, found: Collector) -> None:
    _read(source, found, is_vtt=True)


def _read(source: Excerpt, found: Collector, is_vtt: bool) -> None:
    writer = Writer(source)
    keys: list[tuple[int, str]] = []
    before: list[str] = []
    ended, voice = 0.0, ""

    def end_passage() -> None:
        plain = writer.take().sub(_CUE_MARKUP, lambda match: "")
        found.text(plain.sub(_RUN_ON, lambda match: "\n"), tuple(keys), quoting.subtitle)
        keys.clear()

    for cue in _cues(source, found, is_vtt):
        if _seconds(cue.start) - ended > _LONGEST_PAUSE:
            end_passage()
            before = []
        shown = [" ".join(_CUE_MARKUP.sub("", line.text).split()) for line in cue.lines]
        # Captions that roll up begin with the last cue's last lines.
        repeated = max(n for n in range(len(before) + 1) if before[len(before) - n :] == shown[:n])
        for line, words in list(zip(cue.lines, shown, strict=True))[repeated:]:
            named = _VOICE.match(line.text)
            if _NEW_SPEAKER.match(words) or (named and named[0] != voice):
                end_passage()
            voice = named[0] if named else voice
            start, end = line.span(0, len(line.text))
            writer.copy(start, end)
            writer.put("\n", end, end)
            keys.append((start, cue.start))
        if shown and _SENTENCE_END.search(shown[-1]):
            end_passage()
        before, ended = shown[-9:], _seconds(cue.end)
    end_passage()


def _cues(source: Excerpt, found: Collector, is_vtt: bool) -> Iterator[_Cue]:
    lines = [source.cut(*line.span(1)) for line in _LINE.finditer(source.text)]
    timings = [_TIMING.match(line.text) for line in lines]
    cue, is_note, after_blank = None, False, True
    for line, timing, coming in zip(lines, timings, [*timings[1:], None], strict=True):
        text = line.text.strip()
        if timing:
            if cue:
                yield cue
            cue, is_note = _Cue(timing[1], timing[2], []), False
        elif not text:
            is_note = False
        elif coming and (text.isdigit() or (is_vtt and after_blank)):
            pass  # The next cue's number or name.
        elif is_note or (is_vtt and after_blank and text.split()[0] == "NOTE"):
            found.comment(line if is_note else line.cut(line.text.index("E") + 1, len(line.text)))
            is_note = True
        elif "-->" in text and "<!--" not in text and text[0].isdigit():
            raise MalformedError("a cue's times are damaged", line.span(0, 0)[0])
        elif cue:
            cue.lines.append(line)
        elif not (is_vtt and source.text.lstrip().startswith("WEBVTT")):
            raise MalformedError("text stands before the first cue's times", line.span(0, 0)[0])
        after_blank = not text
    if cue:
        yield cue


def _seconds(time: str) -> float:
    """
    >>> _seconds("01:02:03,500"), _seconds("02:03.500")
    (3723.0, 123.0)
    """
    units = re.split("[.,]", time)[0].split(":")[:3]
    return sum(float(unit) * 60**power for power, unit in enumerate(reversed(units)))
