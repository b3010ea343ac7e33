"""The net under all readers: lines that look like prose, and that no passage holds."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

_LINE = re.compile(r"[^\r\n]++")
_WORD = r"[^\W\d_]++(?:['’-][^\W\d_]++)*+"
_RUN = re.compile(rf"(?<![\w'’-]){_WORD}(?:[,;:.!?]?[ ]{_WORD}){{7,}}+")
# In a sample of code, these open a comment, a docstring or a prompt.
_OF_CODE = re.compile(r"""\s*+(?:[#*;$]|//|/\*|--|>>>|\.\.\.|\"\"\"|''')""")
_LEAST_DOCUMENT = 400
_LEAST_CATALOGUE = 200
_UNREAD_FOR_EACH_READ = 2


def first_unread(
    source: str, read: Iterable[tuple[int, int]], known: Iterable[tuple[int, int]], keyed: bool
) -> int | None:
    """The offset of the first unread prose, if there is much of it and little was read.

    `known` are the comments, and what else a reader left out for a reason. A catalogue (`keyed`)
    may be mostly translations and notes, so it counts only if nothing of it was read.
    """
    read = list(read)
    if keyed and read:
        return None
    stretches = sorted([*read, *known])
    starts = [start for start, _ in stretches]
    reach = [0, *accumulate((end for _, end in stretches), max)]
    unread = [
        run
        for line in _LINE.finditer(source)
        if not _OF_CODE.match(line[0])
        for run in _RUN.finditer(source, *line.span())
        if reach[bisect_left(starts, run.end())] <= run.start()
    ]
    size = sum(len(run[0]) for run in unread)
    least = _LEAST_CATALOGUE if keyed else _LEAST_DOCUMENT
    is_much = size >= max(least, _UNREAD_FOR_EACH_READ * sum(end - start for start, end in read))
    return unread[0].start() if is_much else None
