"""The speed of `check`, against spaCy's pipeline, its own first run, and an earlier `annotate`.

Every time is that of a whole process, start included.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import PRODUCT, ROOT, environment
from benchmarks.speed.setting import Setting
from compositionality import resources
from compositionality.checking.cache import FILE_NAME
from compositionality.formats.prose import extract, format_of

_SPACY = """
import json, sys, spacy
for doc in spacy.load(sys.argv[1]).pipe(json.load(open(sys.argv[2]))):
    pass
"""
_SHORT = """# Upgrading

The upgrade is a piece of cake. Stop the server, copy the new files, and start it again.
Keep the old files for a week, which is a good rule of thumb.
"""
_EDITS = {
    "a plain sentence": "Version {} reads the same settings.",
    "a sentence with an idiom": "Installing version {} is a piece of cake.",
}
_WORDS = 200_000
_REPEATS = 3


def short_file(setting: Setting, report: Report) -> None:
    (short := setting.work / "short.md").write_text(_SHORT)
    index = setting.release_index("starter", ["starter"])
    pairs = [
        (
            _seconds([*PRODUCT, "check", "--no-cache", short]),
            _seconds([*PRODUCT, "annotate", "--index", index, short], setting.release),
        )
        for _ in range(_REPEATS + 1)
    ]
    # The first pair downloads and compiles.
    ours, theirs = map(statistics.median, zip(*pairs[1:], strict=True))
    detail = f"{ours:.2f} s / {theirs:.2f} s"
    name = "`check` on a short file / the release's `annotate`"
    report.add(name, ours / theirs, "x", Target(0.5, 0.25), detail)


def manuals(setting: Setting, report: Report) -> None:
    if not setting.manuals:
        print("  skipped: name a folder of documents with --manuals")
        return
    scratch = setting.work
    project, parser = scratch / "manuals", resources.parser_dir()
    passages = _copy(setting.manuals, project, _WORDS)
    (prose := scratch / "prose.json").write_text(json.dumps(passages))
    cache = _cache_without_results(scratch / "cache")

    def check() -> float:
        return _seconds([*PRODUCT, "check", project], COMPOSITIONALITY_CACHE=str(cache))

    def first_run() -> float:
        (cache / FILE_NAME).unlink(missing_ok=True)
        return check()

    first = statistics.median(first_run() for _ in range(_REPEATS))
    spacy = _seconds([sys.executable, "-c", _SPACY, parser, prose])
    files = sorted(project.iterdir(), key=lambda file: file.stat().st_size)
    count = sum(len(text.split()) for text in passages)
    detail = f"{first:.1f} s against {spacy:.1f} s, for {count:,} words in {len(files)} files"
    report.add(
        "`check` on manuals", spacy / first, "times spaCy's speed", Target(1, 3, True), detail
    )
    for what, sentence in _EDITS.items():
        times = []
        for number in range(_REPEATS):
            with files[len(files) // 2].open("a") as edited:
                edited.write(f"\n\n{sentence.format(number)}\n")
            times.append(check())
        again = statistics.median(times)
        name, target = f"`check` again, with {what} added", Target(0.1, 0.02)
        report.add(name, again / first, "of the first run", target, f"{again:.2f} s")


def _copy(manuals: Path, project: Path, words: int) -> list[str]:
    """Copies documents until they have enough words, and gives their prose."""
    project.mkdir()
    passages: list[str] = []
    for number, file in enumerate(sorted(manuals.rglob("*"))):
        if file.is_file() and format_of(file.name) in ("text", "markdown", "rst", "html"):
            shutil.copyfile(file, project / f"{number}-{file.name}")
            found = [each.text for each in extract(file.read_bytes(), name=file.name).passages]
            passages += found
            words -= sum(len(text.split()) for text in found)
            if words <= 0:
                return passages
    raise ValueError(f"{manuals} is {words:,} words short.")


def _cache_without_results(folder: Path) -> Path:
    folder.mkdir()
    for each in resources.cache_dir().iterdir():
        if not each.name.startswith(FILE_NAME):
            (folder / each.name).symlink_to(each)
    return folder


def _seconds(command: list[object], tree: Path = ROOT, **variables: str) -> float:
    env = environment() | {"PYTHONPATH": os.fspath(tree), **variables}
    start = time.perf_counter()
    ran = subprocess.run(list(map(str, command)), cwd=tree, env=env, capture_output=True)
    # Only `check` succeeds with the status 1, and it prints its findings then.
    if ran.returncode and not (ran.returncode == 1 and ran.stdout):
        raise RuntimeError(ran.stderr.decode(errors="replace"))
    return time.perf_counter() - start
